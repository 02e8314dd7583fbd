import type { Bridge, IpfIterate, PathLaw } from "mdp-bounds";

export type Fitted = Omit<PathLaw, "kl">;

/** How long a trace must be to hold the law after this many fits. */
export const traceFor = (fits: number) => Math.ceil(fits / 2) + 1;

/** The law after so many fits of IPF. It starts as the reference. Odd fits mend the target, and even ones the source. */
export function afterFits({ trace = [] }: Bridge, fits: number): Fitted {
  const round = trace[Math.floor(fits / 2)] as IpfIterate;
  if (fits % 2 === 0) return round;
  const { logBackward } = trace[(fits + 1) / 2] as IpfIterate;
  return { ...round.targetFitted, logForward: round.logForward, logBackward };
}

export function describeFits(fits: number): string {
  return fits === 0 ? "0: the reference" : `${fits}: ${fits % 2 ? "target" : "source"} fitted`;
}
