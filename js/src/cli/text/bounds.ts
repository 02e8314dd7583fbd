// The result of computeBounds: the verdict, the figures behind it, and what would tighten it.

import { negligible } from "../../guarantee.js";
import type { Abstraction, BoundName, Model } from "../../node.js";
import { given } from "../../read/basic.js";
import { paragraph, percent, tableLines } from "./layout.js";
import { type Certificate, endlessHint, verdicts } from "./verdict.js";
import { actionColumn, boundColumn, pairColumns, select, stateTable, valueColumn } from "./view.js";

const meanings: Record<BoundName | "action" | "value" | "gap", string> = {
  action: "what the policy does",
  value: "what the approximate model expects of it",
  gap: "what the policy really loses against the best one",
  signed: "a bound on the loss, in which errors of opposite sign may cancel",
  absolute: "a bound from the size of each error along the way",
  supNorm: "the classical bound, from the worst error anywhere",
  ipm: "a bound from the size of the errors, state by state",
  ipmSupNorm: "a bound from the largest of those errors",
  robust: "a bound from the worst models within the errors",
  paired: "the same, less the error that the policy and its rivals share",
};

export function* boundsLines(certificate: Certificate): Generator<string> {
  const { result, view } = certificate;
  const bound = result.bound[0] as Float64Array;
  const selection = select(view, bound.length, { values: bound, name: "bound" });
  for (const verdict of verdicts(certificate, selection)) yield* ["", ...paragraph(verdict)];
  const columns = [
    actionColumn(view, "action", result.policy[0], selection),
    valueColumn("value", result.value[0], selection),
    ...(result.exact ? [valueColumn("gap", result.exact.gap[0], selection)] : []),
    ...Object.entries(result.bounds).map(([name, table]) => boundColumn(name, table[0], selection, negligible(result))),
  ];
  yield* stateTable(view, selection, columns);
  for (const { title } of columns) yield `  ${title.padEnd(12)}${meanings[title as keyof typeof meanings]}`;
  yield* ["", "The table is rounded to the nearest, so quote a bound from the sentences above."];
  yield* blameLines(certificate);
  const notes = notesOn(certificate);
  if (notes.length > 0) yield "";
  for (const [lead, text] of notes) yield* paragraph(text, lead);
}

const blamed = 5;

function* blameLines({ result, view, job }: Certificate): Generator<string> {
  const { mean } = result.summary.bound;
  if (!result.blame || !(mean > negligible(result) && mean < Infinity)) return;
  const pairs = result.blame.flatMap((row, s) =>
    Array.from(row, (part, a) => ({ s, a, share: part / mean })).filter(({ share }) => share >= 0.001),
  );
  const most = pairs.sort((x, y) => y.share - x.share).slice(0, blamed);
  if (most.length === 0) return;
  yield* ["", "The errors that the bound comes from most:", ""];
  yield* tableLines([...pairColumns(view, most), { title: "share", cells: most.map(({ share }) => percent(share)) }]);
  if (job.log) yield* ["", "mdp-bounds sample, with the same log and flags, plans what to sample next."];
}

function notesOn(certificate: Certificate): (readonly [lead: string, text: string])[] {
  const { assumptions, omitted } = certificate.result;
  const hints = hintsOn(certificate);
  const reasons = Object.entries(omitted).filter(([name]) => name !== "paired" || !lacksSameStates(certificate));
  return [
    ...assumptions.map((text) => ["Assumed: ", text] as const),
    ...reasons.map(([name, reason]) => [`No ${name}: `, reason] as const),
    ...hints.map((text) => ["Hint: ", text] as const),
  ];
}

function lacksSameStates({ job: { problem }, result }: Certificate): boolean {
  const { errors, map } = (problem.abstraction ?? {}) as Abstraction;
  const couldDeclare = given(errors) && !errors.sameStates && !errors.family && !given(map) && !given(problem.model);
  return couldDeclare && "robust" in result.bounds && "paired" in result.omitted;
}

function hintsOn(certificate: Certificate): string[] {
  const { summary, value } = certificate.result;
  const rounding = negligible(certificate.result);
  const { model, errors } = (certificate.job.problem.abstraction ?? {}) as Abstraction & { model?: Model };
  const isEndless = model && !model.horizon && !model.stages && (model.discount ?? 1) === 1;
  const largest = (value[0] as Float64Array).reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  const isUseless = summary.bound.mean === Infinity || summary.bound.mean > Math.max(rounding, 100 * largest);
  if (isUseless && isEndless && errors) return [endlessHint(certificate.job)];
  if (!lacksSameStates(certificate) || summary.bound.worst <= rounding) return [];
  return [
    "If each state is one true state, and not a cell of several, give --same-states. " +
      "That adds the paired bound, which is often many times tighter.",
  ];
}
