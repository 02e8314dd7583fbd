// Dragging, and comparing what a figure shows with what a call returns.
import assert from "node:assert/strict";
import { parseNumber, shows } from "./browser.mjs";

/** A phone, for `site.open`. */
export const phone = { viewport: { width: 380, height: 800 }, hasTouch: true };

async function centreOf(target) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function dragByMouse(target, dx, dy) {
  const [{ mouse }, { x, y }] = [target.page(), await centreOf(target)];
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + dx, y + dy, { steps: 4 });
  await mouse.up();
}

export async function dragByFinger(target, dx, dy) {
  const [page, { x, y }] = [target.page(), await centreOf(target)];
  const device = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [{ x, y }]);
  for (const share of [0.5, 1]) await touch("touchMove", [{ x: x + share * dx, y: y + share * dy }]);
  await touch("touchEnd", []);
}

/** A column of a data table holds these numbers. */
export function assertColumn(texts, values) {
  assert.equal(texts.length, values.length);
  for (const [i, text] of texts.entries())
    assert.ok(shows(parseNumber(text), values[i], 6), `row ${i} shows ${text}, not ${values[i]}`);
}

export function assertShows(shown, value, digits) {
  assert.ok(shows(shown, value, digits), `the page shows ${shown}, not ${value}`);
}
