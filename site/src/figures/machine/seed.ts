import { html } from "lit";
import { number } from "../../kit.js";

const seeds = 1_000_000;

export const seedParameter = <P>() => number<P>({ label: "Seed", min: 0, max: seeds - 1, value: 0 });

/** A button that draws again. The seed is a parameter, so a link restores the same draw. */
export function reseeder(words: string, figure: { p: { seed: number }; set(changes: { seed: number }): void }) {
  return html`<button @click=${() => figure.set({ seed: (figure.p.seed + 1) % seeds })}>${words}</button>`;
}
