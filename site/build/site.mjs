// Writes site/dist. Run it from the project's root, after the package is built.
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { readChapters } from "./chapters.mjs";
import { chapterText, documentOf, homeText, icon, linkedText, masthead, siteName } from "./layout.mjs";
import { toHTML } from "./markdown.mjs";
import { buildScripts } from "./scripts.mjs";
import { buildStyles } from "./styles.mjs";

const out = "site/dist";
const chapters = await readChapters();
const home = toHTML(await readFile("site/chapters/home.md", "utf8"));
const address = (name) => `${name}.html`;

function writePage(name, title, text, { script = "embed.js", current } = {}) {
  const head = `<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="site.css">
<script src="pages.js"></script>
<script type="module" src="${script}"></script>`;
  const body = `${masthead(chapters, address, current)}\n<main class="text ${name}-page">\n${text}\n</main>`;
  return writeFile(`${out}/${address(name)}`, documentOf(title, head, body));
}

await rm(out, { recursive: true, force: true });
await mkdir(`${out}/lib`, { recursive: true });
await Promise.all([
  buildScripts(out),
  buildStyles("file", { outfile: `${out}/site.css` }),
  ...["mdp-bounds.wasm", "worker.js"].map((file) => copyFile(`js/dist/${file}`, `${out}/lib/${file}`)),
  writeFile(`${out}/icon.svg`, icon),
  writePage("index", siteName, homeText(home, chapters, address)),
  writePage("figure", siteName, linkedText, { script: "linked.js" }),
  ...chapters.map((current) =>
    writePage(current.name, `${current.title} · ${siteName}`, chapterText(current, chapters, address), { current }),
  ),
]);
