// One model in sparse rows, written in each way that the package reads.
import { load } from "mdp-bounds";

/** The `[next, probability]` pairs of a row. */
function outcomes({ transitions: { indptr, indices, data } }, pair) {
  const list = [];
  for (let k = indptr[pair]; k < indptr[pair + 1]; k++) list.push([indices[k], data[k]]);
  return list;
}

function spell(model, pair, row) {
  for (const [next, chance] of outcomes(model, pair)) row[next] = chance;
  return row;
}

const range = (length, entry) => Array.from({ length }, (_, k) => entry(k));
const byPair = ({ states, actions }, entry) =>
  range(states, (s) => range(actions, (a) => entry(s * actions + a, s, a)));
const nestedRows = (model) => byPair(model, (pair) => spell(model, pair, new Array(model.states).fill(0)));

export const forms = {
  "sparse rows": (model) => model,
  "shared rows": (model) => ({
    ...model,
    transitions: { ...model.transitions, rowOf: new Int32Array(model.cost.length).map((_, pair) => pair) },
  }),
  "nested arrays": (model) => ({
    ...model,
    cost: byPair(model, (pair) => model.cost[pair]),
    transitions: nestedRows(model),
  }),
  "flat array": (model) => {
    const { states, cost } = model;
    const transitions = new Float64Array(cost.length * states);
    for (let pair = 0; pair < cost.length; pair++) spell(model, pair, transitions.subarray(pair * states));
    return { ...model, transitions };
  },
  functions: (model) => ({
    ...model,
    cost: (s, a) => model.cost[s * model.actions + a],
    transitions: (s, a) => outcomes(model, s * model.actions + a),
  }),
  "time-varying": ({ cost, horizon, ...model }) => ({
    ...model,
    stages: range(horizon, (t) => ({ cost: cost.map((c) => c + t) })),
  }),
  handle: (model) => load(model),
};

/** The forms that spell out states × states numbers. */
export const denseForms = ["nested arrays", "flat array"];

/** The same model as other tools hold it. */
export const exported = {
  gymnasium: (model) =>
    byPair(model, (pair) => outcomes(model, pair).map(([next, chance]) => [chance, next, -model.cost[pair], false])),
  toolbox: (model) => {
    const rows = nestedRows(model);
    return [range(model.actions, (a) => rows.map((row) => row[a])), byPair(model, (pair) => -model.cost[pair])];
  },
  quantEcon: ({ actions, cost, transitions }) => ({
    R: cost.map((c) => -c),
    Q: transitions,
    beta: 0.9,
    s_indices: new Int32Array(cost.length).map((_, pair) => pair / actions),
    a_indices: new Int32Array(cost.length).map((_, pair) => pair % actions),
  }),
  table: (model) => {
    const lines = byPair(model, (pair, s, a) =>
      outcomes(model, pair)
        .map((outcome) => `${s},${a},${outcome},${model.cost[pair]}\n`)
        .join(""),
    );
    return `state,action,next,probability,cost\n${lines.flat().join("")}`;
  },
  problem: (model) =>
    JSON.stringify({ call: "solve", model }, (_, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value)),
};
