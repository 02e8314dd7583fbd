import { mean } from "d3-array";
import { html, svg } from "lit";
import { type BoundsResult, computeBounds, MdpError } from "mdp-bounds";
import {
  band,
  boundLine,
  boundStyles,
  chart,
  type DataTable,
  dots,
  Figure,
  type Frame,
  format,
  handle,
  keyed,
  line,
  number,
  type Parameters,
  row,
  slider,
  stats,
  type Watch,
} from "../kit.js";
import { buildExperiment, type Experiment, experiments, modelQRange, windowOf } from "./bounds/experiments.js";
import { actionNames, candidatesAt, type Edges, edgeKeys, edges, idle, transmit } from "./candidates/sets.js";

type P = Edges & Pick<Experiment, "modelQ">;

interface Result {
  /** With every action a candidate. */
  all: BoundsResult;
  /** With the reader's sets. Left out where they miss an optimal action, which would make the bounds false. */
  chosen?: BoundsResult;
}

const { size, state: stateLabel, cost } = experiments.sensor;
const sensorOf = (modelQ: number): Experiment => ({ example: "sensor", modelQ, modelCost: cost.published });
const { states, cut } = windowOf(sensorOf(0));
const names = ["signed", "absolute"] as const;
const across = { label: stateLabel, whole: true, domain: [-15.5, 15.5] as [number, number] };
/** The heights of each action's bar, and of its dots. */
const heightOf = (action: number) => ({ low: 2 * action + 0.3, middle: 2 * action + 0.8, high: 2 * action + 1.3 });

/** What candidate sets buy: drag their edges, until one cuts off an optimal action. */
export default class CandidateSets extends Figure<P, Result> {
  readonly heading = "What candidate sets buy";

  protected readonly parameters: Parameters<P> = {
    modelQ: slider(modelQRange),
    idleFrom: number(edges.idleFrom),
    idleTo: number(edges.idleTo),
    transmitBelow: number(edges.transmitBelow),
    transmitAbove: number(edges.transmitAbove),
  };

  protected async compute(p: P, watch: Watch): Promise<Result> {
    const { model, abstraction } = await buildExperiment(sensorOf(p.modelQ), watch);
    const candidates = Array.from({ length: model.states }, (_, s) => candidatesAt(s - size, p));
    const options = { bounds: names, ...watch };
    const [all, chosen] = await Promise.all([
      computeBounds(model, abstraction, options),
      computeBounds(model, abstraction, { candidates, keep: "first", ...options }).catch((error) => {
        if (!(error instanceof MdpError && error.path?.startsWith("options.candidates"))) throw error;
      }),
    ]);
    return chosen ? { all, chosen } : { all };
  }

  protected draw(result: Result, p: P) {
    const { all, chosen } = result;
    const bounds = chart({
      title: "The bounds with these sets",
      x: across,
      y: { label: "Loss from stage 1", zero: true },
      marks: [
        ...names.map((name) =>
          line({ color: name, x: states, y: cut(all.bounds[name]?.[0]), width: 1.25, opacity: 0.6 }),
        ),
        ...names.map((name) => boundLine(name, states, cut(chosen?.bounds[name]?.[0]))),
        this.answers && boundLine("gap", states, cut(all.exact?.gap[0])),
      ],
    });
    const average = (of: BoundsResult, name: (typeof names)[number]) =>
      format(mean(cut(of.bounds[name]?.[0])) as number);
    const numbers = names.map((name) => ({
      ...boundStyles[name],
      key: name,
      text: chosen ? average(chosen, name) : "No bound",
      note: `${chosen ? "mean of those shown; " : "a mean of "}${average(all, name)} with all actions`,
    }));
    const refusal = html`<p class="failure" role="status">
      These sets leave out an optimal action, so the theorems do not apply. Widen them again.
    </p>`;
    return html`${row([this.#sets(result, p), bounds])} ${stats(numbers)} ${chosen ? "" : refusal}`;
  }

  protected table({ all, chosen }: Result, p: P): DataTable {
    const columns = names.flatMap((name) => [
      { name: boundStyles[name].label, values: cut(chosen?.bounds[name]?.[0]) },
      { name: `${boundStyles[name].label}, all actions`, values: cut(all.bounds[name]?.[0]) },
    ]);
    const words = (actions: number[]) => actions.map((action) => actionNames[action]).join(" or ");
    return {
      columns: ["State", "Candidates", ...columns.map(({ name }) => name), ...(this.answers ? ["Ever optimal"] : [])],
      rows: states.map((error, i) => [
        error,
        words(candidatesAt(error, p)),
        ...columns.map(({ values }) => values[i] ?? "refused"),
        ...(this.answers ? [words(everOptimal(all, error))] : []),
      ]),
    };
  }

  #sets({ all }: Result, p: P) {
    const optimal = states.flatMap((error) =>
      everOptimal(all, error).map((action) => ({ error, action, kept: candidatesAt(error, p).includes(action) })),
    );
    const marked = (kept: boolean) => {
      const pairs = optimal.filter((pair) => pair.kept === kept);
      return { x: pairs.map(({ error }) => error), y: pairs.map(({ action }) => heightOf(action).middle) };
    };
    const bar = (action: number, from: number, to: number) => {
      const { low, high } = heightOf(action);
      return band({ color: "signed", x: [from - 0.5, to + 0.5], low: [low, low], high: [high, high], opacity: 0.25 });
    };
    const { idleFrom, idleTo, transmitBelow, transmitAbove } = this.p;
    return chart({
      title: "Which actions may be optimal",
      x: across,
      y: { label: "Action", domain: [-0.3, 4], ticks: [] },
      marks: [
        keyed(bar(idle, idleFrom, idleTo), "Candidates"),
        bar(transmit, edges.transmitBelow.min, transmitBelow),
        bar(transmit, transmitAbove, edges.transmitAbove.max),
        this.answers && keyed(dots({ color: "ink", radius: 2.5, ...marked(true) }), "Optimal at some stage"),
        this.answers && dots({ color: "orange", radius: 5, ...marked(false) }),
      ],
      over: (frame) => [this.#actionLabels(frame), this.#handles(frame)],
    });
  }

  #actionLabels({ x, y }: Frame) {
    return actionNames.map(
      (name, action) =>
        svg`<text class="label" x=${x(0)} y=${y(heightOf(action).high) - 7} text-anchor="middle">${name}</text>`,
    );
  }

  #handles({ x, y }: Frame) {
    return edgeKeys
      .filter((key) => this.offers(key))
      .map((key) => {
        const { label, action, side, min, max } = edges[key];
        const value = this.p[key];
        return handle({
          label,
          at: [x(value + side / 2), y(heightOf(action).low)],
          along: "x",
          invert: (pixel) => x.invert(pixel) - side / 2,
          value,
          min,
          max,
          step: 1,
          set: (edge) => this.set({ [key]: edge }),
        });
      });
  }
}

function everOptimal({ exact }: BoundsResult, error: number): number[] {
  return [...actionNames.keys()].filter((action) => exact?.optimalPolicy.some((rule) => rule[size + error] === action));
}
