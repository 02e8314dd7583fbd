// Finds a table's header among its first lines, and with it the separator and the columns.
import { dsvFormat } from "d3-dsv";
import { distance } from "fastest-levenshtein";
import { invalid, type MdpError } from "../../errors.js";

/** The names that each column goes by, in lower case and without spaces or punctuation. The first is ours. */
const columnNames = {
  state: ["state", "states", "s", "from", "fromstate", "currentstate", "obs", "observation"],
  action: ["action", "actions", "a"],
  next: ["next", "nextstate", "nextstates", "s'", "nexts", "to", "tostate", "nextobs", "nextobservation"],
  probability: ["probability", "probabilities", "transitionprobability", "prob", "p"],
  cost: ["cost", "costs"],
  reward: ["reward", "rewards", "r"],
  count: ["count", "counts"],
  terminated: ["terminated", "terminal", "done"],
} as const;

export type Column = keyof typeof columnNames;

export interface Header {
  /** Where the header starts in the text, and on which line. */
  offset: number;
  line: number;
  separator: string;
  cells: string[];
  /** The place of each known column among the cells. */
  columns: Partial<Record<Column, number>>;
}

/** Title and notes may take this many characters above the header. */
const searched = 100_000;

export function atLine(line: number, text: string): MdpError {
  return invalid(`line ${line}`, text);
}

// A unit in brackets, as in "Cost (€)", is no part of the name.
const simplify = (cell: string) =>
  cell
    .slice(0, 80)
    .toLowerCase()
    .replace(/[([].*/, "")
    .replace(/[’′]/g, "'")
    .replace(/^\s*'(.*)'\s*$/, "$1")
    .replace(/[^\p{L}\p{N}']/gu, "");

function columnOf(cell: string): Column | undefined {
  const name = simplify(cell);
  return (Object.keys(columnNames) as Column[]).find((key) => (columnNames[key] as readonly string[]).includes(name));
}

export function findHeader(text: string, required: Column[]): Header {
  let nearest = { line: 0, missing: required };
  let line = 0;
  for (const match of text.slice(0, searched).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    for (const separator of [",", ";", "\t", "|"]) {
      if (!match[0].includes(separator)) continue;
      const cells = dsvFormat(separator).parseRows(match[1] as string)[0] ?? [];
      const known = cells.map(columnOf);
      const missing = required.filter((column) => !known.includes(column));
      if (missing.length === 0) return { offset: match.index, line, separator, cells, columns: place(cells, line) };
      if (missing.length < nearest.missing.length) nearest = { line, missing };
    }
  }
  const wanted = "Name the columns state, action, next, probability, and cost or reward";
  if (nearest.line > 0) {
    throw atLine(nearest.line, `looks like the header, but has no column "${nearest.missing[0]}". ${wanted}.`);
  }
  throw invalid("text", whyNoHeader(text) ?? `has no header. ${wanted}, with commas, semicolons or tabs between.`);
}

function whyNoHeader(text: string): string | undefined {
  const start = text.slice(0, 200);
  if (start.startsWith("PK\u0003\u0004")) return "is a workbook or an archive. Save the sheet as CSV UTF-8.";
  if (start.includes("\0")) return "has zero bytes, as UTF-16 or a workbook does. Save it as CSV UTF-8.";
  if (/^[^\n,;]*\.[ct]sv$/i.test(start)) return "is a file's name. Give the text that is in the file.";
  return undefined;
}

function place(cells: string[], line: number): Header["columns"] {
  const columns: Header["columns"] = {};
  for (const [index, cell] of cells.entries()) {
    const column = columnOf(cell);
    if (!column) continue;
    const earlier = columns[column];
    if (earlier !== undefined) {
      throw atLine(line, `has both "${cells[earlier]}" and "${cell}", which each mean ${column}. Rename one.`);
    }
    columns[column] = index;
  }
  if (columns.cost !== undefined && columns.reward !== undefined) {
    throw atLine(line, "has both a cost and a reward column. Keep one, or subtract one from the other.");
  }
  // Other columns are passed over, but with this one misspelt a model would be read as a log.
  const misspelt = cells.find((cell) => distance(simplify(cell), "probability") <= 3);
  if (columns.probability === undefined && misspelt) {
    throw atLine(line, `has the column "${misspelt}". Did you mean "probability"?`);
  }
  return columns;
}
