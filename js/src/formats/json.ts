// JSON as Python writes it, with Infinity, -Infinity and NaN among the numbers.
import { parse as parseWithPositions } from "lossless-json";
import { invalid, MdpError, messageOf } from "../errors.js";
import { checkLimit, limits } from "../limits.js";
import { locate, readText } from "./text.js";

// The closing quote is optional, so that an open string is passed over once and not from each quote inside it.
const stringOrConstant = /"[^"\\]*(?:\\.[^"\\]*)*"?|\bInfinity\b|\bNaN\b/g;
// JSON has no number that reads as NaN, so this text stands in for it while parsing.
const notANumber = "\0NaN";

/** `JSON.parse` for files that Python or a person wrote, so it passes over comments. A fault is reported with its line and column. */
export function parseJSON(text: string): unknown {
  const source = readText(text, "text");
  checkNesting(source);
  try {
    const hasNaN = source.includes("NaN");
    if (!hasNaN && !source.includes("Infinity")) return JSON.parse(source);
    const value: unknown = JSON.parse(respell(source, JSON.stringify(notANumber)));
    return hasNaN ? restoreNaN(value) : value;
  } catch (cause) {
    const bare = withoutComments(source);
    if (bare !== source) return parseJSON(bare);
    throw syntaxFault(source, cause);
  }
}

const stringOrComment = /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** Spaces take their place, which keeps positions true. */
const withoutComments = (source: string) =>
  source.replace(stringOrComment, (found) => (found.startsWith("/") ? found.replace(/./g, " ") : found));

/** No problem nests a quarter as deep, and code that walks a value needs a stack for each level. */
const mostLevels = 64;

/** `JSON.parse` cannot be stopped, and on tens of millions of lists it takes minutes. So they are counted first. */
function checkNesting(source: string) {
  const signs = /["\\:[\]{}]/g;
  let [count, level, inString] = [0, 0, false];
  while (count <= limits.lists && level <= mostLevels && signs.test(source)) {
    const sign = source[signs.lastIndex - 1];
    if (sign === '"') inString = !inString;
    else if (inString) signs.lastIndex += Number(sign === "\\");
    else if (sign === ":") count++;
    else if (sign === "]" || sign === "}") level--;
    else if (sign !== "\\") {
      level++;
      count++;
    }
  }
  checkLimit("text", level, mostLevels, "or more levels of brackets", "Check that each list is closed.");
  checkLimit("text", count, limits.lists, "or more lists, objects and keys", "Give sparse rows, or save it as .npz.");
}

function respell(source: string, nan: string): string {
  // As long as the word it replaces, which keeps positions true.
  const overflow = "1e999999";
  return source.replace(stringOrConstant, (found) => (found === "Infinity" ? overflow : found === "NaN" ? nan : found));
}

function restoreNaN(value: unknown): unknown {
  const root = [value];
  const pending: object[] = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const holder = node as Record<string | number, unknown>;
    for (const key of Array.isArray(node) ? node.keys() : Object.keys(node)) {
      const item = holder[key];
      if (item === notANumber) holder[key] = Number.NaN;
      else if (typeof item === "object" && item !== null) pending.push(item);
    }
  }
  return root[0];
}

// Engines word their own errors differently, and some give no position. A slower parser finds it.
function syntaxFault(source: string, cause: unknown): MdpError {
  if (source.trim() === "") return invalid("text", "is empty. Give a JSON object.");
  let reason = messageOf(cause);
  try {
    parseWithPositions(respell(source, "0.0"), null, { parseNumber: () => 0, onDuplicateKey: () => 0 });
  } catch (fault) {
    reason = messageOf(fault);
  }
  const position = / at position (\d+)$/.exec(reason);
  if (!position) return invalid("text", `is not JSON: ${reason}.`, { cause });
  const offset = Number(position[1]);
  const { line, column } = locate(source, offset);
  const place = `line ${line}, column ${column}`;
  const message = `The JSON breaks at ${place}: ${reason.slice(0, position.index)}. ${remedy(source, offset)}`;
  return new MdpError("invalid-input", message, place, { cause });
}

function remedy(source: string, offset: number): string {
  const [before, after] = [source.slice(0, offset).trimEnd(), source.slice(offset, offset + 8)];
  if (after === "") return "The text ends early: close its brackets, or save the file again.";
  if (/^(['(]|True|False|None|-?inf|nan|np\.|array)/.test(after) || (/^\d/.test(after) && before.endsWith("{"))) {
    return "This looks like Python's own notation. Write the file with json.dump.";
  }
  if (/^[\]}]/.test(after) && before.endsWith(",")) return "Remove the comma before it.";
  if (after.startsWith("#")) return "Start a comment with //.";
  if (/^[“”‘’]/.test(after)) return 'Use straight quotes: ".';
  if (/[\0\uFFFD]/.test(after)) return "Save the file as UTF-8.";
  return "Check the commas, quotes and brackets there.";
}
