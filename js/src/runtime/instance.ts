import { newGo } from "go-runtime";
import { MdpError, messageOf } from "../errors.js";
import { move } from "./scratch.js";
import { type Bulk, type BulkKind, decode, encode, type Fields, type Reply } from "./tape.js";
import { timeLeft } from "./turns.js";

/** The exports of wasm/main.go. */
interface Exports {
  mem: WebAssembly.Memory;
  reserveFloats(length: number): number;
  reserveInts(length: number): number;
  begin(job: number): void;
  advance(job: number): number;
  replyTapeLength(job: number): number;
  replyFloats(job: number, turn: number): number;
  replyInts(job: number, turn: number): number;
  replyFlags(job: number, turn: number): number;
  end(job: number): void;
  collectOften(): void;
  dispose(handle: number): void;
}

/** From this size of memory, garbage matters more than the time that it takes to collect. */
const largeMemory = 24e6;

type BulkType = new (buffer: ArrayBuffer, byteOffset: number, length: number) => Bulk;

/** All that Go's runtime reads and writes as text is ASCII, and a test runner's imitation of a page has no codecs. */
const asciiCodecs = {
  TextEncoder: class {
    encode = (text: string) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  },
  TextDecoder: class {
    decode = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
      String.fromCharCode(...new Uint8Array(buffer, byteOffset, byteLength));
  },
};

/** The runtime needs random bytes only to seed its maps, and loading Node's `crypto` slows the first call. */
const seeds = { getRandomValues: (bytes: Uint8Array) => bytes.set(bytes.map(() => 256 * Math.random())) };

/** One running copy of the module. Once it has crashed, every method throws the reason. */
export class Instance {
  /** The handles whose models are here, or on their way. */
  readonly handles = new Map<number, Promise<unknown>>();
  crash: MdpError | undefined;
  readonly #go: Exports;
  readonly #log: string[] = [];
  #lastJob = 0;
  #large = false;
  /** The tables that each job has sent ahead of its reply, and those of the one that is running. */
  readonly #sentBy = new Map<number, Bulk[]>();
  #sent: Bulk[] = [];

  constructor(module: WebAssembly.Module) {
    const record = (line: string) => void (this.#log.length < 8 && this.#log.push(line));
    const go = newGo({
      globals: { Object, Array, Uint8Array, crypto: seeds, performance, ...asciiCodecs },
      console: { log: record, warn: record },
      // The runtime's only timer returns memory to the system, which wasm cannot do. It would keep Node alive.
      setTimeout: () => undefined,
    });
    go.exit = () => {
      throw new Error("the module stopped");
    };
    const instance = new WebAssembly.Instance(module, { ...go.importObject, host: { timeLeft, ...this.#outlet() } });
    this.#go = instance.exports as unknown as Exports;
    // This returns once main is waiting. Its promise settles only if the module stops.
    go.run(instance).catch((cause: unknown) => this.#fail(cause));
  }

  /** The imports of wasm/outlet.go. */
  #outlet() {
    const put = (Type: BulkType) => (ticket: number, at: number, pointer: number, length: number) =>
      this.#sent[ticket - 1]?.set(new Type(this.#go.mem.buffer, pointer >>> 0, length), at);
    const openTable = (entryBytes: number, length: number) =>
      this.#sent.push(new (entryBytes === 8 ? Float64Array : entryBytes === 4 ? Int32Array : Uint8Array)(length));
    return { openTable, putFloats: put(Float64Array), putInts: put(Int32Array), putFlags: put(Uint8Array) };
  }

  /** Copies a request into the module, and returns its job. */
  begin(request: Fields): number {
    return this.#guard((go) => {
      // Reserving may grow the memory, which ends every earlier view. A pointer above 2 GiB arrives negative.
      const send = (array: Float64Array | Int32Array | number[]) => {
        const ints = array instanceof Int32Array;
        const pointer = (ints ? go.reserveInts(array.length) : go.reserveFloats(array.length)) >>> 0;
        const room = new (ints ? Int32Array : Float64Array)(go.mem.buffer, pointer, array.length);
        // The request of a load is kept, to restore the handle from.
        if (Array.isArray(array) || request.call === "load") room.set(array);
        else move(array, room);
      };
      send(encode(request, send));
      go.begin(++this.#lastJob);
      return this.#lastJob;
    });
  }

  /** Runs a job for the rest of this turn. Returns the share done, or undefined once the reply is ready. */
  advance(job: number): number | undefined {
    this.#sent = this.#sentBy.get(job) ?? [];
    this.#sentBy.set(job, this.#sent);
    const done = this.#guard((go) => {
      if (!this.#large && go.mem.buffer.byteLength > largeMemory) {
        this.#large = true;
        go.collectOften();
      }
      return go.advance(job);
    });
    return done < 0 ? undefined : done;
  }

  reply(job: number): Reply {
    const go = this.#go;
    const turns = { floats: 0, ints: 0, flags: 0 };
    const fetch = (kind: BulkKind, length: number): Bulk => {
      const turn = turns[kind]++;
      if (kind === "floats") return new Float64Array(go.mem.buffer, go.replyFloats(job, turn) >>> 0, length).slice();
      if (kind === "ints") return new Int32Array(go.mem.buffer, go.replyInts(job, turn) >>> 0, length).slice();
      return new Uint8Array(go.mem.buffer, go.replyFlags(job, turn) >>> 0, length).slice();
    };
    return this.#guard(() => {
      const [pointer, length] = [go.replyFloats(job, -1) >>> 0, go.replyTapeLength(job)];
      return decode(new Float64Array(go.mem.buffer, pointer, length).slice(), fetch, this.#sentBy.get(job) ?? []);
    });
  }

  /** Frees a job, and cancels it if it is still running. */
  end(job: number): void {
    this.#sentBy.delete(job);
    this.#sent = [];
    if (!this.crash) this.#guard((go) => go.end(job));
  }

  dispose(handle: number): void {
    if (this.handles.delete(handle) && !this.crash) this.#guard((go) => go.dispose(handle));
  }

  #guard<T>(use: (go: Exports) => T): T {
    if (this.crash) throw this.crash;
    try {
      return use(this.#go);
    } catch (cause) {
      throw this.#fail(cause);
    }
  }

  #fail(cause: unknown): MdpError {
    const report = [...this.#log, messageOf(cause)].join("\n");
    this.crash = /out of memory|allocation failed/.test(report)
      ? new MdpError(
          "too-large",
          'The call ran out of memory: the module has 4 GiB at most. Use sparse rows, keep: "first", or fewer bounds and details.',
        )
      : new MdpError("internal", `The module crashed, which is a fault in mdp-bounds: ${report}`, undefined, {
          cause,
        });
    return this.crash;
  }
}
