import { MdpError } from "../errors.js";
import type { Host, Task, Watch } from "./host.js";
import type { FromWorker, ToWorker } from "./messages.js";
import { keepSpares } from "./spares.js";
import { buffersOf, type Reply } from "./tape.js";

/** Runs calls in a worker that has said that it is ready. */
export class Remote implements Host {
  readonly copiesAtOnce = false;
  readonly #worker: Worker;
  readonly #listeners = new Map<number, (message: FromWorker) => void>();
  #lastId = 0;

  constructor(worker: Worker, module: WebAssembly.Module) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "spares") keepSpares(data.buffers);
      else if ("id" in data) this.#listeners.get(data.id)?.(data);
    };
    this.#post({ kind: "module", module });
  }

  run(task: Task, { signal, onProgress }: Watch): Promise<Reply> {
    const id = ++this.#lastId;
    const cancel = () => this.#post({ kind: "cancel", id });
    return new Promise<Reply>((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", cancel);
      this.#listeners.set(id, (message) => {
        if (message.kind === "progress") onProgress?.(message.done);
        else if (message.kind === "reply") resolve(message.reply);
        else if (message.kind === "error") reject(new MdpError(message.code, message.message, message.path));
      });
      this.#post({ kind: "run", id, task });
    }).finally(() => {
      signal?.removeEventListener("abort", cancel);
      this.#listeners.delete(id);
    });
  }

  dispose(handle: number): void {
    this.#post({ kind: "dispose", handle });
  }

  #post(message: ToWorker) {
    this.#worker.postMessage(message, [...buffersOf(message)]);
  }
}

/** Starts the worker, or gives undefined where the page may not have one. */
export async function startWorker(url: URL): Promise<Worker | undefined> {
  // A worker's script must share the page's origin, but it may import from any.
  const foreign = url.protocol.startsWith("http") && url.origin !== globalThis.origin;
  const script = foreign
    ? URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(url.href)})`], { type: "text/javascript" }))
    : url;
  try {
    const worker = new Worker(script);
    return await new Promise((resolve) => {
      worker.onmessage = () => resolve(worker);
      worker.onerror = (event) => {
        event.preventDefault();
        resolve(undefined);
      };
    });
  } catch {
    return undefined;
  } finally {
    if (foreign) URL.revokeObjectURL(String(script));
  }
}
