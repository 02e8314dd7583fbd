import { invalid } from "../errors.js";
import { currentHost } from "../runtime/host.js";
import type { Scope } from "../runtime/scope.js";
import type { Sizes } from "./outline.js";

// A handle that is dropped without dispose() is freed too, in the collector's own time.
const forgotten = new FinalizationRegistry<number>((id) => currentHost().dispose(id));

/** A model that is already checked and in the module. Any call takes it in place of a model. */
export class LoadedModel {
  readonly states: number;
  readonly actions: number;
  readonly #id: number;
  readonly #sizes: Sizes;
  #disposed = false;
  /** The user's own hold, and one for each call in progress. */
  #holds = 1;

  /** @internal */
  constructor(id: number, sizes: Sizes) {
    this.states = sizes.states;
    this.actions = sizes.actions;
    this.#id = id;
    this.#sizes = sizes;
    forgotten.register(this, id, this);
  }

  /** Frees the model, once the calls that are using it have ended. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#release();
  }

  #release() {
    if (--this.#holds > 0) return;
    forgotten.unregister(this);
    currentHost().dispose(this.#id);
  }

  /** @internal */
  static sizes(handle: LoadedModel, path: string): Sizes {
    if (handle.#disposed) throw invalid(path, "is a handle that has been disposed. Load the model again.");
    return handle.#sizes;
  }

  /** @internal Keeps the model loaded for the length of a call, and returns its number. */
  static hold(handle: LoadedModel, scope: Scope): number {
    handle.#holds++;
    scope.handles.push({ id: handle.#id, release: () => handle.#release() });
    return handle.#id;
  }
}
