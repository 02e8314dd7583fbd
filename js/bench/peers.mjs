// The package beside QuantEcon, POT and a SciPy script, on the same inputs.
import { openPage } from "./chromium.mjs";
import { timeBest } from "./measure.mjs";
import { startPeers } from "./python.mjs";
import { largest, races } from "./races.mjs";
import { duration, figure, printHead, printRow, verdict } from "./table.mjs";

// Each side may be off by the tolerance, and a bridge's KL by that times its potentials.
const agreement = 1e-7;

function checkAgreement(name, ours, theirs) {
  for (const [path, expected] of Object.entries(theirs)) {
    const table = path.split(".").reduce((node, key) => node[key], ours);
    const found = Array.isArray(table) ? table.flatMap((row) => Array.from(row)) : [table];
    const allowed = agreement * largest(expected);
    const at = expected.findIndex((x, k) => !(Math.abs(x - found[k]) <= allowed));
    if (at >= 0 || found.length !== expected.length) {
      throw new Error(
        `${name}: the answers differ in ${path}, at entry ${at}: ours ${found[at]}, theirs ${expected[at]}.`,
      );
    }
  }
}

export async function peers({ seed, wanted }) {
  const python = await startPeers();
  const page = await openPage("races.mjs");
  printHead(
    "Peers",
    `${python.versions}. Each time is the best of several, after a warm-up. Ours is the whole call, loading and checking included. Targets are for Node. In Chromium ${page.version} the call also goes to a worker and back. The peer's is its quickest method that works, at the same accuracy, on matrices built beforehand. The answers agree to ${agreement}.`,
    [
      "Call",
      "Input",
      "Ours",
      "Peer",
      "Its method",
      "Its time",
      "Times its speed",
      "Target",
      "Met",
      "Ours in Chromium",
      "Times its speed",
    ],
  );
  const notes = [];
  try {
    for (const [number, [call, input, peer, target, make]] of races(seed).entries()) {
      const name = `${call} ${input}`;
      if (!wanted(name)) continue;
      const race = make();
      const ours = await race.run();
      const ms = await timeBest(race.run);
      const { method, seconds, answer, failures } = await python.race(race.task, race.input(ours));
      if (!method) throw new Error(`${name}: no method of ${peer} worked. ${failures.join("; ")}`);
      checkAgreement(name, ours, answer);
      const ratio = (1000 * seconds) / ms;
      const inPage = await page.call("timeRace", seed, number);
      const browser = [duration(inPage), figure((1000 * seconds) / inPage)];
      const times = [duration(ms), peer, method, duration(1000 * seconds)];
      printRow([`\`${call}\``, input, ...times, figure(ratio), figure(target), verdict(ratio >= target), ...browser]);
      if (failures.length > 0) notes.push(`\nOn ${input}, ${failures.join("; ")}.`);
    }
  } finally {
    python.stop();
    await page.close();
  }
  for (const note of notes) console.log(note);
}
