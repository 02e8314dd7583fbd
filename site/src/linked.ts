// The page that a shared link or an iframe opens: one figure, made from the address.
import { define } from "./embed.js";
import type { Figure } from "./figure/figure.js";
import { readLink } from "./figure/links.js";
import { messageOf } from "./format.js";

const place = document.querySelector("#figure") as HTMLElement;
const heading = document.querySelector("h1") as HTMLElement;

async function show() {
  try {
    const { tag, attributes } = readLink(location.hash);
    await define(tag);
    const figure = document.createElement(tag) as Figure<unknown, unknown>;
    for (const [name, text] of attributes) {
      // Anyone can write a link, so it may set nothing but the figure's own attributes.
      if (!figure.attributeNames?.includes(name))
        throw new Error(`This link sets ${name}, which ${tag} does not have.`);
      figure.setAttribute(name, text);
    }
    document.title = heading.textContent = figure.heading;
    place.replaceChildren(figure);
  } catch (error) {
    place.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent: messageOf(error) }));
  }
}

document.documentElement.classList.toggle("framed", window.top !== window);
addEventListener("hashchange", show);
void show();
