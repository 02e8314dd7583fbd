import { invalid, show } from "../errors.js";
import { choice, fields, finite, flag, given, isRecord, optional, whole } from "./basic.js";

const commonKeys = ["tolerance", "signal", "onProgress"] as const;

/**
 * Checks a call's options against the common keys and its `own`. `common` is what
 * wasm/calls reads as the request's `options`; `options` holds the rest, still to be checked.
 */
export function readOptions<Key extends string>(value: unknown, own: readonly Key[], path = "options") {
  const options = fields(value ?? {}, path, [...own, ...commonKeys]);
  const { tolerance, signal, onProgress, keep, details, trace } = options as Record<string, unknown>;
  if (given(signal) && !(isRecord(signal) && typeof signal.throwIfAborted === "function")) {
    throw invalid(`${path}.signal`, `is ${show(signal)}. Give an AbortSignal, such as controller.signal.`);
  }
  if (given(onProgress) && typeof onProgress !== "function") {
    throw invalid(`${path}.onProgress`, `is ${show(onProgress)}. Give a function of the share done.`);
  }
  if (given(tolerance) && !(finite(tolerance, `${path}.tolerance`) > 0)) {
    throw invalid(`${path}.tolerance`, `is ${tolerance}. Give a number above 0, such as 1e-9.`);
  }
  const common = {
    tolerance: (tolerance ?? undefined) as number | undefined,
    keep: given(keep) ? choice(keep, `${path}.keep`, ["all", "first"]) : undefined,
    details: optional(details, flag, `${path}.details`),
    trace: optional(trace, whole, `${path}.trace`),
  };
  return { options, common };
}

/** How many stages a result holds. */
export function stagesKept(horizon: number | undefined, keep: string | undefined): number {
  return keep === "first" ? 1 : (horizon ?? 1);
}
