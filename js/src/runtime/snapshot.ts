// A call that has to wait copies the user's arrays, so that it answers for the input as it was.
import { invalid } from "../errors.js";
import type { Scope, Tabulation } from "./scope.js";
import type { Fields, Request } from "./tape.js";

type Bulk = Float64Array | Int32Array;

/** Fresh memory can take 3 ms a megabyte to touch, so a page copies only this much before the call returns. */
export const pageBytes = 8e6;
const entriesPerTurn = 1 << 15;

/**
 * Replaces each borrowed array with a copy. Those past `bytes` are left to the generators
 * returned, which copy them in turns, and fail if the array has changed meanwhile.
 */
export function snapshot(request: Fields | Request[], scope: Scope, bytes: number): Tabulation[] {
  const later: Tabulation[] = [];
  let left = bytes;
  const visit = (fields: Fields) => {
    for (const [key, value] of Object.entries(fields)) {
      if (typeof value !== "object") continue;
      const path = scope.borrowed.get(value);
      if (!ArrayBuffer.isView(value)) visit(value as Fields);
      else if (path === undefined) continue;
      else if (value.byteLength > left) later.push(copyInTurns(fields, key, path, checksum(value, 0)));
      else {
        fields[key] = value.slice();
        left -= value.byteLength;
      }
    }
  };
  if (scope.borrowed.size > 0) visit(request as Fields);
  return later;
}

function* copyInTurns(fields: Fields, key: string, path: string, expected: number): Tabulation {
  const source = fields[key] as Bulk;
  const copy = new (source instanceof Int32Array ? Int32Array : Float64Array)(source.length);
  let sum = 0;
  for (let at = 0; at < copy.length; at += entriesPerTurn) {
    const part = source.subarray(at, at + entriesPerTurn);
    copy.set(part, at);
    sum = checksum(part, sum);
    yield at / copy.length;
  }
  if (sum !== expected)
    throw invalid(path, "was changed while the call was copying it. Await the call first, or pass a copy.");
  fields[key] = copy;
}

function checksum(array: Bulk, start: number): number {
  const words = new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
  let sum = start;
  for (let i = 0; i < words.length; i++)
    sum = Math.imul(((sum << 5) | (sum >>> 27)) ^ (words[i] as number), 0x9e3779b1);
  return sum;
}
