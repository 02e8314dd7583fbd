import type { Scope } from "../runtime/scope.js";
import { numbers } from "./arrays.js";
import { given, isList, whole } from "./basic.js";

/** A state, or a law over the states. The module checks that it is a law. */
export function readLaw(scope: Scope, value: unknown, path: string, states: number): Float64Array {
  if (isList(value)) return numbers(scope, value, path, [[states, "state"]]);
  const law = new Float64Array(states);
  law[whole(value, path, 0, states - 1)] = 1;
  return law;
}

/** `options.initial`, which is even by default. */
export function readInitial(scope: Scope, value: unknown, states: number): Float64Array {
  return given(value) ? readLaw(scope, value, "options.initial", states) : new Float64Array(states).fill(1 / states);
}
