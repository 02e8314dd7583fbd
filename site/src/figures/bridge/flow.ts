import { quantile } from "d3-array";
import { svg } from "lit";
import type { Table } from "mdp-bounds";
import { color, type DataTable, type Frame, format, heatmap } from "../../kit.js";

/** The centres of the first and last cells. */
export const span = (positions: number[]): [number, number] => [positions[0] as number, positions.at(-1) as number];

/** The marginals over time, as colours. */
export function flow(spec: {
  title: string;
  marginals: Table;
  positions: number[];
  dark: boolean;
  height?: number;
  over?: (frame: Frame) => unknown;
}) {
  const peaks = spec.marginals.map((law) => Math.max(...law));
  // An end that is a single point would leave all the other times blank.
  const [highest, usual] = [Math.max(...peaks), 2 * (quantile(peaks, 0.5) as number)];
  const words = (value: number) => `${value === usual && usual < highest ? "≥ " : ""}${format(value, 2)}`;
  return heatmap({
    ...spec,
    x: { label: "Time t", whole: true },
    y: { label: "State x", domain: span(spec.positions) },
    values: spec.marginals,
    color: { label: "Marginal ρ", ramp: "green", domain: [0, Math.min(highest, usual)], format: words },
  });
}

/** Sample paths, each a list of points in the units of the frame's axes. */
export function threads({ x, y }: Frame, paths: [number, number][][]) {
  const outline = paths.map((path) => `M${path.map((point) => `${x(point[0])} ${y(point[1])}`).join("L")}`).join("");
  return svg`<g fill="none" stroke-linejoin="round" pointer-events="none">
    <path d=${outline} stroke="var(--paper)" stroke-width="3" opacity="0.55"></path>
    <path class="threads" d=${outline} stroke=${color("ink")} stroke-width="1.1"></path>
  </g>`;
}

/** A table with a row for each state, from its columns by name. */
export function byState(columns: Record<string, ArrayLike<number> | undefined>): DataTable {
  const given = Object.entries(columns).flatMap(([name, values]) => (values ? [{ name, values }] : []));
  return {
    columns: given.map(({ name }) => name),
    rows: Array.from(given[0]?.values ?? [], (_, s) => given.map(({ values }) => values[s] as number)),
  };
}
