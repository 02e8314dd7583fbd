// Lists and laws, as a flag writes them.
import type { ResultLabels } from "../node.js";
import { isList } from "../read/basic.js";
import { misuse } from "./failure.js";
import { readJSON } from "./files.js";
import { isNumber } from "./flags.js";

export const namesJSON = (text: string) => /\.json$/i.test(text);

/** `0,0,1,1`, or a JSON file. */
export async function readNumbers(flag: string, text: string): Promise<unknown> {
  if (namesJSON(text)) return readJSON(text);
  const items = text.replace(/^\[(.*)\]$/s, "$1").split(",");
  if (items.every(isNumber)) return items.map(Number);
  throw misuse(`--${flag} is "${text}". Give numbers with commas between, or a .json file.`);
}

/** One state, `good=0.7,worn=0.3`, or a probability for each state. Where states have labels, they go by them. */
export async function readLaw(flag: string, text: string, states: ResultLabels["states"]): Promise<unknown> {
  const labels = isList(states) ? Array.from(states, String) : undefined;
  const count = labels?.length ?? (states as number | undefined);
  const indexOf = (name: string) => {
    const index = labels ? labels.indexOf(name) : /^\d+$/.test(name) ? Number(name) : -1;
    if (index >= 0 && index < (count ?? Infinity)) return index;
    const some = labels ? labels.slice(0, 8).join(", ") + (labels.length > 8 ? ", …" : "") : "numbered from 0";
    throw misuse(`--${flag} names the state "${name}", but the ${count ?? "model's"} states are ${some}.`);
  };
  if (labels?.includes(text)) return indexOf(text);
  if (!text.includes("=")) return namesJSON(text) || text.includes(",") ? readNumbers(flag, text) : indexOf(text);
  if (count === undefined) throw misuse(`To weigh states by name in --${flag}, give "states" in the model.`);
  const law = new Array<number>(count).fill(0);
  for (const part of text.split(",")) {
    const [, name = "", weight = ""] = /^(.*)=(.*)$/s.exec(part) ?? [];
    if (!isNumber(weight)) throw misuse(`--${flag} has "${part}". Give STATE=PROBABILITY, such as good=0.7.`);
    const index = indexOf(name.trim());
    law[index] = (law[index] as number) + Number(weight);
  }
  return law;
}
