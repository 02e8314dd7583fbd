// The worker's script: an Engine behind postMessage.
import { MdpError, messageOf } from "./errors.js";
import { Engine } from "./runtime/engine.js";
import type { Task } from "./runtime/host.js";
import type { FromWorker, ToWorker } from "./runtime/messages.js";
import { worthKeeping } from "./runtime/spares.js";
import { buffersOf } from "./runtime/tape.js";

let module: WebAssembly.Module;
const engine = new Engine(() => module);
const running = new Map<number, AbortController>();

const post = (message: FromWorker) => postMessage(message, { transfer: [...buffersOf(message)] });

async function run(id: number, task: Task) {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const onProgress = (done: number) => post({ kind: "progress", id, done });
    // The engine keeps the request of a load. Any other it has copied by the time that run returns.
    const buffers = task.request.call === "load" ? [] : [...buffersOf(task.request)].filter(worthKeeping);
    const reply = engine.run(task, { signal: controller.signal, onProgress });
    if (buffers.length > 0) postMessage({ kind: "spares", buffers } satisfies FromWorker, { transfer: buffers });
    buffers.length = 0;
    post({ kind: "reply", id, reply: await reply });
  } catch (error) {
    const { code, message, path } = error instanceof MdpError ? error : new MdpError("internal", messageOf(error));
    post({ kind: "error", id, code, message, path });
  } finally {
    running.delete(id);
  }
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.kind === "module") module = data.module;
  else if (data.kind === "run") void run(data.id, data.task);
  else if (data.kind === "cancel") running.get(data.id)?.abort();
  else engine.dispose(data.handle);
});
post({ kind: "ready" });
