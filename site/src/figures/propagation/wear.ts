import { html, nothing, svg } from "lit";
import { color, format, handle, panel } from "../../kit.js";
import { wearRange } from "../machine/belief.js";
import { truth } from "../machine/model.js";

const [left, barHeight, rowHeight] = [50, 14, 30];

/** The chance of wearing, as a share of a bar. With `set`, the model's can be dragged. */
export function wearBars(wear: number, set: ((wear: number) => void) | undefined) {
  const title = "The chance that running wears the machine";
  return panel(({ width }) => {
    const length = width - left - 48;
    const bar = (name: string, hue: "truth" | "model", chance: number, y: number) => svg`
      <text class="label" fill=${color(hue)} x="0" y=${y} dy="0.33em">${name}</text>
      <rect x=${left} y=${y - barHeight / 2} width=${length} height=${barHeight} rx="3" fill="var(--line)"></rect>
      <rect x=${left} y=${y - barHeight / 2} width=${length * chance} height=${barHeight} rx="3" fill=${color(hue)} opacity="0.7"></rect>
      <text class="label" x=${width} y=${y} dy="0.33em" text-anchor="end">${format(chance)}</text>`;
    const knob =
      set &&
      handle({
        ...wearRange,
        label: "Drag the model's wear",
        color: "model",
        at: [left + length * wear, 1.6 * rowHeight],
        along: "x",
        invert: (pixel) => (pixel - left) / length,
        value: wear,
        set,
      });
    return html`<div class="title">${title}</div>
      <svg class="plot" width=${width} height=${2.1 * rowHeight} role="group" aria-label=${title}>
        ${bar("Truth", "truth", truth.wear, 0.6 * rowHeight)} ${bar("Model", "model", wear, 1.6 * rowHeight)}
        ${knob ?? nothing}
      </svg>`;
  });
}
