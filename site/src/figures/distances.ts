import { greatestIndex, sum } from "d3-array";
import { html, svg } from "lit";
import { computeBounds, type Ipm, solve } from "mdp-bounds";
import {
  bars,
  chart,
  color,
  type DataTable,
  data,
  dots,
  Figure,
  type Frame,
  format,
  handle,
  line,
  type Parameters,
  row,
  type Watch,
} from "../kit.js";
import { ipmNames } from "./machine/ipms.js";
import { estimate, modelOf, movesOf, run, stateAxis, stateNames } from "./machine/model.js";

interface P {
  law: number[];
}

interface Result {
  /** The function whose mean is taken: the model's optimal value at stage 2. */
  value: Float64Array;
  /** Its true mean less its mean under the model. */
  mismatch: number;
  ipms: { ipm: Ipm; delta: number; gauge: number; allowance: number }[];
}

const good = 1;
const modelMoves = new Map(movesOf(estimate, good, run));
const modelLaw = stateNames.map((_, s) => modelMoves.get(s) ?? 0);

const presets = {
  "Wears faster": [0, 0.5, 0.5, 0, 0],
  "May break outright": [0, 0.7, 0.1, 0, 0.2],
  "More erratic": [0.1, 0.5, 0.4, 0, 0],
};

const isLaw = (law: unknown) =>
  Array.isArray(law) &&
  law.length === stateNames.length &&
  law.every((chance) => typeof chance === "number" && chance >= 0) &&
  Math.abs(sum(law) - 1) < 1e-6;

/** The law with one chance set, and the others scaled to make up the rest. */
function reshape(law: number[], state: number, chance: number): number[] {
  const others = law.map((old, s) => (s === state ? 0 : old));
  if (sum(others) === 0) others[state === good ? good + 1 : good] = 1;
  const rounded = (value: number) => Number(value.toFixed(4));
  const next = others.map((old, s) => (s === state ? chance : rounded((old * (1 - chance)) / sum(others))));
  const largest = greatestIndex(others) as number;
  next[largest] = rounded((next[largest] as number) + 1 - sum(next));
  return next;
}

/** The IPM inequality: drag a law, and see what each distance allows for the error in a mean. */
export default class Distances extends Figure<P, Result> {
  readonly heading = "Four distances between two laws";

  protected readonly parameters: Parameters<P> = {
    law: data({
      label: "True law",
      value: presets["Wears faster"],
      expected: `a list of ${stateNames.length} probabilities that sum to 1`,
      accepts: isLaw,
    }),
  };

  protected async compute(p: P, watch: Watch): Promise<Result> {
    const value = (await solve(modelOf(estimate), watch)).value[1] as Float64Array;
    // In one free stage that ends in `value`, the mismatch is the error in its mean, and α⁺ is δρ.
    const stepBy = (law: number[]) => ({
      horizon: 1,
      cost: law.map(() => [0]),
      transitions: law.map(() => [law]),
      terminal: value,
    });
    const [truth, model] = [stepBy(p.law), stepBy(modelLaw)];
    const measure = async (ipm: Ipm) => {
      const options = { ipm, bounds: ["ipm"] as const, ...watch };
      const [measured, unit] = await Promise.all([
        computeBounds(truth, { model }, options),
        computeBounds(null, { model, errors: { transitions: 1, ipm } }, options),
      ]);
      const [gauge, allowance] = [unit, measured].map((each) => each.ipmAlpha?.upper[0]?.[0]) as [number, number];
      const delta = (measured.errors?.transitions as Float64Array[] | undefined)?.[0]?.[0] as number;
      return { ipm, delta, gauge, allowance };
    };
    const [{ alpha }, ...ipms] = await Promise.all([
      computeBounds(truth, { model }, watch),
      ...(Object.keys(ipmNames) as Ipm[]).map(measure),
    ]);
    return { value, mismatch: alpha?.upper[0]?.[0] as number, ipms };
  }

  protected override extraControls() {
    const preset = ([name, law]: [string, number[]]) =>
      html`<button aria-pressed=${String(law) === String(this.p.law)} @click=${() => this.set({ law })}>${name}</button>`;
    return this.offers("law") ? html`<div class="buttons wide">${Object.entries(presets).map(preset)}</div>` : "";
  }

  protected draw(result: Result) {
    const laws = chart({
      title: "Where a Good machine goes next",
      height: 290,
      x: { ...stateAxis, label: "Next state" },
      y: { label: "Probability", domain: [-0.05, 1] },
      marks: [
        bars({ label: "Truth", color: "truth", y: this.p.law, width: 0.36, shift: -0.19, opacity: 0.4 }),
        bars({ label: "Model", color: "model", y: modelLaw, width: 0.36, shift: 0.19 }),
      ],
      over: (frame) => (this.offers("law") ? this.#handles(frame) : ""),
    });
    const value = chart({
      title: "The function whose mean matters",
      height: 290,
      x: { ...stateAxis, label: "Next state" },
      y: { label: "Cost from stage 2", zero: true },
      marks: [
        line({ label: "Model's value", color: "model", y: result.value }),
        dots({ color: "model", y: result.value }),
      ],
    });
    return row([laws, value, this.#allowances(result)]);
  }

  protected table({ ipms, mismatch, value }: Result, p: P): DataTable {
    const byState = (name: string, values: ArrayLike<number>) =>
      stateNames.map((state, s) => [`${name}, ${state}`, values[s] as number]);
    const measures = ipms.flatMap(({ ipm, delta, gauge, allowance }) =>
      Object.entries({ δ: delta, ρ: gauge, δρ: allowance }).map(([name, amount]) => [
        `${ipmNames[ipm]} ${name}`,
        amount,
      ]),
    );
    return {
      columns: ["Quantity", "Value"],
      rows: [
        ...(this.answers ? [["Error in the mean", mismatch], ...measures] : []),
        ...byState("True chance", p.law),
        ...byState("Model's chance", modelLaw),
        ...byState("Model's value", value),
      ],
    };
  }

  #handles({ x, y }: Frame) {
    return this.p.law.map((chance, s) =>
      handle({
        label: `True chance of ${stateNames[s]}`,
        color: "truth",
        at: [x(s - 0.19), y(chance)],
        along: "y",
        invert: y.invert,
        value: chance,
        min: 0,
        max: 1,
        step: 0.01,
        set: (next) => this.set({ law: reshape(this.p.law, s, next) }),
      }),
    );
  }

  #allowances({ ipms, mismatch }: Result) {
    if (!this.answers) return html`<p class="note">Work out δ, ρ and δρ for each distance.</p>`;
    const rows = [
      { key: "mismatch", name: "True error", size: Math.abs(mismatch), working: "", hue: color("truth") },
      ...ipms.map(({ ipm, delta, gauge, allowance }) => ({
        key: ipm,
        name: ipmNames[ipm],
        size: allowance,
        working: `${format(delta, 3)} × ${format(gauge, 3)} = `,
        hue: color("ipm"),
      })),
    ];
    return chart({
      title: "What each distance allows, δ × ρ",
      height: 316,
      x: { label: "Size of the error in the mean", domain: [0, Math.max(3, ...rows.map(({ size }) => size))] },
      y: { label: "", domain: [rows.length, 0], ticks: [] },
      marks: [],
      over: ({ x, y, left, right }) =>
        rows.map(
          ({ key, name, size, working, hue }, i) => svg`
            <text class="label" x=${left} y=${y(i) + 12} fill=${hue} font-weight="600">${name}</text>
            <text class="label" x=${right} y=${y(i) + 12} text-anchor="end">${working}<tspan data-stat=${key} font-weight="600">${format(size, 3)}</tspan></text>
            <rect x=${left} y=${y(i) + 19} width=${x(size) - left} height="14" rx="2" fill=${hue} opacity="0.8"></rect>`,
        ),
    });
  }
}
