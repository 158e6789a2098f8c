import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, click, example, field, go, open, sees, slider } from "./workbench.mjs";

test("a round of falling blocks, whose keys outlive a click on a button", async (t) => {
  const page = await open(t, { spec: 'preset = "7-bag"', tab: "play" });
  await click(page, "Start");
  await click(page, "left");
  for (let piece = 0; piece < 30 && !(await page.textContent(".status")).includes("over"); piece++) {
    for (const key of ["ArrowLeft", "ArrowUp", "Space"]) await page.keyboard.press(key);
  }
  await sees(page, ".status", "Game over");
  const droughts = (await page.locator(".meter > :nth-child(3n)").allTextContents()).map(Number);
  assert.ok(droughts.length === 7 && Math.min(...droughts) === 0 && Math.max(...droughts) <= 12);
  await click(page, "Play again");
  await sees(page, ".status", /^0 lines · 1 piece/);
});

test("a round of whack-a-mole, with labels that fit a phone", async (t) => {
  const name = "golden_armoured_mole";
  const spec = `kind = "bag"\nitems = { ${name} = 3 }\nspawner = { slots = 9, tick_ms = 30, lifetime = 9999, scores = { ${name} = 100 } }`;
  const page = await open(t, { spec, tab: "play" }, PHONE);
  await click(page, "Start");
  for (const score of [100, 200, 300]) {
    const mole = page.locator(".board [data-item]").first();
    assert.ok(await mole.evaluate((own) => own.scrollWidth <= own.clientWidth && own.scrollHeight <= own.clientHeight));
    await mole.tap();
    await sees(page, ".status", `Score ${score}`);
  }
  await sees(page, ".status", "Game over");
});

test("a round of pulls, with the live odds", async (t) => {
  const page = await open(t, { spec: 'kind = "bag"\nitems = { a = 10, b = 1 }', tab: "play" });
  await click(page, "Open ten");
  await sees(page, "#game .meter", "100%");
  await click(page, "Open one");
  await sees(page, "#game .meter", /^a10b1$/);
});

test("the pity count is shown", async (t) => {
  const page = await open(t, { spec: 'kind = "pity"\notherwise = "junk"\ntiers = [{ item = "gem", chance = 0, certain = 90 }]', tab: "play" });
  await click(page, "Open ten");
  await sees(page, "[aria-label^='Pity counts']", /gem\s*10/);
});

test("drops are opened, and the game goes on through other tabs and inputs", async (t) => {
  const page = await open(t, { spec: example("boss"), tab: "play" });
  await click(page, "Open ten");
  await go(page, "Odds");
  await slider(page, "luck").fill("50");
  await go(page, "Playtest");
  await click(page, "Open one");
  await sees(page, ".status", "11 so far");
});

test("with seven items, the player picks the game", async (t) => {
  const page = await open(t, { spec: 'kind = "bag"\nitems = ["a", "b", "c", "d", "e", "f", "g"]', tab: "play" });
  await click(page, "Open one");
  await field(page, "Game").selectOption("Falling blocks");
  await sees(page, ".status", "0 lines");
});
