// What a table's sums say about the order of its axes. This only words an error: the order is never guessed.
import { shapeOf } from "./arrays.js";
import { isList, type List } from "./basic.js";

/** With the same allowance as the module, which rescales such rows. */
export const isOne = (sum: number) => Math.abs(sum - 1) <= 1e-6;

/** The axis, other than the last, along which nested probabilities sum to 1. */
export function summingAxis(table: unknown): number | undefined {
  const shape = shapeOf(table);
  if (shape.length > 3) return undefined;
  return shape
    .slice(0, -1)
    .map((_, axis) => axis)
    .findLast((axis) => sumsAlong(table, shape, axis));
}

function sumsAlong(table: unknown, shape: number[], axis: number): boolean {
  const sums = new Float64Array(shape.reduce((size, length, k) => (k === axis ? size : size * length), 1));
  const add = (level: unknown, depth: number, at: number): boolean => {
    if (depth === shape.length) {
      if (typeof level === "number") sums[at] = (sums[at] as number) + level;
      return typeof level === "number";
    }
    if (!isList(level) || level.length !== shape[depth]) return false;
    const items: List = level;
    for (let i = 0; i < items.length; i++) {
      if (!add(items[i], depth + 1, depth === axis ? at : at * items.length + i)) return false;
    }
    return true;
  };
  return add(table, 0, 0) && sums.every(isOne);
}

/** Advice for nested transitions whose rows do not sum to 1, where another axis does. */
export function orderAdvice(table: unknown): string | undefined {
  const axis = summingAxis(table);
  if (axis === undefined) return undefined;
  if (shapeOf(table).length === 2) return "The columns sum to 1 instead, so it looks like [next][state]. Transpose it.";
  const wanted = "Here the order is [state][action][next].";
  if (axis === 0) return `The first axis sums to 1 instead, so it looks like [next][action][state]. ${wanted}`;
  return (
    `The middle axis sums to 1 instead. ${wanted} If yours is [state][next][action], swap its last two axes. ` +
    "If it is [action][next][state], swap them and use fromMDPToolbox(P, R)."
  );
}
