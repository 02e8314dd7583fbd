// Everything that a figure is made of.
export { type Axis, extent, type Frame } from "./charts/axes.js";
export { chart } from "./charts/chart.js";
export { heatmap } from "./charts/heatmap.js";
export { legend, stats, tint } from "./charts/legend.js";
export { band, bars, type Dash, dots, keyed, line, type Mark } from "./charts/marks.js";
export { panel, row } from "./charts/panel.js";
export { ramp } from "./charts/ramps.js";
export { select, toggle } from "./controls/choices.js";
export { drag, handle } from "./controls/drag.js";
export { data, type Parameters, text } from "./controls/parameter.js";
export { number, slider } from "./controls/slider.js";
export { stepper } from "./controls/stepper.js";
export { Figure } from "./figure/figure.js";
export type { Watch } from "./figure/latest.js";
export type { DataTable } from "./figure/table.js";
export { fixed, format } from "./format.js";
export { type Color, color } from "./palette.js";
export { boundLine, boundStyles } from "./quantities.js";
