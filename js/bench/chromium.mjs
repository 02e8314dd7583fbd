import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launchChromium } from "../test/browser/chromium.mjs";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Opens a page with the built package and one module of this folder. `call` runs an export of
 * that module there. The page's files come straight from disk, with no server.
 */
export async function openPage(module) {
  const { outputFiles } = await build({
    entryPoints: [near(module)],
    bundle: true,
    format: "esm",
    external: ["mdp-bounds"],
    write: false,
  });
  const browser = await launchChromium();
  const context = await browser.newContext();
  const imports = JSON.stringify({ imports: { "mdp-bounds": "/browser.js" } });
  const made = {
    "/": { contentType: "text/html", body: `<!doctype html><script type="importmap">${imports}</script>` },
    "/bench.js": { contentType: "text/javascript", body: outputFiles[0].text },
  };
  await context.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(made[pathname] ?? { path: near(`../dist${pathname}`) });
  });
  const page = await context.newPage();
  await page.goto("http://localhost/");
  return {
    version: browser.version(),
    call: (...call) => page.evaluate(async ([name, ...args]) => (await import("/bench.js"))[name](...args), call),
    close: () => browser.close(),
  };
}
