// node site/test/screenshots.mjs FOLDER PAGE… writes each page at 380 and 1280 pixels, light and dark.
import { settleAll, startSite } from "./browser.mjs";

const [folder, ...names] = process.argv.slice(2);
const site = await startSite();
try {
  for (const name of names) {
    for (const width of [1280, 380]) {
      const page = await site.open(`${name}.html`, { viewport: { width, height: 900 } });
      await settleAll(page);
      for (const colorScheme of ["light", "dark"]) {
        const stem = `${folder}/${name}-${width}-${colorScheme}`;
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: `${stem}.png`, fullPage: true });
        const figures = await page.locator("[data-figure]").all();
        for (const [i, figure] of figures.entries()) await figure.screenshot({ path: `${stem}-figure${i + 1}.png` });
      }
      for (const fault of page.faults) console.error(`${name}: ${fault}`);
      await page.close();
    }
  }
} finally {
  await site.close();
}
