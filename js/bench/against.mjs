// This build beside another, row by row.
import { fileURLToPath } from "node:url";
import { prepare, survey } from "./calls.mjs";
import { inFreshProcess } from "./child.mjs";
import { timeCalls } from "./measure.mjs";
import { races } from "./races.mjs";
import { duration, figure, printHead, printRow, verdict } from "./table.mjs";

const mostSlowdown = 1.2;

/** Each row has a name, and makes its call. */
const rows = (seed, shape) => [
  ...races(seed).map(({ call, input, make }) => ({ name: `\`${call}\` ${input}`, make })),
  ...survey.flatMap((row) =>
    row.sizes.slice(1).map((states) => ({
      name: `\`${row.call}\`${row.form ? ` from ${row.form}` : ""} at ${figure(states)} states`,
      make: () => prepare(row, states, { seed, shape }),
    })),
  ),
];

/** The times of a row, or why the build would not run it. */
export async function timeRow(seed, shape, number) {
  const cpuTime = () => Object.values(process.cpuUsage()).reduce((sum, microseconds) => sum + microseconds / 1000, 0);
  try {
    return await timeCalls((await rows(seed, shape)[number].make()).run, cpuTime);
  } catch ({ message }) {
    return { refusal: message };
  }
}

export function against({ seed, shape, repeats, wanted }) {
  const other = process.env.AGAINST;
  printHead(
    "Against another build",
    `This build over the one in ${other}, in processor time, which other work on the machine disturbs least. The two take turns, in fresh processes, and the least time counts. A warm call may be at most ${mostSlowdown} times as slow.`,
    ["Row", "Warm", "The other's", "Ratio", "Met", "Ratio in the first four calls"],
  );
  const ours = fileURLToPath(new URL("../..", import.meta.url));
  for (const [number, { name }] of rows(seed, shape).entries()) {
    if (!wanted(name)) continue;
    const time = (build) => inFreshProcess(import.meta.url, "timeRow", [seed, shape, number], { build });
    const theirs = time(other);
    if (theirs.refusal) {
      printRow([name, "", "refused", "", "", ""]);
      continue;
    }
    const runs = Array.from({ length: repeats }, (_, k) => [time(ours), k > 0 ? time(other) : theirs]);
    if (runs[0][0].refusal) throw new Error(`${name}: ${runs[0][0].refusal}`);
    const least = (key, side) => Math.min(...runs.map((pair) => pair[side][key]));
    const ratio = (key) => least(key, 0) / least(key, 1);
    const warm = [duration(least("warm", 0)), duration(least("warm", 1)), figure(ratio("warm"))];
    printRow([name, ...warm, verdict(ratio("warm") <= mostSlowdown), figure(ratio("four"))]);
  }
}
