import { invalid, show } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import { numbers } from "../read/arrays.js";
import { fields, flag, given, isList, isRecord, optional, whole } from "../read/basic.js";
import { outlineChain } from "../read/chain.js";
import { readLaw } from "../read/law.js";
import { readOptions } from "../read/options.js";
import { call } from "../runtime/call.js";
import type { Scope } from "../runtime/scope.js";
import type { Bridge, BridgeOptions, BridgeProblem } from "../types/bridge.js";

/** The path law nearest in KL to a reference chain, among those that go from a source to a target. */
export function bridge(problem: BridgeProblem, options?: BridgeOptions): Promise<Bridge> {
  return call("bridge", options, (scope) => {
    const own = fields(problem, "problem", ["reference", "horizon", "source", "target"]);
    const { states, stageCount, weights, read } = outlineChain(own.reference, "problem.reference");
    const horizon = whole(own.horizon ?? stageCount, "problem.horizon", 1);
    if (horizon !== (stageCount ?? horizon)) {
      throw invalid(
        "problem.horizon",
        `is ${horizon}, but there are ${stageCount} stages. Leave it out: they give it.`,
      );
    }
    checkSize(scope, states, horizon);
    scope.bytes += 8 * weights;
    return {
      states,
      horizon,
      ...readBridgeOptions(scope, options, states, horizon),
      source: readLaw(scope, own.source, "problem.source", states),
      target: readLaw(scope, own.target, "problem.target", states),
      ...read(scope),
    };
  });
}

function checkSize(scope: Scope, states: number, horizon: number): void {
  checkLimit("problem.reference", states, limits.states, "states", "Use fewer.");
  // Each stage has a cost of its own, which is that of about this many states.
  const width = Math.max(states, 32);
  const remedy = `With ${states} states, a horizon of ${Math.floor(limits.bridge / width) - 1} would fit.`;
  checkLimit("problem", width * (horizon + 1), limits.bridge, "states over all its times", remedy);
  scope.bytes += 80 * width * horizon;
}

function readBridgeOptions(scope: Scope, value: unknown, states: number, horizon: number) {
  const details = ["kernels", "coupling", "referenceMarginals"] as const;
  const keys = ["details", ...details, "trace", "paths", "seed", "warmStart", "maxIterations"] as const;
  const { options, common } = readOptions(value, keys);
  const [kernels, coupling, referenceMarginals] = details.map(
    (key) => optional(options[key], flag, `options.${key}`) ?? common.details,
  );
  const paths = optional(options.paths, whole, "options.paths") ?? 0;
  const tables = 3 + (referenceMarginals ? 1 : 0) + 4 * (common.trace ?? 0);
  const squareRows = states * ((kernels ? horizon : 0) + (coupling ? 1 : 0));
  const rows = tables * (horizon + 1) + squareRows;
  const pathNumbers = paths * (horizon + 1);
  let remedy = "Ask for a shorter trace.";
  if (2 * pathNumbers > rows * states) remedy = "Ask for fewer paths.";
  else if (2 * squareRows > rows) {
    remedy = `Each of the kernels, and the coupling, is ${states} × ${states}. In place of details, ask for only what you need of referenceMarginals, coupling and kernels.`;
  }
  scope.expectResult(1, rows * states + pathNumbers, rows + paths, remedy);
  return {
    options: common,
    kernels,
    coupling,
    referenceMarginals,
    paths,
    seed: optional(options.seed, whole, "options.seed", 0, Number.MAX_SAFE_INTEGER),
    maxIterations: optional(options.maxIterations, whole, "options.maxIterations", 0, Number.MAX_SAFE_INTEGER),
    warmStart: given(options.warmStart) ? readWarmStart(scope, options.warmStart, states) : undefined,
  };
}

/** Only the last forward potential is needed: one step of IPF fits it to any target. */
function readWarmStart(scope: Scope, value: unknown, states: number): Float64Array {
  const table = isRecord(value) ? value.logForward : undefined;
  if (!isList(table) || table.length === 0) {
    throw invalid("options.warmStart", `is ${show(value)}, with no logForward. Give an earlier result of bridge.`);
  }
  const last = table.length - 1;
  return numbers(scope, table[last], `options.warmStart.logForward[${last}]`, [[states, "state"]]);
}
