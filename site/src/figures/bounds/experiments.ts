import { type Example, examples, type StoredModel } from "mdp-bounds";
import { type Parameters, select, slider, type Watch } from "../../kit.js";

/** Which published experiment, and how wrong its approximate model is. */
export interface Experiment {
  example: "sensor" | "small-inventory" | "inventory";
  modelQ: number;
  modelCost: number;
}

/** Both experiments draw their noise from Binomial(trials, q). */
export const trials = 10;
export const trueQ = 0.4;

const inventory = {
  state: "Stock s",
  window: [-7, 3],
  noise: { label: "Demand", least: 0, of: (next: number) => -next },
  cost: { label: "Its holding cost (true 4)", min: 2, max: 6, step: 0.1, published: 3.8 },
  build: (size: number, p: Experiment, signal: AbortSignal) =>
    examples.inventory({ size, approximateQ: p.modelQ, approximateHolding: p.modelCost }, { signal }),
};

/** State number s stands for s − size. `window` holds the states that the published figures show. */
export const experiments = {
  sensor: {
    size: 100,
    state: "Estimation error s",
    window: [-15, 15],
    noise: { label: "Noise", least: -trials / 2, of: (next: number) => next },
    cost: { label: "Its price (true 100)", min: 50, max: 150, step: 1, published: 95 },
    build: (size: number, p: Experiment, signal: AbortSignal) =>
      examples.sensor({ size, approximateQ: p.modelQ, approximatePrice: p.modelCost }, { signal }),
  },
  "small-inventory": { ...inventory, size: 30 },
  inventory: { ...inventory, size: 500 },
};

export const modelQRange = { label: `Model's q (true ${trueQ})`, min: 0.1, max: 0.7, step: 0.01, value: 0.5 };

export const experimentParameters: Parameters<Experiment> = {
  example: select({
    label: "Experiment",
    value: "sensor",
    options: {
      sensor: "Sensor (published)",
      inventory: "Inventory (published)",
      "small-inventory": "Inventory, small",
    },
    resets: ["modelQ", "modelCost"],
  }),
  modelQ: slider(modelQRange),
  modelCost: slider({
    label: (p) => experiments[p.example].cost.label,
    min: (p) => experiments[p.example].cost.min,
    max: (p) => experiments[p.example].cost.max,
    step: (p) => experiments[p.example].cost.step,
    value: (p) => experiments[p.example].cost.published,
  }),
};

export function buildExperiment(p: Experiment, { signal }: Watch): Promise<Example> {
  const { build, size } = experiments[p.example];
  return build(size, p, signal);
}

export function statesOf({ example }: Experiment): number[] {
  const { size } = experiments[example];
  return Array.from({ length: 2 * size + 1 }, (_, s) => s - size);
}

/** The states in the window, and a function that cuts a row over all states down to them. */
export function windowOf({ example }: Experiment) {
  const { size, window } = experiments[example];
  const [first = 0, last = 0] = window;
  return {
    states: Array.from({ length: last - first + 1 }, (_, i) => first + i),
    cut: (row: Float64Array | undefined) => Array.from(row?.subarray(size + first, size + last + 1) ?? []),
  };
}

/** The law of the noise, read off the row of the first action at state 0. */
export function noiseOf({ transitions, cost }: StoredModel, { example }: Experiment): number[] {
  const { size, noise } = experiments[example];
  const law = new Array<number>(trials + 1).fill(0);
  if (!transitions) return law;
  const row = transitions.rowOf[size * (cost?.[0]?.length ?? 0)] as number;
  for (let k = transitions.indptr[row] as number; k < (transitions.indptr[row + 1] as number); k++) {
    law[noise.of((transitions.indices[k] as number) - size) - noise.least] = transitions.data[k] as number;
  }
  return law;
}
