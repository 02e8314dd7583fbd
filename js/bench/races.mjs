// The calls that are timed beside a peer, in Node and browsers alike.
import { bridge, computeBounds, load, solve } from "mdp-bounds";
import { timeCalls } from "./measure.mjs";
import { bumps, intervalsAround, inventory, line, maze, perturb, randomDense, randomSparse } from "./models.mjs";

const tolerance = 1e-9;

export const largest = (values) => values.reduce((size, x) => Math.max(size, Math.abs(x)), 1);

// A race has the call to time, the name of its peer's module in ./python, and that module's input, given our answer.
const boundsRace = (truth, estimate) => ({
  run: () => computeBounds(truth, { model: estimate }),
  task: "bounds",
  input: () => ({ truth, estimate }),
});

const solveRace = (model, factorable, run = () => solve(model)) => ({
  run,
  task: "solve",
  input: ({ value }) => ({ model, factorable, error: tolerance * largest(value[0]) }),
});

async function handleRace(model, factorable) {
  const handle = await load(model);
  return { ...solveRace(model, factorable, () => solve(handle)), prebuilt: true };
}

function robustRace(model, ipm, transitions) {
  const errors = { cost: 0.01, transitions, ipm };
  return solveRace(model, false, () => computeBounds(null, { model, errors }, { bounds: ["robust"] }));
}

// At the default tolerance a large model's bound may stop early, and the peer does not.
const minimaxRace = (model, errors, set) => ({
  run: () =>
    computeBounds(null, { model, errors }, { policy: "minimax", bounds: ["robust"], tolerance: tolerance / 10 }),
  task: "minimax",
  input: ({ value }) => ({ model, error: (tolerance / 10) * largest(value[0]), ...set }),
});

function intervalRace(model, share) {
  const { low, high } = intervalsAround(model, share);
  return minimaxRace(model, { intervals: { low, high } }, { low: low.data, high: high.data });
}

const klRace = (model, radius) => minimaxRace(model, { transitions: radius, ipm: "kl", support: "model" }, { radius });

function bridgeRace(seed, points, variance) {
  const laws = bumps(seed, line(points));
  const positions = Float64Array.from(line(points));
  return {
    run: () => bridge({ reference: { brownian: { positions, variance } }, horizon: 1, ...laws }, { tolerance }),
    task: "bridge",
    input: () => ({ positions, variance, tolerance, ...laws }),
  };
}

const describe = ({ horizon, discount }) => (horizon ? `${horizon} stages` : `discount ${discount}`);

/** The models, each by name. `factorable` says that a peer may try a sparse LU. */
const models = (seed) => ({
  stock: { name: "inventory 1,001 × 501 from plain sparse rows", make: () => inventory(0.4, 4), factorable: true },
  sparse: { name: "random sparse 10,000 × 8 × 10", make: () => randomSparse(seed, 10_000, 8, 10), factorable: false },
  banded: { name: "banded 10,000 × 8 × 10", make: () => randomSparse(seed, 10_000, 8, 10, 10), factorable: true },
  dense: { name: "dense 500 × 8", make: () => randomDense(seed, 500, 8), factorable: true },
  walled: { name: "slippery maze of 10,000 cells", make: () => maze(seed, 100, 0.1), factorable: true },
  open: { name: "slippery open grid of 10,000 cells", make: () => maze(seed, 100, 1), factorable: true },
});

/** Each is { call, input, peer, target, make }, where `make` gives the race. */
export function races(seed) {
  const { stock, sparse, banded, dense, walled, open } = models(seed);
  const row = (call, peer, target, { name, make, factorable }, timing, race) => ({
    call,
    input: `${name}, ${describe(timing)}`,
    peer,
    target,
    make: () => race({ ...make(), ...timing }, factorable),
  });
  const stages = (horizon, discount = 0.95) => ({ horizon, discount });
  const shaken = (truth) => boundsRace(truth, perturb(seed, truth));
  const misjudged = (truth) => boundsRace(truth, { ...truth, ...inventory(0.5, 3.8) });
  const withHorizon = [
    [stock, stages(100, 0.75)],
    [sparse, stages(50)],
    [dense, stages(100)],
    [banded, stages(50)],
  ];
  const endless = [
    [walled, { discount: 0.99 }],
    [walled, { discount: 0.999 }],
    [open, { discount: 0.99 }],
    ...[stock, sparse, banded, dense].map((model) => [model, { discount: 0.999 }]),
  ];
  const uncertain = (call, peer, target, horizon, race) =>
    [stages(horizon), { discount: 0.95 }].map((timing) => row(call, peer, target, sparse, timing, race));
  const bridging = (points, variance, target) => ({
    call: "bridge",
    input: `${points.toLocaleString("en-US")} points, variance ${variance}`,
    peer: "POT",
    target,
    make: () => bridgeRace(seed, points, variance),
  });
  return [
    row("computeBounds", "SciPy", 4, stock, stages(100, 0.75), misjudged),
    row("computeBounds", "SciPy", 2, sparse, stages(50), shaken),
    row("computeBounds", "NumPy", 0.5, dense, stages(100), shaken),
    row("computeBounds", "SciPy", 2, banded, stages(50), shaken),
    ...[...withHorizon, ...endless].flatMap((job) => [
      row("solve", "QuantEcon", 2, ...job, solveRace),
      row("solve, handle", "QuantEcon", 2, ...job, handleRace),
    ]),
    ...uncertain("robust, tv 0.02", "QuantEcon's solve", 1 / 5, 50, (model) => robustRace(model, "tv", 0.02)),
    ...uncertain("robust, wasserstein 0.1", "QuantEcon's solve", 1 / 15, 50, (model) =>
      robustRace(model, "wasserstein", 0.1),
    ),
    bridging(1000, 2e-3, 2),
    bridging(400, 2e-4, 5),
    ...uncertain("minimax, intervals ±10%", "Numba", 2, 20, (model) => intervalRace(model, 0.1)),
    ...uncertain("minimax, kl 0.01", "Numba", 2, 20, (model) => klRace(model, 0.01)),
  ];
}

export const timeRace = async (seed, number) => timeCalls((await races(seed)[number].make()).run);
