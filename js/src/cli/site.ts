// Copies the built companion site out of the package.
import { existsSync } from "node:fs";
import { cp, lstat, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "./failure.js";

const built = fileURLToPath(new URL("../../site/dist", import.meta.url));

/** Nothing is ever deleted, and nothing is written unless all of it can be. Returns what to tell the user. */
export async function copySite(folder: string, force: boolean): Promise<string> {
  if (!existsSync(join(built, "index.html"))) {
    throw new Failure("This copy of mdp-bounds holds no built site. In a checkout, run make package first.");
  }
  if (existsSync(folder) && !(await stat(folder)).isDirectory()) {
    throw new Failure(`${folder} is not a folder. Name a folder, new or existing.`);
  }
  const [files, differing]: [string[], string[]] = [[], []];
  for (const name of (await readdir(built, { recursive: true })).sort()) {
    const [ours, theirs] = [await stat(join(built, name)), await lstat(join(folder, name)).catch(() => undefined)];
    if (theirs && !(ours.isDirectory() ? theirs.isDirectory() : theirs.isFile())) {
      const kind = ours.isDirectory() ? "folder" : "file";
      throw new Failure(
        `${join(folder, name)} is in the way of one of the site's ${kind}s. Move it, or name another folder.`,
      );
    }
    if (ours.isDirectory()) continue;
    files.push(name);
    if (theirs && !(await readFile(join(built, name))).equals(await readFile(join(folder, name)))) differing.push(name);
  }
  if (differing.length > 0 && !force) {
    const names = differing.slice(0, 5).join(", ") + (differing.length > 5 ? ", …" : "");
    throw new Failure(
      `${folder} has its own ${names}, so nothing was copied. Name another folder, or give --force to replace them.`,
    );
  }
  for (const name of files) await cp(join(built, name), join(folder, name));
  return `Copied ${files.length} files to ${folder}. Serve that folder with any static web server.\n`;
}
