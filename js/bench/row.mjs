// One row of the width survey. It runs in a process that has loaded nothing else.
import { prepare, timeRow } from "./calls.mjs";
import { timeWithPeak } from "./child.mjs";
import { bytesOf } from "./measure.mjs";

/** The times of a row in Node, and the peak of memory at its largest size. */
export async function measureRow(row, settings) {
  const times = [];
  for (const states of row.sizes.slice(0, -1)) times.push(await timeRow(row, states, settings));
  const { run, inputs } = await prepare(row, row.sizes.at(-1), settings);
  const { ms, result, peak } = await timeWithPeak(run);
  return { times: [...times, ms], peak, bytes: bytesOf([inputs, result]) };
}
