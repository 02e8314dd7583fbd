import { limits } from "../limits.js";
import { move, scratch } from "../runtime/scratch.js";
import type { Fields } from "../runtime/tape.js";

/** Sparse rows that are written in order, and whose size is not known beforehand. */
export class GrowingRows {
  indices = new Int32Array(64);
  data = new Float64Array(64);
  length = 0;
  readonly #indptr: Int32Array;
  readonly #rows: number;
  #row = 0;

  constructor(rows: number) {
    this.#indptr = scratch(Int32Array, rows + 1);
    this.#rows = rows;
  }

  /** Goes on to a row, with room for `most` entries. The rows passed over are empty. */
  begin(row: number, most: number): void {
    while (this.#row < row) this.#indptr[++this.#row] = this.length;
    if (this.length + most > this.data.length) this.#grow(most);
  }

  add(column: number, value: number): void {
    this.indices[this.length] = column;
    this.data[this.length++] = value;
  }

  finish(): Fields {
    this.begin(this.#rows, 0);
    return {
      indptr: this.#indptr,
      indices: this.indices.subarray(0, this.length),
      data: this.data.subarray(0, this.length),
    };
  }

  // Entries are expected to keep coming at the rate so far, so the last growth comes early and leaves little spare.
  #grow(most: number) {
    const expected = (1.05 * this.length * this.#rows) / Math.max(1, this.#row);
    const planned = Math.min(Math.max(expected, 1.25 * this.length), 32 * this.length, limits.transitions);
    const capacity = Math.ceil(planned) + most;
    const [indices, data] = [scratch(Int32Array, capacity), scratch(Float64Array, capacity)];
    move(this.indices, indices);
    move(this.data, data);
    Object.assign(this, { indices, data });
  }
}
