// What a certificate comes to, in sentences that a person can act on.

import { guarantee, negligible } from "../../guarantee.js";
import type { Abstraction, BoundsResult, Numbers } from "../../node.js";
import { given, isList } from "../../read/basic.js";
import type { Job } from "../job.js";
import { percent, roundedDown, roundedUp, short } from "./layout.js";
import { pick, type Selection, stateName, type View } from "./view.js";

export interface Certificate {
  result: BoundsResult;
  job: Job;
  view: View;
  sense: "cost" | "reward";
}

/** Each is a paragraph. */
export function* verdicts(certificate: Certificate, selection: Selection): Generator<string> {
  const { result, job, view } = certificate;
  const { unaided } = job;
  const { initial, policy } = job.problem.options;
  const { bound, gap } = result.summary;
  const value = result.exact?.policyValue[0] ?? result.value[0];
  const { witness } = result;
  const { improvement } = result.summary;
  const loses = bound.mean > negligible(result);
  const aboutStart = [
    ...(witness && loses && !gap ? [witnessed(witness.gap, bound.mean, result.rounding)] : []),
    ...(unaided || (given(policy) && !gap) ? [worth(certificate)] : []),
    ...(improvement ? [improved(certificate, improvement)] : []),
  ];
  const isSameStart = given(initial) && bound.mean === bound.worst && gap?.mean === gap?.worst;
  const worst = gap ?? bound;
  const where = worst.worst > negligible(result) ? ` (the worst is ${stateName(view, worst.state)})` : "";
  const fromStart = claim(result, startName(job, view), bound.mean, gap?.mean, meanOf(value, initial), isSameStart);
  const fromAny = claim(result, `From any state${where}`, bound.worst, gap?.worst, value?.[worst.state], true);
  if (given(initial)) yield* [fromStart, ...aboutStart];
  if (view.window && selection.note && !selection.states.includes(bound.state)) {
    const largest = (row: Numbers | undefined) => row && Math.max(...pick(row, selection));
    yield claim(result, "From the states shown", largest(result.bound[0]) as number, largest(result.exact?.gap[0]));
  }
  if (!isSameStart) yield fromAny;
  if (!given(initial) && aboutStart.length > 0) yield* [fromStart, ...aboutStart];
  if (result.rounding > negligible(result) && bound.worst > 0 && result.rounding >= 0.01 * worst.worst) {
    const part = result.rounding < Infinity ? `Up to ${roundedUp(result.rounding)}` : "Any part";
    yield `${part} of each bound may be rounding${gap ? ", and the table's gap may be off by as much" : ""}.`;
  }
}

export const startName = ({ problem, startsAsLogged }: Job, { endings }: View) =>
  startsAsLogged
    ? "From where the log's episodes start"
    : given(problem.options.initial)
      ? "From the given start"
      : `On average over the states${endings.size > 0 ? ", endings included" : ""}`;

/** A state with no chance adds nothing, even if its value is infinite. */
function meanOf(row: Numbers | undefined, initial: unknown): number {
  const values = Array.from(row ?? []);
  if (typeof initial === "number") return values[initial] as number;
  const chance = (s: number) => (isList(initial) ? Number(initial[s] ?? 0) : 1 / values.length);
  return values.reduce((sum, value, s) => (chance(s) > 0 ? sum + chance(s) * value : sum), 0);
}

const shareOf = (ratio: number) => (ratio < 2 ? `${percent(ratio)} of` : `${short(ratio, 2)} times`);

function claim(
  result: BoundsResult,
  where: string,
  bound: number,
  gap?: number,
  value?: number,
  isWorst = false,
): string {
  const rounding = negligible(result);
  const most = guarantee(bound, gap, result.rounding);
  const spelt = (loss: number) => (loss <= rounding ? "0, up to rounding" : roundedUp(loss));
  // The loss itself and its allowance may each be as large as the rounding.
  const isSmall = most <= (gap === undefined ? rounding : 2 * rounding);
  const beside =
    !isSmall && value && Number.isFinite(value)
      ? `, which is ${shareOf(most / Math.abs(value))} its value, ${short(value)}`
      : "";
  if (gap === undefined) {
    return most < Infinity
      ? `${where}, the policy is proved to lose at most ${spelt(most)}${beside}.`
      : `${where}, no finite bound holds.`;
  }
  const classical = isWorst ? (result.bounds.supNorm?.[0]?.[0] ?? 0) : 0;
  const loose =
    classical > 2 * bound && classical > rounding ? `; the classical bound would allow ${roundedUp(classical)}` : "";
  const alone =
    bound < Infinity
      ? `By the bounds alone it is proved to lose at most ${spelt(bound)}${loose}`
      : "No finite bound holds";
  const unbounded = gap === Infinity ? "infinite" : "not proved finite";
  const loss = isSmall ? spelt(0) : most < Infinity ? `at most ${roundedUp(most)}` : unbounded;
  return `${where}, the policy's true loss is ${loss}${beside}.${bound > rounding ? ` ${alone}.` : ""}`;
}

function witnessed(loss: number, bound: number, rounding: number): string {
  if (loss <= rounding)
    return "No model within the errors was found in which it loses more than rounding, so the bound may be loose.";
  const ratio = bound < Infinity ? ` So the bound is at most ${roundedUp(bound / loss, 3)} times the worst loss.` : "";
  return `A witness, one model within the errors, makes it lose ${loss < Infinity ? roundedDown(loss) : "without limit"}.${ratio}`;
}

function between(low: number, high: number): string {
  if (low === -Infinity) return high < Infinity ? `at most ${roundedUp(high)}` : "anything";
  return high < Infinity ? `between ${roundedDown(low)} and ${roundedUp(high)}` : `at least ${roundedDown(low)}`;
}

function worth({ result, job, sense }: Certificate): string {
  const { unaided, problem } = job;
  const limits = result.policyInterval ?? result.interval;
  const [low, high] = [limits.low, limits.high].map((table) => meanOf(table[0], problem.options.initial));
  const own = `Its true total ${sense} ${low === -Infinity && high === Infinity ? "could be" : "is"} ${between(low as number, high as number)}.`;
  if (!unaided) return own;
  const { mean } = result.summary.bound;
  const loss = unaided.bound < Infinity ? `the loss at most ${roundedUp(unaided.bound)}` : "the loss unbounded";
  const useless =
    mean > negligible(result) && mean >= 0.9 * unaided.bound ? " So the log says little about the loss yet." : "";
  return `${own} With no data at all, it could be ${between(unaided.low, unaided.high)}, and ${loss}.${useless}`;
}

function improved({ result, job, sense }: Certificate, { low, high }: { low: number; high: number }): string {
  const baseline = job.baselineIsLogged ? "the logging policy, as estimated from the log" : "the baseline";
  const gains = sense === "cost" ? "saves" : "gains";
  if (low <= 0 && low >= -negligible(result)) {
    const most = high <= negligible(result) ? "nor better" : `and ${gains} ${between(-Infinity, high)}`;
    return `Up to rounding, it is proved no worse than ${baseline}, ${most}.`;
  }
  const finding = low > 0 ? "proved better" : high < 0 ? "proved worse" : "not proved better";
  return `It is ${finding} than ${baseline}: what it ${gains} ${low > -Infinity || high < Infinity ? "is" : "could be"} ${between(low, high)}.`;
}

/** What would bound a process with neither a horizon nor a discount, of all that is not yet given. */
export function endlessHint({ problem, log }: Job): string {
  const { support } = log ?? (problem.abstraction as Abstraction).errors ?? {};
  const remedies = [
    "its time limit as --horizon",
    "a --discount below 1",
    ...(given(support) ? [] : ["the steps that can happen as --support"]),
    ...(log && !given(log.cost ?? log.reward) ? ["what each step pays as --cost or --reward"] : []),
  ];
  const listed = new Intl.ListFormat("en", { type: "disjunction" }).format(remedies);
  return `Within the errors, an episode may go on paying for very long, or for ever. Give ${listed}.`;
}
