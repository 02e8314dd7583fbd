import type { Ipm } from "mdp-bounds";

export const ipmNames: Record<Ipm, string> = {
  tv: "Total variation",
  l1: "L1",
  wasserstein: "Wasserstein",
  kolmogorov: "Kolmogorov",
};
