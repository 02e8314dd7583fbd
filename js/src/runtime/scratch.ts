// The shim's own large arrays give their memory back as they are copied, where the collector would be too late.
// They lie in resizable buffers, and no other array of a request does: see Scope.borrow.

type Bulk = Float64Array | Int32Array;
type BulkType<T> = { new (buffer: ArrayBuffer, byteOffset: number, length: number): T; BYTES_PER_ELEMENT: number };

/** A smaller array is not worth a call of the system. */
const blockBytes = 1 << 19;

/** An array of zeros that is to be read once, by `move`. */
export function scratch<T extends Bulk>(Type: BulkType<T>, length: number): T {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  return new Type(new ArrayBuffer(bytes, bytes < blockBytes ? {} : { maxByteLength: bytes }), 0, length);
}

/** A host without resizable buffers has no scratch arrays, and leaves them all to its collector. */
export const isScratch = (array: Bulk) => (array.buffer as ArrayBuffer).resizable;

/** Copies `source` to the start of `target`. A scratch array is used up. */
export function move(source: Bulk, target: Bulk): void {
  if (!isScratch(source)) return void target.set(source);
  const Type: BulkType<Bulk> = source instanceof Int32Array ? Int32Array : Float64Array;
  const [buffer, size] = [source.buffer as ArrayBuffer, Type.BYTES_PER_ELEMENT];
  for (let end = source.length; end > 0; ) {
    const start = Math.max(0, end - blockBytes / size);
    target.set(new Type(buffer, start * size, end - start), start);
    buffer.resize(start * size);
    end = start;
  }
}
