import type { Bulk, FlatTable, Reply } from "./tape.js";

/** Turns a reply into a result: tables become nested lists of typed rows, and all of it writes plain JSON. */
export function unpack(reply: Reply): unknown {
  if (typeof reply !== "object") return reply;
  if (Array.isArray(reply)) return reply.map(unpack);
  if (ArrayBuffer.isView(reply.flat)) {
    const { flat, inner } = reply as FlatTable;
    return withJSON(nest(flat, inner, 0, flat.length));
  }
  const result: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(reply)) result[key] = unpack(value);
  return withJSON(result);
}

function nest(flat: Bulk, inner: number[], from: number, to: number): object {
  if (inner.length === 0) return flat;
  const rest = inner.slice(1);
  const size = inner.reduce((product, length) => product * length);
  const rows: object[] = [];
  for (let at = from; at < to; at += size) {
    rows.push(rest.length > 0 ? nest(flat, rest, at, at + size) : flat.subarray(at, at + size));
  }
  return rows;
}

/** Gives a value a hidden `toJSON` that writes typed arrays as lists and infinities as text. */
export function withJSON<T extends object>(value: T): T {
  return Object.defineProperty(value, "toJSON", { value: toJSON, configurable: true });
}

function toJSON(this: object): unknown {
  return plain(this);
}

// JSON would write an infinite bound as null, and `null <= 0.1` is true.
function plain(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = value as ArrayLike<unknown>;
    const list = new Array<unknown>(items.length);
    for (let i = 0; i < list.length; i++) list[i] = plain(items[i]);
    return list;
  }
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, plain(field)]));
}
