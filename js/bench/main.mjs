// make bench. It prints Markdown, and fails if an answer is wrong, but not if a target is missed.
//
//   ONLY="peers:solve maze,scale"   sections, each with words that its rows must hold
//   SEED=2                          other random inputs
//   SHAPE=banded                    other models for the width survey: see calls.mjs
//   PEER_PYTHON=path                an interpreter that has the peers, in place of .peers
import { cpus, loadavg, totalmem } from "node:os";
import { peers } from "./peers.mjs";
import { repaint, response } from "./response.mjs";
import { scale } from "./scale.mjs";
import { figure } from "./table.mjs";
import { width } from "./width.mjs";

const sections = { peers, response, scale, width, repaint };

const seed = Number(process.env.SEED || 1);
if (!Number.isSafeInteger(seed)) throw new Error(`SEED is ${process.env.SEED}. Give a whole number.`);

const choices = (process.env.ONLY || Object.keys(sections).join()).split(",").map((choice) => {
  const [section, ...words] = choice
    .toLowerCase()
    .trim()
    .split(/[:\s]+/);
  if (!Object.hasOwn(sections, section)) {
    throw new Error(`ONLY names ${section}, but the sections are ${Object.keys(sections).join(", ")}.`);
  }
  return { section, words };
});

const hardware = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`# Benchmarks\n\n${hardware}, Node ${process.versions.node}, load ${figure(loadavg()[0])}, seed ${seed}.`);

for (const [name, run] of Object.entries(sections)) {
  const own = choices.filter(({ section }) => section === name);
  const wanted = (row) => {
    const text = ` ${row.toLowerCase().replaceAll("`", "")}`;
    return own.some(({ words }) => words.every((word) => text.includes(` ${word}`)));
  };
  if (own.length > 0) await run({ seed, wanted });
}
