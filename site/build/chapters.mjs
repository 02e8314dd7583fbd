import { readdir, readFile } from "node:fs/promises";
import { toHTML } from "./markdown.mjs";

/** Reads each `N-name.md`: a `# title`, a paragraph that sums it up, then the text. */
export async function readChapters() {
  const files = (await readdir("site/chapters")).filter((file) => /^\d+-.*\.md$/.test(file));
  const chapters = await Promise.all(
    files.map(async (file) => {
      const match = /^# (.+)\n\n([\s\S]+?)\n\n([\s\S]*)$/.exec(await readFile(`site/chapters/${file}`, "utf8"));
      if (!match) throw new Error(`${file} must start with "# Title", a blank line and a paragraph.`);
      const [, title, summary, text] = match;
      const name = file.replace(/^\d+-|\.md$/g, "");
      return { number: Number.parseInt(file, 10), name, title, summary: toHTML(summary), body: toHTML(text) };
    }),
  );
  return chapters.sort((one, other) => one.number - other.number);
}
