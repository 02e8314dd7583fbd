// How long a call goes on after its signal, in Node and browsers alike.
import { bridge, computeBounds, solve, steer } from "mdp-bounds";
import { bumps, lawOf, line, maze, perturb, randomSparse } from "./models.mjs";

/** Calls that last for seconds. Each makes its input, and returns a function of the options. */
export const longCalls = {
  computeBounds(seed) {
    const truth = { ...randomSparse(seed, 100_000, 4, 5), horizon: 10_000 };
    const model = perturb(seed, truth);
    return (options) => computeBounds(truth, { model }, { keep: "first", ...options });
  },
  robust(seed) {
    const model = { ...randomSparse(seed, 100_000, 4, 5), horizon: 10_000 };
    const errors = { transitions: 0.1, ipm: "wasserstein" };
    return (options) => computeBounds(null, { model, errors }, { keep: "first", ...options });
  },
  "solve, no horizon"(seed) {
    const model = { ...maze(seed, 500, 1), discount: 0.9999 };
    return (options) => solve(model, options);
  },
  "solve, discount 1"(seed) {
    const model = { ...maze(seed, 500, 1), discount: 1 };
    return (options) => solve(model, options);
  },
  bridge(seed) {
    const positions = line(256).flatMap((x) => line(256).map((y) => [x, y]));
    const problem = { reference: { brownian: { positions, variance: 1e-3 } }, horizon: 32, ...bumps(seed, positions) };
    return (options) => bridge(problem, options);
  },
  steer(seed) {
    const model = { ...randomSparse(seed, 20_000, 4, 5, 10), horizon: 50 };
    const ramp = line(model.states);
    return (options) => steer(model, { source: lawOf(ramp), target: lawOf(ramp.toReversed()) }, options);
  },
};

/** The longest wait from when an abort is due until the call rejects, over aborts early and late. */
export async function cancelLatency(name, seed) {
  const run = longCalls[name](seed);
  // Loading the module is no part of this.
  await solve({ cost: [[0]], transitions: [[[1]]], horizon: 1 });
  let worst = 0;
  for (const delay of [700, 20, 100, 300]) {
    const due = performance.now() + delay;
    const signal = AbortSignal.timeout(delay);
    const outcome = await run({ signal }).catch((error) => error);
    if (outcome !== signal.reason) throw new Error(`${name} was not cancelled after ${delay} ms.`, { cause: outcome });
    worst = Math.max(worst, performance.now() - due);
  }
  return worst;
}
