// The package's entry point in Node. Calls run on the caller's thread, so a script exits when it is done.
import { readFileSync } from "node:fs";
import { Engine } from "./runtime/engine.js";
import { usePlatform } from "./runtime/host.js";

export * from "./index.js";

usePlatform(
  () => new Engine(() => new WebAssembly.Module(readFileSync(new URL("./mdp-bounds.wasm", import.meta.url)))),
);
