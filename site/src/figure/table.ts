import { html, nothing } from "lit";
import { format } from "../format.js";

/** The numbers behind a figure. The first column names each row. */
export interface DataTable {
  columns: string[];
  rows: (string | number)[][];
}

const mostRows = 500;

export function tableView({ columns, rows }: DataTable) {
  const words = (cell: string | number | undefined) => (typeof cell === "number" ? format(cell, 6) : cell);
  return html`<div class="scroll" tabindex="0" role="group" aria-label="The figure's data">
      <table>
        <thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>
          ${rows
            .slice(0, mostRows)
            .map(
              ([name, ...cells]) =>
                html`<tr><th scope="row">${words(name)}</th>${cells.map((cell) => html`<td>${words(cell)}</td>`)}</tr>`,
            )}
        </tbody>
      </table>
    </div>
    ${rows.length > mostRows ? html`<p class="note">The first ${mostRows} of ${rows.length} rows. The CSV file has them all.</p>` : nothing}`;
}
