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
