// Matrices with a row for each state or pair: dense, sparse, or given by a function.
import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import type { Scope, Tabulation } from "../runtime/scope.js";
import type { Fields } from "../runtime/tape.js";
import { type Axis, eachRow, entry, entryAt, integers, numbers, type Reading, sizeOf } from "./arrays.js";
import { ask, fields, given, isList, isRecord, type List, list, whole } from "./basic.js";
import { GrowingRows } from "./growing.js";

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
    // Costs are kept whole: null forbids a pair only if it stands for every next state.
    if (!reading.nullAs && mostlyZeros(value, axes)) return withoutZeros(value, path, axes, reading);
    return { data: numbers(scope, value, path, axes, reading) };
  }
  const sparse = fields(value, path, ["indptr", "indices", "data", "rowOf"]);
  const rowAxes = axes.slice(0, -1);
  const rows: Axis = [sizeOf(rowAxes), rowAxes.map(([, each]) => each).join(" and ")];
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

/** A table with fewer entries is not worth a look for zeros. */
const leastWorthThinning = 1 << 14;

/** Judges nested rows by a few of them. A wrong guess costs only time and space. */
function mostlyZeros(table: unknown, axes: readonly Axis[]): boolean {
  if (sizeOf(axes) < leastWorthThinning) return false;
  const samples = 8;
  let [zeros, others] = [0, 0];
  for (let k = 0; k < samples; k++) {
    let row = table;
    for (const [length] of axes.slice(0, -1))
      row = Array.isArray(row) ? row[Math.floor(((k + 0.5) * length) / samples)] : undefined;
    if (!isList(row) || row.length !== axes.at(-1)?.[0]) continue;
    for (let i = 0; i < row.length; i++) row[i] === 0 ? zeros++ : others++;
  }
  return zeros > 7 * others;
}

function withoutZeros(table: unknown, path: string, axes: readonly Axis[], reading: Reading): Fields {
  const rows = new GrowingRows(sizeOf(axes.slice(0, -1)));
  eachRow(table, path, axes, reading, (row, items, here) => {
    if (!items) return;
    rows.begin(row, items.length);
    addNonzeros(rows, items, here, reading.nullAs);
  });
  return rows.finish();
}

function addNonzeros(rows: GrowingRows, items: List, path: () => string, nullAs: number | undefined) {
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (item !== 0) rows.add(i, typeof item === "number" ? item : entryAt(item, path, i, nullAs));
  }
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
  const table = new GrowingRows(pairs);
  const addRow = (pair: number) => {
    const s = Math.floor(pair / actions);
    const a = pair % actions;
    const moves = ask(successors, path, s, a);
    if (!isList(moves)) throw misshapen(moves, `${path}[${s}][${a}]`);
    checkStored(path, table.length + moves.length);
    table.begin(pair, moves.length);
    for (let k = 0; k < moves.length; k++) {
      const move = moves[k];
      if (!isList(move) || move.length !== 2) throw misshapen(move, `${path}[${s}][${a}][${k}]`);
      const next = move[0];
      const probability = move[1];
      const sound = typeof next === "number" && next >>> 0 === next && next < states && typeof probability === "number";
      if (!sound) checkMove(next, probability, `${path}[${s}][${a}][${k}]`, states);
      table.add(next as number, Number(probability));
    }
  };
  for (let pair = 0; pair < pairs; pair++) {
    if (!skip(pair)) addRow(pair);
    if (pair % 16 === 15) yield pair / pairs;
  }
  scope.bytes += 12 * table.length;
  Object.assign(rows, table.finish());
}

function checkMove(next: unknown, probability: unknown, path: string, states: number) {
  whole(next, `${path}[0]`, 0, states - 1);
  entry(probability, () => `${path}[1]`);
}

function misshapen(found: unknown, path: string) {
  return invalid(path, `is ${show(found)}. The function must return a list of [next, probability] pairs.`);
}
