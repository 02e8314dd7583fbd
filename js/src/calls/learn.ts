import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import { integers, shapeOf } from "../read/arrays.js";
import { fields, given, isList, list, optional } from "../read/basic.js";
import { axesOf, readModel } from "../read/model.js";
import { readOptions } from "../read/options.js";
import { type Outline, outlineModel } from "../read/outline.js";
import { checkStored, readRows, storedSize } from "../read/rows.js";
import { call } from "../runtime/call.js";
import type { Scope } from "../runtime/scope.js";
import { scratch } from "../runtime/scratch.js";
import type { Fields } from "../runtime/tape.js";
import type { CommonOptions, Model, Numbers, SparseRows, StoredModel } from "../types/model.js";

/** A model with observations in place of its transitions. */
export interface LearningData extends Omit<Model, "transitions" | "stages" | "normalize"> {
  /** How often each step was seen: `[s][a][s']`, that table flat, or sparse rows. */
  counts?: ArrayLike<ArrayLike<Numbers | null>> | Numbers | SparseRows;
  /** The steps, as `[s, a, s']` triples or as one flat list of them. */
  samples?: ArrayLike<Numbers> | Numbers;
  /** The states that are known never to be left, such as those that end an episode. */
  absorbing?: Numbers;
}

export interface LearnOptions extends CommonOptions {
  /** The chance that all the errors hold at once. 0.95 by default. */
  confidence?: number;
}

/** An abstraction, for `computeBounds(null, learned)`. */
export interface Learned {
  model: Omit<StoredModel, "discount"> & Pick<Model, "discount">;
  errors: {
    /** `[s][a]`. A pair that was never tried has 1. */
    transitions: Float64Array[];
    /** `[s][a]`, where the cost or reward depends on the next state. */
    cost?: Float64Array[];
    reward?: Float64Array[];
    ipm: "tv";
    confidence: number;
  };
}

export const dataKeys = [
  "counts",
  "samples",
  "absorbing",
  "cost",
  "reward",
  "states",
  "actions",
  "horizon",
  "discount",
  "terminal",
  "positions",
  "distances",
] as const;

/** The empirical model of counts or logged steps, with errors that hold at the given confidence. */
export async function learn(data: LearningData, options?: LearnOptions): Promise<Learned> {
  let outline!: Outline;
  const learned = await call<Learned>("learn", options, (scope) => {
    const { counts, samples, absorbing, ...model } = fields(data, "data", dataKeys);
    const { confidence } = readOptions(options, ["confidence"]).options;
    if (given(counts) === given(samples)) {
      const found = given(counts) ? "is given beside samples" : "is missing, and so are samples";
      throw invalid("data.counts", `${found}. Give one of them.`);
    }
    outline = outlineData(model, counts);
    const pairs = outline.states * outline.actions;
    scope.expectResult(1, 4 * pairs, 3 * outline.states, "Use fewer states.");
    return {
      confidence: optional(confidence, readConfidence),
      absorbing: optional(absorbing, (states) =>
        integers(scope, states, "data.absorbing", [[list(states, "data.absorbing", "states").length, "state"]]),
      ),
      data: readModel(scope, outline, {
        path: given(counts) ? "counts" : "samples",
        rows: given(counts) ? readCounts(scope, counts, outline) : readSamples(scope, samples, outline),
      }),
    };
  });
  for (const [key, labels] of Object.entries(outline.labels))
    if (labels) Object.assign(learned.model, { [key]: labels });
  // Left out, the discount can still come from a true model.
  if (outline.discount === undefined) delete learned.model.discount;
  return learned;
}

function readConfidence(value: unknown): number {
  if (typeof value === "number" && value > 0 && value < 1) return value;
  throw invalid("options.confidence", `is ${show(value)}. Give a number above 0 and below 1, such as 0.95.`);
}

function outlineData(model: object, counts: unknown): Outline {
  const shape = shapeOf(counts);
  const [states, actions] = shape.length === 3 ? shape : [];
  // A function stands in for the transitions, since it has no shape and no size.
  return outlineModel({ ...model, transitions: () => [] }, "data", { timeless: true, states, actions });
}

function readCounts(scope: Scope, counts: unknown, outline: Outline): Fields {
  const stored = storedSize(counts, outline.states * outline.actions, outline.states);
  checkStored("data.counts", stored);
  scope.bytes += 24 * stored;
  return readRows(scope, counts, "data.counts", axesOf(outline), { nullAs: 0 });
}

/** Groups the samples by pair, into sparse rows with an entry of 1 for each. */
function readSamples(scope: Scope, samples: unknown, outline: Outline): Fields {
  const path = "data.samples";
  const listed = list(samples, path, "[state, action, next] triples");
  const count = isList(listed[0]) ? listed.length : listed.length / 3;
  if (!Number.isInteger(count)) {
    throw invalid(path, `has ${listed.length} entries, and is not nested. Give [state, action, next] triples.`);
  }
  checkLimit(path, count, limits.pairs, "samples", "Add them up, and give counts as sparse rows.");
  scope.bytes += 60 * count;
  const steps = integers(scope, listed, path, [
    [count, "sample"],
    [3, "of state, action and next state"],
  ]);
  checkSteps(steps, path, outline);
  const pairAt = (at: number) => (steps[at] as number) * outline.actions + (steps[at + 1] as number);
  // Each offset starts at the end of its row, and moves back as the row is filled.
  const indptr = scratch(Int32Array, outline.states * outline.actions + 1);
  for (let at = 0; at < steps.length; at += 3) (indptr[pairAt(at)] as number)++;
  for (let pair = 1; pair < indptr.length; pair++) (indptr[pair] as number) += indptr[pair - 1] as number;
  const indices = scratch(Int32Array, count);
  for (let at = 0; at < steps.length; at += 3) indices[--(indptr[pairAt(at)] as number)] = steps[at + 2] as number;
  return { indptr, indices, data: scratch(Float64Array, count).fill(1) };
}

function checkSteps(steps: Int32Array, path: string, { states, actions }: Outline) {
  for (let at = 0; at < steps.length; at++) {
    const index = steps[at] as number;
    const isAction = at % 3 === 1;
    const length = isAction ? actions : states;
    if (index < 0 || index >= length) {
      const known = `the ${isAction ? "actions" : "states"} are 0 to ${length - 1}`;
      throw invalid(`${path}[${Math.floor(at / 3)}][${at % 3}]`, `is ${index}, but ${known}. Number them from 0.`);
    }
  }
}
