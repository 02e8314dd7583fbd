// Markdown, printed a row at a time.

export const figure = (x) => x.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export const duration = (ms) => (ms < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`);

export const megabytes = (bytes) => `${figure(bytes / 1e6)} MB`;

export const verdict = (met) => (met ? "yes" : "**no**");

export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHead(title, text, columns) {
  console.log(`\n## ${title}\n\n${text}\n`);
  printRow(columns);
  printRow(columns.map(() => "---"));
}

/** Each row is [name, a function that measures, the most allowed or null, how to show a figure]. */
export async function printLimits(title, text, rows, wanted) {
  printHead(title, text, ["Measure", "Result", "At most", "Met"]);
  for (const [name, measure, most, show] of rows.filter(([name]) => wanted(name))) {
    const found = await measure();
    printRow([name, show(found), ...(most === null ? ["", ""] : [show(most), verdict(found <= most)])]);
  }
}
