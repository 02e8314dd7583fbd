// Timing, for Node and browsers alike.

export async function timeOnce(run) {
  const start = performance.now();
  const result = await run();
  return { ms: performance.now() - start, result };
}

/**
 * The least time of a call, over about `budget` ms of them. The first ones are its warm-up.
 * Quick calls are timed in batches, since a browser's clock is coarse.
 */
export async function timeBest(run, budget = 1200, leastCalls = 4) {
  const start = performance.now();
  let best = Infinity;
  for (let calls = 0; calls < leastCalls || performance.now() - start < budget; ) {
    const batchStart = performance.now();
    let batch = 0;
    do {
      await run();
      batch++;
    } while (performance.now() - batchStart < 3);
    best = Math.min(best, (performance.now() - batchStart) / batch);
    calls += batch;
  }
  return best;
}

/** What Node spends on a typed array itself, which in a `[t][s][a]` table is more than on its numbers. */
const typedArrayBytes = 96;

/** The size of the numbers, typed arrays and text in a value. What it holds twice counts once. */
export function bytesOf(value, seen = new Set()) {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 8;
  if (seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return typedArrayBytes + value.byteLength;
  return (Array.isArray(value) ? value : Object.values(value)).reduce((sum, part) => sum + bytesOf(part, seen), 0);
}
