// Every public call as a job to time, in Node and browsers alike.
import * as api from "mdp-bounds";
import { denseForms, exported, forms } from "./forms.mjs";
import { timeBest } from "./measure.mjs";
import { intervalsAround, lawOf, line, perturb, randomSparse, tabulate } from "./models.mjs";

/** Each is [actions, successors, how near they are]. */
export const shapes = { scattered: [4, 4], banded: [4, 4, 8], deterministic: [16, 1], wide: [2, 16] };

export const horizon = 5;

const evenLaw = (states) => new Float64Array(states).fill(1 / states);
const firstActions = (states) => ({ actions: new Int32Array(states) });
const evenPolicy = ({ states, actions }) => ({ probabilities: Array.from({ length: states }, () => evenLaw(actions)) });
const quarters = (states) => ({ map: new Int32Array(states).map((_, s) => s >> 2) });

/** A side of a certificate that holds at every stage, so that all are checked. */
const looseSide = (states, sign) =>
  Array.from({ length: horizon }, (_, t) => new Float64Array(states).fill(10 * sign * (horizon - t)));

/** The chain of a policy that takes each action equally often. */
const evenChain = ({ states, actions, transitions: { indptr, indices, data } }) =>
  tabulate(states, 1, Math.ceil(indices.length / states), (s, _, move) => {
    for (let k = indptr[s * actions]; k < indptr[(s + 1) * actions]; k++) move(indices[k], data[k]);
    return 0;
  }).transitions;

/** Where a policy that leans on its first action ends, so that the target is within reach. */
function reachable({ states, actions, transitions: { indptr, indices, data } }) {
  let law = evenLaw(states);
  for (let t = 0; t < horizon; t++) {
    const next = new Float64Array(states);
    for (let pair = 0; pair < states * actions; pair++) {
      const mass = law[Math.floor(pair / actions)] * (pair % actions ? 1 : 2);
      for (let k = indptr[pair]; k < indptr[pair + 1]; k++) next[indices[k]] += mass * data[k];
    }
    law = lawOf(next);
  }
  return { source: evenLaw(states), target: law };
}

const withIpm =
  (ipm) =>
  async ({ model }) => [
    api.computeBounds,
    null,
    { model: await model(), errors: { cost: 0.01, transitions: 0.02, ipm } },
  ];

const withIntervals =
  (options, sameStates) =>
  ({ plain }) => [
    api.computeBounds,
    null,
    { model: plain, errors: { intervals: intervalsAround(plain, 0.05), sameStates } },
    options?.(plain),
  ];

const counted = ({ transitions, ...rest }) => ({
  ...rest,
  counts: { ...transitions, data: transitions.data.map((p) => Math.ceil(100 * p)) },
});

/**
 * Each returns a function and its arguments. `model()` and `estimate()` are in the form being
 * surveyed, and `plain` is the first in sparse rows.
 */
const modelCalls = {
  computeBounds: async ({ model, estimate }) => [api.computeBounds, await model(), { model: await estimate() }],
  "computeBounds, map": async ({ model, states }) => [api.computeBounds, await model(), quarters(states)],
  "computeBounds, tv": withIpm("tv"),
  solve: async ({ model }) => [api.solve, await model()],
  evaluate: async ({ model, plain }) => [api.evaluate, await model(), evenPolicy(plain)],
  backup: async ({ model, states }) => [api.backup, await model(), evenLaw(states)],
  aggregate: async ({ model, states }) => [api.aggregate, await model(), quarters(states)],
  policyError: async ({ model, estimate, states }) => [
    api.policyError,
    await model(),
    { model: await estimate() },
    firstActions(states),
  ],
  checkCertificate: async ({ model, estimate, states }) => [
    api.checkCertificate,
    await model(),
    { model: await estimate() },
    { upper: looseSide(states, 1), lower: looseSide(states, -1) },
  ],
  simulate: async ({ model, states }) => [api.simulate, await model(), firstActions(states), { runs: 100 }],
  inducedChain: async ({ model, plain }) => [api.inducedChain, await model(), evenPolicy(plain)],
  valueFromQ: async ({ model, plain, states }) => [
    api.valueFromQ,
    await model(),
    firstActions(states),
    evenPolicy(plain).probabilities,
  ],
  softSolve: async ({ model }) => [api.softSolve, await model()],
  pathKL: async ({ model, plain, states }) => [api.pathKL, await model(), firstActions(states), evenPolicy(plain)],
  steer: async ({ model, plain }) => [api.steer, await model(), reachable(plain), { maxIterations: 20 }],
};

const lectureBounds = ["signed", "absolute", "supNorm"];
const endless = ({ horizon: _, ...model }) => ({ ...model, discount: 0.99 });
const result = ({ plain }) => api.computeBounds(plain, quarters(plain.states));

/** Calls that read no model, or read it just as one of those above does. */
const otherCalls = {
  // A handle amounts to the model that it holds.
  load: ({ plain }) => {
    const held = structuredClone(plain);
    return [async (model) => [(await api.load(model)).dispose(), held], plain];
  },
  "computeBounds, l1": withIpm("l1"),
  "computeBounds, wasserstein": withIpm("wasserstein"),
  "computeBounds, kolmogorov": withIpm("kolmogorov"),
  "computeBounds, errors measured": async ({ plain, estimate }) => [
    api.computeBounds,
    plain,
    { model: await estimate() },
    { ipm: "wasserstein" },
  ],
  "computeBounds, errors measured, all but paired": async ({ plain, estimate }) => [
    api.computeBounds,
    plain,
    { model: await estimate() },
    { ipm: "wasserstein", bounds: [...lectureBounds, "ipm", "ipmSupNorm", "robust"] },
  ],
  "computeBounds, map, all but robust": ({ plain }) => [
    api.computeBounds,
    plain,
    quarters(plain.states),
    { bounds: lectureBounds },
  ],
  "computeBounds, kl": withIpm("kl"),
  "computeBounds, intervals": withIntervals(),
  "computeBounds, paired": withIntervals(undefined, true),
  "computeBounds, minimax": withIntervals(() => ({ policy: "minimax" })),
  "computeBounds, baseline": withIntervals(({ states }) => ({ baseline: firstActions(states) })),
  "computeBounds, witness": withIntervals(() => ({ witness: true })),
  "computeBounds, details": async ({ plain, estimate }) => [
    api.computeBounds,
    plain,
    { model: await estimate() },
    { details: true },
  ],
  "computeBounds, no horizon": async ({ plain, estimate }) => [
    api.computeBounds,
    endless(plain),
    { model: endless(await estimate()) },
  ],
  "solve, no horizon": ({ plain }) => [api.solve, endless(plain)],
  "evaluate, no horizon": ({ plain }) => [api.evaluate, endless(plain), evenPolicy(plain)],
  "learn, counts": ({ plain }) => [api.learn, counted(plain)],
  planSamples: ({ plain }) => [api.planSamples, counted(plain), { samples: 10_000 }],
  compress: ({ plain }) => [api.compress, { ...plain, positions: line(plain.states) }, { maxBoxes: 20 }],
  "learn, samples": ({ plain: { transitions, ...rest } }) => {
    const samples = new Int32Array(3 * transitions.indices.length);
    for (let k = 0, pair = 0; k < transitions.indices.length; k++) {
      if (k === transitions.indptr[pair + 1]) pair++;
      samples.set([Math.floor(pair / rest.actions), pair % rest.actions, transitions.indices[k]], 3 * k);
    }
    return [api.learn, { ...rest, samples }];
  },
  "bridge, sparse chain": ({ plain }) => [
    api.bridge,
    { reference: { transitions: evenChain(plain) }, horizon, ...reachable(plain) },
    { maxIterations: 20 },
  ],
  "bridge, Brownian": ({ states }) => {
    const positions = Float64Array.from(line(states));
    const laws = { source: evenLaw(states), target: lawOf(positions.map((x) => 1 + x / states)) };
    return [
      api.bridge,
      { reference: { brownian: { positions, variance: 20 / states ** 2 } }, horizon, ...laws },
      { maxIterations: 20 },
    ];
  },
  "examples.sensor": ({ states }) => [api.examples.sensor, { size: states / 2 }],
  fromGymnasium: ({ plain }) => [api.fromGymnasium, exported.gymnasium(plain), { horizon }],
  fromMDPToolbox: ({ plain }) => [api.fromMDPToolbox, ...exported.toolbox(plain), { horizon }],
  fromQuantEcon: ({ plain }) => [api.fromQuantEcon, exported.quantEcon(plain)],
  fromTable: ({ plain }) => [api.fromTable, exported.table(plain), { horizon }],
  parseProblem: ({ plain }) => [api.parseProblem, exported.problem(plain)],
  "JSON.stringify": async (input) => [JSON.stringify, await result(input)],
  toCSV: async (input) => [api.toCSV, await result(input)],
};

export const sizes = [10, 1000, 100_000];
const leastCalls = [50, 3, 1];

/** Every call reads a model in the same way, so these two stand for all in the other forms. */
const formsOf = (call) => (call === "computeBounds" || call === "solve" ? Object.keys(forms) : ["sparse rows"]);

/** The rows of the survey, each with the sizes that its form allows. */
export const survey = [
  ...Object.keys(modelCalls).flatMap((call) => formsOf(call).map((form) => ({ call, form }))),
  ...Object.keys(otherCalls).map((call) => ({ call })),
].map((row) => ({
  ...row,
  sizes: denseForms.includes(row.form) || row.call === "fromMDPToolbox" ? sizes.slice(0, -1) : sizes,
}));

/** Makes a row's input. `inputs` is what it amounts to, which for a function or a handle is the sparse rows. */
export async function prepare({ call, form = "sparse rows" }, states, { seed, shape }) {
  const plain = { ...randomSparse(seed, states, ...shapes[shape]), horizon };
  const written = [];
  const write = async (model) => {
    written.push([model, await forms[form](model)]);
    return written.at(-1)[1];
  };
  const input = { states, plain, model: () => write(plain), estimate: () => write(perturb(seed, plain)) };
  const [run, ...args] = await (modelCalls[call] ?? otherCalls[call])(input);
  return {
    run: () => run(...args),
    inputs: [args, form === "functions" || form === "handle" ? written.map(([model]) => model) : []],
    dispose: () => written.map(([, model]) => model.dispose?.()),
  };
}

/** The best time at one size. A long call is timed once: the smaller sizes are its warm-up. */
export async function timeRow(row, states, settings) {
  const { run, dispose } = await prepare(row, states, settings);
  const ms = await timeBest(run, 40, leastCalls[sizes.indexOf(states)]);
  dispose();
  return ms;
}
