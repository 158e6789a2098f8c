// How quickly the workbench answers, and what is downloaded.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { browse } from "./test/browser.mjs";

const { browser, origin, close } = await browse("site");
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(0);
const kilobytes = (files) => (files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0) / 1000).toFixed(0);

async function open(spec) {
  const page = await browser.newPage();
  await page.goto(`${origin}/#${new URLSearchParams({ spec })}`);
  await page.waitForSelector(".result[aria-busy=false]");
  return page;
}

/** From a control's taking each value until what is in `selector` has changed and been painted. */
async function timesOf(page, label, values, selector) {
  const times = [];
  for (const value of values) {
    times.push(await page.getByLabel(label, { exact: true }).evaluate((control, change) => new Promise((resolve) => {
      const [part, start] = [document.querySelector(change.selector), performance.now()];
      const before = part.textContent;
      const painted = () => setTimeout(() => resolve(performance.now() - start));
      const look = () => (part.textContent === before ? requestAnimationFrame(look) : painted());
      control.value = change.value;
      control.dispatchEvent(new Event("input"));
      look();
    }), { value, selector }));
    await page.waitForSelector(".result[aria-busy=false]");
  }
  return times;
}

/** No value comes twice, as results are kept. */
const from = (first) => Array.from({ length: 15 }, (_, step) => first + step);

for (const [name, label, values] of [["banner", "5: rises from try", from(55)], ["bag-105", "copies of everything", from(16)]]) {
  const page = await open(readFileSync(`../specs/${name}.toml`, "utf8"));
  await page.getByRole("tab", { name: "Sliders" }).click();
  console.log(`${name}.toml, slider to painted charts: median ${median(await timesOf(page, label, values, ".result > div"))} ms`);
  await page.close();
}

const rows = Array.from({ length: 2000 }, (_, row) => `item${row} = ${1 + (row % 50)}`);
const grid = await open(`kind = "weighted"\n[items]\n${rows.join("\n")}\n`);
await grid.getByText("%").and(grid.locator("td.rate")).first().waitFor();
const keys = await timesOf(grid, "item0: weight or chance", from(2).map((weight) => 100 * weight), "td.rate");
const frames = await grid.locator(".rows").first().evaluate(async (scroller) => {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < 300; ) {
    scroller.scrollTop += 200;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
});
console.log(`2,000 rows, a key to the painted true rate: median ${median(keys)} ms`);
console.log(`2,000 rows, a frame while scrolling: median ${median(frames)} ms, worst ${Math.max(...frames).toFixed(0)} ms`);

const fetched = new Set();
const context = await browser.newContext();
context.on("request", (request) => fetched.add(`site${new URL(request.url()).pathname.replace(/\/$/, "/index.html")}`));
const page = await context.newPage();
await page.goto(origin, { waitUntil: "networkidle" });
console.log(`The first view, gzipped: ${kilobytes([...fetched])} kB`);
await page.getByRole("button", { name: "A blank loot table" }).click();
await page.waitForSelector(".result[aria-busy=false]");
console.log(`With a design open and analysed, gzipped: ${kilobytes([...fetched])} kB`);
await close();

console.log(`fairdraw/draw, gzipped: ${kilobytes(["dist/draw.global.js"])} kB`);
