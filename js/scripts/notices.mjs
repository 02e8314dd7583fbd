import { readdir, readFile } from "node:fs/promises";

/** The licences of the packages that went into some esbuild results, each under a rule and its name. */
export async function noticesOf(bundles) {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map(async (folder) => {
    const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
    const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `\n${"-".repeat(80)}\n${name}\n\n${file ? await readFile(`${folder}/${file}`, "utf8") : `${license}\n`}`;
  });
  return (await Promise.all(notices)).join("");
}
