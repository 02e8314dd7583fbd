// A bridge's reference: its sizes first, so that limits come before any table is read.
import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import type { Scope } from "../runtime/scope.js";
import type { Fields } from "../runtime/tape.js";
import { type Axis, shapeOf } from "./arrays.js";
import { fields, finite, given, isList, isRecord, list } from "./basic.js";
import { numberParts, readPositions } from "./model.js";
import type { Part } from "./outline.js";
import { checkStored, readRows, storedSize } from "./rows.js";

export interface ChainOutline {
  states: number;
  /** The number of stages, if it lists them. */
  stageCount: number | undefined;
  /** About how many numbers the module holds for one step. */
  weights: number;
  read(scope: Scope): Fields;
}

const forms = ["transitions", "stages", "brownian"] as const;

export function outlineChain(value: unknown, path: string): ChainOutline {
  const reference = fields(value, path, forms);
  const [form, other] = forms.filter((key) => given(reference[key]));
  if (!form) throw invalid(path, "is empty. Give transitions, stages or brownian.");
  if (other) throw invalid(`${path}.${other}`, `is given beside ${form}. Give one of them.`);
  if (form === "brownian") return outlineBrownian(reference.brownian, `${path}.brownian`);
  if (form === "transitions") {
    return { ...outlineTables([{ value: reference.transitions, path: `${path}.transitions` }]), stageCount: undefined };
  }
  const stages = Array.from(list(reference.stages, `${path}.stages`, "stages"), (stage, t) => ({
    value: fields(stage, `${path}.stages[${t}]`, ["transitions"]).transitions,
    path: `${path}.stages[${t}].transitions`,
  }));
  if (stages.length === 0) throw invalid(`${path}.stages`, "is empty. Give one { transitions } for each stage.");
  return outlineTables(stages);
}

function outlineBrownian(value: unknown, path: string): ChainOutline {
  const { positions, variance } = fields(value, path, ["positions", "variance"]);
  const states = list(positions, `${path}.positions`, "numbers, or of points").length;
  if (states === 0) throw invalid(`${path}.positions`, "is empty. Give a position for each state.");
  checkLimit(`${path}.positions`, states, limits.brownian, "points", "Use a coarser grid.");
  const coordinates = states * (shapeOf(positions)[1] ?? 1);
  checkLimit(`${path}.positions`, coordinates, limits.transitions, "coordinates", "Give fewer points.");
  return {
    states,
    stageCount: undefined,
    weights: Math.min(512, states) * states,
    read: (scope) => ({
      variance: finite(variance, `${path}.variance`),
      ...readPositions(scope, positions, `${path}.positions`, states),
    }),
  };
}

function outlineTables(stages: Part[]): ChainOutline {
  const { parts, places } = numberParts(stages);
  const first = stages[0] as Part;
  const states = countStates(first);
  const stored = parts.reduce((sum, part) => sum + storedSize(part.value, states, states), 0);
  checkStored(first.path, stored);
  const axes: Axis[] = [
    [states, "state"],
    [states, "next state"],
  ];
  return {
    states,
    stageCount: stages.length,
    weights: 3 * stored,
    read: (scope) => ({
      stages: Int32Array.from(places),
      transitions: parts.map(({ value, path }) => ({ path, rows: readRows(scope, value, path, axes) })),
    }),
  };
}

function countStates({ value, path }: Part): number {
  if (isRecord(value)) {
    const states = isList(value.rowOf)
      ? value.rowOf.length
      : list(value.indptr, `${path}.indptr`, "offsets").length - 1;
    if (states > 0) return states;
  }
  const shape = shapeOf(value);
  if (shape.length > 2) {
    const remedy = "For a model, use inducedChain(model, policy). For a matrix at each stage, use stages.";
    throw invalid(path, `has the shape ${shape.join(" × ")}, but a chain has no actions. ${remedy}`);
  }
  const states = shape.length === 1 ? Math.sqrt(shape[0] as number) : shape[0];
  if (states && Number.isInteger(states)) return states;
  throw invalid(
    path,
    `is ${show(value)}. Give a square table, [state][next], or sparse rows { indptr, indices, data }.`,
  );
}
