import { csvParseRows } from "d3-dsv";
import {
  type BoundName,
  type BoundsResult,
  type CallName,
  csvLines,
  expandProblem,
  parseProblem,
  problemLabels,
  type ResultLabels,
  runProblem,
  type Table,
} from "mdp-bounds";
import { boundStyles, type Color, type Dash, type DataTable, type Watch } from "../../kit.js";
import { checkSize } from "./source.js";

/** A problem file that has been run. */
export interface Outcome {
  call: CallName;
  title?: string | undefined;
  labels: ResultLabels;
  result: object;
}

export async function runText(text: string, watch: Watch): Promise<Outcome> {
  checkSize("The problem", text.length);
  const problem = expandProblem(parseProblem(text));
  const result = await runProblem<Outcome["result"]>(problem, watch);
  const title = typeof problem.title === "string" ? problem.title : undefined;
  return { call: problem.call, title, labels: problemLabels(problem), result };
}

export const boundsOf = ({ call, result }: Outcome) =>
  call === "computeBounds" ? (result as BoundsResult) : undefined;

export const fieldOf = ({ result }: Outcome, key: string): unknown => Reflect.get(result, key);

/** A `[t][s]` table of a result, and how it looks. */
export interface Quantity {
  label: string;
  color: Color;
  dash?: Dash;
  table: Table;
}

const plainTables = { value: "Value", marginals: "Probability", alpha: "Policy error α" };

/** What to chart, the main thing first. */
export function quantitiesOf(outcome: Outcome, answers: boolean): Quantity[] {
  const proved = boundsOf(outcome);
  if (proved) {
    const bounds = Object.entries(proved.bounds).map(([name, table]) => ({ ...boundStyles[name as BoundName], table }));
    return proved.exact && answers ? [...bounds, { ...boundStyles.gap, table: proved.exact.gap }] : bounds;
  }
  return Object.entries(plainTables).flatMap(([key, label]): Quantity[] => {
    const table = fieldOf(outcome, key);
    return Array.isArray(table) && table[0] instanceof Float64Array ? [{ label, color: "blue", table }] : [];
  });
}

/** The action in each state at a stage, where the result has one. */
export function actionsAt(outcome: Outcome, t: number): Int32Array | undefined {
  const policy = fieldOf(outcome, "policy");
  const actions: unknown = Array.isArray(policy) && policy[t];
  return actions instanceof Int32Array ? actions : undefined;
}

export function nameIn(names: ResultLabels["states"], index: number): string | number {
  return typeof names === "object" ? (names[index] ?? index) : index;
}

/** The row of the stage asked for, counted from 1, or the last that there is. */
export const rowFor = (quantities: Quantity[], stage: number) => Math.min(stage, quantities[0]?.table.length ?? 1) - 1;

export function tableOf(outcome: Outcome, stage: number, answers: boolean): DataTable {
  const { result, labels } = outcome;
  const quantities = quantitiesOf(outcome, answers);
  const t = rowFor(quantities, stage);
  const first = quantities[0]?.table[t];
  if (!first) {
    const [columns = [], ...rows] = csvParseRows([...csvLines(result, labels)].join(""));
    return { columns, rows };
  }
  const actions = actionsAt(outcome, t);
  return {
    columns: ["State", ...(actions ? ["Action"] : []), ...quantities.map(({ label }) => label)],
    rows: Array.from(first, (_, s) => [
      nameIn(labels.states, s),
      ...(actions ? [nameIn(labels.actions, actions[s] as number)] : []),
      ...quantities.map(({ table }) => table[t]?.[s] as number),
    ]),
  };
}
