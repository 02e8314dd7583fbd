// Bundles the shim into js/dist. Its argument is the root of the Go toolchain that built the module.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const goRoot = process.argv[2];

// wasm_exec.js must come from the same toolchain as the module. Inside this function it sees
// stand-ins for the globals that it would otherwise read and set.
const goRuntime = {
  name: "go-runtime",
  setup(bundler) {
    bundler.onResolve({ filter: /^go-runtime$/ }, ({ path }) => ({ path, namespace: "go" }));
    bundler.onLoad({ filter: /./, namespace: "go" }, async () => ({
      contents: `/*! Includes wasm_exec.js. Copyright 2018 The Go Authors, under the licence in NOTICES.txt. */
        export function newGo({ globals: globalThis, console, setTimeout }) {
          const fs = { writeSync: (fd, bytes) => globalThis.fs.writeSync(fd, bytes) };
          ${(await readFile(join(goRoot, "lib/wasm/wasm_exec.js"), "utf8")).replace('"use strict";', "")}
          return new globalThis.Go();
        }`,
    }));
  },
};

// The command line imports the package as built, so that there is one copy of it.
const builtPackage = {
  name: "built-package",
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.\.\/)+node\.js$/ }, () => ({ path: "./node.js", external: true }));
  },
};

const shared = { bundle: true, target: "es2022", outdir: "js/dist", plugins: [goRuntime], logLevel: "warning" };
await Promise.all([
  build({ ...shared, entryPoints: ["js/src/node.ts"], format: "esm", platform: "node" }),
  build({
    ...shared,
    entryPoints: { cli: "js/src/cli/main.ts" },
    format: "esm",
    platform: "node",
    plugins: [builtPackage],
  }),
  build({ ...shared, entryPoints: ["js/src/browser.ts"], format: "esm" }),
  // A classic script, since only that kind can be imported by a worker of another origin without CORS.
  build({ ...shared, entryPoints: ["js/src/worker.ts"], format: "iife", minify: true }),
]);
