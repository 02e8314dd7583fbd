// The calls that price a change of policy by its KL divergence from a reference.
import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import { numbers } from "../read/arrays.js";
import { fields, finite, given, isRecord, optional, whole } from "../read/basic.js";
import { readInitial, readLaw } from "../read/law.js";
import { readModel } from "../read/model.js";
import { readOptions, stagesKept } from "../read/options.js";
import { outlineModel, type Sizes } from "../read/outline.js";
import { readPolicy } from "../read/policy.js";
import { call } from "../runtime/call.js";
import type { Scope } from "../runtime/scope.js";
import type { CommonOptions, Law, ModelInput, Numbers, PairTable, Policy, Table } from "../types/model.js";
import type { Evaluation, SolveOptions } from "./solve.js";

const readReference = (scope: Scope, value: unknown, path: string, model: Sizes) =>
  given(value) ? readPolicy(scope, value, path, model) : undefined;

export interface SoftOptions extends SolveOptions {
  /** Even over the allowed actions by default. */
  reference?: Policy;
  /** The price of one nat of KL, in the model's units. 1 by default. */
  temperature?: number;
}

export interface SoftSolution extends Evaluation {
  /** `[t][s][a]`: the chance of each action. */
  policy: PairTable;
}

/** Soft value iteration: the best policy when straying from `reference` costs its KL divergence. */
export function softSolve(model: ModelInput, options?: SoftOptions): Promise<SoftSolution> {
  return call("softSolve", options, (scope) => {
    const outline = outlineModel(model, "model");
    const { states, actions, horizon } = outline;
    const { options: own, common } = readOptions(options, ["reference", "temperature", "keep", "details", "trace"]);
    const tables = common.details ? 2 : 1;
    scope.expectResult(stagesKept(horizon, common.keep), states * (1 + tables * actions), 1 + tables * states);
    scope.expectResult(Math.min(common.trace ?? 0, horizon ?? Infinity), states, 1, "Ask for a shorter trace.");
    return {
      options: common,
      temperature: optional(own.temperature, finite, "options.temperature"),
      policy: readReference(scope, own.reference, "options.reference", outline),
      model: readModel(scope, outline),
    };
  });
}

export interface PathKLOptions extends CommonOptions {
  /** The starting state, or a law over the states. Even by default. */
  initial?: Law;
  /** The length of the paths. By default the horizon, and needed where there is none. */
  steps?: number;
  /** Also return `klByState`. */
  details?: boolean;
}

export interface Divergence {
  /** In nats. Infinite if the policy can take an action that the reference never does. */
  kl: number;
  /** `[t]`: sums to `kl`. */
  klByStage: Float64Array;
  /** `[t][s]`: the chance of being there, times the divergence of the two choices there. Sums to `kl`. */
  klByState?: Table;
}

/** The KL divergence of the law of `policy`'s state-action paths from that of `reference`'s. */
export function pathKL(
  model: ModelInput,
  policy: Policy,
  reference: Policy,
  options?: PathKLOptions,
): Promise<Divergence> {
  return call("pathKL", options, (scope) => {
    const outline = outlineModel(model, "model", { costless: true, timeless: true });
    const { options: own, common } = readOptions(options, ["initial", "steps", "details"]);
    const steps = optional(own.steps, whole, "options.steps", 1) ?? outline.horizon;
    if (!steps)
      throw invalid("options.steps", "is missing, and the model has no horizon. Give the length of the paths.");
    checkLimit("options.steps", steps, limits.horizon, "stages", "Give fewer.");
    if (common.details) scope.expectResult(steps, outline.states, 1, "Leave out details.");
    return {
      options: common,
      steps,
      initial: readInitial(scope, own.initial, outline.states, outline.endings),
      policy: readPolicy(scope, policy, "policy", outline),
      reference: readPolicy(scope, reference, "reference", outline),
      model: readModel(scope, outline),
    };
  });
}

export interface SteeringGoal {
  /** The state at time 0, or its law. */
  source: Law;
  /** The state wanted at the horizon, or its law. */
  target: Law;
  /** Even over the allowed actions by default. An action that it never takes stays untaken. */
  reference?: Policy;
}

export interface SteerOptions extends CommonOptions {
  /** An earlier result to start from. */
  warmStart?: { terminalCost: Numbers } | undefined;
  /** 500 by default. If it is given, the status is never `"nearlyConverged"`. */
  maxIterations?: number;
  /** Also return this many iterates of plain IPF, started from the reference. */
  trace?: number;
  /** Also return `referenceMarginals`. */
  details?: boolean;
}

export interface SteeringIterate {
  /** `[s]`: the terminal cost whose soft policy this is. For an unreachable target it is the proof, from 0 to 1. */
  terminalCost: Float64Array;
  /** `[t][s]`, for t = 0 … horizon. */
  marginals: Table;
  /** The L1 distance of the last marginal from the target. */
  residual: number;
}

export interface Steering extends SteeringIterate, Required<Divergence> {
  /**
   * `"converged"`: `residual` is within the tolerance. `"nearlyConverged"`: within 1,000 times that, where further
   * digits come slowly. `"unreachable"`: proved, and `policy` ends within `slack` of the nearest.
   */
  status: "converged" | "nearlyConverged" | "unreachable" | "iterationLimit";
  /** `[t][s][a]`: the chance of each action. */
  policy: PairTable;
  iterations: number;
  /** If unreachable: every policy's mean of `terminalCost` at the horizon exceeds the target's by at least this. */
  margin?: number;
  /** If unreachable: no policy ends more than this much nearer to the target, in Euclidean distance. */
  slack?: number;
  /** With `details`: `[t][s]`, where the reference leads. */
  referenceMarginals?: Table;
  /** With `trace`: `[k]`, after k + 1 steps of IPF. */
  trace?: SteeringIterate[];
}

function readStart(scope: Scope, earlier: unknown, states: number) {
  if (!given(earlier)) return undefined;
  if (!isRecord(earlier)) throw invalid("options.warmStart", `is ${show(earlier)}. Give an earlier result of steer.`);
  return numbers(scope, earlier.terminalCost, "options.warmStart.terminalCost", [[states, "state"]]);
}

/** The least change of policy, in KL, that carries `source` to `target`. The model's costs may be left out. */
export function steer(model: ModelInput, goal: SteeringGoal, options?: SteerOptions): Promise<Steering> {
  return call("steer", options, (scope) => {
    const outline = outlineModel(model, "model", { costless: true, timeless: true });
    const { states, actions, horizon = 0 } = outline;
    const { source, target, reference } = fields(goal, "goal", ["source", "target", "reference"]);
    const { options: own, common } = readOptions(options, ["warmStart", "maxIterations", "trace", "details"]);
    // The search holds up to five tables the size of the policy.
    scope.expectResult(horizon, states * (5 * actions + 3), states + 3, "Use a shorter horizon, or fewer states.");
    scope.expectResult(common.trace ?? 0, states * (horizon + 2), horizon + 8, "Ask for a shorter trace.");
    return {
      options: common,
      maxIterations: optional(own.maxIterations, whole, "options.maxIterations"),
      start: readStart(scope, own.warmStart, states),
      source: readLaw(scope, source, "goal.source", states),
      target: readLaw(scope, target, "goal.target", states),
      policy: readReference(scope, reference, "goal.reference", outline),
      model: readModel(scope, outline),
    };
  });
}
