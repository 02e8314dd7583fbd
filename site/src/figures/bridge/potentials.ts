import { chart, extent, line } from "../../kit.js";
import type { Fitted } from "./fits.js";
import { positions } from "./line.js";

/** The two potentials at one time, and the marginal, which on this scale is their sum. */
export function potentials({ logForward, logBackward, marginals }: Fitted, t: number) {
  const [forward, backward, marginal] = [logForward[t], logBackward[t], marginals[t]] as Float64Array[] as [
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  const product = forward.map((value, x) => value + (backward[x] as number));
  // Far from the mass the potentials plunge, and would flatten the part that matters.
  const [low, high] = extent(
    [forward, backward, product].map((row) => row.filter((_, x) => (marginal[x] as number) > 1e-5)),
  );
  const room = 1 + 0.08 * (high - low);
  return chart({
    title: `The potentials at t = ${t}`,
    x: { label: "State x" },
    y: { label: "Logarithm", domain: [low - room, high + room] },
    marks: [
      line({ label: "log φ", color: "blue", dash: "dashed", x: positions, y: forward }),
      line({ label: "log ψ", color: "orange", dash: "dashDot", x: positions, y: backward }),
      line({ label: "log ρ, their sum", color: "green", x: positions, y: product }),
    ],
  });
}
