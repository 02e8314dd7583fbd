import type { CommonOptions } from "../node.js";

export type Watch = Pick<CommonOptions, "onProgress">;

/** Shorter work shows no bar, which would only flicker. */
const quietMilliseconds = 250;
const barWidth = 24;

/** Runs `work` with a progress bar on standard error, where that is a terminal. */
export async function withProgress<T>(work: (watch: Watch) => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return work({});
  const start = performance.now();
  let shown = "";
  const show = (line: string) => {
    if (line !== shown) stderr.write(`\r${line}\x1b[K`);
    shown = line;
  };
  // Dying of the signal itself, and not by exit(), is what stops a shell's loop too.
  const interrupt = () => {
    show("");
    process.kill(process.pid, "SIGINT");
  };
  const onProgress = (done: number) => {
    const elapsed = performance.now() - start;
    if (elapsed < quietMilliseconds) return;
    // Until there is a bar to clear, the default handler is better: it does not wait for a turn.
    if (shown === "") process.once("SIGINT", interrupt);
    const bar = "█".repeat(Math.floor(done * barWidth)).padEnd(barWidth, "░");
    const line = `${bar} ${String(Math.floor(100 * done)).padStart(3)}%  ${Math.floor(elapsed / 1000)} s`;
    show(line.slice(0, (stderr.columns || 80) - 1));
  };
  try {
    return await work({ onProgress });
  } finally {
    process.off("SIGINT", interrupt);
    show("");
  }
}
