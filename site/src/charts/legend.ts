import { html, nothing } from "lit";
import { type Color, color } from "../palette.js";
import { styleMap } from "../style-map.js";
import type { Mark } from "./marks.js";

/** Words in the colour of their mark. */
export function tint(name: Color, content: unknown) {
  return html`<span class="tint" style=${styleMap({ color: color(name) })}>${content}</span>`;
}

export function legend(marks: Pick<Mark, "label" | "color" | "swatch">[]) {
  const named = marks.filter((mark) => mark.label);
  if (named.length === 0) return nothing;
  return html`<div class="legend">
    ${named.map(
      (mark) =>
        html`<span><svg width="22" height="12" aria-hidden="true">${mark.swatch}</svg>${tint(mark.color, mark.label)}</span>`,
    )}
  </div>`;
}

export interface Reading {
  label: string;
  color: Color;
  text: string;
}

/** The numbers under the pointer, on whichever side of it has more room. */
export function readout(pixel: number, width: number, heading: string, readings: Reading[]) {
  const side = pixel > width / 2 ? { right: `${width - pixel + 12}px` } : { left: `${pixel + 12}px` };
  return html`<div class="readout" aria-hidden="true" style=${styleMap(side)}>
    <b>${heading}</b>
    ${readings.map((reading) => html`<div>${tint(reading.color, reading.label)}<span>${reading.text}</span></div>`)}
  </div>`;
}

/** Headline numbers, large enough for the back of the room. Tests find each by its `data-stat`. */
export function stats(items: (Reading & { key: string; note?: string })[]) {
  return html`<div class="stats">
    ${items.map(
      (item) => html`<div style=${styleMap({ borderColor: color(item.color) })}>
        ${tint(item.color, item.label)}<b data-stat=${item.key}>${item.text}</b>
        ${item.note ? html`<small>${item.note}</small>` : nothing}
      </div>`,
    )}
  </div>`;
}
