// How time and memory grow with the job.
import { bridge, computeBounds, examples, solve, steer } from "mdp-bounds";
import { inFreshProcess, residentBytes, timeWithPeak } from "./child.mjs";
import { bytesOf, mostMemory, timeBest, timeOnce } from "./measure.mjs";
import { bumps, lawOf, line, maze, perturb, randomSparse } from "./models.mjs";
import { duration, figure, megabytes, printLimits } from "./table.mjs";

// Ten times the job leaves the faster caches, so each entry may cost up to twice as much.
const mostGrowth = 20;

/** Each makes the job of a size, 1 or 10, as a function to time. */
const jobs = {
  "`computeBounds`, 10,000 to 100,000 states": (seed, size) => boundsJob(seed, 10_000 * size, 20),
  "`computeBounds`, 50 to 500 stages": (seed, size) => boundsJob(seed, 3000, 50 * size),
  "`solve` with no horizon, 10,000 to 100,000 states": (seed, size) => {
    const model = { ...randomSparse(seed, 10_000 * size, 8, 10), discount: 0.999 };
    return () => solve(model);
  },
  "`solve` of a maze, 10,000 to 100,000 cells": (seed, size) => {
    const model = { ...maze(seed, Math.round(100 * Math.sqrt(size)), 0.1), discount: 0.999 };
    return () => solve(model);
  },
};

function boundsJob(seed, states, horizon) {
  const truth = { ...randomSparse(seed, states, 8, 10), horizon };
  const model = perturb(seed, truth);
  return () => computeBounds(truth, { model });
}

/** `growth` is the peak of memory in the call, as a multiple of its inputs and results. */
async function costOf(run, inputs) {
  await solve({ cost: [[0]], transitions: [[[1]]], horizon: 1 });
  const { ms, result, peak } = await timeWithPeak(run);
  return { ms, peak, growth: peak / bytesOf([inputs, result]) };
}

export function runJob(name, seed, size) {
  return timeBest(jobs[name](seed, size), 600, 2);
}

export function millionStates(seed, timing) {
  const model = { ...randomSparse(seed, 1_000_000, 5, 10), ...timing };
  return costOf(() => solve(model), model);
}

export function millionCells(seed) {
  const model = { ...maze(seed, 1000, 0.1), discount: 0.999999 };
  return costOf(() => solve(model), model);
}

/** How much more memory is held after 10,000 calls than before, once as many have let the JavaScript heap settle. */
export async function drift(seed) {
  const run = boundsJob(seed, 10, 10);
  const after = async (calls) => {
    for (let k = 0; k < calls; k++) await run();
    return residentBytes();
  };
  const settled = await after(10_000);
  return (await after(10_000)) - settled;
}

function gridBridge(seed) {
  const positions = line(64).flatMap((x) => line(64).map((y) => [x, y]));
  const problem = { reference: { brownian: { positions, variance: 0.02 } }, horizon: 32, ...bumps(seed, positions) };
  return timeBest(async () => {
    const { status } = await bridge(problem);
    if (status !== "converged") throw new Error(`The bridge on the grid ended as ${status}.`);
  });
}

/** A walk from a corner, round a wall, to a bell. The tails of a narrow one lie at the edge of what is reachable. */
export async function steerRoundWall(deviation) {
  const layout = Array.from({ length: 20 }, (_, y) => `${".".repeat(10)}${y < 15 ? "#" : "."}${".".repeat(9)}`);
  const { model } = await examples.gridWorld({ layout, slip: 0.1, horizon: 50 });
  const bell = model.positions.map(([x, y]) => Math.exp(-((x - 15) ** 2 + (y - 15) ** 2) / (2 * deviation ** 2)));
  const { ms, result } = await timeOnce(() => steer(model, { source: 0, target: lawOf(bell) }));
  return { ms, status: result.status, residual: result.residual };
}

export function scale({ seed, wanted }) {
  const fresh = (name, ...args) => inFreshProcess(import.meta.url, name, args, { forMemory: true });
  const times = (x) => `${figure(x)}×`;
  // Rows that each show one part of a single measurement.
  const parts = (name, call, shown) => {
    let found;
    const measure = (key) => () => {
      found ??= fresh(...call);
      return found[key];
    };
    return shown.map(([title, key, ...rest]) => [`${name}: ${title}`, measure(key), ...rest]);
  };
  const large = (name, ...call) =>
    parts(name, call, [
      ["time", "ms", null, duration],
      ["peak memory", "peak", null, megabytes],
      ["peak over inputs and results", "growth", mostMemory, times],
    ]);
  const steering = (deviation) =>
    parts(
      `\`steer\` round a wall, 20 × 20, slip 0.1, 50 stages, to a bell of deviation ${deviation}`,
      ["steerRoundWall", deviation],
      [
        ["first call", "ms", 2000, duration],
        ["status", "status", null, String],
        // A narrower bell cannot be reached, so its residual has no target.
        ["residual", "residual", deviation >= 2 ? 1e-9 : null, (x) => x.toExponential(1)],
      ],
    );
  const million = "`solve`, a million states with 50 million transitions";
  const rows = [
    ["`bridge` on a 64 × 64 grid, 32 steps, variance 0.02", () => gridBridge(seed), 1000, duration],
    ...[3, 2, 1.5, 1, 0.5].flatMap(steering),
    ...Object.keys(jobs).map((name) => [
      `Ten times the size: ${name}`,
      () => fresh("runJob", name, seed, 10) / fresh("runJob", name, seed, 1),
      mostGrowth,
      times,
    ]),
    ...large(`${million}, 10 stages`, "millionStates", seed, { horizon: 10 }),
    ...large(`${million}, discount 0.999`, "millionStates", seed, { discount: 0.999 }),
    ...large("`solve`, a maze of a million cells, discount 0.999999", "millionCells", seed),
    ["Memory gained over 10,000 calls", () => fresh("drift", seed), 5e6, megabytes],
  ];
  return printLimits("Scale", "Peak memory is what the process gains during the call.", rows, wanted);
}
