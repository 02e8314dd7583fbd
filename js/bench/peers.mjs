// The package beside QuantEcon, POT and a SciPy script, on the same inputs.
import { bridge, computeBounds, solve } from "mdp-bounds";
import { timeBest } from "./measure.mjs";
import { bumps, inventory, line, maze, perturb, randomDense, randomSparse } from "./models.mjs";
import { startPeers } from "./python.mjs";
import { duration, figure, printHead, printRow, verdict } from "./table.mjs";

const tolerance = 1e-9;
// Each side may be off by the tolerance, and a bridge's KL by that times its potentials.
const agreement = 1e-7;

const largest = (values) => values.reduce((size, x) => Math.max(size, Math.abs(x)), 1);

function checkAgreement(name, ours, theirs) {
  for (const [path, expected] of Object.entries(theirs)) {
    const table = path.split(".").reduce((node, key) => node[key], ours);
    const found = Array.isArray(table) ? table.flatMap((row) => Array.from(row)) : [table];
    const allowed = agreement * largest(expected);
    const at = expected.findIndex((x, k) => !(Math.abs(x - found[k]) <= allowed));
    if (at >= 0 || found.length !== expected.length) {
      throw new Error(
        `${name}: the answers differ in ${path}, at entry ${at}: ours ${found[at]}, theirs ${expected[at]}.`,
      );
    }
  }
}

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
function races(seed) {
  const stock = (q, holding, timing = { horizon: 100, discount: 0.75 }) => ({ ...inventory(q, holding), ...timing });
  const sparse = (timing = { horizon: 50, discount: 0.95 }) => ({ ...randomSparse(seed, 10_000, 8, 10), ...timing });
  const dense = (timing = { horizon: 100, discount: 0.95 }) => ({ ...randomDense(seed, 500, 8), ...timing });
  const shaken = (truth) => boundsRace(truth, perturb(seed, truth));
  const inventoryName = "inventory 1,001 × 501 from plain sparse rows";
  const sparseName = "random sparse 10,000 × 8 × 10";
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
    solving(`${inventoryName}, 100 stages`, () => stock(0.4, 4)),
    solving(`${sparseName}, 50 stages`, sparse),
    solving(`${denseName}, 100 stages`, dense),
    mazeAt("maze", 0.1, 0.99),
    mazeAt("maze", 0.1, 0.999),
    mazeAt("open grid", 1, 0.99),
    solving(`${inventoryName}, discount 0.999`, () => stock(0.4, 4, { discount: 0.999 }), true),
    solving(`${sparseName}, discount 0.999`, () => sparse({ discount: 0.999 }), false),
    solving(
      "banded 10,000 × 8 × 10, discount 0.999",
      () => ({ ...randomSparse(seed, 10_000, 8, 10, 10), discount: 0.999 }),
      true,
    ),
    solving(`${denseName}, discount 0.999`, () => dense({ discount: 0.999 }), true),
    ...robust("tv", 0.02, 1 / 5),
    ...robust("wasserstein", 0.1, 1 / 15),
    ["bridge", "1,000 points, variance 2e-3", "POT", 2, () => bridgeRace(seed, 1000, 2e-3)],
    ["bridge", "400 points, variance 2e-4", "POT", 5, () => bridgeRace(seed, 400, 2e-4)],
  ];
}

export async function peers({ seed, wanted }) {
  const python = await startPeers();
  printHead(
    "Peers",
    `${python.versions}. Each time is the best of several, after a warm-up. Ours is the whole call, loading and checking included. The peer's is its quickest method that works, at the same accuracy, on matrices built beforehand. The answers agree to ${agreement}.`,
    ["Call", "Input", "Ours", "Peer", "Its method", "Its time", "Times its speed", "Target", "Met"],
  );
  const notes = [];
  try {
    for (const [call, input, peer, target, make] of races(seed)) {
      const name = `${call} ${input}`;
      if (!wanted(name)) continue;
      const race = make();
      const ours = await race.run();
      const ms = await timeBest(race.run);
      const { method, seconds, answer, failures } = await python.race(race.task, race.input(ours));
      if (!method) throw new Error(`${name}: no method of ${peer} worked. ${failures.join("; ")}`);
      checkAgreement(name, ours, answer);
      const ratio = (1000 * seconds) / ms;
      const times = [duration(ms), peer, method, duration(1000 * seconds)];
      printRow([`\`${call}\``, input, ...times, figure(ratio), figure(target), verdict(ratio >= target)]);
      if (failures.length > 0) notes.push(`\nOn ${input}, ${failures.join("; ")}.`);
    }
  } finally {
    python.stop();
  }
  for (const note of notes) console.log(note);
}
