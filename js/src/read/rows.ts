// Matrices with a row for each state or pair: dense, sparse, or given by a function.
import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import type { Scope, Tabulation } from "../runtime/scope.js";
import type { Fields } from "../runtime/tape.js";
import { type Axis, entry, integers, numbers, type Reading } from "./arrays.js";
import { ask, fields, given, isList, isRecord, list, whole } from "./basic.js";

/** How many numbers a matrix stores, so far as its form tells before it is read. */
export function storedSize(value: unknown, rows: number, columns: number): number {
  if (typeof value === "function") return 0;
  if (!isRecord(value)) return rows * columns;
  return Math.max(
    0,
    ...["data", "indices", "indptr"].map((key) =>
      isList(value[key]) ? value[key].length - Number(key === "indptr") : 0,
    ),
  );
}

export function checkStored(path: string, count: number): void {
  const remedy = "Give sparse rows, and let equal rows share one through rowOf. A dense table counts its zeros too.";
  checkLimit(path, count, limits.transitions, "stored transitions", remedy);
}

/** Dense or sparse rows. `axes` ends with the columns. */
export function readRows(
  scope: Scope,
  value: unknown,
  path: string,
  axes: readonly Axis[],
  reading: Reading = {},
): Fields {
  if (!isRecord(value)) {
    scope.tables.set(path, value);
    return { data: numbers(scope, value, path, axes, reading) };
  }
  const sparse = fields(value, path, ["indptr", "indices", "data", "rowOf"]);
  const rowAxes = axes.slice(0, -1);
  const rows: Axis = [
    rowAxes.reduce((product, [length]) => product * length, 1),
    rowAxes.map(([, each]) => each).join(" and "),
  ];
  const entries: Axis = [list(sparse.data, `${path}.data`, "numbers").length, "entry of data"];
  const shared = given(sparse.rowOf);
  const offsets = shared ? list(sparse.indptr, `${path}.indptr`, "offsets").length : rows[0] + 1;
  return {
    indptr: integers(scope, sparse.indptr, `${path}.indptr`, [[Math.max(1, offsets), `${rows[1]}, and one more`]]),
    indices: integers(scope, sparse.indices, `${path}.indices`, [entries]),
    data: numbers(
      scope,
      sparse.data,
      `${path}.data`,
      [entries],
      reading.nullAs === undefined ? {} : { nullAs: reading.nullAs },
    ),
    rowOf: shared ? integers(scope, sparse.rowOf, `${path}.rowOf`, [rows]) : undefined,
  };
}

/** Fills `rows` with the sparse rows of `(s, a) => [[next, probability], …]`. */
export function* tabulateRows(
  scope: Scope,
  rows: Fields,
  successors: unknown,
  path: string,
  [states, actions]: [number, number],
  skip: (pair: number) => boolean,
): Tabulation {
  const pairs = states * actions;
  const indptr = new Int32Array(pairs + 1);
  const table = new GrowingRows(path, states);
  for (let pair = 0; pair < pairs; pair++) {
    const s = Math.floor(pair / actions);
    const a = pair % actions;
    if (!skip(pair)) table.add(ask(successors, path, s, a), s, a);
    indptr[pair + 1] = table.length;
    if (pair % 16 === 15) yield pair / pairs;
  }
  scope.bytes += 12 * table.length;
  Object.assign(rows, {
    indptr,
    indices: table.indices.subarray(0, table.length),
    data: table.data.subarray(0, table.length),
  });
}

class GrowingRows {
  indices = new Int32Array(64);
  data = new Float64Array(64);
  length = 0;
  readonly #path: string;
  readonly #states: number;

  constructor(path: string, states: number) {
    this.#path = path;
    this.#states = states;
  }

  add(moves: unknown, s: number, a: number): void {
    if (!isList(moves)) throw this.#misshapen(moves, `[${s}][${a}]`);
    if (this.length + moves.length > this.data.length) this.#grow(this.length + moves.length);
    for (let k = 0; k < moves.length; k++) {
      const move = moves[k];
      if (!isList(move) || move.length !== 2) throw this.#misshapen(move, `[${s}][${a}][${k}]`);
      const next = move[0];
      const probability = move[1];
      const sound =
        typeof next === "number" && next >>> 0 === next && next < this.#states && typeof probability === "number";
      if (!sound) this.#check(next, probability, `${this.#path}[${s}][${a}][${k}]`);
      this.indices[this.length] = next as number;
      this.data[this.length++] = Number(probability);
    }
  }

  #check(next: unknown, probability: unknown, path: string) {
    whole(next, `${path}[0]`, 0, this.#states - 1);
    entry(probability, () => `${path}[1]`);
  }

  #misshapen(found: unknown, place: string) {
    return invalid(
      this.#path + place,
      `is ${show(found)}. The function must return a list of [next, probability] pairs.`,
    );
  }

  #grow(needed: number) {
    checkStored(this.#path, needed);
    const capacity = Math.min(2 * needed, limits.transitions);
    const [indices, data] = [new Int32Array(capacity), new Float64Array(capacity)];
    indices.set(this.indices);
    data.set(this.data);
    Object.assign(this, { indices, data });
  }
}
