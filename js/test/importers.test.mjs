import assert from "node:assert/strict";
import { test } from "node:test";
import { fromGymnasium, fromMDPToolbox, fromQuantEcon, parseJSON, simulate, solve } from "mdp-bounds";

// Compact tables read better as text, and this is how they arrive from Python.
const json = parseJSON;

async function assertValues(model, expected) {
  const [value] = (await solve(model)).value;
  assert.equal(value.length, expected.length);
  for (const [s, wanted] of expected.entries()) assert.ok(Math.abs(value[s] - wanted) < 1e-7, `${value} ≠ ${expected}`);
}

function sparse(matrix) {
  const rows = { indptr: [0], indices: [], data: [] };
  for (const row of matrix) {
    for (const column of [...row.keys()].filter((k) => row[k] !== 0).reverse()) {
      rows.indices.push(column);
      rows.data.push(row[column]);
    }
    rows.indptr.push(rows.data.length);
  }
  return rows;
}

const refuses = (convert, path, message) => assert.throws(convert, { code: "invalid-input", path, message });

test("fromGymnasium ends the episode at a terminated step", async () => {
  // Were the flag ignored, state 1 would earn 4 for ever, and be worth 8.
  const P = json('{"0": {"0": [[1, 1, 1, false]]}, "1": {"0": [[1, 1, 4, true]]}}');
  await assertValues(fromGymnasium(P, { discount: 0.5 }), [3, 4, 0]);
  const model = fromGymnasium(P, { horizon: 1, terminal: [0, 10], states: ["a", "b"] });
  assert.deepEqual(model.states, ["a", "b", "terminated"]);
  await assertValues(model, [11, 4, 0]);
});

test("fromGymnasium adds repeated next states, and keeps each step's own reward", async () => {
  const P = json("[[[[0.25, 0, 2, false], [0.5, 0, 8, true], [0.25, 0, 6, false]]]]");
  const model = fromGymnasium(P, { discount: 0.5 });
  await assertValues(model, [6 / (1 - 0.25), 0]);
  const { costs } = await simulate(model, { actions: [0, 0] }, { initial: 0, runs: 50, steps: 1 });
  assert.deepEqual(new Set(costs.map(([met]) => met)), new Set([4, 8]));
  await assertValues(JSON.parse(JSON.stringify(model)), [8, 0]);
});

test("fromGymnasium forbids an action that a state lacks, and names each fault", async () => {
  const P = json('{"0": {"1": [[1, 0, -1, false]]}}');
  await assertValues(fromGymnasium(P, { discount: 0.5 }), [-2, 0]);
  const step = (outcome) => () => fromGymnasium([[[outcome]]]);
  refuses(step([1, 1, 0, false]), "P[0][0][0][1]", /is 1\. Give a whole number from 0 to 0/);
  refuses(step([1, 0, 0, "False"]), "P[0][0][0][3]", /true or false/);
  refuses(step([1, 0, Number.NaN, false]), "P[0][0][0][2]", /is NaN/);
  refuses(step([-1, 0, 0, false]), "P[0][0][0][0]", /not a probability/);
  refuses(step([1, 0, 0]), "P[0][0][0]", /terminated/);
  refuses(step([0.5, 0, 0, false]), "P[0][0]", /sum to 0\.5/);
  refuses(() => fromGymnasium({ 1: P[0] }), "P[0]", /is missing/);
  refuses(() => fromGymnasium({ P }), "P", /has the key "P"/);
  refuses(() => fromGymnasium(P, { gamma: 1 }), "rest.gamma", /not a known key/);
  assert.throws(() => fromGymnasium({ 0: { 4000000000: [] } }), { code: "too-large" });
});

// Three states in a ring. Action 0 stays, and action 1 moves on with probability 1/2.
const P = json("[[[1,0,0],[0,1,0],[0,0,1]], [[0.5,0.5,0],[0,0.5,0.5],[0.5,0,0.5]]]");
const byNext = json("[[[1,9,9],[9,1,9],[9,9,7]], [[2,4,9],[9,0,0],[6,9,2]]]");
const byPair = json("[[1,3],[1,0],[7,4]]");

test("fromMDPToolbox reads each reward shape, dense or sparse", async () => {
  for (const matrices of [P, P.map(sparse), [P[0], sparse(P[1])]]) {
    for (const R of [byPair, sparse(byPair), byNext, byNext.map(sparse)]) {
      await assertValues(fromMDPToolbox(matrices, R, { horizon: 2 }), [5, 4, 14]);
    }
    await assertValues(fromMDPToolbox(matrices, [0, 2, 8], { horizon: 2 }), [1, 7, 16]);
  }
});

test("with as many actions as states, each importer keeps to its own tool's order", async () => {
  const table = json("[[[0,1],[0,1]], [[1,0],[1,0]]]");
  const R = json("[[0,-Infinity],[4,-Infinity]]");
  await assertValues(fromMDPToolbox(table, R, { horizon: 2 }), [4, 8]);
  await assertValues(fromQuantEcon({ R, Q: table }, { horizon: 2 }), [4, 4]);
});

const transpose = (matrix) => matrix[0].map((_, k) => matrix.map((row) => row[k]));
const byState = transpose(P);

test("a shape in another order is refused, with the way to read it", () => {
  refuses(() => fromMDPToolbox(byState, byPair), "P", /\[state\]\[action\]\[next\].*fromQuantEcon/);
  refuses(() => fromMDPToolbox(byState.map(transpose), byPair), "P", /MATLAB/);
  refuses(() => fromMDPToolbox(P, transpose(byPair)), "R", /Transpose/);
  refuses(() => fromQuantEcon({ R: byPair, Q: P, beta: 0.9 }), "Q", /fromMDPToolbox/);
});

test("sums along another axis are refused, and rescaling is not offered", async () => {
  const square = json("[[[0.1,0.9],[0.3,0.7]], [[1,0],[0.6,0.4]]]");
  const [swapped, reward] = [square.map(transpose), json("[[0,0],[0,0]]")];
  const nextFirst = transpose(swapped);
  refuses(() => fromMDPToolbox(swapped, reward), "P[0][0]", /sum to 0\.4, not 1\. The columns sum to 1.*Transpose/);
  refuses(() => fromMDPToolbox(swapped.map(sparse), reward), "P[0][0]", /Transpose/);
  refuses(() => fromQuantEcon({ R: reward, Q: swapped }), "Q[0][0]", /not 1\. The middle axis/);
  const attempt = (transitions) => solve({ reward, transitions, horizon: 1 });
  await assert.rejects(attempt(swapped), /not 1\. The middle axis sums to 1.*fromMDPToolbox\(P, R\)\.$/);
  await assert.rejects(attempt(nextFirst), /not 1\. The first axis sums to 1/);
  await assert.rejects(attempt(json("[[[0.1,0.8],[0.3,0.7]], [[1,0],[0.6,0.4]]]")), /normalize/);
});

test("fromMDPToolbox names a fault by pymdptoolbox's own indices", () => {
  const second = (matrix) => () => fromMDPToolbox([P[0], matrix], byPair);
  refuses(second(json("[[1,0,0],[0,1],[0,0,1]]")), "P[1][1]", /a list of 2/);
  refuses(second(json('[[1,0,0],[0,1,0],[0,"1",0]]')), "P[1][2][1]", /without quotes/);
  refuses(second({ ...sparse(P[0]), indices: [0, 1, 3] }), "P[1].indices[2]", /from 0 to 2/);
  refuses(second({ ...sparse(P[0]), indptr: [0, 2, 1, 3] }), "P[1].indptr[2]", /from 2 to 3/);
  refuses(second({ ...sparse(P[0]), shape: [3, 4] }), "P[1].shape", /is 3 × 4.*must be 3 × 3/);
  refuses(() => fromMDPToolbox(P, byPair, { actions: ["stay", {}] }), "rest.actions[1]", /Give a label/);
  refuses(() => fromMDPToolbox(P, [0, Infinity, 0]), "R[1]", /finite reward/);
});

test("fromQuantEcon reads both forms", async () => {
  // State 1 earns −1 for ever, so −2. State 0 earns 10 + ½(−2) by action 1, and less by action 0.
  const product = json('{"R": [[5,10],[-1,-Infinity]], "Q": [[[0.5,0.5],[0,1]],[[0,1],[NaN,7]]], "beta": 0.5}');
  const listed = json('{"R": [-1,10,5], "Q": [[0,1],[0,1],[0.5,0.5]], "s_indices": [1,0,0], "a_indices": [0,1,0]}');
  await assertValues(fromQuantEcon(product), [9, -2]);
  await assertValues(fromQuantEcon({ ...listed, beta: 0.5 }), [9, -2]);
  await assertValues(fromQuantEcon({ ...listed, Q: sparse(listed.Q) }, { discount: 0.5 }), [9, -2]);
  refuses(() => fromQuantEcon({ ...listed, a_indices: [0, 1, 1] }), "s_indices[2]", /state 0 with action 1.*twice/);
  refuses(() => fromQuantEcon({ ...listed, s_indices: [2, 0, 0] }), "s_indices[0]", /from 0 to 1/);
  refuses(() => fromQuantEcon({ ...listed, a_indices: null }), "a_indices", /list of 3/);
  refuses(() => fromQuantEcon(product, { discount: 0.9 }), "rest.discount", /beta is 0\.5/);
});

test("a sparse model stays sparse", async () => {
  const states = 200_000;
  const count = (length, at) => Int32Array.from({ length }, (_, k) => at(k));
  const ring = {
    indptr: count(states + 1, (k) => k),
    indices: count(states, (k) => (k + 1) % states),
    data: new Float64Array(states).fill(1),
  };
  const model = fromMDPToolbox([ring], [ring], { horizon: 3 });
  assert.equal(model.transitions.data.length, states);
  assert.equal((await solve(model)).value[0][states - 1], 3);
});
