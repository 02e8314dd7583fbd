// Completes a problem from the flags, and runs it.
import {
  backup,
  inducedChain,
  load,
  type Model,
  type Problem,
  problemLabels,
  type ResultLabels,
  runProblem,
} from "../node.js";
import { given, isRecord } from "../read/basic.js";
import { misuse } from "./failure.js";
import { type Keys, readJSON } from "./files.js";
import { type Flags, type Invocation, numberFlag } from "./flags.js";
import { type Inputs, stated } from "./inputs.js";
import { readLaw } from "./law.js";
import type { Watch } from "./progress.js";

export interface Job {
  problem: Keys & { call: string; options: Keys };
  labels: ResultLabels;
}

export async function prepareJob({ command, flags }: Invocation, inputs: Inputs, watch: Watch): Promise<Job> {
  let { problem } = inputs;
  if (problem.call === "learn") {
    const options = { ...optionsOf(problem), ...stated({ confidence: numberFlag(flags, "confidence") }) };
    problem = { ...problem, options };
    // The command goes on to a certificate. A problem file gets the call that it names.
    if (command === "learn") {
      const abstraction = await runProblem(problem as Problem, watch);
      problem = { call: "computeBounds", title: problem.title, abstraction };
    }
  }
  if (problem.call === "computeBounds") problem = withErrors(problem, flags, inputs);
  const ofModel = problem.call === "bridge" && given(problem.model);
  const labels = problemLabels((ofModel ? { model: problem.model } : problem) as Problem);
  if (ofModel) problem = await withReference(problem, watch);
  for (const key of ["source", "target"] as const) {
    const text = flags[key];
    if (text !== undefined) problem = { ...problem, [key]: await readLaw(key, text, labels.states) };
    if (["bridge", "steer"].includes(problem.call) && !given(problem[key]))
      throw misuse(`Give --${key}: a state, or a law.`);
  }
  const options = { ...optionsOf(problem), ...(await flagOptions(flags, inputs, labels)) };
  // Text shows only the first stage, so the others need no memory.
  const showsOneStage = !flags.json && !flags.csv && ["computeBounds", "solve", "evaluate"].includes(problem.call);
  if (flags.first || showsOneStage) options.keep = "first";
  return { problem: { ...problem, options }, labels };
}

function optionsOf({ options }: Keys): Keys {
  if (!given(options) || isRecord(options)) return options ?? {};
  throw misuse('The problem\'s options are not an object. Write them as { "key": value }.');
}

async function flagOptions(flags: Flags, inputs: Inputs, labels: ResultLabels): Promise<Keys> {
  return stated({
    tolerance: numberFlag(flags, "tolerance"),
    details: flags.details,
    bounds: flags.bounds?.split(","),
    ipm: flags.ipm,
    exact: flags["no-exact"] && false,
    initial: flags.initial === undefined ? undefined : await readLaw("initial", flags.initial, labels.states),
    candidates: await readCandidates(flags.candidates, inputs),
  });
}

async function readCandidates(text: string | undefined, { candidates }: Inputs): Promise<unknown> {
  if (text === undefined || text === "optimal") return text;
  if (text !== "example") return readJSON(text);
  if (!candidates) throw misuse("--candidates example needs --example.");
  return candidates;
}

/** With error sizes and nothing to compare it with, the one model given is the approximate one. */
function withErrors(problem: Inputs["problem"], flags: Flags, { endsInAddedState }: Inputs): Inputs["problem"] {
  const cost = numberFlag(flags, "cost-error") ?? numberFlag(flags, "reward-error");
  const transitions = numberFlag(flags, "transition-error");
  if (cost === undefined && transitions === undefined) {
    if (given(problem.abstraction)) return problem;
    throw misuse(
      "There is one model and nothing to compare it with. Add a second model, --map, " +
        "--transition-error or --cost-error. To solve it, use mdp-bounds solve.",
    );
  }
  const alone = !given(problem.abstraction);
  const abstraction = (alone ? { model: problem.model } : problem.abstraction) as Keys;
  const model = (abstraction.model ?? problem.model) as Model | undefined;
  const sense = senseOf(model);
  const spread = (error: number | undefined) =>
    error !== undefined && error > 0 && alone && endsInAddedState && typeof model?.states === "number"
      ? new Float64Array(model.states).fill(error, 0, -1)
      : error;
  const errors = {
    ...(abstraction.errors as Keys | undefined),
    ...stated({ [sense]: spread(cost), transitions: spread(transitions) }),
  };
  return { ...problem, model: alone ? null : problem.model, abstraction: { ...abstraction, errors } };
}

export const senseOf = (model: Model | undefined) =>
  given(model?.reward ?? model?.stages?.[0]?.reward) ? "reward" : "cost";

/** A model's chain is the one where each allowed action is as likely as any other. */
async function withReference({ model, ...problem }: Inputs["problem"], watch: Watch): Promise<Inputs["problem"]> {
  const { horizon, stages } = model as Model;
  const loaded = await load(model as Model, watch);
  const probabilities: number[][][] = [];
  for (let stage = 0; stage < (stages?.length ?? 1); stage++) {
    const costs = (await backup(loaded, new Float64Array(loaded.states), { stage })).model;
    probabilities.push(
      costs.map((row) => {
        const allowed = row.filter(Number.isFinite).length;
        return Array.from(row, (cost) => (Number.isFinite(cost) ? 1 / allowed : 0));
      }),
    );
  }
  return { ...problem, horizon, reference: await inducedChain(loaded, { probabilities }, watch) };
}
