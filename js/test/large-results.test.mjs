// A large table leaves the module a stage at a time, and a small one with the reply.
import assert from "node:assert/strict";
import { test } from "node:test";
import { backup, computeBounds, policyError, softSolve, solve } from "mdp-bounds";
import { assertClose, plain, randomModel, seeded } from "./support.mjs";

const asRewards = ({ cost, ...model }) => ({ ...model, reward: cost });
const errors = { transitions: 0.2, terminal: 0.5 };
const map = Array.from({ length: 40 }, (_, s) => (s * 7) % 10);

const calls = {
  solve: (model, options) => solve(model, options),
  softSolve: (model, options) => softSolve(model, options),
  computeBounds: (model, options) => computeBounds(model, { map }, { ...options, ipm: "tv" }),
  "computeBounds with errors": (model, options) => computeBounds(null, { model, errors }, options),
  policyError: (model, { keep }) => policyError(model, { map }, { actions: Array(10).fill(1) }, { keep }),
};

/** The stages from `first` on of each table in a result. */
function stagesOf(value, horizon, first) {
  if (Array.isArray(value)) return value.length === horizon ? value.slice(first) : null;
  if (typeof value !== "object") return null;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, stagesOf(field, horizon, first)]));
}

for (const [name, call] of Object.entries(calls)) {
  test(`${name}: the last stages of a long horizon are those of a short one, in overlapping calls`, async () => {
    const costs = { ...randomModel(seeded(1), 40, 3), discount: 0.9 };
    const run = (horizon) =>
      Promise.all([costs, asRewards(costs)].map((model) => call({ ...model, horizon }, { details: true })));
    const [long, short] = await Promise.all([run(600), run(7)]);
    const lastStages = (results, horizon) =>
      results.map((result) => stagesOf({ ...plain(result), errors: 0 }, horizon, horizon - 7));
    assert.ok(Object.values(lastStages(short, 7)[0]).some((table) => table?.length === 7));
    assertClose(lastStages(long, 600), lastStages(short, 7), 1e-12);
  });
}

test("backup of a large model with rewards", async () => {
  const [states, actions] = [5000, 3];
  const reward = (s, a) => (a === 2 && s % 2 ? null : s + a);
  const model = { states, actions, reward, transitions: (s, a) => [[(s + a) % states, 1]], discount: 0.5 };
  const found = await backup(
    model,
    Array.from({ length: states }, (_, s) => 2 * s),
  );
  assert.deepEqual([...found.model[4998]], [9996, 9998, 5000]);
  assert.deepEqual([...found.model[4999]], [9998, 5000, -Infinity]);
  assert.deepEqual([...found.dynamics[4999]], [4999, 0, 0]);
});
