// Whether a result lets the command succeed.

import type { Keys } from "../formats/open/settings.js";
import { guarantee } from "../guarantee.js";
import {
  type BoundsOptions,
  type BoundsResult,
  type CertificateCheck,
  computeBounds,
  type Model,
  runProblem,
} from "../node.js";
import { given } from "../read/basic.js";
import { exitCodes, Failure } from "./failure.js";
import type { Job } from "./job.js";
import { roundedUp } from "./text/layout.js";

export async function judge(result: Keys, job: Job, maxGap: number | undefined): Promise<void> {
  if (result.status === "unreachable") throw new Failure("The target cannot be reached.", exitCodes.notConverged);
  if (result.status === "unproved") {
    const message =
      "The values are not proved to be accurate. Episodes may be very long, or a loop's costs may cancel.";
    throw new Failure(message, exitCodes.notConverged);
  }
  if (given(result.status) && result.status !== "converged" && result.status !== "nearlyConverged") {
    throw new Failure("The iteration did not converge. Try a larger --tolerance.", exitCodes.notConverged);
  }
  if (result.valid === false) {
    const { failure } = result as unknown as CertificateCheck;
    throw new Failure(`The certificate does not hold. ${failure?.message}`, exitCodes.checkFailed);
  }
  if (maxGap !== undefined && job.problem.call === "computeBounds")
    await checkGap(result as unknown as BoundsResult, job, maxGap);
}

async function checkGap({ summary, rounding }: BoundsResult, { problem, startsAsLogged }: Job, maxGap: number) {
  const fromStart = given(problem.options.initial) && !startsAsLogged;
  const key = fromStart ? "mean" : "worst";
  const [bound, gap] = [summary.bound[key], summary.gap?.[key]];
  const most = guarantee(bound, gap, rounding);
  if (most <= maxGap) return;
  const onlyRounding = (gap ?? bound - rounding) <= maxGap;
  if (gap !== undefined && onlyRounding && (await provedInTruth(problem))[key] <= maxGap) return;
  const where = fromStart ? "the given start" : "the worst state";
  const advice = onlyRounding
    ? " Only rounding lies between them: allow for that."
    : startsAsLogged
      ? " To judge from the log's starts, give --initial log."
      : "";
  const found = `The ${gap === undefined ? "bound" : "loss"} from ${where} is ${gap === undefined ? "" : "up to "}${roundedUp(most)}`;
  throw new Failure(`${found}, above --max-gap ${maxGap}.${advice}`, exitCodes.checkFailed);
}

/** The loss itself carries rounding. This bound is exactly 0 where each of the policy's actions is strictly the best. */
async function provedInTruth(problem: Job["problem"]) {
  const { initial } = problem.options as BoundsOptions;
  const { policy } = await runProblem<BoundsResult>({
    ...problem,
    options: { ...problem.options, keep: "all", details: false },
  });
  return (await computeBounds(problem.model as Model, {}, { policy, initial, bounds: ["robust"], keep: "first" }))
    .summary.bound;
}
