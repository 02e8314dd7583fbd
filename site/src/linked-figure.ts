import { define } from "./embed.js";
import type { Figure } from "./figure/figure.js";
import { readLink } from "./figure/links.js";
import { messageOf } from "./format.js";

/** Fills `#figure` with the figure that the page's address describes. */
export async function showLinkedFigure(): Promise<void> {
  const [place, heading] = [document.querySelector("#figure"), document.querySelector("h1")] as [Element, Element];
  document.documentElement.classList.toggle("framed", window.top !== window);
  try {
    const { tag, attributes } = readLink(location.hash);
    await define(tag);
    const figure = document.createElement(tag) as Figure<unknown, unknown>;
    if (!figure.attributeNames) throw new Error(`${tag} cannot be shown from a link.`);
    for (const [name, text] of attributes) {
      // Anyone can write a link, so it may set nothing but the figure's own attributes.
      if (!figure.attributeNames.includes(name)) throw new Error(`This link sets ${name}, which ${tag} does not have.`);
      figure.setAttribute(name, text);
    }
    document.title = heading.textContent = figure.heading;
    place.replaceChildren(figure);
  } catch (error) {
    place.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent: messageOf(error) }));
  }
}
