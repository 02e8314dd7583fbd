import { css, html, nothing } from "lit";
import { fixed } from "../../kit.js";
import type { Method, Sweep } from "./sweeps.js";
import { brushes, type World } from "./worlds.js";

export const sumStyles = css`
  .sum :is(th, td) { padding-inline: 4px; }
  .sum tr > :first-child { text-align: start; }
  .sum th { font-weight: 400; }
  .sum thead th { color: var(--muted); }
  .sum .chosen > * { background: var(--line); font-weight: 650; }
  .sum p { margin: 6px 4px 0; }
`;

const stateAt = ({ positions }: Sweep, p: World) =>
  positions.findIndex(([column, row]) => column === p.column - 1 && row === p.row - 1);

/** What stands on the chosen square, in words. */
export function describe(sweep: Sweep, p: World): string {
  const mark = p.layout[p.row - 1]?.[p.column - 1];
  if (mark === brushes.wall) return "A wall is not a state, and has no value.";
  if (mark === brushes.floor) return `Floor, of value ${fixed(sweep.value[stateAt(sweep, p)] as number)}.`;
  return `A ${mark === brushes.goal ? "goal" : "pit"} ends the episode. It pays on arrival, so its own value stays 0.`;
}

/** The sum that the next sweep makes at the chosen square. */
export function sumView(sweep: Sweep, p: World & Method) {
  const s = stateAt(sweep, p);
  const averaging = p.method === "evaluate";
  const terms = (action: string, a: number) => {
    const chance = sweep.chances[s]?.[a] as number;
    return html`<tr class=${chance === 1 ? "chosen" : ""}>
      <th scope="row">${action}</th>
      ${[sweep.reward, sweep.dynamics, sweep.q].map((table) => html`<td>${fixed(table[s]?.[a] as number)}</td>`)}
      ${averaging ? html`<td>${fixed(chance)}</td>` : nothing}
    </tr>`;
  };
  const table = () => html`<table>
      <thead><tr>
        <th scope="col">Action</th><th scope="col">Reward</th><th scope="col">+ γ E v<sub>${p.sweep}</sub></th>
        <th scope="col">= Total</th>${averaging ? html`<th scope="col">π</th>` : nothing}
      </tr></thead>
      <tbody>${sweep.actions.map(terms)}</tbody>
    </table>
    <p>v<sub>${p.sweep + 1}</sub> = ${averaging ? "the mean total under π" : "the largest total"} =
      <b data-stat="next">${fixed(sweep.next[s] as number)}</b></p>`;
  return html`<div class="sum">
    <div class="title">The next sweep, at column ${p.column}, row ${p.row}</div>
    ${p.layout[p.row - 1]?.[p.column - 1] === brushes.floor ? table() : html`<p>${describe(sweep, p)}</p>`}
  </div>`;
}
