import type { Law, ModelInput, Numbers, PairTable, StageOptions, Table } from "./model.js";

export type Ipm = "tv" | "l1" | "wasserstein" | "kolmogorov";
export type BoundName = "signed" | "absolute" | "supNorm" | "ipm" | "ipmSupNorm" | "robust";

/** One number, or one for each approximate state, or for each state and action. */
export type Spread = number | Numbers | ArrayLike<ArrayLike<number | null>>;
/** A size, or limits on true minus approximate. */
export type Deviation = Spread | { low?: Spread; high?: Spread };

export interface StageErrors {
  cost?: Deviation;
  reward?: Deviation;
  /** The distance between the true and the approximate row, in `ipm`. */
  transitions?: Spread;
}

/** How wrong the approximate model may be. A key left out means no error. */
export interface Errors extends StageErrors {
  stages?: readonly StageErrors[];
  terminal?: Deviation;
  ipm?: Ipm;
  /** The chance that the errors hold. `learn` sets it, and results list it among their assumptions. */
  confidence?: number;
}

export interface Aggregation {
  /** φ, from the true states onto 0 … Ŝ−1. */
  map?: Numbers | ((state: number) => number);
  /** `[s]`, positive, for the means over each fibre. Even by default. */
  weights?: Numbers;
}

export interface Abstraction extends Aggregation {
  /** The approximate model. Left out, it is built from `map`. */
  model?: ModelInput;
  errors?: Errors;
}

/** Sets that hold an optimal action: `[s]` or `[t][s]` of lists of actions, a function, or the optimal action itself. */
export type Candidates =
  ArrayLike<Numbers> | ArrayLike<ArrayLike<Numbers>> | ((state: number, stage: number) => Numbers) | "optimal";

export interface BoundsOptions extends StageOptions {
  bounds?: readonly BoundName[];
  ipm?: Ipm;
  candidates?: Candidates | undefined;
  /** Even by default. */
  initial?: Law;
  /** Solve the true model too. True by default where there is one. */
  exact?: boolean;
}

/** At stage 0: the mean under `initial`, the largest value, and its state. */
export interface Extent {
  mean: number;
  worst: number;
  state: number;
}

export interface Sides<T> {
  upper: T;
  lower: T;
}

export interface ExactResult {
  /** The loss itself: the policy's true value against the optimum. */
  gap: Table;
  optimalValue: Table;
  optimalPolicy: Int32Array[];
  policyValue: Table;
  /** α* of Proposition 6.2, in cost terms. */
  valueError: Table;
  /** With `details`: `[ŝ]`, each cell's share of `summary.gap.mean`. */
  lossByCell?: Float64Array;
}

export interface BoundsResult {
  policy: Int32Array[];
  value: Table;
  bounds: { [Name in BoundName]?: Table };
  /** The least of the bounds: the guarantee. */
  bound: Table;
  summary: { bound: Extent; gap?: Extent };
  /** Holds both the true optimum and the policy's true value, in the model's sense. */
  interval: { low: Table; high: Table };
  /** α⁺ and α⁻ of the signed bound. Every α, β and mismatch is in cost terms. */
  alpha?: Sides<Table>;
  ipmAlpha?: Sides<Table>;
  exact?: ExactResult;
  /** `[t][s]`: 1 where `robust` is 0. */
  provedOptimal?: Uint8Array[];
  /** With `details`, `[t][s][a]`: 1 where the action cannot be optimal. */
  ruledOut?: Uint8Array[][];
  /** What the bounds rest on that could not be checked. */
  assumptions: string[];
  /** The errors used, in the form that `abstraction.errors` takes. */
  errors?: Errors;
  /** For each default bound that does not apply, the reason. */
  omitted: { [Name in BoundName]?: string };
  /** With `details`: Δ. A forbidden action's is infinite, here and in `q` and each β. */
  mismatch?: PairTable;
  /** With `details`: Q̂∘φ, in the model's sense. */
  q?: PairTable;
  /** With `details`: β⁺, β⁻, the absolute bound's β, and β* of Proposition 6.2. */
  beta?: { upper?: PairTable; lower?: PairTable; absolute?: PairTable; optimal?: PairTable };
  ipmBeta?: Sides<PairTable>;
}

export interface PolicyError {
  /** The policy's true value minus its approximate value, in cost terms. */
  alpha: Table;
  beta: PairTable;
  mismatch: PairTable;
}

export interface CertificateCheck {
  valid: boolean;
  /** The first inequality that fails, going backward from the last stage. */
  failure?: {
    side: "upper" | "lower";
    stage: number;
    state: number;
    action: number;
    /** The α given, and the β that it must not pass. */
    found: number;
    required: number;
    message: string;
  };
}
