// Results as CSV that a spreadsheet can open safely.
import { csvFormatValue } from "d3-dsv";
import { fields } from "../read/basic.js";
import { type Cell, type ResultLabels, sheetOf } from "./sheet.js";

/** A result as one long table, with a row for each stage and state. */
export function toCSV(result: object, labels?: ResultLabels): string {
  // A line is far larger as a string of its own than as part of a block.
  const lines: string[] = [];
  let text = "";
  for (const line of csvLines(result, labels)) if (lines.push(line) === 1000) text += lines.splice(0).join("");
  return text + lines.join("");
}

/** The lines of `toCSV` one by one, each with its line break, for results too large for one string. */
export function* csvLines(result: object, labels?: ResultLabels): Generator<string, void, void> {
  const checked = fields(labels ?? {}, "labels", ["states", "actions", "positions"]) as ResultLabels;
  for (const row of sheetOf(result, checked)) {
    yield csvLine(row);
  }
}

/** One line of any table, with its line break. Text that a spreadsheet would run gets an apostrophe. */
export function csvLine(row: readonly Cell[]): string {
  return `${row.map(spell).join(",")}\n`;
}

// A spreadsheet runs a cell that starts with one of these signs. Where its separator is a
// semicolon or a tab, a cell also starts after each of those, whatever the quotes say.
const formulaStart = /(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;
const negativeNumber = /^-\d+(\.\d+)?$/;

function spell(cell: Cell): string {
  if (typeof cell === "number") return String(cell);
  const text = String(cell ?? "");
  return csvFormatValue(negativeNumber.test(text) ? text : text.replace(formulaStart, "$1'"));
}
