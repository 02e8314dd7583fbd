// The rows below a table's header, cell by cell, with the line that each came from.
import { dsvFormat } from "d3-dsv";
import { show } from "../../errors.js";
import { atLine, type Column, type Header } from "./header.js";
import { type Mark, markOf, readNumber } from "./number.js";

const numeric = ["probability", "cost", "reward", "count"] as const;

/** Calls `visit` for each row that holds data. */
function eachRow(text: string, header: Header, visit: (cells: string[], line: number) => void): void {
  const { state = 0 } = header.columns;
  const titles = header.cells.map(tidy);
  const quotes = text.includes('"');
  let next = header.line;
  dsvFormat(header.separator).parseRows(text.slice(header.offset), (raw) => {
    const line = next++;
    // Only a quoted cell can span lines.
    if (quotes) for (const cell of raw) if (/[\r\n]/.test(cell)) next += cell.split(/\r\n?|\n/).length - 1;
    const cells = raw.map(tidy);
    // The header comes again where files have been joined.
    const isHeader = cells[state] === titles[state] && String(cells) === String(titles);
    if (!isHeader && !isDecoration(cells)) visit(cells, line);
    return undefined;
  });
}

// A quote that follows a space is left in place by the parser.
function tidy(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && cell[0] === " " && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1) : text;
}

/** A blank row, a rule, a comment, or the fence of a pasted block. */
function isDecoration(cells: string[]): boolean {
  const first = cells[0] ?? "";
  if (first.startsWith("# ") || first.startsWith("```")) return true;
  return cells.every((cell) => /^(#|:?-+:?)?$/.test(cell));
}

/** The row being read. */
export class Row {
  line = 0;
  #cells: string[] = [];
  #mark: Mark | undefined;
  readonly #text: string;
  readonly #header: Header;

  private constructor(text: string, header: Header, mark: Mark | undefined) {
    this.#text = text;
    this.#header = header;
    this.#mark = mark;
  }

  static each(text: string, header: Header, mark: Mark | undefined, visit: (row: Row) => void): void {
    const row = new Row(text, header, mark);
    const width = header.cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    eachRow(text, header, (cells, line) => {
      row.#cells = cells;
      row.line = line;
      if (cells.length > width) row.#checkWidth(width);
      visit(row);
    });
    if (row.line === 0) throw atLine(header.line, "is a header with no rows below it. Add a row for each transition.");
  }

  cell(column: Column): string {
    const place = this.#header.columns[column];
    return place === undefined ? "" : (this.#cells[place] ?? "");
  }

  label(column: Column): string {
    const cell = this.cell(column);
    if (cell !== "") return cell;
    const open = this.#cells.some((other) => other.includes("\n"));
    const remedy = open
      ? "Close the quote that opens there."
      : "Fill it in, or remove the line if it is not a transition.";
    throw atLine(this.line, `has nothing under ${column}. ${remedy}`);
  }

  number(column: Column): number {
    const cell = this.label(column);
    const value = readNumber(cell, this.#decimalMark);
    if (!Number.isNaN(value)) return value;
    const date = /^\d{1,4}([-./])\w{1,4}\1\d{1,4}|^\d{1,2}[-. ]+[a-z]{3}|^[a-z]{3}[- ]\d/i.test(cell);
    throw this.fault(
      column,
      date
        ? "A spreadsheet may have turned a fraction into a date. Type it there as =1/3."
        : "Give a number, such as 0.25, 1/4 or 25%.",
    );
  }

  fault(column: Column, remedy: string) {
    return atLine(this.line, `has ${show(this.cell(column)).replace("the text ", "")} under ${column}. ${remedy}`);
  }

  #checkWidth(width: number) {
    const filled = this.#cells.findLastIndex((cell) => cell !== "") + 1;
    const { separator, cells: titles } = this.#header;
    // A decimal comma pushes digits into the next column, even where that is an empty one for notes.
    const split = separator === "," && this.#cells.length > titles.length && this.#spillsDigits();
    if (filled <= width && !split) return;
    const remedy =
      separator === ","
        ? "Where a number or a label holds a comma, put it in quotes, or separate the columns with semicolons."
        : "Name every column, or remove the extra cells.";
    throw atLine(this.line, `has ${Math.max(filled, width + 1)} cells, but the header has ${width}. ${remedy}`);
  }

  #spillsDigits(): boolean {
    const known = Object.values(this.#header.columns);
    return numeric.some((column) => {
      const after = (this.#header.columns[column] ?? Number.NaN) + 1;
      return !known.includes(after) && /^[-+]?\d+$/.test(this.cell(column)) && /^\d+$/.test(this.#cells[after] ?? "");
    });
  }

  /** Settles a number such as 1,234 by the file's other numbers. */
  readonly #decimalMark = (digits: string): Mark => {
    if (this.#mark) return this.#mark;
    const marks = new Set<Mark | undefined>();
    eachRow(this.#text, this.#header, (cells) => {
      for (const column of numeric) marks.add(markOf(cells[this.#header.columns[column] ?? -1] ?? ""));
    });
    marks.delete(undefined);
    // Where commas separate the columns, a point is a decimal point unless the file shows otherwise.
    const usual = marks.size === 0 && this.#header.separator === "," && digits.includes(".") ? "." : undefined;
    this.#mark = marks.size === 1 ? [...marks][0] : usual;
    if (this.#mark) return this.#mark;
    const readings = `${digits.replace(",", ".")} or ${digits.replace(/[.,]/, "")}`;
    const remedy = 'The other numbers do not settle it, so give the decimal mark: decimal: "." or ",".';
    throw atLine(this.line, `has "${digits}", which could mean ${readings}. ${remedy}`);
  };
}
