import assert from "node:assert/strict";
import { test } from "node:test";
import { backup, evaluate, inducedChain, simulate, solve, valueFromQ } from "mdp-bounds";
import { assertClose } from "./support.mjs";

// Action 0 stays. Action 1 tosses a coin for the next state, and pays by where it lands.
const transitions = [
  [
    [1, 0],
    [0.5, 0.5],
  ],
  [
    [0, 1],
    [0.25, 0.75],
  ],
];
const reward = [
  [
    [1, 0],
    [0, 4],
  ],
  [
    [0, 2],
    [8, 0],
  ],
];
const model = { reward, transitions, horizon: 4, discount: 0.5, terminal: [16, -16] };
const endless = { reward, transitions, discount: 0.5 };
const coin = {
  probabilities: [
    [0.5, 0.5],
    [0.25, 0.75],
  ],
};

const near = (found, wanted, tolerance = 1e-8) => assertClose([...found], [...wanted], tolerance);

test("a random policy's values solve its linear system, and the trace holds the sweeps", async () => {
  // r = (1.5, 2) and K = ((3/4, 1/4), (3/16, 13/16)), so (I − K/2) v = r has v = (73, 89) / 23.
  const { value, trace } = await evaluate(endless, coin, { trace: 2 });
  near(value[0], [73 / 23, 89 / 23], 1e-8);
  near(trace[0], [1.5, 2]);
  near(trace[1], [2.3125, 2.953125]);
});

test("the trace of solve holds the sweeps of value iteration", async () => {
  const { trace } = await solve(
    {
      ...endless,
      reward: [
        [1, 0],
        [4, 0],
      ],
    },
    { trace: 3 },
  );
  assert.deepEqual(
    trace.map((row) => [...row]),
    [
      [1, 4],
      [1.5, 6],
      [1.875, 7],
    ],
  );
});

test("v and q come from each other", async () => {
  const { value, q } = await evaluate(model, coin, { details: true });
  near((await valueFromQ(model, coin, q[1], { stage: 1 })).value, value[1]);
  const back = await backup(model, value[2], { stage: 1 });
  for (const s of [0, 1]) near(back.model[s], q[1][s]);
  const q0 = [
    [1, null],
    [2, 3],
  ];
  near((await valueFromQ(model, { actions: [0, 1] }, q0)).value, [1, 3]);
  await assert.rejects(valueFromQ(model, coin, q0), { path: "q[0][1]" });
});

test("paths meet the rewards of the moves made, and average to the value", async () => {
  const runs = 20000;
  const { states, actions, costs, totals } = await simulate(model, coin, { initial: 0, runs });
  for (let run = 0; run < 200; run++) {
    const path = states[run];
    const met = Array.from(actions[run], (a, t) => reward[path[t]][a][path[t + 1]]);
    assert.deepEqual([...costs[run]], met);
    assert.equal(
      totals[run],
      met.reduceRight((rest, r) => r + rest / 2, model.terminal[path[4]]),
    );
  }
  near([totals.reduce((x, y) => x + y) / runs], [(await evaluate(model, coin)).value[0][0]], 0.03);
});

test("a seed fixes each run, however many there are", async () => {
  const [few, many, other] = await Promise.all(
    [
      { runs: 2, seed: 7 },
      { runs: 9, seed: 7 },
      { runs: 2, seed: 8 },
    ].map((options) => simulate(endless, coin, options)),
  );
  assert.equal(few.actions[0].length, 20);
  assert.deepEqual(few.states[1], many.states[1]);
  assert.notDeepEqual(few.states[1], few.states[0]);
  assert.notDeepEqual(few.states[1], other.states[1]);
});

test("long rows are drawn in proportion, and never where they are 0", async () => {
  const row = Array.from({ length: 100 }, (_, s) => (s % 10 === 0 ? 0 : s < 50 ? 0.2 / 45 : 0.8 / 45));
  const wide = { cost: row.map(() => [0]), transitions: row.map(() => [row]), discount: 1 };
  const [path] = (await simulate(wide, { actions: row.map(() => 0) }, { initial: row, steps: 20000 })).states;
  assert.ok(path.every((s) => row[s] > 0));
  near([path.filter((s) => s < 50).length / path.length], [0.2], 0.015);
});

test("simulate refuses what it cannot do", async () => {
  await assert.rejects(simulate(model, coin, { steps: 5 }), { path: "options.steps" });
  await assert.rejects(simulate(model, coin, { initial: [0.5, 0.6] }), { path: "options.initial" });
  await assert.rejects(simulate(model, coin, { seed: 0.5 }), { path: "options.seed" });
  await assert.rejects(simulate(model, coin, { runs: 1e9 }), { code: "too-large" });
});

function dense({ indptr, indices, data, rowOf }) {
  return Array.from(rowOf, (r) => {
    const row = [0, 0];
    for (let k = indptr[r]; k < indptr[r + 1]; k++) row[indices[k]] += data[k];
    return row;
  }).flat();
}

test("the induced chain mixes the rows, stage by stage where the policy varies", async () => {
  near(dense((await inducedChain({ transitions }, coin)).transitions), [0.75, 0.25, 0.1875, 0.8125]);
  const { stages } = await inducedChain(
    { transitions, horizon: 2 },
    {
      actions: [
        [0, 0],
        [1, 0],
      ],
    },
  );
  near(dense(stages[0].transitions), [1, 0, 0, 1]);
  near(dense(stages[1].transitions), [0.5, 0.5, 0, 1]);
});
