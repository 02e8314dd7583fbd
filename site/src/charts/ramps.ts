import { scaleLinear } from "d3-scale";

// Lightness changes steadily along each, so none depends on telling hues apart: [on light, on dark].
const stops = {
  blue: [
    ["#f4f8fc", "#a9d0ec", "#4b9bd3", "#0f5fa3", "#0a2a55"],
    ["#1a212c", "#17456f", "#2a7ab8", "#73b9ea", "#e2f2ff"],
  ],
  orange: [
    ["#fdf7f0", "#fbcd9a", "#ee8a36", "#b84a00", "#5c2000"],
    ["#231f1e", "#6a3210", "#bb5c14", "#f7a258", "#ffecd4"],
  ],
  green: [
    ["#f3faf6", "#a5dcc5", "#3fae89", "#007757", "#03382a"],
    ["#192321", "#11503f", "#178b68", "#5fd0a9", "#e0fbef"],
  ],
  diverging: [
    ["#0a4a86", "#6cb0de", "#f6f5f3", "#f2a25c", "#943a00"],
    ["#a5d8ff", "#2a7ab8", "#20242b", "#bb5c14", "#ffc896"],
  ],
} as const;

export type Ramp = keyof typeof stops;

/** From a share between 0 and 1 to an `rgb(…)` colour. */
export function ramp(name: Ramp, dark: boolean): (share: number) => string {
  return scaleLinear<string>([0, 0.25, 0.5, 0.75, 1], stops[name][dark ? 1 : 0]).clamp(true);
}
