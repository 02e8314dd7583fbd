// How a result's rounding enters what is said of it, on the command line and on the site alike.

/** The most that a policy loses. Where the true model was solved that is the loss itself, but for its rounding. */
export const guarantee = (bound: number, gap: number | undefined, rounding: number) =>
  gap === undefined ? bound : Math.min(bound, gap + rounding);

/** What text may call nothing. A rounding that is large enough to show could hide a real loss. */
export const negligible = ({ rounding }: { rounding: number }) => (rounding <= 1e-5 ? rounding : 0);
