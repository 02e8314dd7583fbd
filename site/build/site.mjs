// Writes site/dist. Run it from the project's root, after the package is built.
import { copyFile, cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { noticesOf } from "../../js/scripts/notices.mjs";
import { readChapters } from "./chapters.mjs";
import { documentOf, icon, pagesOf } from "./layout.mjs";
import { toHTML } from "./markdown.mjs";
import { offlinePage } from "./offline.mjs";
import { buildScripts } from "./scripts.mjs";
import { buildStyles } from "./styles.mjs";

const out = "site/dist";
const chapters = await readChapters();
const home = toHTML(await readFile("site/chapters/home.md", "utf8"));
const address = (name) => `${name}.html`;

function writePage({ name, title, body }) {
  const head = `<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="site.css">
<script src="pages.js"></script>
<script type="module" src="${name === "figure" ? "linked.js" : "embed.js"}"></script>`;
  return writeFile(`${out}/${address(name)}`, documentOf(title, head, body));
}

await rm(out, { recursive: true, force: true });
await mkdir(`${out}/lib`, { recursive: true });
const bundles = await Promise.all([buildScripts(out), buildStyles("file", { outfile: `${out}/site.css` })]);
const notices = (await readFile("js/dist/NOTICES.txt", "utf8")) + (await noticesOf(bundles.flat()));
await Promise.all([
  writeFile(`${out}/NOTICES.txt`, notices),
  ...["mdp-bounds.wasm", "worker.js"].map((file) => copyFile(`js/dist/${file}`, `${out}/lib/${file}`)),
  // With these two files the folder is also a Quarto extension.
  cp("site/quarto", out, { recursive: true }),
  writeFile(`${out}/icon.svg`, icon),
  ...pagesOf(home, chapters, address).map(writePage),
  offlinePage(home, chapters, notices).then((page) => writeFile(`${out}/offline.html`, page)),
]);
