import { css, unsafeCSS } from "lit";
import { color } from "../palette.js";

export const figureStyles = css`
  :host { display: block; margin-block: 24px; }
  :host([hidden]), [hidden] { display: none !important; }
  * { box-sizing: border-box; }
  .figure {
    --accent: var(--mdp-accent, ${unsafeCSS(color("blue"))});
    --alarm: ${unsafeCSS(color("orange"))};
    --muted: color-mix(in srgb, currentColor 78%, transparent);
    --line: color-mix(in srgb, currentColor 16%, transparent);
    --wash: color-mix(in srgb, currentColor 4.5%, transparent);
    container-type: inline-size;
    position: relative;
    padding: 16px clamp(10px, 2.2%, 22px) 8px;
    border: 1px solid var(--line);
    border-radius: 12px;
    font-size: var(--mdp-font-size, 15px);
    font-variant-numeric: tabular-nums;
    line-height: 1.35;
    text-align: start;
    white-space: normal;
  }
  :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
  .view { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; }
  .waiting { display: grid; place-items: center; min-height: 320px; margin: 0; color: var(--muted); }
  .note { margin: 4px 0; font-size: 0.92em; color: var(--muted); }
  .failure {
    margin: 0 0 12px; padding: 10px 14px; border-left: 4px solid var(--alarm); border-radius: 4px;
    background: color-mix(in srgb, var(--alarm) 10%, transparent); overflow-wrap: anywhere;
  }
  /* It shows only once the work has lasted long enough to notice. */
  progress { display: block; width: 100%; height: 6px; margin: 4px 0; accent-color: var(--accent); visibility: hidden; }
  progress.busy { visibility: visible; transition: visibility 0s 0.25s; }
  .view[aria-busy="true"] > :not(.waiting) { opacity: 0.55; transition: opacity 0.2s 0.4s; }

  .tools { display: flex; flex-wrap: wrap; margin-top: 10px; padding-top: 6px; border-top: 1px solid var(--line); }
  .tools > span { display: flex; margin-inline-start: auto; }
  .tools button { padding: 4px clamp(5px, 1.4cqi, 10px); border: 0; background: none; font-size: 0.88em; color: var(--muted); }
  .tools button:hover, .tools button[aria-expanded="true"] { background: var(--line); color: inherit; }
  .copyable { display: flex; gap: 10px; align-items: end; margin: 10px 0; }
  .copyable .field { flex: 1; }
  .caption { font-size: 0.94em; }
  .view + .caption { margin-top: 14px; }
  ::slotted(*) { margin: 6px 0 8px; }

  .scroll { max-height: 320px; margin: 8px 0; overflow: auto; }
  table { width: 100%; border-collapse: collapse; font-size: 0.92em; }
  th, td { padding: 3px 10px; border-bottom: 1px solid var(--line); text-align: end; white-space: nowrap; }
  th { font-weight: 600; }
  .scroll thead th { position: sticky; top: 0; background: var(--paper); }
  @media print { .tools, progress { display: none; } .figure { break-inside: avoid; } }
`;
