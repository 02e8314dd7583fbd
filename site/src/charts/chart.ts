import { leastIndex } from "d3-array";
import { html, nothing, svg } from "lit";
import { type Axis, axes, extent, type Frame, margin, scaleOf, ticksIn, wordsFor } from "./axes.js";
import { legend, readout } from "./legend.js";
import type { Mark } from "./marks.js";
import { panel } from "./panel.js";

export interface Chart {
  /** Shown above it, and read out for it. */
  title: string;
  x: Axis;
  y: Axis;
  /** Drawn in order. A mark that is `false` or undefined is left out. */
  marks: (Mark | false | undefined)[];
  /** In pixels. By default it follows the width. */
  height?: number;
  /** Your own svg, under the marks. */
  under?: (frame: Frame) => unknown;
  /** Your own svg, such as handles, over the marks. */
  over?: (frame: Frame) => unknown;
}

function frameOf(spec: Chart, marks: Mark[], width: number, height: number): Frame {
  const [left, right, top, bottom] = [margin.left, width - margin.right, margin.top, height - margin.bottom];
  const spans = marks.map(({ x, pad = 0 }) => extent([x], spec.x.log).map((end, i) => end + (i ? pad : -pad)));
  const y = scaleOf(
    spec.y,
    marks.flatMap((mark) => mark.y),
    [bottom, top],
  );
  const [low = 0, high = 1] = y.domain();
  if (!spec.y.domain && spec.y.log) y.domain([low / 1.5, high * 1.5]);
  else if (!spec.y.domain) y.nice(ticksIn(bottom - top));
  return { x: scaleOf(spec.x, spans, [left, right]), y, left, right, top, bottom };
}

/** What the named marks say at the point of theirs that is nearest the pointer. */
function read(spec: Chart, marks: Mark[], { x, left, right }: Frame, pixel: number) {
  if (pixel < left || pixel > right) return undefined;
  const distance = (value: number) => Math.abs(x(value) - pixel);
  const nearest = marks.flatMap((mark) => {
    const i = mark.label ? (leastIndex(Array.from(mark.x), distance) ?? -1) : -1;
    return i < 0 ? [] : [{ mark, i, at: mark.x[i] as number }];
  });
  const at = nearest[leastIndex(nearest, (point) => distance(point.at)) ?? -1]?.at;
  if (at === undefined) return undefined;
  const readings = nearest
    .filter((point) => point.at === at)
    .map(({ mark, i }) => ({
      label: mark.label ?? "",
      color: mark.color,
      text: mark.y.map((values) => wordsFor(spec.y, values[i] as number)).join(" to "),
    }));
  return { pixel: x(at), heading: `${spec.x.label}: ${wordsFor(spec.x, at)}`, readings };
}

/** Lines, bands, bars and dots on labelled axes, with a legend and a readout under the pointer. */
export function chart(spec: Chart) {
  const marks = spec.marks.filter((mark) => !!mark);
  return panel(({ width, pointer, ...room }) => {
    const height = spec.height ?? room.height;
    const frame = frameOf(spec, marks, width, height);
    const { left, right, top, bottom } = frame;
    const found = pointer && read(spec, marks, frame, pointer[0]);
    // The inner svg clips the marks, with a little room for the width of a line.
    const [clipX, clipY, clipWidth, clipHeight] = [left - 4, top - 4, right - left + 8, bottom - top + 7];
    return html`<div class="title">${spec.title}</div>
      ${legend(marks)}
      <div class="stack">
        <svg class="plot" width=${width} height=${height} role=${spec.over ? "group" : "img"} aria-label=${spec.title}>
          ${axes(frame, spec.x, spec.y)} ${spec.under?.(frame)}
          <svg x=${clipX} y=${clipY} width=${clipWidth} height=${clipHeight} pointer-events="none"
            viewBox="${clipX} ${clipY} ${clipWidth} ${clipHeight}">${marks.map((mark) => mark.draw(frame))}</svg>
          ${found ? svg`<line class="rule cursor" x1=${found.pixel} x2=${found.pixel} y1=${top} y2=${bottom}></line>` : nothing}
          ${spec.over?.(frame)}
        </svg>
        ${found ? readout(found.pixel, width, found.heading, found.readings) : nothing}
      </div>`;
  });
}
