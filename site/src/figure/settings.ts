import { type Parameter, type Parameters, resolve } from "../controls/parameter.js";
import { messageOf } from "../format.js";

export const attributeOf = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

type Key<P> = keyof P & string;

/** A figure's parameters as they stand: the reader's choice, else the attribute, else the default. */
export class Settings<P> {
  values = {} as P;
  /** What is wrong with the first attribute that cannot be read. */
  fault: string | undefined;
  readonly entries: [Key<P>, Parameter<P[Key<P>], P>][];
  readonly #element: Element;
  /** Undefined stands for the default, whatever the attribute says. */
  readonly #chosen = new Map<Key<P>, P[Key<P>] | undefined>();
  /** Attributes that have been read once. If their limits move later, they are fitted and not refused. */
  readonly #parsed = new Map<Key<P>, P[Key<P>]>();

  constructor(parameters: Parameters<P>, element: Element) {
    this.entries = Object.entries(parameters) as typeof this.entries;
    this.#element = element;
    this.#settle();
  }

  get changed(): boolean {
    return this.#chosen.size > 0;
  }

  choose(changes: Partial<P>): void {
    const changed = this.entries.filter(([key]) => key in changes);
    for (const [, { resets = [] }] of changed) for (const key of resets) this.#chosen.set(key, undefined);
    for (const [key] of changed) this.#chosen.set(key, changes[key]);
    this.#settle();
  }

  /** Lets these attributes, or all of them, have their say again. */
  forget(attributes?: (string | null)[]): void {
    for (const [key] of this.entries) {
      if (attributes && !attributes.includes(attributeOf(key))) continue;
      this.#chosen.delete(key);
      this.#parsed.delete(key);
    }
    this.#settle();
  }

  /** The attributes that would restore these values. */
  attributes(): [string, string][] {
    return this.entries.flatMap(([key, parameter]) => {
      const text = parameter.print(this.values[key]);
      return text === parameter.print(resolve(parameter.value, this.values)) ? [] : [[attributeOf(key), text]];
    });
  }

  /** Whether anything that is computed from differs between two sets of values. */
  differ(one: P, other: P): boolean {
    return this.entries.some(
      ([key, { viewOnly, print }]) => !viewOnly && one[key] !== other[key] && print(one[key]) !== print(other[key]),
    );
  }

  /** `computed`, with the parameters that only change the view brought up to date. */
  viewOf(computed: P): P {
    const view = { ...computed };
    for (const [key, { viewOnly, fit }] of this.entries) {
      if (viewOnly) view[key] = fit?.(this.values[key], view) ?? this.values[key];
    }
    return view;
  }

  #settle() {
    const values = {} as P;
    this.fault = undefined;
    for (const [key, parameter] of this.entries) {
      const given = this.#chosen.has(key) ? this.#chosen.get(key) : this.#read(key, parameter, values);
      const value = given === undefined ? resolve(parameter.value, values) : given;
      values[key] = parameter.fit?.(value, values) ?? value;
    }
    this.values = values;
  }

  #read(key: Key<P>, parameter: Parameter<P[Key<P>], P>, earlier: P) {
    const text = this.#element.getAttribute(attributeOf(key));
    try {
      if (text !== null && !this.#parsed.has(key)) this.#parsed.set(key, parameter.parse(text, earlier));
    } catch (error) {
      this.fault ??= `The attribute ${attributeOf(key)}="${text?.slice(0, 60)}" ${messageOf(error)}`;
    }
    return this.#parsed.get(key);
  }
}
