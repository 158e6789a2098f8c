// From a slider's move to redrawn charts, and the size of the small build.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { browse } from "./test/browser.mjs";

const { browser, origin, close } = await browse("site");
for (const [name, knob, values] of [["banner", "tiers.0.ramp.from", [70, 72, 74, 76, 78]], ["bag-105", "copies", [13, 14, 15, 16, 17]]]) {
  const page = await browser.newPage();
  await page.goto(`${origin}/#${new URLSearchParams({ spec: readFileSync(`../specs/${name}.toml`, "utf8") })}`);
  await page.waitForSelector("#analysis svg");
  const times = [];
  for (const value of [...values, ...values, ...values]) {
    times.push(await page.evaluate(([knob, value]) => new Promise((resolve) => {
      const [slider, start] = [document.querySelector(`[name="${knob}"]`), performance.now()];
      const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      new MutationObserver(painted).observe(document.querySelector("#analysis .result"), { childList: true });
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
    }), [knob, value]));
  }
  console.log(`${name}.toml, slider to painted charts: median ${times.toSorted((a, b) => a - b)[7].toFixed(0)} ms`);
}
await close();
const size = ["draw.wasm", "draw.js", "native.js", "playing.js"].reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`), { level: 9 }).length, 0);
console.log(`fairdraw/draw, gzipped: ${(size / 1000).toFixed(0)} kB`);
