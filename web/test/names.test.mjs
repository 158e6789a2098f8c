// Users' names stay text.

import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fairdraw } from "./browser.mjs";
import { click, go, open, saved, sees, seesResult, visit } from "./workbench.mjs";

const HOSTILE = "<img src=x onerror=alert(1)>";
const HOSTILE_SPEC = `kind = "bag"\nitems = { "${HOSTILE}" = 2, b = 1 }\npromises = ["max(streak('${HOSTILE}')) < 2"]`;

test("an item named like a tag is text in every view", async (t) => {
  const page = await open(t, { spec: HOSTILE_SPEC, name: HOSTILE, pinned: HOSTILE_SPEC, pinnedName: HOSTILE });
  await seesResult(page, HOSTILE);
  assert.doesNotMatch(await saved(page, "Save as HTML"), /<img/);
  for (const tab of ["Sliders", "Text", "Questions", "Promises and goals", "Odds", "Compare", "Audit a log", "Playtest"]) {
    await go(page, tab);
    if (tab === "Questions") await click(page, "Use this question");
    if (tab === "Audit a log") await page.getByLabel("What came").fill(`${HOSTILE}\nb`);
    await sees(page, ".result[aria-busy=false], #game", HOSTILE);
    assert.equal(await page.locator("img[src]").count(), 0);
  }
});

test("an item named like a flag keeps its name", async (t) => {
  await seesResult(await open(t, { spec: 'items = { "--by" = 1, b = 3 }\nkind = "weighted"' }), /--by\s*25%/);
});

test("names are text in every saved report, which needs no network", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "fairdraw-"));
  const [spec, log, report] = [`${HOSTILE}.toml`, "log.txt", "report.html"].map((name) => join(folder, name));
  writeFileSync(spec, HOSTILE_SPEC);
  writeFileSync(log, `${HOSTILE}\nb\n`);
  const commands = [["analyze", spec], ["simulate", spec, "-n", "999", "--seed", "1"], ["compare", spec, spec], ["odds", spec], ["audit", spec, log], ["identify", log, spec]];
  for (const command of commands) {
    fairdraw(...command, "--html", report);
    const page = await visit(t, `file://${report}`);
    await sees(page, ".report", HOSTILE);
    assert.equal(await page.locator("img, script, link").count(), 0);
  }
});
