import assert from "node:assert/strict";
import { test } from "node:test";
import { bridge, inducedChain, pathKL, softSolve, steer } from "mdp-bounds";
import { assertClose } from "./support.mjs";

const near = (found, wanted, tolerance = 1e-8) => assertClose([...found], [...wanted], tolerance);

// Action a leads to state a with the given chance.
const choose = (sure) =>
  [0, 1].map(() => [
    [sure, 1 - sure],
    [1 - sure, sure],
  ]);
const noisy = { transitions: choose(0.9), horizon: 1 };
const coinKL = (p) => p * Math.log(2 * p) + (1 - p) * Math.log(2 * (1 - p));

const walk = (states, horizon, slip) => ({
  states,
  actions: 3,
  horizon,
  transitions: (s, a) =>
    [slip, 1 - 2 * slip, slip].map((p, k) => [Math.max(0, Math.min(states - 1, s + a + k - 2)), p]),
});

test("steering inverts the noise, and pays for the actions", async () => {
  const result = await steer(noisy, { source: 0, target: [0.7, 0.3] }, { details: true, trace: 2 });
  assert.equal(result.status, "converged");
  near(result.policy[0][0], [0.75, 0.25]);
  near([result.kl, result.klByStage[0], ...result.klByState[0]], [coinKL(0.75), coinKL(0.75), coinKL(0.75), 0]);
  near(result.referenceMarginals[1], [0.5, 0.5]);
  // One step of IPF sets the odds of the first action to (0.7 / 0.3)^0.8.
  const odds = (7 / 3) ** 0.8;
  near([result.trace[0].marginals[1][0]], [0.1 + (0.8 * odds) / (1 + odds)]);
  assert.ok(result.trace[1].residual < result.trace[0].residual);
  assert.equal(result.margin, undefined);
});

test("the edge of what is reachable is met, and a target past it gets its proof", async () => {
  const edge = await steer(noisy, { source: 0, target: [0.9, 0.1] });
  assert.equal(edge.status, "converged");
  near([edge.kl], [Math.LN2], 1e-6);
  const past = await steer(noisy, { source: 0, target: 0 });
  assert.equal(past.status, "unreachable");
  near([...past.terminalCost, past.margin], [0, 1, 0.1]);
  near(past.marginals[1], [0.9, 0.1], 1e-6);
});

test("costs forbid actions and do nothing else", async () => {
  const goal = { source: 0, target: [0.7, 0.3] };
  const priced = await steer(
    {
      ...noisy,
      reward: [
        [5, -9],
        [1, 2],
      ],
      discount: 0.5,
      terminal: [3, 0],
    },
    goal,
  );
  near([priced.kl], [coinKL(0.75)]);
  const barred = {
    ...noisy,
    cost: [
      [null, 0],
      [0, 0],
    ],
  };
  assert.equal((await steer(barred, goal)).status, "unreachable");
  await assert.rejects(steer(barred, { ...goal, reference: { actions: [0, 0] } }), { path: "goal.reference[0]" });
});

test("stages that differ are each used", async () => {
  const model = { stages: [{ transitions: choose(1) }, { transitions: choose(0.9) }] };
  near((await steer(model, { source: 0, target: [0.7, 0.3] })).klByStage, [0, coinKL(0.75)]);
});

test("without noise, steering is the bridge of the induced chain", async () => {
  const [model, source, target] = [walk(7, 4, 0), 2, [0, 0.1, 0, 0.2, 0.3, 0.3, 0.1]];
  const reference = { probabilities: target.map(() => [0.5, 0.3, 0.2]) };
  const steered = await steer(model, { source, target, reference });
  const bridged = await bridge({ reference: await inducedChain(model, reference), horizon: 4, source, target });
  near([steered.kl, ...steered.marginals[2]], [bridged.kl, ...bridged.marginals[2]], 1e-6);
  near([(await pathKL(model, steered.policy, reference, { initial: source })).kl], [steered.kl], 1e-12);
});

test("a result, even through JSON, is a warm start, and its terminal cost gives its policy", async () => {
  const [model, goal] = [walk(5, 4, 0.1), { source: 0, target: [0.1, 0.15, 0.25, 0.3, 0.2] }];
  const cut = await steer(model, goal, { maxIterations: 1 });
  assert.deepEqual([cut.status, cut.iterations], ["iterationLimit", 1]);
  const first = await steer(model, goal);
  const again = await steer(model, goal, { warmStart: JSON.parse(JSON.stringify(first)) });
  assert.deepEqual([again.status, again.iterations], ["converged", 0]);
  const soft = await softSolve({ ...model, cost: () => 0, terminal: first.terminalCost });
  near(soft.policy[1][1], first.policy[1][1]);
});

test("steer names what is wrong, and can be cancelled", async () => {
  const goal = { source: 0, target: 1 };
  await assert.rejects(steer({ transitions: choose(1), discount: 0.9 }, goal), { path: "model.horizon" });
  await assert.rejects(steer(noisy, { source: 0 }), { path: "goal.target" });
  await assert.rejects(steer(noisy, { source: [1, 1], target: 0 }), { path: "goal.source" });
  await assert.rejects(steer(noisy, goal, { warmStart: {} }), { path: "options.warmStart.terminalCost" });
  await assert.rejects(steer(walk(1e5, 1e3, 0), goal), { code: "too-large" });
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: (done) => done >= 0.5 && controller.abort() };
  await assert.rejects(steer(walk(3000, 300, 0.1), { source: 0, target: 200 }, options), { name: "AbortError" });
});

test("softSolve in one state has a closed form, in either sense", async () => {
  const transitions = [[[1], [1], [1]]];
  const step = Math.log((Math.E + Math.E ** 3) / 2);
  const endless = await softSolve({ reward: [[1, 3, null]], transitions, discount: 0.5 }, { trace: 2, details: true });
  near([endless.value[0][0], endless.trace[0][0], endless.trace[1][0]], [2 * step, step, 1.5 * step]);
  near(endless.policy[0][0], [1 / (1 + Math.E ** 2), 1 / (1 + Math.E ** -2), 0]);
  near(endless.q[0][0].slice(0, 2), [1 + step, 3 + step]);
  assert.equal(endless.q[0][0][2], -Infinity);

  const model = { cost: [[-2, -6, -100]], transitions, horizon: 3, terminal: [7] };
  const options = { reference: { probabilities: [[0.5, 0.5, 0]] }, temperature: 2, keep: "first" };
  const { value, policy } = await softSolve(model, options);
  assert.deepEqual([value.length, policy.length], [1, 1]);
  near(value[0], [7 - 6 * step]);
  await assert.rejects(softSolve(model, { temperature: 0 }), { path: "options.temperature" });
  await assert.rejects(softSolve({ cost: [[0, 0, 0]], transitions, discount: 1 }), { path: "model.discount" });
});

test("pathKL is infinite only from the stage that meets an action the reference never takes", async () => {
  const [model, always] = [{ transitions: choose(1), horizon: 2 }, { actions: [1, 1] }];
  const reference = {
    probabilities: [
      [0.5, 0.5],
      [1, 0],
    ],
  };
  const result = await pathKL(model, always, reference, { initial: 0, details: true });
  near([result.klByStage[0]], [Math.LN2]);
  assert.deepEqual([result.kl, ...result.klByState[1]], [Infinity, 0, Infinity]);
  assert.equal((await pathKL(model, reference, reference)).kl, 0);
  const endless = { transitions: choose(1), discount: 0.9 };
  await assert.rejects(pathKL(endless, always, reference), { path: "options.steps" });
  near([(await pathKL(endless, always, reference, { initial: 0, steps: 1 })).kl], [Math.LN2]);
});
