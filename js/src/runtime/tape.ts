// The format of requests and replies. wasm/wire is its other end, and describes it.

export type Request = undefined | boolean | number | string | Float64Array | Int32Array | Request[] | Fields;
export interface Fields {
  [key: string]: Request;
}

export type Bulk = Float64Array | Int32Array | Uint8Array;

/** Flat data, and the sizes by which the caller's side nests it. Plain, so that it survives postMessage. */
export interface FlatTable {
  flat: Bulk;
  inner: number[];
}
export type Reply = boolean | number | string | FlatTable | Reply[] | { [key: string]: Reply };

enum Tag {
  Null,
  False,
  True,
  Number,
  Text,
  List,
  Object,
  Floats,
  Ints,
  Flags,
  Table,
  Sent,
}

/** Returns the tape of a request, and hands each of its arrays to `send` in turn. */
export function encode(request: Request, send: (array: Float64Array | Int32Array) => void): number[] {
  const tape: number[] = [];
  const write = (value: Request) => {
    if (value === undefined) tape.push(Tag.Null);
    else if (typeof value === "boolean") tape.push(value ? Tag.True : Tag.False);
    else if (typeof value === "number") tape.push(Tag.Number, value);
    else if (typeof value === "string") {
      // Requests hold names and paths, never a user's text, so each unit is a code point.
      tape.push(Tag.Text, value.length);
      for (let i = 0; i < value.length; i++) tape.push(value.charCodeAt(i));
    } else if (Array.isArray(value)) {
      tape.push(Tag.List, value.length);
      for (const item of value) write(item);
    } else if (value instanceof Float64Array || value instanceof Int32Array) {
      tape.push(value instanceof Float64Array ? Tag.Floats : Tag.Ints, value.length);
      send(value);
    } else {
      const keys = Object.keys(value).filter((key) => value[key] !== undefined);
      tape.push(Tag.Object, keys.length);
      for (const key of keys) {
        write(key);
        write(value[key]);
      }
    }
  };
  write(request);
  return tape;
}

export type BulkKind = "floats" | "ints" | "flags";

/** Reads a reply. `fetch` copies out the next array of a kind, and `sent` are those that came ahead. */
export function decode(tape: Float64Array, fetch: (kind: BulkKind, length: number) => Bulk, sent: Bulk[]): Reply {
  let at = 0;
  const next = () => tape[at++] as number;
  const several = <T>(item: () => T) => {
    const items: T[] = [];
    for (let left = next(); left > 0; left--) items.push(item());
    return items;
  };
  const read = (): Reply => {
    const tag: Tag = next();
    switch (tag) {
      case Tag.Number:
        return next();
      case Tag.Text:
        return String.fromCodePoint(...several(next));
      case Tag.List:
        return several(read);
      case Tag.Object: {
        const object: { [key: string]: Reply } = {};
        for (let left = next(); left > 0; left--) object[read() as string] = read();
        return object;
      }
      case Tag.Floats:
        return { flat: fetch("floats", next()), inner: [] };
      case Tag.Ints:
        return { flat: fetch("ints", next()), inner: [] };
      case Tag.Flags:
        return { flat: fetch("flags", next()), inner: [] };
      case Tag.Sent:
        return { flat: sent[next() - 1] as Bulk, inner: [] };
      case Tag.Table: {
        const inner = several(next);
        return { flat: (read() as FlatTable).flat, inner };
      }
      default:
        return tag === Tag.True;
    }
  };
  return read();
}

/** The buffers of a request or reply, for postMessage to move without copying. */
export function buffersOf(message: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(message)) found.add(message.buffer as ArrayBuffer);
  else if (typeof message === "object" && message) for (const part of Object.values(message)) buffersOf(part, found);
  return found;
}
