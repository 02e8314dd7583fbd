// Which states a text table shows, and what it calls them.
import { nameIn } from "../../formats/sheet.js";
import type { Numbers, ResultLabels } from "../../node.js";
import { isList } from "../../read/basic.js";
import type { Presentation } from "../example.js";
import { type Column, grouped, labelColumn, numberColumn, paragraph, tableLines } from "./layout.js";

export interface View extends Presentation {
  labels: ResultLabels;
  all: boolean;
}

/** A longer table is cut to `shown` rows. */
const [longest, shown] = [40, 20];

export const actionName = (view: View, a: number) => nameIn(view.labels.actions, a);
export const stateName = (view: View, s: number) => `${view.state ?? "state"} ${nameIn(view.labels.states, s)}`;

export interface Selection {
  states: number[];
  /** Says what was left out, if anything was. */
  note?: string;
}

/** A long table keeps the states that are highest in `rank`, or else the first ones. */
export function select(view: View, count: number, rank?: { values: Numbers; name: string }): Selection {
  const every = Array.from({ length: count }, (_, s) => s);
  if (view.all || count <= longest) return { states: every };
  const note = (which: string) => `These are ${which} of ${grouped(count)} states. --all shows every one.`;
  const [low, high] = view.window ?? [Infinity, -Infinity];
  const position = (s: number) => Number(view.labels.positions?.[s]);
  const inside = every.filter((s) => position(s) >= low && position(s) <= high);
  if (inside.length > 0) return { states: inside, note: note(String(inside.length)) };
  if (!rank) return { states: every.slice(0, shown), note: note(`the first ${shown}`) };
  every.sort((s, t) => (rank.values[t] as number) - (rank.values[s] as number) || s - t);
  const states = every.slice(0, shown).sort((s, t) => s - t);
  return { states, note: note(`the ${shown} with the largest ${rank.name}, out`) };
}

export const pick = (row: Numbers | undefined, { states }: Selection) => states.map((s) => row?.[s] as number);

export const valueColumn = (title: string, row: Numbers | undefined, selection: Selection) =>
  numberColumn(title, pick(row, selection));

export const actionColumn = (view: View, title: string, row: Numbers | undefined, selection: Selection) =>
  labelColumn(
    title,
    pick(row, selection).map((a) => actionName(view, a)),
  );

export function* stateTable(view: View, { states, note }: Selection, columns: Column[]): Generator<string> {
  const { labels } = view;
  const own = [
    labelColumn(
      view.state ?? "state",
      states.map((s) => nameIn(labels.states, s)),
    ),
  ];
  const points = labels.positions as ArrayLike<number | Numbers> | undefined;
  if (points && !isList(labels.states)) {
    const spell = (point: number | Numbers) => (isList(point) ? `(${Array.from(point).join(", ")})` : point);
    own.push(
      labelColumn(
        "position",
        states.map((s) => spell(points[s] as number | Numbers)),
      ),
    );
  }
  yield "";
  yield* tableLines([...own, ...columns]);
  yield "";
  if (note) yield* [...paragraph(note), ""];
}
