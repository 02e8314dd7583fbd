// Inputs large enough for the shim to read them another way: without their zeros, or into memory that it gives back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { learn, load, solve, toCSV } from "mdp-bounds";
import { plain, randomModel, refuses, seeded } from "./support.mjs";

const sparseModel = () => randomModel(seeded(1), 120, 2);
const flat = (table) => Float64Array.from(table.flat(2));

test("nested rows that are mostly zeros give what the flat table does", async () => {
  const model = sparseModel();
  model.cost[0][0] = model.cost[119][1] = null;
  model.transitions[3][1] = Float32Array.from(model.transitions[3][1]);
  model.transitions[7][0] = Array.from({ length: 120 }, (_, next) => (next < 64 ? 1 / 64 : -0));
  const want = plain(
    await solve({ ...model, transitions: flat(model.transitions.map((rows) => rows.map((row) => [...row]))) }),
  );
  model.transitions[0][0] = null;
  model.transitions[119][1] = "unread";
  assert.deepEqual(plain(await solve(model)), want);
  assert.deepEqual(plain(await solve({ ...model, cost: (s, a) => model.cost[s][a] })), want);
});

test("nested counts that are mostly zeros may have null for a count, a row or a state", async () => {
  const { cost, transitions } = sparseModel();
  const counts = transitions.map((rows) => rows.map((row) => row.map((p) => 8 * p)));
  for (const row of [counts[2][1], ...counts[119]]) row.fill(0);
  const want = plain(await learn({ cost, counts: flat(counts) }));
  counts[2][1] = counts[119] = counts[5][0][counts[5][0].indexOf(0)] = null;
  assert.deepEqual(plain(await learn({ cost, counts })), want);
});

test("a fault among mostly zeros is named at its place", async () => {
  const faults = [
    [-0.5, "[60][1][9]", /is -0.5, which is not a probability/],
    [Number.NaN, "[60][1][9]", /is NaN, which is not a probability/],
    ["0", "[60][1][9]", /without quotes/],
    [null, "[60][1][9]", /is null. Give a number/],
    [0, "[60][1]", /sums to 0, not 1/],
  ];
  for (const [entry, place, message] of faults) {
    const model = sparseModel();
    model.transitions[60][1].fill(0)[9] = entry;
    await refuses(solve(model), `model.transitions${place}`, message);
  }
});

// Later rows are longer, so that the room for them is misjudged more than once.
const states = 70_000;
const width = (s) => 1 << Math.floor((4 * s) / states);
const tabulated = {
  states,
  actions: 2,
  horizon: 2,
  cost: (s, a) => (s % 7) + a,
  transitions: (s, a) => Array.from({ length: width(s) }, (_, k) => [(s + a + 3 * k) % states, 1 / width(s)]),
};
const firstValues = Float64Array.from({ length: states }, (_, s) => {
  const q = (a) => tabulated.transitions(s, a).reduce((sum, [next, p]) => sum + p * (next % 7), tabulated.cost(s, a));
  return Math.min(q(0), q(1));
});

test("a large tabulated model arrives whole, in a call or a handle", async () => {
  assert.deepEqual((await solve(tabulated)).value[0], firstValues);
  const handle = await load(tabulated);
  assert.deepEqual((await solve(handle)).value[0], firstValues);
  handle.dispose();
});

test("the user's own array in a resizable buffer is left as it was", async () => {
  const cost = new Float64Array(new ArrayBuffer(16, { maxByteLength: 64 })).fill(3);
  const { value } = await solve({ states: 2, actions: 1, cost, transitions: (s) => [[s, 1]], horizon: 1 });
  assert.deepEqual([...value[0], ...cost], [3, 3, 3, 3]);
});

test("a long CSV has every line once, in order", () => {
  const values = Float64Array.from({ length: 2500 }, (_, s) => s / 4);
  assert.equal(
    toCSV({ value: [values] }),
    `stage,state,value\n${Array.from(values, (x, s) => `0,${s},${x}\n`).join("")}`,
  );
});
