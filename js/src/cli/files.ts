// The files that the command line is given, and what each of them holds.
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { messageOf } from "../errors.js";
import { limits, MdpError, parseJSON } from "../node.js";
import { isRecord } from "../read/basic.js";
import { Failure } from "./failure.js";

export type Keys = Record<string, unknown>;

const reasons: Record<string, string> = {
  ENOENT: "there is no such file. Check its name and folder.",
  EISDIR: "it is a folder. Name a file in it.",
  EACCES: "you may not read it. Check its permissions.",
};

async function readText(name: string): Promise<string> {
  try {
    const size = name === "-" ? 0 : (await stat(name)).size;
    if (size > limits.text) {
      throw new Error(`it has ${size} bytes, and the limit is ${limits.text}. Build the model in a script instead.`);
    }
    return legacyHookDecode(name === "-" ? await buffer(process.stdin) : await readFile(name), "utf-8");
  } catch (error) {
    const reason = reasons[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new Failure(`Cannot read ${name}: ${reason}`);
  }
}

/** Runs `read`, and names the file in any fault that it finds. */
export function inFile<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof MdpError)) throw error;
    const fault = error.message.replace(/^(abstraction\.model|model|data)[.:] ?/, "").replace(/^text /, "the file ");
    throw new Failure(`${name === "-" ? "standard input" : name}: ${fault}`);
  }
}

export async function readJSON(name: string): Promise<unknown> {
  const text = await readText(name);
  return inFile(name, () => parseJSON(text));
}

/** A problem, or else a model in a form that a problem may hold. */
export async function readInput(name: string, from: string | undefined): Promise<{ problem?: Keys; model?: Keys }> {
  const text = await readText(name);
  const isJSON = /\.json$/i.test(name) || (!/\.[ct]sv$/i.test(name) && /^\s*[[{]/.test(text));
  if (from === "table" || !isJSON) return { model: { from: from ?? "table", text } };
  const value = inFile(name, () => parseJSON(text));
  if (!isRecord(value) || "0" in value) return { model: { from: from ?? "gymnasium", P: value } };
  if (["model", "abstraction", "call", "format"].some((key) => key in value)) return { problem: value };
  return { model: { from: from ?? formOf(value, name), ...value } };
}

function formOf(keys: Keys, name: string): string | undefined {
  if ("from" in keys) return undefined;
  if ("Q" in keys) return "quantecon";
  if (!("P" in keys)) return undefined;
  if (!("R" in keys)) return "gymnasium";
  // Many programs call their tables P and R, and with as many actions as states no shape tells their order.
  throw new Failure(
    `${name} holds P and R, but does not say the order of their axes. ` +
      "If P is [action][state][next], as in pymdptoolbox, give --from mdptoolbox. " +
      'If it is [state][action][next], rename them "transitions" and "reward".',
  );
}
