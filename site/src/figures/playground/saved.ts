import hash from "@sindresorhus/fnv1a";

const format = 1;

interface Saved {
  format: number;
  /** The starter that was last shown. */
  example?: string;
  /** For each starter, its text as edited. */
  edits: Record<string, string>;
}

/** A playground's edits in the browser's storage. Each `identity` has its own, so a link never overwrites your work. */
export class SavedEdits {
  readonly #key: string;

  constructor(identity: unknown[]) {
    this.#key = `mdp-bounds:playground:${hash(JSON.stringify(identity), { size: 64 }).toString(36)}`;
  }

  /** Undefined where storage is refused, or holds a format that this release does not know. */
  read(): Saved | undefined {
    try {
      const saved: Saved = JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? { format, edits: {} };
      return saved.format === format && saved.edits ? saved : undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether it was kept. Undefined text means that the starter is as it came. */
  write(example: string, text: string | undefined): boolean {
    const saved = this.read();
    if (!saved) return false;
    try {
      localStorage.setItem(this.#key, JSON.stringify({ format, example, edits: { ...saved.edits, [example]: text } }));
      return true;
    } catch {
      return false;
    }
  }
}
