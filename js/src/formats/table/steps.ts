// A table's rows as numbers: one step from a state and action to a next state in each.
import { checkStored } from "../../read/rows.js";
import { checkSizes, forbidding, Growing, isPayoff, isProbability, type Rest, type Sense } from "../assemble.js";
import { atLine, type Header } from "./header.js";
import type { Mark } from "./number.js";
import { Numbering } from "./numbering.js";
import { Row } from "./records.js";

export interface Steps {
  states: Numbering;
  actions: Numbering;
  /** The states from this one on appear only under next. */
  firstUnvisited: number;
  /** The absorbing state, where some step is flagged as ending the episode. */
  end: number | undefined;
  sense: Sense | undefined;
  /** One entry for each row. `weight` is its probability, or in a log its count. */
  next: Float64Array;
  weight: Float64Array;
  payoff: Float64Array;
  line: Float64Array;
  rowsOf(s: number, a: number): Int32Array;
}

export function readSteps(text: string, header: Header, rest: Rest, mark: Mark | undefined): Steps {
  const sense = (["cost", "reward"] as const).find((column) => column in header.columns);
  const states = new Numbering("states", rest.states);
  const actions = new Numbering("actions", rest.actions);
  const arrivals = new Numbering("states");
  const [state, action, next] = [new Growing(), new Growing(), new Growing()];
  const [weight, payoff, line] = [new Growing(), new Growing(), new Growing()];
  Row.each(text, header, mark, (row) => {
    state.push(states.number(row.label("state"), row.line));
    action.push(actions.number("action" in header.columns ? row.label("action") : "0", row.line));
    next.push(isTerminated(row) ? -1 : arrivals.number(row.label("next"), row.line));
    weight.push(readWeight(row, header));
    payoff.push(sense ? readPayoff(row, sense) : 0);
    line.push(row.line);
  });
  checkStored("The table", line.length);
  const firstUnvisited = states.labels.length;
  const stateOf = arrivals.labels.map((label, k) => states.number(String(label), arrivals.lines[k] as number));
  const end = next.filled.includes(-1) ? states.addEnd() : undefined;
  const width = actions.labels.length;
  checkSizes("The table", states.labels.length, width);
  const pairs = state.filled.map((s, row) => s * width + (action.values[row] as number));
  const clash = end === undefined ? -1 : state.filled.indexOf(end);
  if (clash >= 0)
    throw atLine(
      line.values[clash] as number,
      'has a state named "terminated", as the end of an episode is. Rename it.',
    );
  const rowsOfPair = groupRows(pairs, states.labels.length * width);
  return {
    states,
    actions,
    firstUnvisited,
    end,
    sense,
    next: next.filled.map((arrival) => (arrival < 0 ? end : stateOf[arrival]) as number),
    weight: weight.filled,
    payoff: payoff.filled,
    line: line.filled,
    rowsOf: (s, a) => rowsOfPair(s * width + a),
  };
}

export function pairName({ states, actions }: Steps, s: number, a: number): string {
  return `state ${JSON.stringify(states.labels[s])}, action ${JSON.stringify(actions.labels[a])}`;
}

function isTerminated(row: Row): boolean {
  const cell = row.cell("terminated");
  if (cell === "" || /^(false|no|0|0\.0)$/i.test(cell)) return false;
  if (/^(true|yes|1|1\.0)$/i.test(cell)) return true;
  throw row.fault("terminated", "Give true or false, or 1 or 0: whether the step ends the episode.");
}

function readWeight(row: Row, { columns }: Header): number {
  if ("probability" in columns) {
    const probability = row.number("probability");
    if (isProbability(probability)) return probability;
    throw row.fault("probability", "Give a number from 0 to 1.");
  }
  const count = "count" in columns ? row.number("count") : 1;
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw row.fault("count", "Give a whole number, 0 or more.");
}

function readPayoff(row: Row, sense: Sense): number {
  const payoff = row.number(sense);
  if (isPayoff(payoff, sense)) return payoff;
  throw row.fault(sense, `Give a finite ${sense}, or ${forbidding(sense)} to forbid the action.`);
}

/** A counting sort, so that rows may come in any order. */
function groupRows(pairs: Float64Array, count: number): (pair: number) => Int32Array {
  const starts = new Int32Array(count + 1);
  for (const pair of pairs) starts[pair] = (starts[pair] as number) + 1;
  for (let pair = 1; pair <= count; pair++) starts[pair] = (starts[pair] as number) + (starts[pair - 1] as number);
  const rows = new Int32Array(pairs.length);
  for (let row = pairs.length - 1; row >= 0; row--) {
    const pair = pairs[row] as number;
    starts[pair] = (starts[pair] as number) - 1;
    rows[starts[pair] as number] = row;
  }
  return (pair) => rows.subarray(starts[pair], starts[pair + 1]);
}
