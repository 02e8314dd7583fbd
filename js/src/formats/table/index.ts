import { choice, flag, optional } from "../../read/basic.js";
import type { Model } from "../../types/model.js";
import { type Rest, readRest } from "../assemble.js";
import { readText } from "../text.js";
import { atLine, findHeader } from "./header.js";
import { modelOf } from "./model.js";
import type { Mark } from "./number.js";
import { readSteps } from "./steps.js";

export interface TableRest extends Rest {
  /** The decimal mark, for a file whose numbers do not show it. */
  decimal?: Mark;
  /** Lets the table leave out its costs, and a chain its actions too: for steering and bridges. */
  costless?: boolean;
}

/** A model from CSV or TSV with the columns state, action, next, probability, and cost or reward. */
export function fromTable(text: string, rest?: TableRest): Model {
  const source = readText(text, "text");
  const { decimal, costless, ...others } = readRest(rest, ["decimal", "costless"]);
  const mark = optional(decimal, choice, "rest.decimal", [".", ","]) as Mark | undefined;
  const lean = optional(costless, flag, "rest.costless");
  const header = findHeader(source, lean ? ["state", "next"] : ["state", "action", "next"]);
  if (!("probability" in header.columns)) throw atLine(header.line, 'has no column "probability". Add one.');
  if (!lean && !("cost" in header.columns || "reward" in header.columns)) {
    throw atLine(header.line, 'has no column "cost" or "reward". Add one, or for steering set costless: true.');
  }
  return modelOf(readSteps(source, header, others, mark), others);
}
