import { noChange } from "lit";
import { type AttributePart, Directive, directive } from "lit/directive.js";

type Styles = Record<string, string | number | undefined>;

class StyleMap extends Directive {
  render(_styles: Styles) {
    return noChange;
  }

  override update({ element: { style } }: AttributePart, [styles]: [Styles]) {
    style.cssText = "";
    for (const [name, value = ""] of Object.entries(styles)) {
      style.setProperty(name.replace(/[A-Z]/g, "-$&").toLowerCase(), String(value));
    }
    return noChange;
  }
}

/** For `style=${styleMap({…})}`. Lit's own writes the attribute at first, which a strict page refuses. */
export const styleMap = directive(StyleMap);
