// A table with a probability in each row, as a model.
import type { Model } from "../../types/model.js";
import { type AddOutcome, assemble, type Rest } from "../assemble.js";
import { atLine } from "./header.js";
import { pairName, type Steps } from "./steps.js";

export function modelOf(steps: Steps, rest: Rest): Model {
  const { states, actions, next, weight, payoff, line, rowsOf, sense = "cost" } = steps;
  refuseDeadEnds(steps);
  const outcomes = (s: number, a: number, add: AddOutcome) => {
    const rows = rowsOf(s, a);
    for (const row of rows) add(next[row] as number, weight[row] as number, payoff[row] as number);
    if (s === steps.end) add(s, 1, 0);
    return rows.length > 0 || s === steps.end;
  };
  const place = (s: number, a: number) => {
    const rows = rowsOf(s, a);
    const lines = Array.from(rows.subarray(0, 6), (row) => `line ${line[row]}`).join(", ");
    return `${pairName(steps, s, a)} (${lines}${rows.length > 6 ? ", …" : ""})`;
  };
  const advice = () =>
    states.lookalikes() ??
    actions.lookalikes() ??
    "Look for a row that is missing or repeated, write thirds as 1/3 and percentages with %, " +
      "or set normalize: true to rescale every row.";
  const sizes = { states: states.labels.length, actions: actions.labels.length };
  const labels = { states: states.labels, actions: actions.labels };
  return assemble({ path: "The table", ...sizes, sense, outcomes, place, advice }, { ...rest, ...labels });
}

/** A state with no rows may be an ending or a slip of the keys, and the two have different values. */
function refuseDeadEnds({ states, firstUnvisited, end, sense = "cost" }: Steps) {
  const label = states.labels[firstUnvisited];
  if (label === undefined || firstUnvisited === end) return;
  const name = JSON.stringify(label);
  const remedy = `If the process ends there, add a row that leads from ${name} to ${name} with probability 1 and ${sense} 0.`;
  throw atLine(
    states.lines[firstUnvisited] as number,
    `leads to ${name}, which never appears under state. ${states.suggest(String(label), firstUnvisited) ?? "Check its spelling."} ${remedy}`,
  );
}
