// Bundles the shim into js/dist. Its argument is the root of the Go toolchain that built the module.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { goRuntime } from "./go-runtime.mjs";
import { noticesOf } from "./notices.mjs";

const goRoot = process.argv[2];

// The command line imports the package as built, so that there is one copy of it.
const builtPackage = {
  name: "built-package",
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.\.\/)+node\.js$/ }, () => ({ path: "./node.js", external: true }));
  },
};

const shared = {
  bundle: true,
  target: "es2022",
  outdir: "js/dist",
  plugins: [goRuntime(goRoot)],
  logLevel: "warning",
  metafile: true,
};
const bundles = await Promise.all([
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

// A development server may move our script away from its two files, as Vite did before version 8.
// So the entry point for development holds them.
await build({
  stdin: {
    resolveDir: "js/dist",
    contents: `import { configure } from "./browser.js";
      import wasm from "./mdp-bounds.wasm";
      import worker from "./worker.js" with { type: "text" };
      export * from "./browser.js";
      const urlOf = (data, type) => URL.createObjectURL(new Blob([data], { type }));
      configure({ wasmUrl: urlOf(wasm, "application/wasm"), workerUrl: urlOf(worker, "text/javascript") });`,
  },
  bundle: true,
  format: "esm",
  target: "es2022",
  loader: { ".wasm": "binary" },
  ignoreAnnotations: true,
  outfile: "js/dist/development.js",
});

const goNotice = `Go: its runtime in mdp-bounds.wasm, and wasm_exec.js\n\n${await readFile(join(goRoot, "LICENSE"), "utf8")}`;
await writeFile("js/dist/NOTICES.txt", goNotice + (await noticesOf(bundles)));
