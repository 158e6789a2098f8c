// What the installed package does.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { browse, fairdraw } from "./browser.mjs";
import { folder } from "./installed.mjs";

const installed = (name, source) => {
  writeFileSync(join(folder, name), source);
  return import(pathToFileURL(join(folder, name)));
};
const { full, small } = await installed("both.mjs", 'export * as full from "fairdraw"; export * as small from "fairdraw/draw";');

const read = (path) => readFileSync(`../${path}`, "utf8");
const rows = (name) => read(`corpus/${name}`).trim().split("\n").slice(1).map((line) => line.split("\t"));

/** What a build makes of the pinned rows. It runs in Node and in the page. */
function replay({ load }, pinned) {
  return pinned.map(([source, seed, stream, , save]) => {
    const spec = load(source);
    const [player, other] = [spec.randomizer(BigInt(seed), stream || undefined), spec.randomizer(0)];
    const draws = [player.draw(), ...player.draw(39)].join();
    other.load(JSON.parse(JSON.stringify(JSON.parse(save))));
    return [source, seed, stream, draws, player.save(), other.draw(40).join()];
  });
}

test("both builds give the pinned draws and saves, in Node", () => {
  for (const build of [full, small]) assert.deepEqual(replay(build, rows("pinned.tsv")), rows("pinned.tsv"));
  assert.deepEqual(small.load("tgm3").randomizer(7).draw(500), fairdraw("draw", "tgm3", "-n", "500", "--seed", "7").trim().split("\n"));
});

test("both builds give a million draws as pinned", () => {
  for (const [covers, source, seed, steps, pinned] of rows("pinned-long.tsv")) {
    for (const { load } of [full, small]) {
      const player = load(source).randomizer(Number(seed));
      let hash = 2166136261;
      const add = (value) => (hash = Math.imul(hash ^ value, 16777619) >>> 0);
      const roll = (drop) => player.roll(drop).flatMap(({ item, quantity }) => [player.items.indexOf(item), quantity]);
      const verbs = {
        draw: (count) => player.indices(Number(count)).forEach(add),
        roll: (drop, count) => Array.from({ length: Number(count) }, () => roll(drop)).flat().forEach(add),
        set: (input, value) => player.setInput(input, Number(value)),
        exclude: (item) => player.setExcluded(item),
        allow: (item) => player.setExcluded(item, false),
        reload: () => player.load(player.save()),
      };
      for (const [verb, ...words] of steps.split(";").map((step) => step.split(" "))) verbs[verb](...words);
      assert.equal(hash, Number(pinned), covers);
    }
  }
});

test("both builds give the pinned draws and saves, in Chromium", async (t) => {
  writeFileSync(join(folder, "index.html"), "<!doctype html><title>test</title>");
  const { browser, origin, close } = await browse(folder);
  t.after(close);
  const page = await browser.newPage();
  await page.goto(origin);
  for (const entry of ["index", "draw"]) {
    const script = `import("/node_modules/fairdraw/dist/${entry}.js").then((build) => (${replay})(build, ${JSON.stringify(rows("pinned.tsv"))}))`;
    assert.deepEqual(await page.evaluate(script), rows("pinned.tsv"));
  }
});

test("every answer of the corpus is exact", () => {
  for (const [name, question, expected] of rows("answers.tsv")) {
    const { value, method } = full.load(name.includes(".") ? read(`specs/${name}`) : name).ask(question);
    const wanted = expected === "inf" ? Infinity : Number(expected);
    assert.ok(method === "exact" && (value === wanted || Math.abs(value - wanted) <= 1e-8 * wanted), `${name} ${question} ${value}`);
  }
});

test("drops, counters, levels and audits work", () => {
  const boss = full.load(read("specs/boss.toml")).randomizer(1);
  ["junk", "sword"].forEach((item) => boss.setExcluded(item));
  boss.setInput("level", 30);
  assert.deepEqual(boss.roll("boss")[0], { item: "legendary", quantity: 1 });
  const banner = full.load(read("specs/banner.toml"));
  const player = banner.randomizer(1);
  player.setCounter("5", 89);
  assert.deepEqual([player.counter("5"), player.odds().get("featured"), banner.ask("max(wait(5))", { state: player.save() }).value], [89, 0.5, 1]);

  const game = full.load(read("specs/whack.toml")).spawner(1);
  game.start();
  while (game.level.status === "playing") {
    for (const event of game.advance(250)) {
      assert.equal(game.slots[event.slot], event.item);
      game.hit(event.slot);
    }
    game.load(game.save());
  }
  assert.equal(game.level.score, 11750);

  const pieces = full.load("gameboy").randomizer(1).draw(2000);
  assert.equal(full.load("uniform").audit(pieces).data.verdict, "inconsistent");
  assert.equal(full.identify(pieces.join("")).data.candidates[0].name, "gameboy");
});

test("streams, inputs and exclusions are as pinned", () => {
  const spec = full.load(read("corpus/setup.toml"));
  const setup = [7, ["players", 42], { inputs: { luck: 5 }, exclude: ["junk"] }];
  const player = spec.randomizer(...setup);
  const draws = player.draw(25);
  const counters = Object.entries(player.counters()).flatMap(([table, values]) => Object.entries(values).map(([name, value]) => `${table}.${name}=${value}`));
  const game = spec.spawner(...setup);
  game.start();
  const spawned = game.advance(1000).map((event) => event.item);
  assert.equal(`${draws}\n${counters}\n${spawned}\n`, read("corpus/setup.txt"));
  assert.deepEqual(small.load({ kind: "weighted", items: ["a"] }).randomizer(1).counters(), {});
});

test("dice, labels and whole distributions", () => {
  const { json } = full.load(read("specs/wolf.toml")).describe();
  assert.equal(small.load(json).label("collar"), "Spiked collar");
  assert.equal(full.load("1/512").ask("median(wait(hit))").value, 355);
  const report = full.load("1d4").distribution("worth()");
  assert.deepEqual(report.data[0].distribution, [1, 2, 3, 4].map((value) => [value, 0.25]));
  assert.throws(() => full.load(read("corpus/chest.toml")), /include/);
});

test("the effort decides what is solved, and a report is written when it is read", () => {
  const spec = full.load("tgm2");
  assert.deepEqual([1e-6, 1].map((effort) => spec.ask("rate(I after J)", { effort }).method), ["simulated", "exact"]);
  const report = spec.analyze();
  const { text } = report;
  report.free();
  assert.equal(report.text, text);
  assert.throws(() => report.html, /is null/);
});

test("an option that would be ignored is refused", () => {
  const boss = full.load(read("specs/boss.toml"));
  const state = boss.randomizer(1).save();
  assert.throws(() => boss.ask("rate(sword)", { input: { luck: 50 } }), /no option "input"/);
  assert.throws(() => boss.tune(["tables.gear.items.junk"], ["rate(sword) >= 40%"], { state }), /no use of a state/);
  assert.throws(() => boss.odds({ by: "game" }), /no use of the options of a log/);
});

test("an edit's changes to a save are data, and can be checked beforehand", () => {
  const tier = (item) => ({ item, chance: "1%", certain: 90 });
  const [before, after] = [["rare", "gem"], ["rare"]].map((items) => full.load({ kind: "pity", otherwise: "junk", tiers: items.map(tier) }));
  const [player, patched] = [before.randomizer(1), after.randomizer(1)];
  player.setCounter("gem", 7);
  const [, text] = patched.load(player.save());
  assert.deepEqual(patched.changes[1], { kind: "removed", table: "main", name: "gem", lost: 7, text });
  assert.deepEqual([after.check({ savesFrom: before }).data.holds, before.check({ savesFrom: after }).data.holds], [false, true]);
});

test("bad input throws, with its place", () => {
  assert.throws(() => full.load("kind = 'bag'\nitmes = 1"), { name: "FairdrawError", kind: "spec", line: 2, column: 1 });
  assert.throws(() => full.load("nes").audit("not pieces at all"), { kind: "log" });
  assert.throws(() => small.load("nes").randomizer(-1), /a seed is a whole number/);
  const player = small.load("nes").randomizer(1);
  player.free();
  player.free();
  assert.throws(() => player.draw(), /is null/);
});

test("the examples in the manual run", async () => {
  const blocks = [...read("docs/javascript.md").matchAll(/```js\n(.*?)```/gs)];
  assert.ok(blocks.length > 0);
  for (const [place, block] of blocks.entries()) await installed(`example-${place}.mjs`, block[1]);
});

test("a sheet is a spec, and what it leaves open is asked", () => {
  const sheet = "Loot\n\nItem;Chance\ngold;40%\ngem;5%\n";
  assert.throws(() => full.loadFile("loot.csv", sheet), /read it with .*"pick":"each"/);
  const spec = full.loadFile("loot.csv", sheet, { pick: "one" });
  assert.deepEqual([...spec.randomizer(1).odds()], [["gold", 0.4], ["gem", 0.05], ["nothing", 0.55]]);
  assert.match(spec.reading, /Read 2 rows of loot.csv/);
  const workbook = full.loadFile("chances.xlsx", readFileSync("../corpus/chances.xlsx"));
  assert.deepEqual(workbook.randomizer(3).draw(50), fairdraw("draw", "corpus/chances.xlsx", "-n", "50", "--seed", "3").trim().split("\n"));
});
