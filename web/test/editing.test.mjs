// Changing a design: in forms, by sliders and as text, with one history.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, button, click, example, field, go, holds, open, paste, saved, sees, seesRow, slider, typeAtEnd, visit } from "./workbench.mjs";

const LOOT = '# Kept.\nkind = "weighted"\nitems = { sword = 1, junk = 7 } # And this.\n';
const PERCENTAGES = 'kind = "weighted"\nitems = { a = "50%", b = "30%", c = "20%" }\n';

test("a blank table is filled in, with each row's true rate beside it", async (t) => {
  const page = await open(t);
  await page.getByRole("button", { name: "A blank loot table" }).click();
  await sees(page, "td.rate", "70%");
  await field(page, "sword: weight or chance").fill("105");
  await sees(page, "td.rate", "52.5%");
  await click(page, "Remove potion");
  await seesRow(page, /sword\s*60%/);
  await button(page, "Add a row").first().click();
  await field(page, "item 3: name").fill("Gold Coin");
  await page.keyboard.press("Enter");
  await field(page, "Gold Coin: weight or chance").fill("175");
  await seesRow(page, /Gold Coin\s*50%/);
});

test("forms and text are one design, which keeps its comments", async (t) => {
  const page = await open(t, { spec: LOOT });
  await field(page, "junk: weight or chance").fill("3");
  await seesRow(page, /sword\s*25%/);
  assert.equal(await saved(page), LOOT.replace("7", "3"));
  await go(page, "Text");
  await sees(page, ".cm-content", "junk = 3");
});

test("pity is a form too", async (t) => {
  const page = await open(t, { spec: example("banner") });
  await field(page, "5: certain by try").fill("80");
  await seesRow(page, /^5.*80$/);
});

test("a plain table is given pity", async (t) => {
  const page = await open(t, { spec: LOOT });
  await field(page, "How it draws").selectOption("Chance, with pity");
  await field(page, "sword: certain by try").fill("20");
  await sees(page, ".summary", "everyone by 20");
});

test("cells that are pasted into a grid fill it from there", async (t) => {
  const page = await open(t, { spec: LOOT });
  await field(page, "junk: name").focus();
  await paste(page, "axe\t3\nbow\t4\n");
  await seesRow(page, /bow\s*50%/);
  await click(page, "Undo");
  await seesRow(page, /junk\s*87.5%/);
});

test("a fault names its cell, and a promise that is at fault can be removed", async (t) => {
  const page = await open(t, { spec: `promises = ["rate(sword) <= 20%"]\n${LOOT}` });
  await field(page, "junk: weight or chance").fill("1,000");
  await sees(page, "#problem", /^junk: weight: .*no commas/);
  await field(page, "junk: weight or chance").fill("1000");
  await click(page, "Remove sword");
  await sees(page, "#problem", /^promise 1: /);
  await click(page, "Remove rate(sword) <= 20%");
  await seesRow(page, /junk\s*100%/);
});

test("a slider never destroys typed text", async (t) => {
  const page = await open(t, { spec: LOOT });
  // There are sliders only once a sound design has been read.
  await seesRow(page, /sword\s*12.5%/);
  const typed = "# One\n# Two\nitmes = 3\n";
  await typeAtEnd(page, typed);
  await sees(page, "#problem", 'Line 6: unknown key "itmes"');
  await page.locator(".cm-lintRange-error").waitFor();
  await go(page, "Sliders");
  await slider(page, "junk: weight").evaluate((range) => {
    range.value = 2;
    range.dispatchEvent(new Event("input"));
  });
  await sees(page, "#notice", "That was not changed");
  assert.equal(await saved(page), LOOT + typed);
});

test("a slider's move is undone and redone, and a fraction comes back as it was typed", async (t) => {
  const spec = 'kind = "prd"\nchance = "1/52"\n';
  const page = await open(t, { spec });
  await go(page, "Sliders");
  await slider(page, "chance").fill("0.05");
  await seesRow(page, /hit\s*5%/);
  await page.keyboard.press("Control+z");
  await seesRow(page, /hit\s*1.92%/);
  assert.equal(await saved(page), spec);
  await click(page, "Redo");
  await seesRow(page, /hit\s*5%/);
});

test("sliders agree with the design, after an illegal value and among percentages", async (t) => {
  const page = await open(t, { spec: example("banner") });
  await go(page, "Sliders");
  await slider(page, "5: certain by try").fill("0");
  await sees(page, "#notice", "That was not changed");
  await slider(page, "5: rises from try").fill("60");
  await holds(slider(page, "5: certain by try"), "90");
  await holds(field(page, "5: rises from try, typed"), "60");

  const shares = await open(t, { spec: PERCENTAGES });
  await go(shares, "Sliders");
  await field(shares, "a: chance, typed").fill("75");
  await shares.keyboard.press("Enter");
  await seesRow(shares, /^b\s*5%/);
  await holds(slider(shares, "a: chance"), "0.75");
  await holds(slider(shares, "c: chance"), "0.2");
  assert.equal(await slider(shares, "b: chance").count(), 0);
  assert.match(await saved(shares), /a = "75%", b = "rest", c = "20%"/);
});

test("what is not TOML is told what to type, at the place", async (t) => {
  const page = await open(t, { spec: 'kind = "weighted"\n' });
  await typeAtEnd(page, "items = { Gold Coin = 50% }");
  await sees(page, "#problem", /Line 2: .*write "Gold Coin"/);
  await sees(page, ".cm-lintRange-error", "Gold Coin");
  await page.locator(".cm-content").fill('kind = "weighted"\nitems = { "Gold Coin" = 50% }');
  await sees(page, "#problem", /Line 2: .*write "50%"/);
});

test("keys are completed", async (t) => {
  const page = await open(t, { spec: 'kind = "bag"\nitems = ["a", "b"]\n' });
  await typeAtEnd(page, "");
  await page.keyboard.type("copi");
  await sees(page, ".cm-tooltip-autocomplete", "copies");
});

test("the design, its name and its history survive a reload, and a link carries it", async (t) => {
  const page = await open(t, { spec: LOOT }, { permissions: ["clipboard-read", "clipboard-write"] });
  await field(page, "The design's name").fill("cave");
  await field(page, "junk: weight or chance").fill("3");
  await seesRow(page, /sword\s*25%/);
  await page.reload();
  await seesRow(page, /sword\s*25%/);
  await holds(field(page, "The design's name"), "cave");

  await click(page, "Copy link");
  await sees(page, "#notice", "copied");
  const other = await visit(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(await saved(other), LOOT.replace("7", "3"));
  await click(page, "Undo");
  await seesRow(page, /sword\s*12.5%/);
});

test("a long grid keeps only the rows in sight in the page", async (t) => {
  const rows = Array.from({ length: 2000 }, (_, row) => `item${row} = 1`);
  const page = await open(t, { spec: `kind = "weighted"\n[items]\n${rows.join("\n")}\n` });
  await sees(page, "td.rate", "0.05%");
  await page.locator(".rows").first().evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await field(page, "item1999: weight or chance").fill("1999");
  await sees(page, "td.rate", /^50%$/);
  assert.ok((await page.locator(".rows tr").count()) < 40);
});

test("the keyboard alone opens a design, changes it and goes through the views", async (t) => {
  const page = await open(t);
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((own) => own === document.activeElement)); presses++) {
      assert.ok(presses < 60, "it is out of the keyboard's reach");
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(page.getByRole("button", { name: "A blank loot table" }));
  await page.keyboard.press("Enter");
  await tabTo(field(page, "sword: weight or chance"));
  await page.keyboard.type("105");
  await tabTo(page.getByRole("tab", { name: "Analysis" }));
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await sees(page, "#odds tr", /sword\s*52.5%/);
});

test("on a phone, a slider and its results are in sight together", async (t) => {
  const page = await open(t, { spec: example("banner") }, { ...PHONE, colorScheme: "dark" });
  await go(page, "Sliders");
  await slider(page, "5: certain by try").fill("80");
  await seesRow(page, /^5.*80$/);
  for (const part of [slider(page, "5: certain by try"), page.locator(".result .summary li").first()]) {
    const { y, height } = await part.boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `it is at ${y}`);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  const [red] = (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
  assert.ok(red < 64);
});
