// From a command and its files to a problem, with every model converted.
import { expandProblem, type Problem } from "../node.js";
import { isRecord } from "../read/basic.js";
import { loadExample, type Presentation } from "./example.js";
import { misuse } from "./failure.js";
import { inFile, type Keys, readInput, readJSON } from "./files.js";
import { type Command, type Flags, type Invocation, isNumber, numberFlag } from "./flags.js";

import { readNumbers } from "./law.js";

export interface Inputs {
  /** For the bridge of a model, it holds that model and not yet a `reference`. */
  problem: Keys & { call: string };
  presentation?: Presentation;
  /** The example's own. */
  candidates?: unknown;
  /** The model's last state was added by its importer, and so has no error. */
  endsInAddedState?: boolean;
}

export const stated = <T extends Keys>(keys: T): T =>
  Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined)) as T;

const callOf = (command: Command = "bounds") => (command === "bounds" ? "computeBounds" : command);

export async function readInputs({ command, files, flags }: Invocation): Promise<Inputs> {
  const call = callOf(command);
  const most = flags.example ? 0 : call === "computeBounds" ? 2 : 1;
  if (files.length > most) throw misuse(`${files[most]} is one file too many.`);
  if (flags.example) return readExample(flags.example, call, flags);
  const [name, second] = files;
  if (name === undefined) throw misuse("Give a file, or try --example inventory.");
  const { model, problem: whole } = await readInput(name, flags.from);
  const problem: Inputs["problem"] = whole
    ? forCommand(whole, command, name)
    : { ...(call === "learn" ? model : { model }), call };
  if (second !== undefined) {
    const other = await readInput(second, flags.from);
    problem.abstraction = { ...(problem.abstraction as Keys | undefined), model: other.model ?? other.problem?.model };
  }
  return { problem: await convert(stated(problem), flags, files), endsInAddedState: model?.from === "gymnasium" };
}

async function readExample(name: string, call: string, flags: Flags): Promise<Inputs> {
  if (call === "learn") throw misuse("learn needs a log of transitions, which no example has.");
  const forBounds = call === "computeBounds";
  const { problem, ...rest } = await loadExample(name, flags.set ?? [], forBounds && !flags.discount);
  return {
    ...rest,
    problem: await convert(forBounds ? { ...problem, call } : modelOnly(problem, call), flags, [name]),
  };
}

/** A command for another call than the file's takes only its model. */
function forCommand(problem: Keys, command: Command | undefined, name: string): Inputs["problem"] {
  const call = (problem.call as string | undefined) ?? callOf();
  if (!command || call === callOf(command)) return { ...problem, call };
  if (isRecord(problem.model) && command !== "learn") return modelOnly(problem, callOf(command));
  throw misuse(`${name} is a problem for ${call}, not for ${command}.`);
}

const modelOnly = ({ format, title, model }: Keys, call: string) => ({ ...stated({ format, title, model }), call });

/** Lays the flags over a model's own keys. */
function withFlags(model: unknown, flags: Flags): unknown {
  if (!isRecord(model)) return model;
  const discount = numberFlag(flags, "discount");
  const decimal = model.from === "table" ? flags.decimal : undefined;
  const changes = stated({ horizon: numberFlag(flags, "horizon"), discount, normalize: flags.normalize, decimal });
  return stated({ ...model, ...(discount !== undefined && { beta: undefined }), ...changes });
}

async function convert(problem: Inputs["problem"], flags: Flags, names: string[]): Promise<Inputs["problem"]> {
  const [name = "", second = name] = names;
  const expand = (file: string, keys: Keys) => inFile(file, () => expandProblem(keys as Problem));
  if (problem.call === "learn") {
    const costs = stated({ cost: await readCosts(flags.cost), reward: await readCosts(flags.reward) });
    return expand(name, withFlags({ ...problem, ...costs }, flags) as Keys);
  }
  if (problem.call === "bridge") {
    if (!problem.model) return expand(name, { ...problem, ...stated({ horizon: numberFlag(flags, "horizon") }) });
    return {
      ...expand(name, { ...problem, call: "inducedChain", model: withFlags(problem.model, flags) }),
      call: "bridge",
    };
  }
  const { abstraction = flags.map === undefined ? undefined : {}, ...rest } = problem;
  const first = expand(name, stated({ ...rest, model: withFlags(problem.model, flags) }));
  if (!isRecord(abstraction)) return expand(name, stated({ ...first, abstraction }));
  const map = flags.map === undefined ? undefined : await readNumbers("map", flags.map);
  return expand(second, {
    ...first,
    abstraction: { ...abstraction, ...stated({ model: withFlags(abstraction.model, flags), map }) },
  });
}

async function readCosts(text: string | undefined): Promise<unknown> {
  if (text === undefined) return undefined;
  return isNumber(text) ? Number(text) : readJSON(text);
}
