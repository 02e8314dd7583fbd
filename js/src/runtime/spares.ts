// Buffers that the worker has read and sent back. Copying into one is several times quicker than
// into fresh memory. They are held weakly, so an idle page gives them up.

type Bulk = Float64Array | Int32Array;

const leastBytes = 1 << 16;
const mostSpares = 32;
let spares: WeakRef<ArrayBuffer>[] = [];

export const worthKeeping = (buffer: ArrayBuffer) => buffer.byteLength >= leastBytes && !buffer.resizable;

export function keepSpares(buffers: ArrayBuffer[]): void {
  spares = [...spares, ...buffers.map((buffer) => new WeakRef(buffer))].slice(-mostSpares);
}

/** An array of the same type and length, whose entries are all still to be written. */
export function roomFor(array: Bulk): Bulk {
  const Type = array instanceof Int32Array ? Int32Array : Float64Array;
  const fits = (bytes = 0) => bytes >= array.byteLength && bytes <= 1.25 * array.byteLength;
  const at = array.byteLength < leastBytes ? -1 : spares.findIndex((spare) => fits(spare.deref()?.byteLength));
  const buffer = at < 0 ? undefined : spares.splice(at, 1)[0]?.deref();
  return new Type(buffer ?? new ArrayBuffer(array.byteLength), 0, array.length);
}
