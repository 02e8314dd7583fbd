// Rewrites a WebAssembly file with its data in one segment, and without line numbers. Go's linker cuts the
// data at every run of zeros, into tens of thousands of pieces, whose offsets gzip cannot shrink.
import { readFileSync, writeFileSync } from "node:fs";
import { dropLineTables } from "./line-tables.mjs";

const [input, output] = process.argv.slice(2);
const bytes = readFileSync(input);
const [dataSection, i32Const, end] = [11, 0x41, 0x0b];
let at = 8;

function readNumber() {
  let value = 0;
  for (let scale = 1; ; scale *= 128) {
    const byte = bytes[at++];
    value += (byte & 127) * scale;
    if (byte < 128) return value;
  }
}

// Five bytes always, which reads the same as a signed or an unsigned LEB128.
const writeNumber = (value) => [0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 127) | (shift < 28 ? 128 : 0));

function readSegment() {
  if (bytes[at++] !== 0 || bytes[at++] !== i32Const) throw new Error("a data segment is not at a constant address");
  const address = readNumber();
  at++;
  const length = readNumber();
  at += length;
  return { address, data: bytes.subarray(at - length, at) };
}

while (bytes[at] !== dataSection) {
  if (++at >= bytes.length) throw new Error("there is no data section");
  const length = readNumber();
  at += length;
}
const before = bytes.subarray(0, ++at);
readNumber();
const segments = Array.from({ length: readNumber() }, readSegment);
const start = segments.reduce((least, { address }) => Math.min(least, address), Infinity);
const memory = Buffer.alloc(
  segments.reduce((most, { address, data }) => Math.max(most, address + data.length), 0) - start,
);
for (const { address, data } of segments) memory.set(data, address - start);
dropLineTables(memory);
const head = [1, 0, i32Const, ...writeNumber(start), end, ...writeNumber(memory.length)];
const size = writeNumber(head.length + memory.length);
writeFileSync(output, Buffer.concat([before, Buffer.from([...size, ...head]), memory, bytes.subarray(at)]));
