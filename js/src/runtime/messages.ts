import type { ErrorCode } from "../errors.js";
import type { Task } from "./host.js";
import type { Reply } from "./tape.js";

export type ToWorker =
  | { kind: "module"; module: WebAssembly.Module }
  | { kind: "run"; id: number; task: Task }
  | { kind: "cancel"; id: number }
  | { kind: "dispose"; handle: number };

export type FromWorker =
  | { kind: "ready" }
  | { kind: "spares"; buffers: ArrayBuffer[] }
  | { kind: "progress"; id: number; done: number }
  | { kind: "reply"; id: number; reply: Reply }
  | { kind: "error"; id: number; code: ErrorCode; message: string; path: string | undefined };
