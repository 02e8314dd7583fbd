// What the tests of the figures that are drawn on share.
import assert from "node:assert/strict";
import { control, settled } from "./browser.mjs";
import { traceByFinger, traceByMouse } from "./gestures.mjs";

/** A figure's parameters as they stand. */
export const parametersOf = (figure) => figure.evaluate((element) => element.p);

export async function press(figure, name, times = 1) {
  for (let i = 0; i < times; i++) await figure.getByRole("button", { name, exact: true }).click();
  return settled(figure);
}

export async function choose(figure, name, value) {
  if (typeof value === "number") await control(figure, name).fill(String(value));
  else await control(figure, name).selectOption(value);
  return settled(figure);
}

export async function typeOn(pad, ...keys) {
  for (const key of keys) await pad.press(key);
}

/** One quick stroke through points that are given as shares of the pad's width and height. */
export async function strokeOn(pad, points, { touch = false } = {}) {
  await pad.evaluate((element) => element.scrollIntoView({ block: "center", behavior: "instant" }));
  const box = await pad.locator(".reach").boundingBox();
  const pixels = points.map(([x, y]) => ({ x: box.x + x * box.width, y: box.y + y * box.height }));
  await (touch ? traceByFinger : traceByMouse)(pad.page(), pixels);
}

/** Opens the figure's link, and checks that it gives the same parameters and result. */
export async function assertLinkRestores(site, figure) {
  const value = await settled(figure);
  await press(figure, "Share");
  const page = await site.open(await figure.locator('textarea[name="link"]').inputValue());
  const copy = page.locator(await figure.evaluate((element) => element.localName));
  assert.deepEqual(await settled(copy), value);
  assert.deepEqual(await parametersOf(copy), await parametersOf(figure));
  await page.close();
}

export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const lawOf = (weights) => weights.map((weight) => weight / total(weights));
export const distance = (one, other) => total(Array.from(one, (value, i) => Math.abs(value - other[i])));
