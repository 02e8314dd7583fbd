import { html } from "lit";
import { type BoundsResult, computeBounds, type Table } from "mdp-bounds";
import {
  band,
  boundStyles,
  chart,
  type DataTable,
  Figure,
  format,
  line,
  type Parameters,
  row,
  select,
  stats,
  toggle,
  type Watch,
} from "../kit.js";
import { buildExperiment, type Experiment, experimentParameters, experiments, windowOf } from "./bounds/experiments.js";

interface P extends Experiment {
  candidates: "all" | "structural" | "optimal";
  absolute: boolean;
}

/** The band that holds V*, from α⁻ to α⁺, and inside the absolute bound's wider one. */
export default class Band extends Figure<P, BoundsResult> {
  readonly heading = "The band that holds the optimal value";

  protected readonly parameters: Parameters<P> = {
    ...experimentParameters,
    candidates: select({
      label: "Candidate sets",
      value: "all",
      options: (p) => ({
        all: "All actions",
        structural: p.example === "sensor" ? "Thresholds" : "Base-stock",
        optimal: "The optimal action",
      }),
    }),
    absolute: toggle({ label: "Absolute band", value: true, viewOnly: true }),
  };

  protected async compute(p: P, watch: Watch) {
    const { model, abstraction, candidates: structural } = await buildExperiment(p, watch);
    const candidates = { all: undefined, structural, optimal: "optimal" as const }[p.candidates];
    return computeBounds(model, abstraction, { candidates, bounds: ["signed", "absolute"], keep: "first", ...watch });
  }

  protected draw(result: BoundsResult, p: P) {
    const rows = rowsOf(result, p);
    const x = windowOf(p).states;
    const across = { label: experiments[p.example].state, whole: true };
    const values = chart({
      title: "The true optimum lies in the band",
      x: across,
      y: { label: "Cost from stage 1" },
      marks: [
        band({ label: "Signed band", color: "signed", x, low: rows.low, high: rows.high, opacity: 0.25 }),
        line({ color: "signed", x, y: rows.high, width: 1.5 }),
        line({ color: "signed", x, y: rows.low, width: 1.5 }),
        line({ label: "Model's value", color: "model", dash: "dashed", x, y: rows.value }),
        this.answers && line({ label: "True optimum", color: "truth", x, y: rows.optimum }),
      ],
    });
    const [high, low] = [rows.absolute.map((width) => width / 2), rows.absolute.map((width) => -width / 2)];
    const errors = chart({
      title: "The same, less the model's value",
      x: across,
      y: { label: "Value error", zero: true },
      marks: [
        p.absolute && band({ label: "Absolute band", color: "absolute", x, low, high, opacity: 0.1 }),
        ...[low, high].map((y) => p.absolute && line({ color: "absolute", dash: "dashed", x, y, width: 1.5 })),
        band({ label: "α⁻ to α⁺", color: "signed", x, low: rows.lower, high: rows.upper, opacity: 0.25 }),
        ...[rows.lower, rows.upper].map((y) => line({ color: "signed", x, y, width: 1.5 })),
        this.answers && line({ label: "True error α*", color: "truth", x, y: rows.error }),
      ],
    });
    const largest = (["gap", "signed", "absolute"] as const).map((name) => ({
      ...boundStyles[name],
      key: name,
      text: format(Math.max(...rows[name])),
      note: "largest shown",
    }));
    return html`${row([values, errors])} ${this.answers ? stats(largest) : ""}`;
  }

  protected table(result: BoundsResult, p: P): DataTable {
    const rows = rowsOf(result, p);
    const columns = Object.entries({
      "Model's value": rows.value,
      "Band, low": rows.low,
      "Band, high": rows.high,
      "α⁻": rows.lower,
      "α⁺": rows.upper,
      Signed: rows.signed,
      Absolute: rows.absolute,
      ...(this.answers && { "True optimum": rows.optimum, "True error": rows.error, "True gap": rows.gap }),
    });
    return {
      columns: ["State", ...columns.map(([name]) => name)],
      rows: windowOf(p).states.map((state, i) => [state, ...columns.map(([, values]) => values[i] as number)]),
    };
  }
}

/** What is drawn: the first stage of each table, within the window. */
function rowsOf({ value, interval, alpha, bounds, exact }: BoundsResult, p: P) {
  const cut = (table: Table | undefined) => windowOf(p).cut(table?.[0]);
  return {
    value: cut(value),
    low: cut(interval.low),
    high: cut(interval.high),
    lower: cut(alpha?.lower),
    upper: cut(alpha?.upper),
    signed: cut(bounds.signed),
    absolute: cut(bounds.absolute),
    optimum: cut(exact?.optimalValue),
    error: cut(exact?.valueError),
    gap: cut(exact?.gap),
  };
}
