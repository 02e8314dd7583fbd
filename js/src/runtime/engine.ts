import { type ErrorCode, invalid, MdpError, messageOf } from "../errors.js";
import type { Host, Task, Watch } from "./host.js";
import { Instance } from "./instance.js";
import type { Fields, Reply } from "./tape.js";
import { nextTurn, timeLeft } from "./turns.js";

/** Runs calls on this thread, a slice at a time, and replaces an instance that has crashed. */
export class Engine implements Host {
  readonly #compile: () => Promise<WebAssembly.Module>;
  #module: Promise<WebAssembly.Module> | undefined;
  #starting: Promise<Instance> | undefined;
  #instance: Instance | undefined;
  /** The request behind each handle, to load it again after a crash. */
  readonly #loads = new Map<number, Fields>();

  constructor(compile: () => Promise<WebAssembly.Module>) {
    this.#compile = compile;
  }

  copiesAtOnce(task: Task): boolean {
    return task.request.call !== "load" && this.#ready(task) !== undefined;
  }

  async run(task: Task, watch: Watch): Promise<Reply> {
    const { request } = task;
    const instance = this.#ready(task) ?? (await this.#prepare(task));
    const reply = answer(instance, request, watch);
    if (request.call === "load") {
      await reply;
      this.#loads.set(request.handle as number, request);
      instance.handles.set(request.handle as number, reply);
    }
    return reply;
  }

  dispose(handle: number): void {
    this.#loads.delete(handle);
    this.#instance?.dispose(handle);
  }

  #ready(task: Task): Instance | undefined {
    const instance = this.#instance;
    return instance && !instance.crash && !alone(task) && task.handles.length === 0 ? instance : undefined;
  }

  async #prepare(task: Task): Promise<Instance> {
    if (alone(task)) return this.#start();
    if (this.#instance?.crash) this.#instance = this.#starting = undefined;
    this.#starting ??= this.#start();
    const instance = await this.#starting;
    this.#instance = instance;
    for (const handle of task.handles) {
      if (!instance.handles.has(handle))
        instance.handles.set(handle, answer(instance, this.#loads.get(handle) ?? {}, {}));
      await instance.handles.get(handle);
    }
    return instance;
  }

  async #start(): Promise<Instance> {
    try {
      this.#module ??= this.#compile();
      return await Instance.start(await this.#module);
    } catch (cause) {
      this.#module = this.#starting = undefined;
      throw loadFailed(cause);
    }
  }
}

/** An instance never gives memory back, and dies if it runs out. So a heavy task gets one to itself. */
function alone(task: Task): boolean {
  return task.heavy && task.handles.length === 0 && task.request.call !== "load";
}

export function loadFailed(cause: unknown): MdpError {
  const message = `The WebAssembly module did not load: ${messageOf(cause)}. Check that mdp-bounds.wasm lies beside the script, and that any Content Security Policy allows 'wasm-unsafe-eval'.`;
  return new MdpError("load-failed", message, undefined, { cause });
}

interface Outcome {
  result: Reply;
  error?: { code: ErrorCode; path: string; text: string };
}

async function answer(instance: Instance, request: Fields, watch: Watch): Promise<Reply> {
  const job = instance.begin(request);
  try {
    for (;;) {
      if (timeLeft() <= 0) await nextTurn();
      watch.signal?.throwIfAborted();
      const done = instance.advance(job);
      if (done === undefined) break;
      watch.onProgress?.(done);
    }
    const { result, error } = instance.reply(job) as unknown as Outcome;
    if (error?.code === "invalid-input") throw invalid(error.path, error.text);
    if (error?.code === "too-large") throw new MdpError("too-large", `${error.path} ${error.text}`, error.path);
    if (error) throw new MdpError("internal", `This is a fault in mdp-bounds, not in your input: ${error.text}`);
    return result;
  } finally {
    instance.end(job);
  }
}
