// A call that has to wait copies the user's arrays, so that it answers for the input as it was.
import { invalid } from "../errors.js";
import type { Scope, Tabulation } from "./scope.js";
import { roomFor } from "./spares.js";
import type { Fields, Request } from "./tape.js";

type Bulk = Float64Array | Int32Array;

/** Fresh memory can take 3 ms a megabyte to touch, so past this much a page copies only while it has time. */
export const pageBytes = 8e6;
const pageMilliseconds = 16;
const entriesPerPart = 1 << 15;

/**
 * Replaces each borrowed array with a copy. What is left after `bytes` and the page's time goes to
 * the generators returned, which copy it in turns, and fail if it has changed meanwhile.
 */
export function snapshot(request: Fields | Request[], scope: Scope, bytes: number): Tabulation[] {
  const later: Tabulation[] = [];
  const deadline = performance.now() + pageMilliseconds;
  let left = bytes;
  const copyOf = (source: Bulk, path: string) => {
    const copy = roomFor(source);
    let at = 0;
    for (; at < source.length && (left > 0 || performance.now() < deadline); at += entriesPerPart) {
      const part = source.subarray(at, at + entriesPerPart);
      copy.set(part, at);
      left -= part.byteLength;
    }
    const rest = source.subarray(at);
    if (rest.length > 0) later.push(copyInTurns(rest, copy.subarray(at), path, checksum(rest, 0)));
    return copy;
  };
  const visit = (fields: Fields) => {
    for (const [key, value] of Object.entries(fields)) {
      if (typeof value !== "object") continue;
      const path = scope.borrowed.get(value);
      if (!ArrayBuffer.isView(value)) visit(value as Fields);
      else if (path !== undefined) fields[key] = copyOf(value, path);
    }
  };
  if (scope.borrowed.size > 0) visit(request as Fields);
  return later;
}

function* copyInTurns(source: Bulk, copy: Bulk, path: string, expected: number): Tabulation {
  let sum = 0;
  for (let at = 0; at < copy.length; at += entriesPerPart) {
    // A buffer that has been transferred meanwhile has no entries left.
    if (source.length !== copy.length) break;
    const part = source.subarray(at, at + entriesPerPart);
    copy.set(part, at);
    sum = checksum(part, sum);
    yield at / copy.length;
  }
  if (sum !== expected || source.length !== copy.length)
    throw invalid(path, "was changed while the call was copying it. Await the call first, or pass a copy.");
}

function checksum(array: Bulk, start: number): number {
  const words = new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
  let sum = start;
  for (let i = 0; i < words.length; i++)
    sum = Math.imul(((sum << 5) | (sum >>> 27)) ^ (words[i] as number), 0x9e3779b1);
  return sum;
}
