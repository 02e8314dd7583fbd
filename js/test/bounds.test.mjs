import assert from "node:assert/strict";
import { test } from "node:test";
import {
  aggregate,
  backup,
  checkCertificate,
  computeBounds,
  evaluate,
  examples,
  load,
  policyError,
  solve,
} from "mdp-bounds";
import { assertClose, plain, randomModel, refuses, seeded, testdata } from "./support.mjs";

const { truth, estimate, right } = testdata("machine.json");
const published = testdata("published.json");

function largest(result, name, { positions }, { low, high }) {
  const row = (name === "gap" ? result.exact.gap : result.bounds[name])[0];
  return Math.max(...row.filter((_, s) => positions[s] >= low && positions[s] <= high));
}

for (const row of published.samplePath) {
  test(`the published ${row.example}, with ${row.candidates} candidates`, async () => {
    const { model, abstraction, candidates } = await examples[row.example]();
    const chosen = { structured: candidates, optimal: "optimal" }[row.candidates];
    const result = await computeBounds(model, abstraction, { candidates: chosen, keep: "first" });
    for (const [name, value] of Object.entries(row.right)) {
      assert.equal(largest(result, name, model, row).toFixed(4), value.toFixed(4), name);
    }
  });
}

for (const row of published.fromErrors) {
  test(`the ${row.example} from its ${row.ipm} errors`, async () => {
    const { model, abstraction } = await examples[row.example]({ size: row.size });
    const measured = await computeBounds(model, abstraction, { ipm: row.ipm });
    for (const [name, value] of Object.entries(row.right))
      assertClose(largest(measured, name, model, row), value, 1e-4, name);
    const given = await computeBounds(null, { ...abstraction, errors: plain(measured.errors) });
    assertClose(given.bounds.robust, measured.bounds.robust);
    assert.deepEqual(measured.assumptions, []);
    assert.match(given.assumptions[0], { tv: /in total variation/, wasserstein: /in Wasserstein distance/ }[row.ipm]);
  });
}

test("the machine solved by hand", async () => {
  const result = plain(await computeBounds(truth, { model: estimate }, { initial: [0.75, 0.25], details: true }));
  const { policy, value, exact, alpha, bounds } = result;
  assertClose(
    {
      policy,
      value,
      optimalValue: exact.optimalValue,
      gap: exact.gap,
      ...alpha,
      absolute: bounds.absolute,
      supNorm: bounds.supNorm,
    },
    right,
    1e-13,
  );
  assertClose(result.summary, {
    bound: { mean: 1.40625, worst: 3, state: 1 },
    gap: { mean: 0.25, worst: 1, state: 1 },
  });
  assertClose(result.interval, { low: value, high: exact.policyValue });
  assert.deepEqual(exact.lossByCell, [0, 0.25]);
  assert.deepEqual(result.mismatch[0], [
    [0.125, 0],
    [1.5, 0],
  ]);
  assert.deepEqual(plain(await backup(truth, [0, 2])), {
    model: [
      [1, 3],
      [4, 3],
    ],
    dynamics: [
      [1, 0],
      [2, 0],
    ],
  });
});

test("a reward model has negated values, and the same losses", async () => {
  const negated = ({ cost, ...rest }) => ({
    ...rest,
    reward: cost.map((row) => row.map((c) => -c)),
    terminal: [0, -1],
  });
  const errors = (key, low, high) => ({ [key]: { low, high }, transitions: 0.3 });
  const terminal = [0, 1];
  const costs = await computeBounds(
    { ...truth, terminal },
    { model: { ...estimate, terminal }, errors: errors("cost", -0.5, 2) },
  );
  const rewards = await computeBounds(negated(truth), { model: negated(estimate), errors: errors("reward", -2, 0.5) });
  const flip = (table) => table.map((row) => row.map((x) => -x));
  assertClose([rewards.bounds, rewards.alpha, rewards.exact.gap], [costs.bounds, costs.alpha, costs.exact.gap]);
  assertClose(
    [rewards.value, rewards.interval.low, rewards.interval.high],
    [costs.value, costs.interval.high, costs.interval.low].map(flip),
  );
  assert.deepEqual(plain(rewards.errors.reward.low), [
    [-2, -2],
    [-2, -2],
  ]);
});

test("keep: first is stage 0 of the whole result", async () => {
  const model = randomModel(seeded(1), 9, 3);
  const abstraction = { map: (s) => s % 4 };
  const [all, first] = await Promise.all(
    ["all", "first"].map((keep) => computeBounds(model, abstraction, { keep, ipm: "tv" })),
  );
  assert.deepEqual(
    [first.bound, first.policy, first.summary],
    [all.bound.slice(0, 1), all.policy.slice(0, 1), all.summary],
  );
});

test("aggregate gives the model that computeBounds builds, also through JSON and as a handle", async () => {
  const model = { ...randomModel(seeded(2), 8, 2), terminal: [1, 2, 3, 4, 5, 6, 7, 8] };
  model.cost[0][1] = model.cost[1][1] = null;
  const [map, weights] = [
    [0, 0, 1, 1, 1, 2, 2, 2],
    [1, 3, 1, 1, 1, 2, 1, 1],
  ];
  const built = await aggregate(model, { map, weights });
  assertClose(plain([built.terminal, built.positions]), [
    [1.75, 4, 6.75],
    [0.75, 3, 5.75],
  ]);
  const expected = await computeBounds(model, { map, weights });
  for (const approximate of [built, plain(built), await load(built)]) {
    assertClose((await computeBounds(model, { map, model: approximate })).bounds, expected.bounds);
  }
});

test("a result's policy and α serve as they are", async () => {
  const model = randomModel(seeded(3), 7, 3);
  const abstraction = { map: [0, 1, 2, 0, 1, 2, 2] };
  const result = await computeBounds(model, abstraction);
  assertClose((await evaluate(model, result.policy)).value, result.exact.policyValue);
  assertClose((await policyError(model, abstraction, result.policy)).alpha, result.alpha.upper);
  const own = await solve(await aggregate(model, abstraction));
  assertClose((await policyError(model, abstraction, own.policy)).alpha, result.alpha.upper);
  assert.deepEqual(await checkCertificate(model, abstraction, result.alpha), { valid: true });
  result.alpha.upper[2][5] -= 0.5;
  const { valid, failure } = await checkCertificate(model, abstraction, result.alpha);
  assert.deepEqual([valid, failure.side, failure.stage, failure.state], [false, "upper", 2, 5]);
  assertClose(failure.required - failure.found, 0.5);
});

test("every form of candidates gives the same bounds, and those not checked are assumed", async () => {
  const sets = [[0], [0, 1]];
  const run = (candidates, options) => computeBounds(truth, { model: estimate }, { candidates, ...options });
  const expected = await run(sets);
  for (const form of [[sets, sets], (s) => sets[s]]) assert.deepEqual((await run(form)).bounds, expected.bounds);
  assertClose(plain(expected.alpha.lower), [
    [0.125, 0],
    [0, 0],
  ]);
  await refuses(run([[0], [0]]), "options.candidates[1]", /misses the optimal action at stage 0, which is 1/);
  assert.match((await run([[0], [0]], { exact: false })).assumptions[0], /candidates/);
});

test("a bound that does not apply is omitted, and asking for it is an error", async () => {
  const stricter = {
    ...estimate,
    cost: [
      [0, 3],
      [0.5, null],
    ],
  };
  const result = await computeBounds(truth, { model: stricter }, { ipm: "tv" });
  assert.deepEqual(Object.keys(result.omitted), ["ipm", "ipmSupNorm", "robust", "paired"]);
  assert.ok(result.bound[0][1] >= result.exact.gap[0][1] && result.exact.gap[0][1] === 1);
  await refuses(
    computeBounds(truth, { model: stricter }, { bounds: ["robust"] }),
    "options.bounds",
    /action "repair" in state "worn"/,
  );
  assert.match((await computeBounds(truth, { model: estimate }, { ipm: "kolmogorov" })).omitted.robust, /kolmogorov/);
});

test("a wrong row makes the mean of a reward that depends on the next state wrong too", async () => {
  const lottery = (first) => ({
    reward: [
      [
        [0, 1],
        [0, 1],
      ],
      [
        [0, 0],
        [0, 0],
      ],
    ],
    transitions: [
      [
        [1 - first, first],
        [0.505, 0.495],
      ],
      [
        [0, 1],
        [0, 1],
      ],
    ],
    horizon: 1,
  });
  assertClose((await computeBounds(lottery(0.49), { model: lottery(0.5) })).exact.gap[0][0], 0.005);
  for (const [ipm, transitions] of Object.entries({ tv: 0.01, l1: 0.02, wasserstein: 0.01 })) {
    const { bound, errors } = await computeBounds(null, { model: lottery(0.5), errors: { transitions, ipm } });
    assertClose(bound[0][0], 0.51 - 0.005 - 0.49);
    assertClose((await computeBounds(null, { model: lottery(0.5), errors })).bound, bound);
  }
});

test("an infinite bound is written as text", async () => {
  const model = { cost: [[0], [1]], transitions: [[[1, 0]], [[0, 1]]], discount: 0.95 };
  const result = await computeBounds(null, { model, errors: { transitions: [0, 0.9] } });
  assert.deepEqual(plain(result).bounds.ipm, [["Infinity", "Infinity"]]);
  assert.deepEqual(plain(result.bound), [[0, 0]]);
});

test("abstractions and errors that cannot be right are refused", async () => {
  const run = (abstraction, options, model = truth) => computeBounds(model, abstraction, options);
  await refuses(
    run({ model: { ...estimate, horizon: 3 } }),
    "abstraction.model.horizon",
    /is 3, but the true model's is 2/,
  );
  await refuses(run({ model: { ...estimate, discount: 0.5 } }), "abstraction.model.discount", /is 0.5/);
  await refuses(run({ model: estimate, map: [0, 0] }), "abstraction.map", /no state to 1/);
  await refuses(run({ map: (s) => s / 2 }), "abstraction.map[1]", /0.5/);
  await refuses(run({ map: [0, 0], weights: [1, 0] }), "abstraction.weights[1]", /positive/);
  await refuses(
    run(
      { model: estimate },
      {},
      {
        ...truth,
        cost: [
          [0, null],
          [2, 3],
        ],
      },
    ),
    "abstraction.model.cost[0][1]",
    /forbids/,
  );
  await refuses(
    run(
      { map: [0, 0] },
      {},
      {
        ...truth,
        cost: [
          [0, null],
          [null, 3],
        ],
      },
    ),
    "abstraction.map",
    /no allowed action in common/,
  );
  await refuses(
    run({ model: estimate, errors: { cost: 1, transitions: 0.25 } }),
    "abstraction.errors.cost[1][0]",
    /1.5/,
  );
  await refuses(
    run({ model: estimate, errors: { cost: 2, transitions: 0.2 } }),
    "abstraction.errors.transitions[0][0]",
    /0.25 away/,
  );
  await refuses(run({ model: truth, errors: { cost: -1 } }, {}, null), "abstraction.errors.cost", /negative/);
  await refuses(run({ model: truth, errors: { reward: 1 } }, {}, null), "abstraction.errors.reward", /Call it cost/);
  await refuses(
    run({ model: truth, errors: { cost: { low: 1, high: 0 } } }, {}, null),
    "abstraction.errors.cost.low",
    /above high/,
  );
  await refuses(run({ model: estimate }, { initial: [0.5, 0.6] }), "options.initial", /1.1/);
  const episodic = { ...truth, horizon: null, discount: 1 };
  await refuses(run({ map: [0, 1] }, { candidates: "optimal" }, episodic), "options.candidates", /horizon/);
  const line = { ...randomModel(seeded(4), 3, 2), positions: [-1, 0, 1] };
  await assert.rejects(run({ map: [0, 1, 0] }, { ipm: "wasserstein" }, line), /0 and 1|state 0/);
});
