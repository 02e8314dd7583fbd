// Runs every ```js block of the manual. A comment after console.log(…) is what it must print.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

const root = new URL("../../", import.meta.url);
const pages = ["README.md", ...readdirSync(new URL("docs", root)).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const squeezed = (text) => text.replace(/\s+/g, " ").trim();

for (const page of pages) {
  const text = readFileSync(new URL(page, root), "utf8");

  for (const { 1: code, index } of text.matchAll(/^```js\n(.*?)^```/gms)) {
    test(`${page}, line ${text.slice(0, index).split("\n").length}`, async () => {
      const separate = '{ const { log } = console; console.log = (...parts) => { log(...parts); log("␞"); }; }\n';
      const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", separate + code], {
        cwd: root,
      });
      const printed = stdout.split("␞").map(squeezed);
      for (const [, claim] of code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)) {
        const at = printed.indexOf(squeezed(claim));
        assert.ok(at >= 0, `"${claim}" is not in the rest of the output:\n${printed.join("\n")}`);
        printed.splice(0, at + 1);
      }
    });
  }

  test(`${page} links to files that exist`, () => {
    for (const [, target] of text.replace(/^```.*?^```|`[^`\n]*`/gms, "").matchAll(/\]\((?!\w+:|#)([^)#]+)/g)) {
      assert.ok(existsSync(new URL(target, new URL(page, root))), target);
    }
  });
}
