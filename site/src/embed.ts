// The one script that a page needs. It fetches the code of each tag when that tag first appears.
import { figures } from "site:figures";

export const tags = Object.keys(figures);

/** Defines a tag now. Needed only for elements inside a shadow root, or not yet in the page. */
export async function define(tag: string): Promise<void> {
  const load = tags.includes(tag) ? figures[tag] : undefined;
  if (!load) throw new Error(`There is no figure called ${tag}. The figures are ${tags.join(", ")}.`);
  const element = (await load()).default;
  if (!customElements.get(tag)) customElements.define(tag, element);
}

const waiting = new Set(tags);

function definePresent() {
  for (const tag of waiting) {
    if (!document.getElementsByTagName(tag)[0]) continue;
    waiting.delete(tag);
    void define(tag);
  }
}

new MutationObserver(definePresent).observe(document, { childList: true, subtree: true });
definePresent();
