import { html } from "lit";
import { computeBounds } from "mdp-bounds";
import {
  bars,
  boundLine,
  boundStyles,
  chart,
  type DataTable,
  format,
  handle,
  type Parameters,
  row,
  stats,
  toggle,
  type Watch,
} from "../kit.js";
import {
  buildExperiment,
  type Experiment,
  experimentParameters,
  experiments,
  noiseOf,
  statesOf,
  trials,
  windowOf,
} from "./bounds/experiments.js";
import { ProblemFigure, type ProblemView, problemParameters } from "./problem/figure.js";
import { boundsOf, type Outcome, runText } from "./problem/outcome.js";
import { fetchText } from "./problem/source.js";

interface P extends Experiment, ProblemView {}

interface Noise {
  truth: number[];
  model: number[];
}

interface Result extends Outcome {
  /** Absent where the problem came from `src`. */
  noise?: Noise;
}

const names = ["gap", "signed", "absolute", "supNorm"] as const;

/** The gap under the signed, absolute and sup-norm bounds, as the model's error is dragged. */
export default class Bounds extends ProblemFigure<P, Result> {
  readonly heading = "The gap and its bounds";

  protected readonly parameters: Parameters<P> = {
    ...problemParameters,
    example: { ...experimentParameters.example, when: (p) => !p.src },
    modelQ: { ...experimentParameters.modelQ, when: (p) => !p.src },
    modelCost: { ...experimentParameters.modelCost, when: (p) => !p.src },
    log: toggle({ label: "Logarithmic scale", value: (p) => p.example !== "sensor", viewOnly: true }),
  };

  protected async compute(p: P, watch: Watch): Promise<Result> {
    if (p.src) return runText(await fetchText(p.src, watch.signal), watch);
    const { model, abstraction } = await buildExperiment(p, watch);
    const result = await computeBounds(model, abstraction, { keep: "first", ...watch });
    const noise = { truth: noiseOf(model, p), model: noiseOf(abstraction.model, p) };
    return { call: "computeBounds", labels: { states: statesOf(p), actions: model.actions }, result, noise };
  }

  protected override draw(result: Result, p: P) {
    if (!result.noise) return super.draw(result, p);
    const series = this.#series(result, p);
    const bounds = chart({
      title: "What the plan loses, and what is proved",
      x: { label: experiments[p.example].state, whole: true },
      y: { label: "Loss from stage 1", zero: !p.log, log: p.log },
      marks: series.map(({ name, values }) => boundLine(name, windowOf(p).states, values)),
    });
    const largest = series.map(({ name, values }) => ({
      ...boundStyles[name],
      key: name,
      text: format(Math.max(...values)),
      note: "largest shown",
    }));
    return html`${row([this.#noise(result.noise, p), bounds], [2, 3])} ${this.answers ? stats(largest) : ""}`;
  }

  protected override table(result: Result, p: P): DataTable {
    if (!result.noise) return super.table(result, p);
    const series = this.#series(result, p);
    return {
      columns: ["State", ...series.map(({ name }) => boundStyles[name].label)],
      rows: windowOf(p).states.map((state, i) => [state, ...series.map(({ values }) => values[i] as number)]),
    };
  }

  #series(result: Result, p: P) {
    const { bounds = {}, exact } = boundsOf(result) ?? {};
    return names
      .filter((name) => this.answers || name !== "gap")
      .map((name) => ({ name, values: windowOf(p).cut((name === "gap" ? exact?.gap : bounds[name])?.[0]) }));
  }

  #noise(noise: Noise, p: P) {
    const { label, least } = experiments[p.example].noise;
    const x = noise.truth.map((_, k) => least + k);
    return chart({
      title: "What the model gets wrong",
      x: { label, whole: true },
      y: { label: "Probability", domain: [0, 0.4] },
      marks: [
        bars({ label: "Truth", color: "truth", x, y: noise.truth, width: 0.4, shift: -0.2, opacity: 0.4 }),
        bars({ label: "Model", color: "model", x, y: noise.model, width: 0.4, shift: 0.2 }),
      ],
      over: (frame) =>
        this.offers("modelQ")
          ? handle({
              label: "Drag the model's q",
              color: "model",
              at: [frame.x(least + trials * this.p.modelQ), frame.y(Math.max(...noise.model)) - 16],
              along: "x",
              invert: (pixel) => (frame.x.invert(pixel) - least) / trials,
              value: this.p.modelQ,
              min: 0.1,
              max: 0.7,
              step: 0.01,
              set: (modelQ) => this.set({ modelQ }),
            })
          : "",
    });
  }
}
