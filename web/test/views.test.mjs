// What follows from a design: reports, promises, tuning, comparing and audits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fairdraw } from "./browser.mjs";
import { button, click, dropFile, example, field, go, holds, open, saved, sees, seesResult, seesRow, slider, typeAtEnd } from "./workbench.mjs";

const LOOT = 'kind = "weighted"\nitems = { sword = 1, junk = 7 }\n';
const SLOW = 'preset = "tgm3"\n';

async function tune(page, goal, number) {
  await page.getByLabel("Goals, one a line").fill(goal);
  await page.getByRole("checkbox", { name: number, exact: true }).check();
  await click(page, "Tune");
}

test("a question is picked or typed, and its answer follows the design", async (t) => {
  const page = await open(t, { spec: LOOT, tab: "ask" });
  await field(page, "Item of the question").selectOption("sword");
  await click(page, "Use this question");
  await seesResult(page, "12.5%");
  await page.getByLabel("Or type one").fill("wait(sword)");
  await click(page, "Ask");
  await page.locator(".result svg").waitFor();
  await field(page, "junk: weight or chance").fill("3");
  await seesResult(page, /4 on average/);
});

test("every drop, a sweep of an input, and where an item drops", async (t) => {
  const page = await open(t, { spec: example("boss") });
  await slider(page, "luck").fill("50");
  await seesRow(page, /sword\s*45.2%/);
  await field(page, "Show").selectOption("what luck does");
  await seesResult(page, "sword goes from 27.1% to 45.2%");
  await dropFile(page, "game.toml", example("game"));
  await go(page, "Odds");
  await field(page, "Show").selectOption("where gold drops");
  await seesResult(page, "The best of 4 sources of Gold is Elder dragon");
});

test("a chart gives its values on hover", async (t) => {
  const page = await open(t, { spec: example("banner") });
  await seesResult(page, "featured");
  assert.ok((await page.locator(".result svg title").allTextContents()).some((text) => /^draw: \d+.*\d%/s.test(text)));
});

test("gameboy shows the table of two draws that its odds depend on", async (t) => {
  const page = await open(t, { spec: 'preset = "gameboy"' });
  await seesResult(page, "I");
  assert.ok((await page.locator("[data-table=transitions] tbody tr").count()) >= 49);
});

test("advice names the page's controls, never an option", async (t) => {
  const items = Array.from({ length: 60 }, (_, place) => `item${place} = ${place + 1}`);
  const page = await open(t, { spec: `kind = "history"\nwindow = 1\nrolls = 2\nitems = { ${items.join(", ")} }` });
  await seesResult(page, "“In detail”");
  assert.doesNotMatch(await page.textContent("main"), /--[a-z]/);
  await go(page, "Audit a log");
  await dropFile(page, "log.csv", "player,item\nann,item1\nann,item2\nbob,item1\nbob,item4\n");
  await seesResult(page, "“One run for each” set to none");
  assert.doesNotMatch(await page.textContent("main"), /--[a-z]/);
  await go(page, "Analysis");
  await dropFile(page, "notes.csv", "who,said\nann,hello\nbob,goodbye\n");
  await sees(page, ".unread", "“The weights are in the column”");
  assert.doesNotMatch(await page.textContent(".unread"), /--[a-z]|COLUMN/);
});

test("a saved report is this design's, with its spec and inputs", async (t) => {
  const page = await open(t, { spec: example("boss"), with: "luck=50" });
  await seesRow(page, /sword\s*45.2%/);
  const html = await saved(page, "Save as HTML");
  for (const part of [/45\.2%/, /luck (is |= |of )?50/, /\[inputs\]|inputs =/]) assert.match(html, part);
  assert.match(await saved(page, "Save as Markdown"), /\| sword \| 45\.2%/);
  assert.match(await saved(page, "Save as CSV"), /^sword,/m);

  await typeAtEnd(page, "oops");
  await sees(page, "main", "no results until");
  assert.equal(await button(page, "Save as HTML").count(), 0);
  await dropFile(page, "slow.toml", SLOW);
  await sees(page, ".outdated", "working");
  assert.ok(await button(page, "Save as HTML").isDisabled());
});

test("long work stops when cancelled, and is kept when the tab changes", async (t) => {
  const page = await open(t, { spec: SLOW });
  await click(page, "Cancel");
  await sees(page, "#analysis", "Cancelled");
  assert.equal(await button(page, "Cancel").count(), 0);

  await click(page, "Try again");
  await button(page, "Cancel").waitFor();
  await go(page, "Questions");
  await button(page, "Cancel").waitFor({ state: "detached", timeout: 120_000 });
  await go(page, "Analysis");
  assert.equal(await page.getAttribute(".result", "aria-busy"), "false");
});

test("tuning asks for a goal, proposes, and is undone", async (t) => {
  const page = await open(t, { spec: LOOT, tab: "goals" });
  await click(page, "Tune");
  await sees(page, ".error", "Pick or type a goal first");
  await tune(page, "rate(sword) = 50%", "sword: weight");
  await button(page, "Accept these numbers").waitFor();
  assert.equal(await saved(page), LOOT);
  await click(page, "Accept these numbers");
  await sees(page, "td.rate", "50%");
  await page.keyboard.press("Control+z");
  await sees(page, "td.rate", "12.5%");
  assert.equal(await saved(page), LOOT);
});

test("a proposal is marked out of date once the design changes", async (t) => {
  const page = await open(t, { spec: LOOT, tab: "goals" });
  await tune(page, "rate(sword) = 50%", "sword: weight");
  await button(page, "Accept these numbers").waitFor();
  await field(page, "junk: weight or chance").fill("9");
  await sees(page, "#goals", "The proposal is out of date");
  assert.equal(await button(page, "Accept these numbers").count(), 0);
  await page.reload();
  await go(page, "Promises and goals");
  await holds(page.getByLabel("Goals, one a line"), "rate(sword) = 50%");
});

test("an audit follows the design, the inputs and the file", async (t) => {
  const spec = 'kind = "weighted"\ninputs = { luck = { min = 1, max = 9, default = 1 } }\nitems = { sword = { weight = "luck" }, junk = 9 }\n';
  const page = await open(t, { spec, tab: "log" });
  await dropFile(page, "even.csv", "item,count\nsword,500\njunk,500\n");
  await seesResult(page, "Inconsistent");
  await slider(page, "luck").fill("9");
  await seesResult(page, /Consistent/);
  await field(page, "junk: weight or chance").fill("81");
  await seesResult(page, "Inconsistent");
  await dropFile(page, "even.csv", "item,count\nsword,100\njunk,900\n");
  await seesResult(page, /Consistent/);
});

test("the open design is among what may have made a log", async (t) => {
  const page = await open(t, { spec: 'kind = "bag"\ncopies = 3\nitems = ["I", "J", "L", "O", "S", "T", "Z"]', name: "mine", tab: "log" });
  await page.getByLabel("What came").fill(fairdraw("draw", "7-bag", "-n", "400", "--seed", "1"));
  await field(page, "Question").selectOption("What made it?");
  await seesResult(page, "most probably comes from 7-bag");
  await seesRow(page, /^mine/);
});

test("a promise keeps its meaning, whatever is counted by", async (t) => {
  const spec = `promises = ["rate(sword) <= 20%"]\n${LOOT}[drops.chest]\nrolls = { main = 5 }\n`;
  const page = await open(t, { spec, tab: "goals" });
  await seesResult(page, /1 of 1 promises? proved/);
  await field(page, "Count by").selectOption("drops of chest");
  await page.getByLabel("The new promise").fill("rate(sword) >= 40%");
  await click(page, "Promise it");
  await seesResult(page, "2 of 2 promises proved");
  assert.match(await saved(page), /"chest: rate\(sword\) >= 40%"/);
});

test("comparing says which side is broken and what differs, and the pin can be seen and removed", async (t) => {
  const page = await open(t, { spec: example("boss"), pinned: "kind = 3", tab: "compare" });
  await sees(page, ".error", "The pinned design has a fault");
  await page.getByText("See the pinned design").click();
  await sees(page, "pre", "kind = 3");
  await click(page, "Pin this design");
  await seesResult(page, "the same");
  await dropFile(page, "game.toml", example("game"));
  await seesResult(page, "the drop bandit is new");
  await typeAtEnd(page, "oops");
  await sees(page, "#compare .error", "The open design has a fault");
  assert.ok(await button(page, "Pin this design").isDisabled());
  await click(page, "Unpin");
  await sees(page, "#compare", "Pin this design, and then edit it");
});
