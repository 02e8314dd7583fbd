#!/bin/sh
# Prints the path of a Chromium: the one in $CHROMIUM, one on PATH, or one that it installs.
set -e
find_chromium() {
  for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if command -v "$name"; then exit 0; fi
  done
}
find_chromium
if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
  (apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium) >&2
  find_chromium
fi
npx playwright-core install chromium >&2
node -p 'require("playwright-core").chromium.executablePath()'
