import { html, nothing, svg } from "lit";
import { type BoundsResult, computeBounds, examples, type StoredModel } from "mdp-bounds";
import {
  band,
  boundLine,
  boundStyles,
  chart,
  color,
  type DataTable,
  data,
  Figure,
  type Frame,
  format,
  handle,
  keyed,
  line,
  type Parameters,
  row,
  select,
  slider,
  stats,
  type Watch,
} from "../kit.js";
import {
  areCuts,
  boundaryOf,
  cellsOf,
  evenCuts,
  grid,
  mapOf,
  mostCells,
  positions,
  splitCostliest,
} from "./abstraction/cells.js";
import { acrossStates, boundaries, lossMap, policyMap } from "./abstraction/maps.js";

const boundNames = ["signed", "absolute", "supNorm", "ipm", "robust"] as const;

interface P {
  cells: number;
  cuts: number[];
  bound: (typeof boundNames)[number];
  stage: number;
}

interface Result extends BoundsResult {
  /** `[cell]`: its share of the mean gap. */
  lossByCell: Float64Array;
  /** The cuts after splitting the costliest cell. */
  split: number[] | undefined;
}

const sensor = { points: grid.points, range: grid.range, deviation: 1, price: 20, horizon: 12 };

/** Drag the cell boundaries, and watch the lifted policy, the gap and the bounds over time and state. */
export default class Abstraction extends Figure<P, Result> {
  readonly heading = "State abstraction";

  protected readonly parameters: Parameters<P> = {
    cells: slider({ label: "Start from even cells", min: 1, max: mostCells, value: 5, resets: ["cuts"] }),
    cuts: data({
      label: "Cuts",
      value: (p) => evenCuts(p.cells),
      expected: `a rising list of at most ${mostCells - 1} multiples of ${grid.step}, above -${grid.range} and up to ${grid.range}`,
      accepts: areCuts,
    }),
    bound: select({
      label: "Bound",
      value: "signed",
      options: Object.fromEntries(boundNames.map((name) => [name, boundStyles[name].label])),
    }),
    stage: slider({ label: "Stage t", min: 1, max: sensor.horizon, value: 1, viewOnly: true }),
  };

  #model: StoredModel | undefined;

  protected async compute(p: P, watch: Watch): Promise<Result> {
    this.#model ??= (await examples.gaussianSensor(sensor, watch)).model;
    const model = this.#model;
    const abstraction = { map: mapOf(p.cuts) };
    // The details of one stage are enough for the loss by cell, and are far fewer rows.
    const [result, { exact }] = await Promise.all([
      computeBounds(model, abstraction, { bounds: [p.bound], ...watch }),
      computeBounds(model, abstraction, { bounds: ["signed"], details: true, keep: "first", ...watch }),
    ]);
    const lossByCell = exact?.lossByCell as Float64Array;
    return Object.assign(result, { lossByCell, split: splitCostliest(p.cuts, lossByCell) });
  }

  protected override extraControls() {
    if (!this.offers("cuts") || !this.answers) return nothing;
    const splitOf = (value: unknown) => (value as Result | undefined)?.split;
    const split = async () => {
      const cuts = splitOf(await this.settled());
      if (cuts) this.set({ cuts });
    };
    return html`<div class="buttons">
      <button class="primary" aria-disabled=${!splitOf(this.value)} @click=${split}>Split the worst cell</button>
    </div>`;
  }

  protected draw(result: Result, p: P) {
    const [bound, gap, t] = [result.bounds[p.bound] ?? [], result.exact?.gap ?? [], p.stage - 1];
    const style = boundStyles[p.bound];
    const losses = chart({
      title: "The gap and its bound",
      height: 270,
      x: acrossStates,
      y: { label: `Loss from stage ${p.stage}`, zero: true },
      marks: [boundLine(p.bound, positions, bound[t] ?? []), this.answers && boundLine("gap", positions, gap[t] ?? [])],
      under: (frame) => boundaries(p.cuts, frame),
    });
    const maps = [
      policyMap(result, p.cuts, this.answers),
      ...(this.answers ? [lossMap("The gap", gap, "orange", p.cuts, this.dark)] : []),
      lossMap(`The bound: ${style.label}`, bound, "blue", p.cuts, this.dark),
    ];
    const worst = (values: Iterable<number> = []) => format(Math.max(...values));
    const note = `worst state, stage ${p.stage}`;
    const numbers = stats([
      {
        key: "cells",
        label: "Cells",
        color: "model",
        text: String(p.cuts.length + 1),
        note: `for ${grid.points} states`,
      },
      {
        key: "mean",
        label: "Mean gap",
        color: "gap",
        text: format(result.summary.gap?.mean ?? 0),
        note: "even start, stage 1",
      },
      { ...boundStyles.gap, key: "gap", text: worst(gap[t]), note },
      { ...style, key: "bound", text: worst(bound[t]), note },
    ]);
    return html`${row([this.#cells(result, p), losses], [3, 2])} ${row(maps)} ${this.answers ? numbers : ""}`;
  }

  protected table({ policy, value, bounds, exact, lossByCell }: Result, p: P): DataTable {
    const map = mapOf(p.cuts);
    const words = (action: number | undefined) => (action ? "transmit" : "idle");
    const withheld = ["Optimal action", "True optimum", "True gap", "Cell's loss"];
    return {
      columns: [
        "Stage",
        "State",
        "Cell",
        "Action",
        "Model's value",
        boundStyles[p.bound].label,
        ...(this.answers ? withheld : []),
      ],
      rows: policy.flatMap((rule, t) =>
        positions.map((position, s) => {
          const cell = map[s] as number;
          const known = [t + 1, position, cell + 1, words(rule[s]), value[t]?.[s], bounds[p.bound]?.[t]?.[s]];
          const answers = [
            words(exact?.optimalPolicy[t]?.[s]),
            exact?.optimalValue[t]?.[s],
            exact?.gap[t]?.[s],
            lossByCell[cell],
          ];
          return [...known, ...(this.answers ? answers : [])] as (string | number)[];
        }),
      ),
    };
  }

  #cells({ value, exact, lossByCell }: Result, p: P) {
    const t = p.stage - 1;
    const costliest = Math.max(1e-9, ...lossByCell);
    const shades = ({ x, top, bottom }: Frame) =>
      cellsOf(p.cuts).map(([first, last], k) => {
        const [left, right] = [x(boundaryOf(first)), x(boundaryOf(last + grid.step))];
        return svg`<rect x=${left} y=${top} width=${right - left} height=${bottom - top} fill=${color("orange")}
          opacity=${(0.22 * (lossByCell[k] as number)) / costliest}></rect>`;
      });
    return chart({
      title: "The cells, and the value that each is given",
      height: 270,
      x: acrossStates,
      y: { label: `Cost from stage ${p.stage}` },
      marks: [
        line({ label: "Lifted value", color: "model", x: positions, y: value[t] ?? [], step: true }),
        this.answers &&
          line({ label: "True optimum", color: "truth", x: positions, y: exact?.optimalValue[t] ?? [], width: 1.75 }),
        this.answers && keyed(band({ color: "orange", opacity: 0.22, low: [], high: [] }), "Share of the loss"),
      ],
      under: (frame) => [this.answers ? shades(frame) : nothing, boundaries(this.p.cuts, frame)],
      over: (frame) => (this.offers("cuts") ? this.#handles(frame) : nothing),
    });
  }

  #handles({ x, bottom }: Frame) {
    const { cuts } = this.p;
    const stepFrom = (cut: number, steps: number) => positions[positions.indexOf(cut) + steps] as number;
    return cuts.map((cut, k) =>
      handle({
        label: `Boundary ${k + 1}`,
        color: "model",
        // Neighbours stand at different heights, so that each can be caught when they are close.
        at: [x(boundaryOf(cut)), bottom - 16 - 30 * (k % 2)],
        along: "x",
        invert: (pixel) => x.invert(pixel) + grid.step / 2,
        value: cut,
        min: stepFrom(cuts[k - 1] ?? -grid.range, 1),
        max: k + 1 < cuts.length ? stepFrom(cuts[k + 1] as number, -1) : grid.range,
        step: grid.step,
        set: (moved) => this.set({ cuts: cuts.map((old, i) => (i === k ? moved : old)) }),
      }),
    );
  }
}
