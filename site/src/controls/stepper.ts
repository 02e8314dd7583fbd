import { html } from "lit";
import { AsyncDirective, directive } from "lit/async-directive.js";
import { type Parameter, resolve } from "./parameter.js";
import { type Range, slider } from "./slider.js";

interface Steps {
  value: number;
  first: number;
  last: number;
  next: string;
  interval: number;
  set(value: number): void;
}

class StepButtons extends AsyncDirective {
  #steps!: Steps;
  #timer: number | undefined;

  render(steps: Steps) {
    this.#steps = steps;
    const { value, first, last, next } = steps;
    // Not `disabled`: a button that is disabled under the keyboard loses the focus.
    return html`<div class="buttons">
      <button aria-disabled=${value === first} @click=${() => this.#go(first)}>Restart</button>
      <button aria-disabled=${value === first} @click=${() => this.#go(this.#toward(first))}>Back</button>
      <button class="primary" aria-disabled=${value === last} @click=${() => this.#go(this.#toward(last))}>${next}</button>
      <button class="play" @click=${() => this.#playOrPause()}>${this.#timer ? "Pause" : "Play"}</button>
    </div>`;
  }

  protected override disconnected() {
    this.#pause();
  }

  #toward(end: number) {
    return this.#steps.value + Math.sign(end - this.#steps.value);
  }

  #go(value: number) {
    this.#pause();
    this.#steps.set(value);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #playOrPause() {
    const { value, first, last, interval } = this.#steps;
    if (this.#timer) return this.#go(value);
    this.#timer = window.setInterval(() => this.#advance(), interval);
    if (value === last) this.#steps.set(first);
    else this.#advance();
  }

  #advance() {
    const value = this.#toward(this.#steps.last);
    if (value === this.#steps.last) this.#pause();
    this.#steps.set(value);
  }
}

const stepButtons = directive(StepButtons);

export interface Stepping<P> extends Range<P> {
  /** The words on the main button, such as "Sweep". */
  next?: string;
  /** The steps go from `max` down to `min`. */
  backward?: boolean;
  /** Milliseconds between steps while playing. */
  interval?: number;
}

/** A slider over the steps of an algorithm, with buttons to restart, go back, step and play. */
export function stepper<P>(spec: Stepping<P>): Parameter<number, P> {
  const plain = slider(spec);
  const { next = "Step", interval = 600, backward } = spec;
  return {
    ...plain,
    control(value, set, p) {
      const [first, last] = [resolve(backward ? spec.max : spec.min, p), resolve(backward ? spec.min : spec.max, p)];
      return html`<div class="stepper" role="group" aria-label=${resolve(spec.label, p)}>
        ${stepButtons({ value, first, last, next, interval, set })} ${plain.control?.(value, set, p)}
      </div>`;
    },
  };
}
