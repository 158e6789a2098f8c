// The main paths in Firefox, with its own file choosers and downloads.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { launch } from "puppeteer-core";
import { pathOf, serve } from "./browser.mjs";

const folder = mkdtempSync(join(tmpdir(), "fairdraw-"));
const { origin, stop } = await serve("site");
const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? pathOf("firefox-esr"),
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": folder },
  defaultViewport: { width: 1400, height: 900 },
});
after(() => Promise.all([browser.close(), stop()]));

const page = await browser.newPage();
const faults = [];
page.setDefaultTimeout(60_000);
page.on("pageerror", (error) => faults.push(error));

const click = (text) => page.locator(`::-p-xpath(//button[starts-with(normalize-space(), "${text}")])`).click();

function sees(selector, pattern) {
  const isThere = (own, source) => [...document.querySelectorAll(own)].some((part) => new RegExp(source).test(part.textContent));
  return page.waitForFunction(isThere, {}, selector, pattern.source);
}

async function choose(name, text) {
  writeFileSync(join(folder, name), text);
  const [chooser] = await Promise.all([page.waitForFileChooser(), page.locator("input[type=file]").click()]);
  await chooser.accept([join(folder, name)]);
}

async function download(button, name) {
  const path = join(folder, name);
  await click(button);
  for (let tries = 0; tries < 300 && !(existsSync(path) && statSync(path).size > 0); tries++) await setTimeout(100);
  return readFileSync(path, "utf8");
}

test("a sheet is opened, changed, saved, audited and played in Firefox", async () => {
  await page.goto(origin);
  await choose("cave.csv", "Item,Weight\nGold Coin,3\nRuby,1\n");
  await sees(".result tr", /Ruby\s*25%/);
  await page.locator("[aria-label='Ruby: weight or chance']").fill("3");
  await sees(".result[aria-busy=false] tr", /50%/);
  assert.match(await download("Save the design", "cave.toml"), /Ruby = 3/);
  assert.match(await download("Save as HTML", "cave analysis.html"), /50%/);

  await page.reload();
  await click("Undo");
  await click("Text");
  await sees(".cm-content", /Ruby = 1/);

  await click("Audit a log");
  await choose("log.csv", "item,count\nGold Coin,500\nRuby,500\n");
  await sees(".result", /Inconsistent/);

  await click("Playtest");
  await click("Open ten");
  await sees(".status", /10 so far/);
  assert.deepEqual(faults, []);
});
