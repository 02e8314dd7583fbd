// The sizes of an approximate model's errors, as the request that wasm/calls/errors.go reads.
import { invalid } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import type { Scope } from "../runtime/scope.js";
import type { Fields } from "../runtime/tape.js";
import { type Axis, checkAxis, entry, numbers, shapeOf, sizeOf } from "./arrays.js";
import { choice, fields, finite, given, isList, isRecord, optional } from "./basic.js";
import { axesOf } from "./model.js";
import type { Sizes } from "./outline.js";

const path = "abstraction.errors";
const stageKeys = ["cost", "reward", "transitions"] as const;
const errorKeys = [...stageKeys, "terminal", "stages", "ipm", "confidence"] as const;
const ipms = ["tv", "l1", "wasserstein", "kolmogorov"] as const;

/** The distance named by the errors or by the options, which must agree. */
export function readIpm(errors: unknown, option: unknown): string | undefined {
  const stated = given(errors) ? optional(fields(errors, path, errorKeys).ipm, choice, `${path}.ipm`, ipms) : undefined;
  const asked = optional(option, choice, "options.ipm", ipms);
  if (stated && asked && stated !== asked) {
    throw invalid(
      "options.ipm",
      `is "${asked}", but the errors are in "${stated}", and mean nothing in another distance. Leave it out.`,
    );
  }
  return stated ?? asked;
}

export function readErrors(
  scope: Scope,
  value: unknown,
  model: Pick<Sizes, "states" | "actions" | "horizon" | "sense">,
): Fields {
  const errors = fields(value, path, errorKeys);
  const axes = axesOf(model).slice(0, 2);
  if (given(errors.stages) && model.horizon === undefined) {
    throw invalid(`${path}.stages`, "is given, but the model has no horizon. Give one set of errors.");
  }
  const listed = given(errors.stages)
    ? checkAxis(errors.stages, `${path}.stages`, [model.horizon ?? 1, "stage"])
    : [{}];
  let stored = 0;
  const stages = Array.from(listed, (item, t): Fields => {
    const own = fields(item, `${path}.stages[${t}]`, stageKeys);
    const part = (key: (typeof stageKeys)[number]): [unknown, string] =>
      given(own[key]) ? [own[key], `${path}.stages[${t}].${key}`] : [errors[key], `${path}.${key}`];
    const [wrong, wrongPath] = part(model.sense === "cost" ? "reward" : "cost");
    if (given(wrong)) throw invalid(wrongPath, `is given, but the model has a ${model.sense}. Call it ${model.sense}.`);
    const [transitions, transitionsPath] = part("transitions");
    const cost = readDeviation(scope, ...part(model.sense), axes);
    const size = readSpread(scope, transitions, transitionsPath, axes);
    stored += Math.max(...[size, cost.size, cost.low, cost.high].map((spread) => spread?.length ?? 0));
    checkLimit(path, stored, limits.pairs, "entries", "Give one number, or one for each state, for each stage.");
    return { cost, transitions: { path: transitionsPath, size } };
  });
  scope.bytes += 24 * stored;
  return {
    stages,
    terminal: readDeviation(scope, errors.terminal, `${path}.terminal`, axes.slice(0, 1)),
    confidence: optional(errors.confidence, finite, `${path}.confidence`, 0, 1),
  };
}

type Deviation = { path: string } & { [Key in "size" | "low" | "high"]?: Float64Array | undefined };

function readDeviation(scope: Scope, value: unknown, path: string, axes: Axis[]): Deviation {
  if (!isRecord(value)) return { path, size: readSpread(scope, value, path, axes) };
  const { low, high } = fields(value, path, ["low", "high"]);
  return {
    path,
    low: readSpread(scope, low, `${path}.low`, axes),
    high: readSpread(scope, high, `${path}.high`, axes),
  };
}

/** A number, a list over the states, or a table over the pairs. */
function readSpread(scope: Scope, value: unknown, path: string, axes: Axis[]): Float64Array | undefined {
  if (!given(value)) return undefined;
  if (!isList(value)) return Float64Array.of(entry(value, () => path));
  const pairs = sizeOf(axes);
  if (axes.length === 1 || (shapeOf(value).length === 1 && value.length !== pairs))
    return numbers(scope, value, path, axes.slice(0, 1));
  // The module refuses NaN wherever the pair is allowed.
  return numbers(scope, value, path, axes, { nullAs: Number.NaN });
}
