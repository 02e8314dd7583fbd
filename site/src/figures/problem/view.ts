import { range } from "d3-array";
import { html, nothing } from "lit";
import type { BoundsResult } from "mdp-bounds";
import { type Axis, band, chart, dots, format, heatmap, line, row, slider, stats } from "../../kit.js";
import { actionsAt, boundsOf, fieldOf, nameIn, type Outcome, type Quantity, quantitiesOf, rowFor } from "./outcome.js";

export interface Viewing {
  /** Counted from 1. */
  stage: number;
  /** Undefined where the stage may not be changed. */
  setStage: ((stage: number) => void) | undefined;
  log: boolean;
  dark: boolean;
  answers: boolean;
}

/** Up to this many states each get a dot and a tick. */
const fewStates = 24;
const headlines = {
  status: "Status",
  kl: "KL divergence",
  total: "KL divergence",
  accuracy: "Proved accuracy",
  iterations: "Iterations",
  valid: "Valid",
};

function stateAxis({ labels }: Outcome, count: number): Axis {
  const axis = { label: "State", whole: true, format: (s: number) => String(nameIn(labels.states, s)) };
  return count <= fewStates ? { ...axis, ticks: range(count) } : axis;
}

/** The same, with room for the first and last names. */
const paddedAxis = (outcome: Outcome, count: number): Axis => ({
  ...stateAxis(outcome, count),
  domain: [-0.4, count - 0.6],
});

function summary(outcome: Outcome, { answers }: Viewing) {
  const proved = boundsOf(outcome)?.summary;
  if (!answers) return nothing;
  if (!proved) {
    return stats(
      Object.entries(headlines).flatMap(([key, label]) => {
        const value = fieldOf(outcome, key);
        if (value === undefined || typeof value === "object") return [];
        return [{ key, label, color: "blue", text: typeof value === "number" ? format(value) : String(value) }];
      }),
    );
  }
  const pair = (key: "bound" | "gap", label: string, color: "signed" | "gap") => {
    const extent = proved[key];
    if (!extent) return [];
    const where = `at worst, state ${nameIn(outcome.labels.states, extent.state)}`;
    return [
      { key, label, color, text: format(extent.mean), note: "mean, from stage 1" },
      { key: `${key}-worst`, label, color, text: format(extent.worst), note: where },
    ];
  };
  return stats([...pair("bound", "Guarantee", "signed"), ...pair("gap", "True gap", "gap")]);
}

function overStates(outcome: Outcome, quantities: Quantity[], t: number, log: boolean) {
  const count = quantities[0]?.table[t]?.length ?? 0;
  const label = boundsOf(outcome) ? "Loss" : (quantities[0]?.label ?? "");
  return chart({
    title: boundsOf(outcome) ? "What the plan can lose" : `${label} in each state`,
    x: paddedAxis(outcome, count),
    y: { label, zero: !log, log },
    marks: quantities.flatMap(({ table, ...style }) => [
      line({ ...style, y: table[t] ?? [] }),
      count <= fewStates && dots({ color: style.color, y: table[t] ?? [] }),
    ]),
  });
}

function intervalChart(outcome: Outcome, { interval, value, exact }: BoundsResult, t: number, answers: boolean) {
  const [low = [], high = [], planned = []] = [interval.low[t], interval.high[t], value[t]];
  return chart({
    title: "Where the true optimum lies",
    x: paddedAxis(outcome, planned.length),
    y: { label: "Value" },
    marks: [
      band({ label: "Proved", color: "signed", low, high, opacity: 0.25 }),
      line({ label: "Model", color: "model", y: planned, dash: "dashed" }),
      answers && exact && line({ label: "Truth", color: "truth", y: exact.optimalValue[t] ?? [], width: 1.75 }),
    ],
  });
}

function policyChart(outcome: Outcome, actions: Int32Array) {
  const most = actions.reduce((one, other) => Math.max(one, other), 1);
  const words = (a: number) => String(nameIn(outcome.labels.actions, a));
  return chart({
    title: "The policy",
    x: paddedAxis(outcome, actions.length),
    y: { label: "Action", whole: true, domain: [-0.5, most + 0.5], format: words },
    marks: [dots({ label: "Action taken", color: "model", y: actions, radius: actions.length <= fewStates ? 6 : 2 })],
  });
}

function overTime(outcome: Outcome, main: Quantity, dark: boolean) {
  const proved = boundsOf(outcome);
  const [label, values] = proved ? ["Guarantee", proved.bound] : [main.label, main.table];
  return heatmap({
    title: `${label} at every stage`,
    x: { label: "Stage t", whole: true, domain: [1, values.length] },
    y: stateAxis(outcome, values[0]?.length ?? 0),
    values,
    color: { label },
    dark,
  });
}

function caveats({ assumptions, omitted }: BoundsResult) {
  const lines = [
    ...assumptions.map((text) => `Assumed: ${text}`),
    ...Object.entries(omitted).map(([name, why]) => `No ${name} bound: ${why}`),
  ];
  return lines.length > 0 ? html`<div>${lines.map((text) => html`<p class="note">${text}</p>`)}</div>` : nothing;
}

/** Any call's result: its headline numbers, and its tables over states and stages. */
export function outcomeView(outcome: Outcome, viewing: Viewing) {
  const { answers, setStage } = viewing;
  const quantities = quantitiesOf(outcome, answers);
  const [main, t, proved] = [quantities[0], rowFor(quantities, viewing.stage), boundsOf(outcome)];
  const top = html`${outcome.title ? html`<div class="title">${outcome.title}</div>` : nothing} ${summary(outcome, viewing)}`;
  if (!main)
    return html`${top}<p class="note">This result has no chart. Its numbers are under Data, and in the downloads.</p>`;
  const [stages, actions] = [main.table.length, actionsAt(outcome, t)];
  const panels = [
    overStates(outcome, quantities, t, viewing.log),
    proved && intervalChart(outcome, proved, t, answers),
    actions && policyChart(outcome, actions),
    stages > 1 && overTime(outcome, main, viewing.dark),
  ].filter(Boolean);
  const stage = slider({ label: "Stage t", value: 1, min: 1, max: stages });
  return html`${top}
    ${stages > 1 && setStage ? html`<div class="no-export" data-parameter="stage">${stage.control?.(t + 1, setStage, {})}</div>` : nothing}
    ${row(panels.slice(0, 2))} ${panels.length > 2 ? row(panels.slice(2)) : nothing} ${proved ? caveats(proved) : nothing}`;
}
