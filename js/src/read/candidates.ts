// Candidate sets, as the request that wasm/calls/bounds.go reads.
import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import type { Scope, Tabulation } from "../runtime/scope.js";
import type { Fields } from "../runtime/tape.js";
import { checkAxis, shapeOf } from "./arrays.js";
import { ask, choice, given, isList, whole } from "./basic.js";

const path = "options.candidates";

interface Shape {
  states: number;
  actions: number;
  horizon: number | undefined;
}

export function readCandidates(scope: Scope, value: unknown, shape: Shape): Fields | undefined {
  if (!given(value)) return undefined;
  if (typeof value === "string") return { optimal: choice(value, path, ["optimal"]) === "optimal" };
  const { states, horizon = 1 } = shape;
  const request: Fields = {};
  if (typeof value === "function") {
    scope.tabulations.push(gather(request, shape, horizon, (s, t) => ask(value, path, s, t)));
    return request;
  }
  if (!isList(value))
    throw invalid(path, `is ${show(value)}. Give a list of actions for each state, a function, or "optimal".`);
  const byState = (level: unknown, at: string) => checkAxis(level, at, [states, "state"]);
  const stages =
    shapeOf(value).length > 2
      ? Array.from(checkAxis(value, path, [value.length === 1 ? 1 : horizon, "stage"]), (stage, t) =>
          byState(stage, `${path}[${t}]`),
        )
      : [byState(value, path)];
  // Lists are data, so they are read now.
  for (const _ of gather(request, shape, stages.length, (s, t) => stages[t]?.[s]));
  return request;
}

/** Fills the request, keeping once the sets of a run of equal stages. */
function* gather(request: Fields, shape: Shape, count: number, setAt: (s: number, t: number) => unknown): Tabulation {
  const sets: { offsets: Int32Array; actions: Int32Array }[] = [];
  const stages = new Int32Array(count);
  const offsets = new Int32Array(shape.states + 1);
  const actions: number[] = [];
  let stored = 0;
  for (let t = 0; t < count; t++) {
    actions.length = 0;
    for (let s = 0; s < shape.states; s++) {
      offsets[s + 1] = append(actions, setAt(s, t), shape.actions, count > 1 ? t : -1, s);
      if (s % 64 === 0) yield (t + s / shape.states) / count;
    }
    const last = sets.at(-1);
    if (!last || !same(last.offsets, offsets) || !same(last.actions, actions)) {
      stored += offsets.length + actions.length;
      checkLimit(path, stored, limits.transitions, "entries", "Give the same sets at every stage, or leave them out.");
      sets.push({ offsets: offsets.slice(), actions: Int32Array.from(actions) });
    }
    stages[t] = sets.length - 1;
  }
  Object.assign(request, { sets, stages });
}

function append(actions: number[], set: unknown, count: number, t: number, s: number): number {
  const here = () => `${path}${t < 0 ? "" : `[${t}]`}[${s}]`;
  if (!isList(set)) throw invalid(here(), `is ${show(set)}. Give a list of actions.`);
  for (let k = 0; k < set.length; k++) {
    const a = typeof set[k] === "bigint" ? Number(set[k]) : set[k];
    actions.push(typeof a === "number" && a >>> 0 === a && a < count ? a : whole(a, `${here()}[${k}]`, 0, count - 1));
  }
  return actions.length;
}

const same = (x: Int32Array, y: ArrayLike<number>) => x.length === y.length && x.every((entry, i) => entry === y[i]);
