import { parseJSON } from "mdp-bounds";

const problemKeys = ["model", "abstraction", "call", "format"];
const standInHorizon = 10;

function keysOf(text: string): string[] | undefined {
  try {
    return Object.keys(parseJSON(text) ?? {});
  } catch {
    // The editor will show where it breaks.
    return undefined;
  }
}

/** Makes a problem of what was opened or pasted: a problem, a model alone, Gymnasium's P or a table. */
export function adopt(given: string): { text: string; note?: string } {
  const text = given.replace(/\r\n?/g, "\n");
  const isTable = !/^\s*[[{]/.test(text);
  const keys = isTable ? [] : keysOf(text);
  if (!keys || keys.some((key) => problemKeys.includes(key))) return { text };
  const timed = ["horizon", "discount", "beta", "stages"].some((key) => keys.includes(key));
  const rest = isTable
    ? `\n    "from": "table",\n    "text": ${JSON.stringify(text)}\n  }`
    : keys.includes("0")
      ? `\n    "from": "gymnasium",\n    "P": ${text.trim()}\n  }`
      : text.trim().slice(1);
  const horizon = timed ? "" : `\n    "horizon": ${standInHorizon},`;
  const filled = timed ? "" : ` It gave no horizon or discount, so change the horizon of ${standInHorizon} to yours.`;
  return {
    text: `{\n  "format": 1,\n  "call": "solve",\n  "model": {${horizon}${rest}\n}\n`,
    note: `That was a model alone, and is now a problem to solve.${filled}`,
  };
}
