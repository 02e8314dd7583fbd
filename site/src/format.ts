const minus = (text: string) => text.replace(/-/g, "−");

/** A number for people: `digits` significant figures, but never fewer than its whole part has. From `large` on it has an exponent. */
export function format(value: number, digits = 4, large = 1e7): string {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size < 1e-12) return "0";
  if (size >= large || size < 1e-4) return minus(value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e"));
  return minus(String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))));
}

/** A number with a fixed count of decimals, for columns that should line up. */
export function fixed(value: number, decimals = 2): string {
  return Number.isFinite(value) ? minus(value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "")) : format(value);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
