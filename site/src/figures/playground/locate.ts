import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

/** A stretch of the editor's text. */
export interface Span {
  start: number;
  end: number;
}

function lineStart(text: string, line: number, lineBreak: RegExp): number {
  const last = [...text.matchAll(lineBreak)][line - 2];
  return last ? last.index + last[0].length : 0;
}

/** The entry that a path names, or the nearest around it that the text has. */
function nearest(root: Node, path: string): Node {
  const steps = [...(path.split(":")[0] ?? "").matchAll(/\[(\d+)\]|[\w$]+/g)].map(([key, index]) =>
    index ? Number(index) : key,
  );
  // A call may name an object that the file spreads over its top level.
  const start = steps.findIndex((step) => findNodeAtLocation(root, [step]));
  let node = root;
  for (const step of start === 0 || start === 1 ? steps.slice(start) : []) {
    const inner = findNodeAtLocation(node, [step]) ?? findNodeAtLocation(node, [String(step)]);
    if (!inner) break;
    node = inner;
  }
  return node;
}

/** Where in a problem's text the `path` of a failure points. */
export function locate(text: string, path: string): Span | undefined {
  const place = /^line (\d+), column (\d+)$/.exec(path);
  if (place) {
    const start = Math.min(text.length - 1, lineStart(text, Number(place[1]), /\n/g) + Number(place[2]) - 1);
    return { start, end: start + 1 };
  }
  // Python's words for numbers become numbers of the same length, which keeps every offset.
  const root = parseTree(text.replace(/(?<=[\s,:[-])(Infinity|NaN)\b/g, (word) => "1".repeat(word.length)));
  const node = root && nearest(root, path);
  if (!node || node === root) return undefined;
  const [line, table] = [/: line (\d+)/.exec(path)?.[1], findNodeAtLocation(node, ["text"])];
  if (!line || !table) return { start: node.offset, end: node.offset + node.length };
  const quoted = text.slice(table.offset + 1, table.offset + table.length - 1);
  const [start, next] = [0, 1].map((later) => lineStart(quoted, Number(line) + later, /\\n/g)) as [number, number];
  return { start: table.offset + 1 + start, end: table.offset + 1 + (next > start ? next - 2 : quoted.length) };
}
