import { nothing } from "lit";
import { pad } from "../controls/pad.js";
import { painted } from "../controls/squares.js";
import type { Cell } from "../controls/stroke.js";
import {
  chart,
  type DataTable,
  dots,
  Figure,
  type Frame,
  format,
  line,
  type Parameters,
  row,
  select,
  stats,
  stepper,
} from "../kit.js";
import { board } from "./grid-world/board.js";
import { describe, sumStyles, sumView } from "./grid-world/sum.js";
import { computeSweep, lastSweep, type Method, type Sweep } from "./grid-world/sweeps.js";
import { brushes, hasFloor, sizeOf, type World, worldParameters } from "./grid-world/worlds.js";

type P = World & Method;

/** Policy evaluation and value iteration on a grid world that the reader edits, a sweep at a time. */
export default class GridWorld extends Figure<P, Sweep> {
  static override styles = [Figure.styles, sumStyles];

  readonly heading = "Sweeps over a grid world";

  protected readonly parameters: Parameters<P> = {
    method: select({
      label: "Method",
      value: "iterate",
      options: { evaluate: "Policy evaluation", iterate: "Value iteration" },
      optional: true,
    }),
    policy: select({
      label: "Policy π",
      value: "random",
      options: { random: "At random", right: "Always right", bold: "Best with no slip" },
      when: (p) => p.method === "evaluate",
    }),
    ...worldParameters,
    sweep: stepper({ label: "Sweeps done, k", value: 0, min: 0, max: lastSweep, next: "Sweep", interval: 350 }),
  };

  protected readonly compute = computeSweep;

  protected draw(sweep: Sweep, p: P) {
    const arrows = p.method === "evaluate" ? "the policy" : "the greedy policy";
    const title = `Values after ${p.sweep} sweep${p.sweep === 1 ? "" : "s"}, and ${arrows}`;
    const world = board(title, sweep, p, (frame) => this.#pad(frame, sweep, p));
    if (!this.answers) return row([world, this.#convergence(sweep, p)], [3, 2]);
    const headlines = stats([
      {
        key: "error",
        label: "Error of the values",
        color: "ink",
        text: format(sweep.errors[p.sweep] as number),
        note: "at the worst square",
      },
      {
        key: "loss",
        label: `Gap of ${arrows}`,
        color: "gap",
        text: format(sweep.loss),
        note: "at the worst square",
      },
    ]);
    return row([world, [sumView(sweep, p), this.#convergence(sweep, p), headlines]], [3, 2]);
  }

  protected table({ positions, value, next, limit, chances, actions }: Sweep, p: P): DataTable {
    const answers = this.answers ? { "After the next sweep": next, Limit: limit } : {};
    return {
      columns: ["Column", "Row", "Policy", "Value", ...Object.keys(answers)],
      rows: positions.map(([column = 0, row = 0], s) => [
        column + 1,
        row + 1,
        p.layout[row]?.[column] === brushes.floor ? actions.filter((_, a) => chances[s]?.[a]).join(" ") : "none",
        ...[value, ...Object.values(answers)].map((values) => values[s] as number),
      ]),
    };
  }

  #pad(frame: Frame, sweep: Sweep, p: P) {
    const paintWith = (mark: string) => (cells: Cell[]) => {
      const layout = painted(this.p.layout, cells, mark);
      if (hasFloor(layout)) this.set({ layout });
    };
    return pad({
      label: "The squares",
      says: `Column ${p.column}, row ${p.row}. ${describe(sweep, p)}`,
      frame,
      size: sizeOf(p.layout),
      cursor: [p.column - 1, p.row - 1],
      move: ([column, row]) => this.set({ column: column + 1, row: row + 1 }),
      paint: p.brush === "none" ? undefined : paintWith(brushes[p.brush]),
    });
  }

  #convergence({ errors }: Sweep, p: P) {
    const first = errors[0] as number;
    if (first === 0) return nothing;
    return chart({
      title: "How fast the values settle",
      x: { label: "Sweeps, k", whole: true },
      y: { label: "Largest error", log: true, domain: [first / 1e4, first * 1.5] },
      height: 190,
      marks: [
        line({ label: "Error", color: "ink", y: errors }),
        line({ label: "Guarantee", color: "gold", dash: "dashed", y: errors.map((_, k) => first * p.discount ** k) }),
        dots({ color: "ink", x: [p.sweep], y: [errors[p.sweep] as number], radius: 5 }),
      ],
    });
  }
}
