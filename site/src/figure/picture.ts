const painted = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "opacity"];
const shaped = ["stroke-linecap", "stroke-linejoin", "paint-order", "visibility"];
const lettered = ["font-family", "font-size", "font-weight", "font-style", "text-anchor", "dominant-baseline"];
const border = 12;

function make(name: string, attributes: Record<string, string | number>): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

function stylesOf(element: Element, names: string[]) {
  const style = getComputedStyle(element);
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
}

/** XML has no way to write control characters. */
const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

/** A copy that looks the same without the page's style sheets. */
function freeze(source: Element): Element {
  const kept = [...source.attributes].filter(({ name }) => !/^(aria-|data-|role$|class$|style$|tabindex$)/.test(name));
  const copy = make(source.localName, {
    ...Object.fromEntries(kept.map(({ name, value }) => [name, value])),
    ...stylesOf(source, [...painted, ...shaped, ...(source instanceof SVGTextContentElement ? lettered : [])]),
  });
  for (const child of source.childNodes) {
    if (child instanceof Text) copy.append(printable(child.data));
    else if (child instanceof Element && !child.matches(".cursor, .reach")) copy.append(freeze(child));
  }
  return copy;
}

/** The lines that a piece of text is broken into, each with its box. */
function linesOf(node: Text): { words: string; box: DOMRect }[] {
  const lines: { words: string; box: DOMRect }[] = [];
  const range = new Range();
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const [box, last] = [range.getBoundingClientRect(), lines.at(-1)];
    if (last?.box.top === box.top) {
      last.words += ` ${word}`;
      last.box.width = box.right - last.box.left;
    } else if (box.width > 0) lines.push({ words: word, box });
  }
  return lines;
}

/** One SVG file of what `view` shows: its plots, canvases and words, each where it stands. */
export function toSVG(view: HTMLElement, paper: string): string {
  const whole = view.getBoundingClientRect();
  const scale = view.offsetWidth / whole.width;
  const placeOf = (box: DOMRect) => ({
    x: (box.left - whole.left) * scale + border,
    y: (box.top - whole.top) * scale + border,
    width: box.width * scale,
    height: box.height * scale,
  });
  const [width, height] = [view.offsetWidth + 2 * border, view.offsetHeight + 2 * border];
  const picture = make("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  picture.append(make("rect", { width, height, fill: paper }));

  function add(node: Node, parent: Element) {
    if (node instanceof SVGSVGElement) {
      const { x, y } = placeOf(node.getBoundingClientRect());
      const group = picture.appendChild(make("g", { transform: `translate(${x},${y})` }));
      group.appendChild(freeze(node)).setAttribute("overflow", "visible");
    } else if (node instanceof HTMLCanvasElement) {
      const image = { href: node.toDataURL(), preserveAspectRatio: "none", style: "image-rendering:pixelated" };
      picture.append(make("image", { ...placeOf(node.getBoundingClientRect()), ...image }));
    } else if (node instanceof Text) {
      const style = { ...stylesOf(parent, lettered), fill: getComputedStyle(parent).color };
      for (const { words, box } of linesOf(node)) {
        const { x, y, width: textLength, height: tall } = placeOf(box);
        // Whoever opens the file may lack the page's font, and a wider one would run into the next words.
        const place = { x, y: y + 0.76 * tall, textLength, lengthAdjust: "spacingAndGlyphs" };
        picture.appendChild(make("text", { ...style, ...place })).append(printable(words));
      }
    } else if (node instanceof Element && !node.matches(".readout, .no-export, select, textarea")) {
      for (const child of node.childNodes) add(child, node);
    }
  }
  add(view, view);
  return new XMLSerializer().serializeToString(picture);
}
