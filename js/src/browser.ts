// The package's entry point in a browser.
import { Engine, loadFailed } from "./runtime/engine.js";
import { type Host, type Locations, usePlatform } from "./runtime/host.js";
import { Remote, startWorker } from "./runtime/remote.js";

export * from "./index.js";

// Not compileStreaming: that refuses a file served with the wrong MIME type.
async function compile(url: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function connect(locations: Locations): Promise<Host> {
  // Bundlers look for exactly these two expressions, and copy the files.
  const wasmUrl = locations.wasmUrl ?? new URL("./mdp-bounds.wasm", import.meta.url);
  const workerUrl = locations.workerUrl ?? new URL("./worker.js", import.meta.url);
  const starting = workerUrl ? startWorker(new URL(workerUrl, globalThis.location?.href)) : undefined;
  try {
    const [module, worker] = await Promise.all([compile(wasmUrl), starting]);
    return worker ? new Remote(worker, module) : new Engine(() => module);
  } catch (cause) {
    (await starting)?.terminate();
    throw loadFailed(cause);
  }
}

usePlatform((locations) => {
  let connection: Promise<Host> | undefined;
  return {
    copiesAtOnce: false,
    async run(task, watch) {
      connection ??= connect(locations).catch((error: unknown) => {
        connection = undefined;
        throw error;
      });
      return (await connection).run(task, watch);
    },
    dispose: (handle) => void connection?.then((host) => host.dispose(handle)).catch(() => undefined),
  };
});
