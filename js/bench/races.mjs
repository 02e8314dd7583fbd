// The calls that are timed beside a peer, in Node and browsers alike.
import { bridge, computeBounds, solve } from "mdp-bounds";
import { timeBest } from "./measure.mjs";
import { bumps, inventory, line, maze, perturb, randomDense, randomSparse } from "./models.mjs";

const tolerance = 1e-9;

export const largest = (values) => values.reduce((size, x) => Math.max(size, Math.abs(x)), 1);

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

function robustRace(model, ipm, transitions) {
  const errors = { cost: 0.01, transitions, ipm };
  return solveRace(model, false, () => computeBounds(null, { model, errors }, { bounds: ["robust"] }));
}

function bridgeRace(seed, points, variance) {
  const laws = bumps(seed, line(points));
  const positions = Float64Array.from(line(points));
  return {
    run: () => bridge({ reference: { brownian: { positions, variance } }, horizon: 1, ...laws }, { tolerance }),
    task: "bridge",
    input: () => ({ positions, variance, tolerance, ...laws }),
  };
}

/** Each is [call, input, peer, target, a function that makes the race]. */
export function races(seed) {
  const stock = (q, holding, timing = { horizon: 100, discount: 0.75 }) => ({ ...inventory(q, holding), ...timing });
  const sparse = (timing = { horizon: 50, discount: 0.95 }) => ({ ...randomSparse(seed, 10_000, 8, 10), ...timing });
  const banded = (timing = { horizon: 50, discount: 0.95 }) => ({
    ...randomSparse(seed, 10_000, 8, 10, 10),
    ...timing,
  });
  const dense = (timing = { horizon: 100, discount: 0.95 }) => ({ ...randomDense(seed, 500, 8), ...timing });
  const shaken = (truth) => boundsRace(truth, perturb(seed, truth));
  const inventoryName = "inventory 1,001 × 501 from plain sparse rows";
  const sparseName = "random sparse 10,000 × 8 × 10";
  const bandedName = "banded 10,000 × 8 × 10";
  const denseName = "dense 500 × 8";
  const solving = (input, make, factorable) => ["solve", input, "QuantEcon", 2, () => solveRace(make(), factorable)];
  const mazeAt = (name, open, discount) =>
    solving(
      `slippery ${name} of 10,000 cells, discount ${discount}`,
      () => ({ ...maze(seed, 100, open), discount }),
      true,
    );
  const robust = (ipm, size, target) =>
    [
      ["50 stages", undefined],
      ["discount 0.95", { discount: 0.95 }],
    ].map(([name, timing]) => [
      "robust",
      `${ipm} ${size}, ${sparseName}, ${name}`,
      "QuantEcon's solve",
      target,
      () => robustRace(sparse(timing), ipm, size),
    ]);
  return [
    ["computeBounds", `${inventoryName}, 100 stages`, "SciPy", 4, () => boundsRace(stock(0.4, 4), stock(0.5, 3.8))],
    ["computeBounds", `${sparseName}, 50 stages`, "SciPy", 2, () => shaken(sparse())],
    ["computeBounds", `${denseName}, 100 stages`, "NumPy", 0.5, () => shaken(dense())],
    ["computeBounds", `${bandedName}, 50 stages`, "SciPy", 2, () => shaken(banded())],
    solving(`${inventoryName}, 100 stages`, () => stock(0.4, 4)),
    solving(`${sparseName}, 50 stages`, sparse),
    solving(`${denseName}, 100 stages`, dense),
    solving(`${bandedName}, 50 stages`, banded),
    mazeAt("maze", 0.1, 0.99),
    mazeAt("maze", 0.1, 0.999),
    mazeAt("open grid", 1, 0.99),
    solving(`${inventoryName}, discount 0.999`, () => stock(0.4, 4, { discount: 0.999 }), true),
    solving(`${sparseName}, discount 0.999`, () => sparse({ discount: 0.999 }), false),
    solving(`${bandedName}, discount 0.999`, () => banded({ discount: 0.999 }), true),
    solving(`${denseName}, discount 0.999`, () => dense({ discount: 0.999 }), true),
    ...robust("tv", 0.02, 1 / 5),
    ...robust("wasserstein", 0.1, 1 / 15),
    ["bridge", "1,000 points, variance 2e-3", "POT", 2, () => bridgeRace(seed, 1000, 2e-3)],
    ["bridge", "400 points, variance 2e-4", "POT", 5, () => bridgeRace(seed, 400, 2e-4)],
  ];
}

export const timeRace = (seed, number) => timeBest(races(seed)[number].at(-1)().run);
