import { negligible } from "../../js/src/guarantee.js";

const minus = (text: string) => text.replace(/-/g, "−");

/** A number for people: `digits` significant figures, but never fewer than its whole part has. From `large` on it has an exponent. */
export function format(value: number, digits = 4, large = 1e7): string {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  return Math.abs(value) < 1e-12 ? "0" : spell(value, digits, large);
}

function spell(value: number, digits: number, large = 1e7): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size >= large || size < 1e-4) return minus(value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e"));
  return minus(String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))));
}

export type Format = (value: number, digits?: number) => string;

function toward(side: 1 | -1): Format {
  return (value, digits = 4) => {
    if (!Number.isFinite(value) || value === 0) return format(value);
    const exponent = Number(value.toExponential().split("e")[1]);
    const figures = exponent < 7 ? Math.max(digits, exponent + 1) : digits;
    const nearest = Number(value.toPrecision(figures));
    return spell(side * nearest >= side * value ? nearest : nearest + side * 10 ** (exponent + 1 - figures), digits);
  };
}

/** A guarantee, rounded upward so that it is still one. */
export const atMost = toward(1);
/** A lower limit, rounded downward. */
export const atLeast = toward(-1);

/** Drops what is only a result's `rounding`: a value that near a short decimal, such as 0 or 40, becomes it. */
export function denoise(values: ArrayLike<number> | undefined, result: object | undefined): number[] {
  const rounding = negligible({ rounding: 0, ...result });
  const decimals = Math.max(0, Math.min(100, -Math.ceil(Math.log10(rounding)) - 2));
  return Array.from(values ?? [], (value) => {
    const short = Number(value.toFixed(decimals)) + 0;
    return Math.abs(value - short) <= rounding ? short : value;
  });
}

/** A number with a fixed count of decimals, for columns that should line up. */
export function fixed(value: number, decimals = 2): string {
  return Number.isFinite(value) ? minus(value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "")) : format(value);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
