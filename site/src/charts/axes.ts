import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import { svg } from "lit";
import { format } from "../format.js";

export interface Axis {
  label: string;
  /** By default the extent of the marks. */
  domain?: [number, number];
  log?: boolean;
  /** Ticks stand only at whole numbers. */
  whole?: boolean;
  /** The domain reaches 0. */
  zero?: boolean;
  ticks?: number[];
  format?: (value: number) => string;
}

export type Scale = ScaleContinuousNumeric<number, number>;

/** A plot's scales, and the edges of its area in pixels. */
export interface Frame {
  x: Scale;
  y: Scale;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export const margin = { top: 26, right: 14, bottom: 44, left: 48 };
/** About how wide a character of a tick is. */
export const characterWidth = 7.5;

/** A logarithmic axis does not stretch down to values that are 0 but for rounding. */
const roundingError = 1e-12;

/** The least and greatest values that an axis can show. */
export function extent(lists: Iterable<ArrayLike<number>>, log = false): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (let i = 0; i < list.length; i++) {
      const value = list[i] as number;
      if (!Number.isFinite(value) || (log && value < roundingError)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return low <= high ? [low, high] : [log ? 0.1 : 0, 1];
}

export function scaleOf(axis: Axis, values: ArrayLike<number>[], range: [number, number]): Scale {
  let [low, high] = axis.domain ?? extent(axis.zero ? [...values, [0]] : values, axis.log);
  if (Math.abs(high - low) <= 1e-12 * Math.max(1, Math.abs(low))) {
    [low, high] = axis.log ? [low / 10, high * 10] : [axis.zero ? low : low - 1, high + 1];
  }
  return (axis.log ? scaleLog() : scaleLinear()).domain([low, high]).range(range);
}

export function wordsFor(axis: Axis, value: number): string {
  return (axis.format ?? format)(value);
}

/** About how many ticks suit an upright axis of this height. */
export const ticksIn = (pixels: number) => Math.max(2, Math.min(6, Math.floor(pixels / 40)));

function ticksOf(axis: Axis, scale: Scale, count: number): number[] {
  if (axis.ticks) return thin(axis.ticks, count);
  const ticks = scale.ticks(count);
  if (!axis.log) return axis.whole ? ticks.filter(Number.isInteger) : ticks;
  const powers = ticks.filter((tick) => Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) < 1e-9);
  return thin(powers.length > 1 ? powers : ticks, count + 1);
}

function thin(ticks: number[], most: number): number[] {
  return ticks.filter((_, i) => i % Math.ceil(ticks.length / Math.max(1, most)) === 0);
}

/** Cuts the middle from words that would not fit in `pixels`. Names often differ only at their ends. */
function shorten(words: string, pixels: number): string {
  const most = Math.max(4, Math.floor(pixels / characterWidth));
  return words.length > most ? `${words.slice(0, most - 3)}…${words.slice(-2)}` : words;
}

/** The words of ticks. A name may be cut to `pixels`. A number never is, and has the digits that tell it from the next. */
function namer(axis: Axis, ticks: number[], pixels: number): (tick: number) => string {
  const { format: name } = axis;
  if (name)
    return (tick) =>
      Number.isNaN(Number(name(tick).replace(/[,−%]/g, ""))) ? shorten(name(tick), pixels) : name(tick);
  const [first = 0, second = first + 1] = ticks;
  const digits = Math.max(4, 2 + Math.floor(Math.log10(Math.abs(first / (second - first)))));
  return (tick) => format(tick, Math.min(15, digits), 1e6);
}

/** Both axes with their labels. The upright one's label lies flat above it, so that no one tilts their head. */
export function axes({ x, y, left, right, top, bottom }: Frame, across: Axis, up: Axis, grid = true) {
  const candidates = ticksOf(across, x, across.ticks?.length ?? Math.max(2, Math.floor((right - left) / 64)));
  const acrossName = namer(across, candidates, 10 * characterWidth);
  const widest = Math.max(2, ...candidates.map((tick) => acrossName(tick).length)) * characterWidth;
  const acrossTicks = thin(candidates, Math.floor((right - left) / (widest + 8)) + (across.ticks ? 0 : 1));
  const upTicks = ticksOf(up, y, up.ticks ? Math.max(2, Math.floor((bottom - top) / 16)) : ticksIn(bottom - top));
  const upName = namer(up, upTicks, left + 5);
  return svg`<g aria-hidden="true">
    ${upTicks.map(
      (tick) => svg`
        <line class=${tick === 0 && grid ? "rule" : "grid"} x1=${grid ? right : left - 4} x2=${left} y1=${y(tick)} y2=${y(tick)}></line>
        <text class="tick" x=${left - 7} y=${y(tick)} dy="0.33em" text-anchor="end">${upName(tick)}</text>`,
    )}
    <line class="rule" x1=${left} x2=${right} y1=${bottom} y2=${bottom}></line>
    ${acrossTicks.map(
      (tick) => svg`
        <line class="rule" x1=${x(tick)} x2=${x(tick)} y1=${bottom} y2=${bottom + 4}></line>
        <text class="tick" x=${x(tick)} y=${bottom + 18} text-anchor="middle">${acrossName(tick)}</text>`,
    )}
    <text class="label" x=${(left + right) / 2} y=${bottom + 38} text-anchor="middle">${across.label}</text>
    <text class="label" x="0" y=${top - 13}>${up.label}</text>
  </g>`;
}
