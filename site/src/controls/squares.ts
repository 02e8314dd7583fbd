import type { Common, Parameter } from "./parameter.js";
import type { Cell } from "./stroke.js";

/** Rows of text, with one character for each square. */
export type Squares = readonly string[];

/** A drawing on a grid. In its attribute a slash or white space ends a row. */
export function squares<P>(
  spec: Common<Squares, P> & { expected: string; accepts(rows: Squares): boolean },
): Parameter<Squares, P> {
  return {
    ...spec,
    print: (rows) => rows.join("/"),
    parse(text) {
      const rows = text.split(/[\s/]+/).filter(Boolean);
      if (rows.every((row) => row.length === rows[0]?.length) && spec.accepts(rows)) return rows;
      throw new Error(`must be ${spec.expected}, with a slash between rows.`);
    },
  };
}

export function painted(rows: Squares, cells: Cell[], mark: string): Squares {
  return rows.map((row, y) =>
    Array.from(row, (old, x) => (cells.some((cell) => cell[0] === x && cell[1] === y) ? mark : old)).join(""),
  );
}
