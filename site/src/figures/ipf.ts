import { range } from "d3-array";
import { html } from "lit";
import { type Bridge, bridge } from "mdp-bounds";
import {
  chart,
  type DataTable,
  dots,
  Figure,
  format,
  line,
  type Parameters,
  row,
  select,
  stats,
  stepper,
  type Watch,
} from "../kit.js";
import { afterFits, describeFits, traceFor } from "./bridge/fits.js";
import { byState, flow } from "./bridge/flow.js";
import { horizon, type Line, lineParameters, positions, problemOf } from "./bridge/line.js";
import { potentials } from "./bridge/potentials.js";
import { type End, sketch } from "./bridge/sketch.js";
import { lawOf } from "./bridge/weights.js";

interface P extends Line {
  show: "miss" | "potentials";
  fits: number;
}

const lastFit = 16;

/** Iterative proportional fitting between two drawn laws, one end at a time. */
export default class Ipf extends Figure<P, Bridge> {
  readonly heading = "Iterative proportional fitting";

  protected readonly parameters: Parameters<P> = {
    ...lineParameters,
    show: select({
      label: "Beside the law",
      value: "miss",
      options: { miss: "Its miss", potentials: "Its potentials" },
      viewOnly: true,
    }),
    fits: stepper({
      label: "Fits done",
      value: 0,
      min: 0,
      max: lastFit,
      show: describeFits,
      next: "Fit",
      interval: 800,
      viewOnly: true,
    }),
  };

  protected compute(p: P, watch: Watch) {
    return bridge(problemOf(p), { trace: traceFor(lastFit), ...watch });
  }

  protected draw(result: Bridge, p: P) {
    const law = afterFits(result, p.fits);
    const end = (name: End, label: string, t: number) => {
      const marks = [line({ label, color: "green", x: positions, y: law.marginals[t] as Float64Array })];
      return sketch({ end: name, host: this, editable: this.offers(name), positions, marks });
    };
    const miss = stats([
      {
        key: "miss",
        label: `Miss at the ${p.fits % 2 ? "source" : "target"}`,
        color: "purple",
        text: format(law.residual),
        note: "L1 distance, at most 2",
      },
    ]);
    const ends = [end("source", "Where the law starts", 0), end("target", "Where the law ends", horizon)];
    return html`${row(this.answers ? [...ends, miss] : ends, [2, 2, 1])}
      ${row([
        flow({ title: "The law so far", marginals: law.marginals, positions, dark: this.dark }),
        p.show === "miss" ? this.#misses(result, p) : potentials(law, horizon / 2),
      ])}`;
  }

  protected table(result: Bridge, p: P): DataTable {
    const { marginals, logForward, logBackward } = afterFits(result, p.fits);
    return byState({
      State: positions,
      Source: lawOf(p.source),
      Start: marginals[0],
      Target: lawOf(p.target),
      End: marginals[horizon],
      "log φ halfway": logForward[horizon / 2],
      "log ψ halfway": logBackward[horizon / 2],
    });
  }

  #misses(result: Bridge, p: P) {
    const misses = range(lastFit + 1).map((fits) => afterFits(result, fits).residual);
    return chart({
      title: "How far it misses",
      x: { label: "Fits done", whole: true },
      y: { label: "L1 distance", log: true, domain: [1e-4, 2] },
      marks: [
        line({ label: "Miss at the end not just fitted", color: "purple", y: misses }),
        dots({ color: "purple", x: [p.fits], y: [misses[p.fits] as number], radius: 5.5 }),
      ],
    });
  }
}
