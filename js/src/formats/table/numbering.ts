import { closest, distance } from "fastest-levenshtein";
import { invalid } from "../../errors.js";
import { checkLimit, limits } from "../../limits.js";
import { isList, whole } from "../../read/basic.js";
import type { Label } from "../../types/model.js";
import { atLine } from "./header.js";

// pandas writes 3.0 for 3 in a column that once held a gap, and systems compose accents differently.
const keyOf = (label: string) => label.normalize().replace(/^(-?\d+)[.,]0$/, "$1");

/** Numbers the labels of one column: as they first appear, or as the user has listed them. */
export class Numbering {
  readonly labels: Label[] = [];
  /** The line on which each label first appears. */
  readonly lines: number[] = [];
  /** Unlike a Map, an object finds labels such as "17" by their number, which is several times quicker. */
  readonly #indexOf: Record<string, number> = Object.create(null);
  readonly #key: string;
  readonly #fixed: boolean;

  /** A count stands for the labels 0, 1, 2, … */
  constructor(key: "states" | "actions", listed?: unknown) {
    this.#key = key;
    this.#fixed = listed !== undefined;
    if (listed === undefined) return;
    const count = isList(listed) ? listed.length : whole(listed, `rest.${key}`, 1);
    this.#checkCount(count);
    for (let index = 0; index < count; index++) {
      const label = isList(listed) ? (listed[index] as Label) : index;
      if (this.find(String(label)) !== undefined) {
        throw invalid(`rest.${key}[${index}]`, `is ${JSON.stringify(label)} again. List each label once.`);
      }
      this.#add(label, 0);
    }
  }

  find(label: string): number | undefined {
    return this.#indexOf[label] ?? this.#indexOf[keyOf(label)];
  }

  number(label: string, line: number): number {
    const known = this.find(label);
    if (known !== undefined) return known;
    if (this.#fixed) {
      const found = `has ${JSON.stringify(label)}, which is not among the ${this.#key} that the model lists.`;
      throw atLine(line, `${found} ${this.suggest(label) ?? "Correct it, or add it to the list."}`);
    }
    // What a decoder leaves for a letter that it cannot read. Two labels could become one.
    if (label.includes("\uFFFD")) {
      throw atLine(line, `has ${JSON.stringify(label)}, with a letter that is not UTF-8. Save the file as CSV UTF-8.`);
    }
    this.#checkCount(this.labels.length + 1);
    return this.#add(label, line);
  }

  /** The state that ends an episode comes last, unless the user has listed it. */
  addEnd(): number {
    return this.find("terminated") ?? this.#add("terminated", 0);
  }

  /** Names a label like this one among the first `count`, if there is one. */
  suggest(label: string, count = this.labels.length): string | undefined {
    const near = closest(label.slice(0, 64), this.labels.slice(0, Math.min(count, 10_000)).map(String));
    const apart = near === undefined ? Infinity : distance(label.slice(0, 64).toLowerCase(), near.toLowerCase());
    return apart <= Math.min(2, label.length / 3) ? `Did you mean ${JSON.stringify(near)}?` : undefined;
  }

  /** Points out two labels that differ only in case or punctuation, which may be meant as one. */
  lookalikes(): string | undefined {
    const seen = new Map<string, number>();
    for (const [index, label] of this.labels.entries()) {
      const key = String(label)
        .normalize("NFKC")
        .toLowerCase()
        .replace(/[\s*_]|\.$/g, "");
      const twin = seen.get(key);
      seen.set(key, index);
      if (twin === undefined || this.#fixed) continue;
      const [first, second] = [twin, index].map((k) => `${JSON.stringify(this.labels[k])} (line ${this.lines[k]})`);
      return `${first} and ${second} count as different ${this.#key}: spell them alike if they are one.`;
    }
    return undefined;
  }

  #checkCount(count: number) {
    checkLimit("The table", count, limits.states, this.#key, "Merge some of them first.");
  }

  #add(label: Label, line: number): number {
    this.#indexOf[keyOf(String(label))] = this.labels.length;
    this.lines.push(line);
    return this.labels.push(label) - 1;
  }
}
