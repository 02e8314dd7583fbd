import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export function launchChromium() {
  return chromium.launch({
    executablePath: execFileSync("js/scripts/chromium.sh", { encoding: "utf8" }).trim(),
    args: quiet,
  });
}
