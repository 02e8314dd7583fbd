import assert from "node:assert/strict";
import { test } from "node:test";
import { computeBounds, evaluate, limits, load, solve } from "mdp-bounds";
import { assertClose, plain, randomModel, refuses, seeded, testdata } from "./support.mjs";

const { truth, estimate } = testdata("machine.json");

function sparseRows(rows) {
  const entries = rows.map((row) =>
    row
      .flatMap((p, next) =>
        p
          ? [
              [next, p / 2],
              [next, p / 2],
            ]
          : [],
      )
      .reverse(),
  );
  const indptr = [0];
  for (const row of entries) indptr.push(indptr.at(-1) + row.length);
  return { indptr, indices: entries.flat().map(([next]) => next), data: entries.flat().map(([, p]) => p) };
}

test("every form of a model gives the same result, and is left unchanged", async () => {
  const [states, actions] = [6, 3];
  const model = randomModel(seeded(1), states, actions);
  model.cost[0][0] = model.cost[4][2] = Infinity;
  const { cost, transitions } = model;
  const rows = transitions.flat();
  const sparse = sparseRows(rows);
  const unread = transitions.map((block, s) => block.map((row, a) => (cost[s][a] === Infinity ? null : row)));
  const costForms = [
    cost.map((row) => row.map((c) => (c === Infinity ? null : c))),
    Float64Array.from(cost.flat()),
    cost.map((row) => Float32Array.from(row)),
    cost.map((row) => row.map((c) => (c === Infinity ? null : Array(states).fill(c)))),
    Float64Array.from(cost.flat().flatMap((c) => Array(states).fill(c))),
    (s, a) => cost[s][a],
  ];
  const transitionForms = [
    unread,
    Float64Array.from(rows.flat()),
    sparse,
    {
      indptr: BigInt64Array.from(sparse.indptr, BigInt),
      indices: Int32Array.from(sparse.indices),
      data: Float64Array.from(sparse.data),
    },
    { ...sparseRows(rows.toReversed()), rowOf: rows.map((_, pair) => rows.length - 1 - pair) },
    (s, a) => unread[s][a].map((p, next) => [next, p]),
  ];
  const expected = await solve(model);
  for (const costForm of costForms) {
    for (const form of transitionForms) {
      const tables = [costForm, form].filter((table) => typeof table !== "function");
      const before = structuredClone(tables);
      const { value, policy } = await solve({ states, actions, cost: costForm, transitions: form, horizon: 4 });
      assert.deepEqual([value, policy, tables], [expected.value, expected.policy, before]);
    }
  }
  assert.deepEqual(
    (await solve({ cost: costForms[1], transitions: transitionForms[1], horizon: 4 })).value,
    expected.value,
  );
  assert.deepEqual((await solve({ transitions, stages: Array(4).fill({ cost }) })).value, expected.value);
});

test("a stage may allow an action that another forbids, over shared transitions", async () => {
  const stages = [
    {
      cost: [
        [0, null],
        [2, 3],
      ],
    },
    {
      cost: [
        [null, 3],
        [2, null],
      ],
    },
  ];
  assert.deepEqual(plain((await solve({ transitions: truth.transitions, stages })).value), [
    [2.5, 4],
    [3, 2],
  ]);
});

test("costs from 1e-12 to 1e12 scale the result, and leave the policy alone", async () => {
  const model = randomModel(seeded(2), 8, 3);
  for (const timing of [{ horizon: 5 }, { horizon: null, discount: 0.9 }]) {
    const run = (scale) =>
      computeBounds(
        { ...model, ...timing, cost: model.cost.map((row) => row.map((c) => c * scale)) },
        { map: (s) => s % 5 },
        { ipm: "tv" },
      );
    const unit = await run(1);
    for (const scale of [1e-12, 1e12]) {
      const result = await run(scale);
      const unscaled = (table) => table.map((row) => row.map((x) => x / scale));
      assert.deepEqual(result.policy, unit.policy);
      assertClose(
        [result.value, result.exact.gap, result.bounds.signed, result.bounds.robust].map(unscaled),
        [unit.value, unit.exact.gap, unit.bounds.signed, unit.bounds.robust],
        1e-6,
      );
    }
  }
});

test("with no horizon, a state that cannot be left has its exact value", async () => {
  const transitions = [[[0.3, 0.6, 0.1]], [[0.4, 0.5, 0.1]], [[0, 0, 1]]];
  assert.equal((await solve({ reward: [[1], [3], [0]], transitions, discount: 0.9 })).value[0][2], 0);
});

test("a row is rescaled within 1e-6 of 1, or when the model says so", async () => {
  const model = (row, rest) => ({ cost: [[1], [0]], transitions: [[row], [[0, 1]]], horizon: 2, ...rest });
  assertClose((await solve(model([0.5000002, 0.5000002]))).value[0][0], 1.5, 1e-15);
  assert.equal((await solve(model([3, 1], { normalize: true }))).value[0][0], 1.75);
  await refuses(solve(model([0.5, 0.50001])), "model.transitions[0][0]", /sums to 1.00001, not 1.*normalize/);
});

test("bad input gets its place, the value found and a remedy, and the next call works", async () => {
  const row = (found) => ({ transitions: [truth.transitions[0], [found, [1, 0]]] });
  const sparse = (changes) => ({
    transitions: { indptr: [0, 1, 2, 3, 4], indices: [0, 0, 1, 0], data: [1, 1, 1, 1], ...changes },
  });
  const faults = [
    [
      {
        cost: [
          [0, NaN],
          [2, 3],
        ],
      },
      "cost[0][1]",
      /is NaN.*state "good", action "repair"/,
    ],
    [
      {
        cost: [
          [0, -Infinity],
          [2, 3],
        ],
      },
      "cost[0][1]",
      /is -Infinity/,
    ],
    [
      {
        cost: [
          [0, 1e300],
          [2, 3],
        ],
      },
      "cost[0][1]",
      /1e\+300/,
    ],
    [
      {
        cost: [
          [0, "3"],
          [2, 3],
        ],
      },
      "cost[0][1]",
      /the text "3".*without quotes/,
    ],
    [{ cost: [[0, 3], [2]] }, "cost[1]", /a list of 1. Give a list of 2/],
    [
      {
        cost: [
          [0, 3],
          [null, null],
        ],
      },
      "cost[1]",
      /every action/,
    ],
    [{ cost: () => undefined }, "cost[0][0]", /missing/],
    [
      {
        reward: [
          [0, 0],
          [0, 0],
        ],
      },
      "reward",
      /beside cost/,
    ],
    [row([0, NaN]), "transitions[1][0][1]", /NaN/],
    [row([-0.5, 1.5]), "transitions[1][0][0]", /-0.5/],
    [row([0, 0]), "transitions[1][0]", /forbid the action/],
    [row([1]), "transitions[1][0]", /a list of 1/],
    [row(null), "transitions[1][0]", /null/],
    [{ ...row(null), cost: () => 1 }, "transitions[1][0]", /null/],
    [{ transitions: () => [[2, 1]] }, "transitions[0][0][0][0]", /is 2.*from 0 to 1/],
    [{ transitions: () => [0.5, 0.5] }, "transitions[0][0][0]", /\[next, probability\]/],
    [sparse({ indices: [0, 0, 2, 0] }), "transitions[1][0]", /state 2/],
    [sparse({ indices: [0, 0, 0.5, 0] }), "transitions.indices[2]", /0.5/],
    [sparse({ indices: [0, 0, 2 ** 32, 0] }), "transitions.indices[2]", /4294967296/],
    [sparse({ indptr: [0, 2, 1, 3, 4] }), "transitions.indptr[2]", /never decrease/],
    [sparse({ rowOf: [0, 1, 2, 4] }), "transitions.rowOf[3]", /0 to 3/],
    [{ horizon: 1.5 }, "horizon", /whole number/],
    [{ horizon: null }, "horizon", /discount/],
    [{ discount: 1.1 }, "discount", /from 0 to 1/],
    [{ terminal: [0, Infinity] }, "terminal[1]", /finite/],
    [
      {
        distances: [
          [0, 1],
          [2, 0],
        ],
      },
      "distances[1][0]",
      /equal/,
    ],
    [{ transition: [] }, "transition", /Did you mean "transitions"/],
  ];
  for (const [change, path, message] of faults) await refuses(solve({ ...truth, ...change }), `model.${path}`, message);
  await refuses(
    evaluate(truth, [
      [0.5, 0.5],
      [1, 0],
    ]),
    "policy",
    /\{ probabilities \}/,
  );
  await refuses(evaluate(truth, { actions: [0, 2] }), "policy[1]", /0 to 1/);
  await refuses(solve(load(truth)), "model", /await/);
  assert.equal((await solve(truth)).value[0][1], 3);
});

test("labels are only labels", async () => {
  const model = { ...truth, states: ["__proto__", "constructor"], actions: ["toString", "<b>"] };
  assert.equal((await solve(model)).value[0][1], 3);
  await refuses(
    solve({
      ...model,
      cost: [
        [NaN, 3],
        [2, 3],
      ],
    }),
    "model.cost[0][0]",
    /state "__proto__", action "toString"/,
  );
  await refuses(solve(JSON.parse('{ "__proto__": {} }')), "model.__proto__", /not a known key/);
});

test("input past a limit is refused before any of it is read", async () => {
  const never = () => assert.fail("the model was read");
  const model = { cost: never, transitions: never, horizon: 1 };
  const tooLarge = (promise, message) => assert.rejects(promise, { code: "too-large", message });
  await tooLarge(solve({ ...model, states: limits.states + 1, actions: 1 }), /5,000,001 states/);
  await tooLarge(solve({ ...model, states: 1e6, actions: 100 }), /500000 states would fit/);
  await tooLarge(solve({ ...model, states: 1e5, actions: 2, horizon: 1e5 }), /1000 stages would fit.*keep: "first"/);
  await tooLarge(
    computeBounds({ ...model, states: 1e5, actions: 50, horizon: 9 }, { map: never }, { details: true }),
    /details/,
  );
  const shared = Array(2e4).fill([Array(2e4).fill(0)]);
  await tooLarge(solve({ ...model, transitions: shared }), /400,000,000 stored transitions.*sparse/);
});

test("changed input never crashes the module or gives NaN", async () => {
  const awkward = [
    NaN,
    Infinity,
    -Infinity,
    -1,
    0,
    0.5,
    1,
    2,
    7,
    1e-320,
    1e99,
    2 ** 31,
    "1",
    "",
    null,
    undefined,
    true,
    [],
    [[]],
    {},
    [1],
    1n,
  ];
  const random = seeded(3);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const places = (node) =>
    Object.keys(node).flatMap((key) => [
      [node, key],
      ...(node[key] && typeof node[key] === "object" ? places(node[key]) : []),
    ]);
  const call = [
    {
      ...truth,
      terminal: [0, 1],
      discount: 0.9,
      positions: [
        [0, 0],
        [1, 1],
      ],
    },
    {
      model: { cost: estimate.cost, transitions: { ...sparseRows(estimate.transitions.flat()), rowOf: [0, 1, 2, 1] } },
      map: [0, 1],
      errors: {
        cost: { low: [-9, -9], high: 9 },
        transitions: [
          [2, 2],
          [2, 2],
        ],
        terminal: 9,
        ipm: "wasserstein",
      },
    },
    {
      candidates: [
        [0, 1],
        [0, 1],
      ],
      initial: [0.5, 0.5],
      details: true,
      tolerance: 1e-6,
      bounds: ["signed", "ipm", "robust"],
    },
  ];
  let accepted = 0;
  for (let trial = 0; trial < 3000; trial++) {
    const args = structuredClone(call);
    for (let changes = 1 + (trial % 2); changes > 0; changes--) {
      const [node, key] = pick(places(args));
      node[key] = structuredClone(pick(awkward));
    }
    const outcome = await computeBounds(...args).catch((error) => error);
    if (outcome instanceof Error)
      assert.match(String(outcome.code), /invalid-input|too-large/, `trial ${trial}: ${outcome.stack}`);
    else assert.doesNotMatch(JSON.stringify(outcome), /NaN|null/, `trial ${trial}`);
    accepted += Number(!(outcome instanceof Error));
  }
  assert.ok(accepted > 100, `only ${accepted} calls were accepted`);
});
