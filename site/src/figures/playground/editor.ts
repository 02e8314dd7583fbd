import { css, html } from "lit";
import { live } from "lit/directives/live.js";
import type { Span } from "./locate.js";

/** A browser takes seconds to lay out more text than this. */
export const mostEditable = 300_000;

export interface Editing {
  text: string;
  fault: Span | undefined;
  edit(text: string): void;
  /** A paste that replaces everything. */
  replace(text: string): void;
}

/** A text area. Behind it lies an unseen copy of its text, in which the faulty entry is marked. */
export function editor({ text, fault, edit, replace }: Editing) {
  if (text.length > mostEditable) {
    return html`<p class="note">This problem has ${text.length} characters, too many to edit here. It is run as it is.</p>`;
  }
  const onPaste = (event: ClipboardEvent) => {
    const { selectionStart, selectionEnd, value } = event.target as HTMLTextAreaElement;
    if (selectionEnd - selectionStart < value.trim().length) return;
    event.preventDefault();
    replace(event.clipboardData?.getData("text/plain") ?? "");
  };
  const { start = 0, end = 0 } = fault ?? {};
  return html`<div class="editor"><div class="sheet">
    <pre aria-hidden="true">${text.slice(0, start)}<mark>${text.slice(start, end)}</mark>${text.slice(end)}${"\n"}</pre>
    <textarea aria-label="The problem, in JSON" aria-invalid=${fault !== undefined} spellcheck="false" autocapitalize="off"
      autocomplete="off" .value=${live(text)} @paste=${onPaste}
      @input=${(event: Event) => edit((event.target as HTMLTextAreaElement).value)}></textarea>
  </div></div>`;
}

export function goTo(root: ParentNode, { start, end }: Span): void {
  const area = root.querySelector<HTMLTextAreaElement>(".editor textarea");
  area?.focus({ preventScroll: true });
  area?.setSelectionRange(start, end);
  root.querySelector("mark")?.scrollIntoView({ block: "center" });
}

export const editorStyles = css`
  .editor {
    height: 340px; overflow: auto; resize: vertical; border-radius: 7px; background: var(--wash);
    border: 1px solid color-mix(in srgb, currentColor 32%, transparent);
  }
  .editor:focus-within { outline: 2px solid var(--accent); }
  .sheet { position: relative; min-height: 100%; }
  .sheet > * {
    margin: 0; padding: 10px 12px; font: 13px / 1.55 ui-monospace, Menlo, Consolas, monospace;
    white-space: pre-wrap; overflow-wrap: anywhere;
  }
  .sheet pre { visibility: hidden; }
  .sheet textarea { position: absolute; inset: 0; height: 100%; border: 0; outline: 0; background: none; overflow: hidden; resize: none; }
  mark {
    visibility: visible; color: transparent; border-radius: 3px; box-shadow: 0 2px var(--alarm);
    background: color-mix(in srgb, var(--alarm) 22%, transparent);
  }
`;
