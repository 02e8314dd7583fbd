import type { Fields, Reply } from "./tape.js";

/** A request, with what its host needs to place it. */
export interface Task {
  request: Fields;
  /** The loaded models that it refers to. */
  handles: number[];
  /** It may need so much memory that it should run in an instance of its own. */
  heavy: boolean;
}

export interface Watch {
  signal?: AbortSignal | undefined;
  onProgress?: ((done: number) => void) | undefined;
}

/** Where calls run: on this thread, or in a worker. */
export interface Host {
  /** Whether `run` copies a task's arrays before it returns. Otherwise it takes them over. */
  readonly copiesAtOnce: boolean;
  run(task: Task, watch: Watch): Promise<Reply>;
  dispose(handle: number): void;
}

/** Where the browser finds the package's two other files. By default they lie beside its script. */
export interface Locations {
  wasmUrl?: string | URL;
  /** `false` runs calls on the page's own thread. */
  workerUrl?: string | URL | false;
}

const locations: Locations = {};
let makeHost: (locations: Locations) => Host;
let host: Host | undefined;

/** Each entry point of the package says how its platform makes a host. */
export function usePlatform(make: typeof makeHost): void {
  makeHost = make;
}

export function currentHost(): Host {
  host ??= makeHost(locations);
  return host;
}

/** For pages that move or inline the package's files. Call it before the first call. Node ignores it. */
export function configure(given: Locations): void {
  Object.assign(locations, given);
}
