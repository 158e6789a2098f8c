// Starting from a file, a paste, an example or a link; and when that goes wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, click, dropFile, example, field, linkWith, open, paste, saved, sees, seesResult, seesRow, visit } from "./workbench.mjs";

const LOOT = 'kind = "weighted"\nitems = { sword = 1, junk = 7 }\n';

test("the first view needs no WebAssembly", async (t) => {
  const fetched = [];
  const page = await open(t, {}, { before: (context) => context.on("request", (request) => fetched.push(request.url())) });
  await sees(page, "h2", "Nobody waits for ever");
  assert.deepEqual(fetched.filter((url) => /worker|jobs/.test(url)), []);
});

test("every example of the gallery opens, with a report", async (t) => {
  const page = await open(t);
  const tiles = page.locator("section button.tile");
  await tiles.first().waitFor();
  for (const tile of await tiles.all()) {
    await tile.click();
    await seesResult(page, "%");
    await click(page, "New or open");
  }
});

test("a sheet or a spec that is dropped or pasted opens as the design", async (t) => {
  const page = await open(t, { spec: LOOT });
  await dropFile(page, "cave.csv", "Item;Weight\nGold Coin;3\nRuby;1\n");
  await seesRow(page, /Ruby\s*25%/);
  await sees(page, "aside .note", /Weight/);
  await paste(page, "Item\tChance\nOak\t90%\nElm\t10%\n");
  await seesRow(page, /Elm\s*10%/);
  await dropFile(page, "wolf.toml", example("wolf"));
  await seesRow(page, /hide\s*40%/);
  await paste(page, LOOT);
  await seesRow(page, /sword\s*12.5%/);
});

test("a sheet that could mean two things asks which", async (t) => {
  const page = await open(t);
  await dropFile(page, "wolf.csv", "Item,Normal,Hard\nHide,40,1\nFang,60,3\n");
  await sees(page, ".unread", "How should wolf.csv be read?");
  assert.equal(await page.locator(".unread .primary").count(), 2);
  await page.locator(".unread .primary").first().click();
  await seesRow(page, /Hide\s*40%/);
});

test("a file that is too big or cannot be read leaves the design as it was", async (t) => {
  const page = await open(t, { spec: LOOT });
  for (const [name, text, message] of [["a.xlsx", "no workbook", "a.xlsx"], ["b.png", "", "not a sheet"], ["c.csv", "a".repeat(33 << 20), "too big"]]) {
    await dropFile(page, name, text);
    await sees(page, ".unread .error", message);
    await click(page, "Leave it");
  }
  assert.equal(await saved(page), LOOT);
});

test("a changed design can be had again after another is opened", async (t) => {
  const page = await open(t, { spec: LOOT, name: "cave" });
  await click(page, "New or open");
  await page.getByRole("button", { name: "A chest" }).click();
  await click(page, "New or open");
  await page.getByRole("button", { name: /^cave/ }).click();
  assert.equal(await saved(page), LOOT);
});

test("a link that is cut short says so", async (t) => {
  const page = await visit(t, linkWith({ length: LOOT.length, spec: LOOT }).slice(0, -3));
  await sees(page, "#notice", "cut short");
  await sees(page, "h2", "Start from what you have");
});

test("an engine that fails to load says so, and can be tried again", async (t) => {
  const page = await open(t, { spec: LOOT }, { before: (context) => context.route("**/jobs-*.js", (route) => route.abort()) });
  await sees(page, "#problem", "could not be loaded");
  await sees(page, ".editors", "could not be loaded");
  await page.context().unrouteAll();
  await button(page, "Try again").first().click();
  await seesRow(page, /sword\s*12.5%/);
  await sees(page, "td.rate", "12.5%");
});

test("with no clipboard, the link is shown", async (t) => {
  const before = (context) => context.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  const page = await open(t, { spec: LOOT }, { before });
  await click(page, "Copy link");
  await sees(page, "#notice", "no clipboard");
  assert.match(await field(page, "The link").inputValue(), /sword/);
});

test("a player gets a verdict without meeting a spec", async (t) => {
  const page = await open(t);
  await page.getByRole("button", { name: "I am a player" }).click();
  await page.getByLabel("What came").fill("0 in 900");
  await sees(page, "main", "Now say what chance");
  await page.getByLabel("The chance or the dice").fill("1 in 512");
  await seesResult(page, /17(\.2\d?)?%/);
  await page.getByLabel("The chance or the dice").fill("d6");
  await page.getByLabel("What came").fill("1 10\n2 10\n3 10\n4 10\n5 10\n6 70");
  await seesResult(page, "Inconsistent");
});
