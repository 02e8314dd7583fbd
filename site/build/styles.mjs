import { readFile } from "node:fs/promises";
import { build, transform } from "esbuild";

async function tints() {
  const { code } = await transform(await readFile("site/src/palette.ts", "utf8"), { loader: "ts" });
  const { palette, color } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const names = Object.keys(palette);
  const variables = names.map((name) => `--${name}: ${color(name)};`).join("");
  return `:root {${variables}} ${names.map((name) => `.tint-${name} { color: var(--${name}); }`).join("")}`;
}

/** The site's style sheet. `fonts` is "file" to copy them out, or "dataurl" to hold them within. */
export async function buildStyles(fonts, options) {
  return build({
    stdin: { contents: `@import "./site.css"; ${await tints()}`, loader: "css", resolveDir: "site/styles" },
    bundle: true,
    minify: true,
    metafile: true,
    loader: { ".woff2": fonts },
    assetNames: "fonts/[name]",
    logLevel: "warning",
    ...options,
  });
}
