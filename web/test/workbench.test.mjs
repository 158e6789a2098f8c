import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { browse, fairdraw } from "./browser.mjs";

const { browser, origin, close } = await browse("site");
after(close);

const HOSTILE = "<img src=x onerror=alert(1)>";
const HOSTILE_SPEC = `kind = "bag"\nitems = { "${HOSTILE}" = 2, b = 1 }\npromises = ["max(streak('${HOSTILE}')) < 2"]`;
const example = (name) => readFileSync(`../specs/${name}.toml`, "utf8");

/** Opens the workbench. The test fails on an error, a dialog, or a request to anywhere else. */
async function open(t, keys, url = `${origin}/#${new URLSearchParams(keys)}`) {
  const context = await browser.newContext();
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(15_000);
  context.on("request", (request) => request.url().startsWith(url.split("/").slice(0, 3).join("/")) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  t.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  return page;
}

const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
const click = (page, name, role = "button") => page.getByRole(role, { name, exact: true }).click();

test("editing a spec shows the right figures, and a broken one is marked in place", async (t) => {
  const page = await open(t, {});
  await sees(page, "[data-table=rates] tr", /featured\s*1.07%/);
  await page.fill("#spec", 'kind = "weighted"\nitems = { sword = 1, junk = 7 }');
  await sees(page, "[data-table=rates] tr", /sword\s*12.5%/);
  await page.fill("#question", "mean(wait(sword))");
  await click(page, "Ask");
  await sees(page, "#answer", "= 8 (exact)");
  await page.fill("#spec", 'kind = "weighted"\nitmes = { sword = 1 }');
  await sees(page, "#problem", 'Line 2: unknown key "itmes"; did you mean "items"?');
  assert.equal(await page.textContent("#backdrop mark"), "itmes = { sword = 1 }");
});

test("a monster's drop is analysed, and its worth charted", async (t) => {
  const page = await open(t, { spec: example("wolf") });
  await sees(page, "#analysis tr", /hide\s*40%/);
  await page.fill("#question", "worth()");
  await click(page, "Ask");
  await sees(page, "#answer", "on average");
});

test("sliders change the text and the charts, and the URL keeps the design", async (t) => {
  const page = await open(t, { spec: example("banner") });
  const curve = () => page.locator("#analysis polyline").first().getAttribute("points");
  const before = await curve();
  await page.getByRole("slider", { name: "tiers.0.certain", exact: true }).fill("50");
  await sees(page, "[data-table=waits] tr", /^5.*50$/);
  assert.notEqual(await curve(), before);
  await page.waitForURL(/certain\+%3D\+50/);
  await page.reload();
  await sees(page, "[data-table=waits] tr", /^5.*50$/);
  assert.equal(await (await open(t, {}, page.url())).inputValue("#spec"), example("banner").replace("90", "50"));

  await page.selectOption("#gallery", "boss");
  await page.getByRole("slider", { name: "luck (input)" }).fill("50");
  await sees(page, "[data-table=rates] tr", /sword\s*45.2%/);
});

test("promises, tuning and comparing", async (t) => {
  const page = await open(t, { spec: `promises = ["rate(grunt) <= 35%"]\n${example("no-repeat")}`, tab: "compare" });
  await click(page, "Pin this design");
  await click(page, "Promises and goals", "tab");
  await sees(page, "#goals .result", "BROKEN");
  await page.fill("#goal", "rate(grunt) = 30%");
  await click(page, "Tune");
  await sees(page, "#goals .result", "1 of 1 promises proved");
  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await sees(page, "#compare [data-table=rates] tr", /grunt\s*40.32%\s*30%/);
});

test("a dropped log is audited, and a pasted one identified", async (t) => {
  const page = await open(t, { spec: 'preset = "uniform"' });
  const pieces = fairdraw("draw", "7-bag", "-n", "400", "--seed", "1");
  await sees(page, "#analysis", "equally often");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "game.txt"));
    return transfer;
  }, pieces);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await sees(page, "#log .result", "Inconsistent");
  await page.fill("#pasted", pieces.replaceAll("\n", ""));
  await click(page, "What made it?");
  await sees(page, "#log .result", "most probably comes from 7-bag");
});

test("long work can be cancelled", async (t) => {
  const page = await open(t, { spec: 'preset = "tgm3"' });
  await click(page, "Cancel");
  await sees(page, "#analysis", "Cancelled");
  await page.selectOption("#gallery", "nes");
  await sees(page, "#analysis", "J > T > Z > J");
});

test("a round of falling blocks", async (t) => {
  const page = await open(t, { spec: 'preset = "7-bag"', tab: "play" });
  await click(page, "Start");
  for (let piece = 0; piece < 30 && !(await page.textContent(".status")).includes("over"); piece++) {
    for (const key of ["ArrowLeft", "ArrowUp", "Space"]) await page.keyboard.press(key);
  }
  await sees(page, ".status", "Game over");
  const droughts = (await page.locator(".meter > :nth-child(3n)").allTextContents()).map(Number);
  assert.ok(droughts.length === 7 && Math.min(...droughts) === 0 && Math.max(...droughts) <= 12);
  await click(page, "Play again");
  await sees(page, ".status", /^0 lines · 1 piece/);
});

test("a round of whack-a-mole", async (t) => {
  const spec = 'kind = "bag"\nitems = { mole = 3 }\nspawner = { slots = [2, 2], tick_ms = 30, lifetime = 9999, scores = { mole = 100 } }';
  const page = await open(t, { spec, tab: "play" });
  await click(page, "Start");
  for (const score of [100, 200, 300]) {
    await page.locator(".board [data-item]").first().click();
    await sees(page, ".status", `Score ${score}`);
  }
  await sees(page, ".status", "Game over");
});

test("a round of pulls, with the live odds", async (t) => {
  const page = await open(t, { spec: 'kind = "bag"\nitems = { a = 10, b = 1 }', tab: "play" });
  await click(page, "Pull ten");
  await sees(page, "#game .meter", "100%");
  await click(page, "Pull one");
  await sees(page, "#game .meter", /^a10b1$/);
});

test("an item named like a tag is text in every view", async (t) => {
  const page = await open(t, { spec: HOSTILE_SPEC, name: HOSTILE, pinned: HOSTILE_SPEC, pinnedName: HOSTILE });
  for (const tab of ["analysis", "goals", "odds", "compare", "play", "log"]) {
    await page.click(`[data-tab=${tab}]`);
    if (tab === "log") await page.fill("#pasted", `${HOSTILE}\nb`).then(() => click(page, "Is it this design?"));
    await sees(page, `#${tab} :is(.result, #game)`, HOSTILE);
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("and in every report, which needs no network", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "fairdraw-"));
  const [spec, log, report] = [`${HOSTILE}.toml`, "log.txt", "report.html"].map((name) => join(folder, name));
  writeFileSync(spec, HOSTILE_SPEC);
  writeFileSync(log, `${HOSTILE}\nb\n`);
  const commands = [["analyze", spec], ["simulate", spec, "-n", "999", "--seed", "1"], ["compare", spec, spec], ["odds", spec], ["audit", spec, log], ["identify", log, spec]];
  for (const command of commands) {
    fairdraw(...command, "--html", report);
    const page = await open(t, {}, `file://${report}`);
    await sees(page, ".report", HOSTILE);
    assert.equal(await page.locator("img, script, link").count(), 0);
  }
});
