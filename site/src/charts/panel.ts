import { html, nothing, type TemplateResult } from "lit";
import { AsyncDirective, directive } from "lit/async-directive.js";
import { ref } from "lit/directives/ref.js";
import { pointIn } from "../controls/drag.js";

export interface Room {
  /** In pixels. */
  width: number;
  /** The usual height of a plot. It follows the whole figure's width, so plots side by side agree. */
  height: number;
  /** Where the reader points, in the pixels of the panel's plot. */
  pointer: [number, number] | undefined;
}

type Draw = (room: Room) => TemplateResult;

class Panel extends AsyncDirective {
  readonly #room: Room = { width: 0, height: 0, pointer: undefined };
  #draw!: Draw;
  #ruler: Element | undefined;

  // It watches an empty ruler: the panel's own height changes when it is drawn, which would notify again.
  readonly #observer = new ResizeObserver(([entry]) => {
    const width = Math.floor(entry?.contentRect.width ?? 0);
    const whole = entry?.target.closest<HTMLElement>(".view")?.offsetWidth ?? width;
    if (width > 0) this.#change({ width, height: Math.round(Math.max(240, Math.min(340, 0.3 * whole))) });
  });

  readonly #measure = (ruler: Element | undefined) => {
    if (this.#ruler) this.#observer.unobserve(this.#ruler);
    if (ruler) this.#observer.observe(ruler);
    this.#ruler = ruler;
  };

  readonly #point = (event: PointerEvent) => {
    const plot = (event.target as Element).closest<SVGElement>("svg.plot");
    const pointing = plot && event.type !== "pointerleave" && !(event.target as Element).closest(".draggable");
    // A finger leaves as soon as it lifts, and only then can its reading be seen.
    if (event.type === "pointerleave" && event.pointerType === "touch") return;
    if (pointing || this.#room.pointer) this.#change({ pointer: pointing ? pointIn(plot, event) : undefined });
  };

  #change(change: Partial<Room>) {
    Object.assign(this.#room, change);
    if (this.isConnected) this.setValue(this.render(this.#draw));
  }

  render(draw: Draw) {
    this.#draw = draw;
    return html`<div class="panel" @pointerdown=${this.#point} @pointermove=${this.#point} @pointerleave=${this.#point}>
      <div ${ref(this.#measure)}></div>
      ${this.#room.width ? draw(this.#room) : nothing}
    </div>`;
  }
}

/** Draws at the width that the page gives, and again when that changes. Text so keeps its size on any screen. */
export const panel = directive(Panel);

/** Panels side by side, or stacked where the figure is narrow. `weights` shares out the width. */
export function row(panels: unknown[], weights: number[] = []): TemplateResult {
  return html`<div class="row">
    ${panels.map((content, i) => html`<div class="share" data-weight=${weights[i] ?? 1}>${content}</div>`)}
  </div>`;
}
