// A model inside a problem file may be in another tool's form, which its key `from` names.
import { MdpError } from "../errors.js";
import { choice, given, isList, isRecord } from "../read/basic.js";
import type { Model } from "../types/model.js";
import { fromGymnasium } from "./gymnasium.js";
import { fromQuantEcon } from "./quantecon.js";
import { fromTable } from "./table/index.js";
import { fromMDPToolbox } from "./toolbox.js";

type Keys = Record<string, never>;

const importers = {
  gymnasium: ({ P, ...rest }: Keys) => fromGymnasium(P as never, rest),
  mdptoolbox: ({ P, R, ...rest }: Keys) => fromMDPToolbox(P as never, R as never, rest),
  quantecon: ({ R, Q, beta, s_indices, a_indices, ...rest }: Keys) =>
    fromQuantEcon({ R, Q, beta, s_indices, a_indices } as never, rest),
  table: ({ text, ...rest }: Keys) => fromTable(text as never, rest),
};

/** Converts a model that has the key `from`. Any other value comes back as it is. */
export function importModel(value: unknown, path: string, tableDefaults: object = {}): unknown {
  if (!isRecord(value) || !given(value.from)) return value;
  const { from, ...keys } = value;
  const form = choice(from, `${path}.from`, Object.keys(importers) as (keyof typeof importers)[]);
  try {
    return importers[form]({ ...(form === "table" && tableDefaults), ...keys } as Keys);
  } catch (error) {
    if (!(error instanceof MdpError)) throw error;
    // Here the keys of an importer's `rest` stand in the model itself.
    const own = (text = "") => text.replace(/^(rest|ddp)\./, "");
    const place = form === "table" && !/^(rest|text)/.test(error.path ?? "") ? `${path}: ` : `${path}.`;
    throw new MdpError(error.code, place + own(error.message), place + own(error.path));
  }
}

/** The labels that a second table must follow, so that it means the same whatever the order of its rows. */
export function sharedLabels(truth: unknown, sameStates: boolean): Pick<Model, "states" | "actions"> {
  const { states, actions }: Model = isRecord(truth) ? truth : {};
  return { ...(isList(actions) && { actions }), ...(sameStates && isList(states) && { states }) };
}
