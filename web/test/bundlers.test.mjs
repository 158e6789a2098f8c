// The packed package, under the bundlers and loaders that games use, each with no configuration.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite8 from "vite";
import * as vite6 from "vite6";
import * as vite7 from "vite7";
import webpack from "webpack";
import { browse } from "./browser.mjs";
import { folder } from "./installed.mjs";

const { browser, origin, close } = await browse(folder);
after(close);

const JOB = 'document.title = `${small.load("7-bag").randomizer(1).draw(7).sort().join("")} ${full.load("7-bag").ask("max(drought(I))").value}`;';
const DONE = "IJLOSTZ 12";

/** A game in a folder of its own, whose page has these scripts. */
function game(name, scripts) {
  const root = join(folder, name);
  mkdirSync(root);
  writeFileSync(join(root, "main.js"), `import * as full from "fairdraw";\nimport * as small from "fairdraw/draw";\n${JOB}`);
  writeFileSync(join(root, "index.html"), `<!doctype html><meta charset="utf-8">${scripts}`);
  return root;
}

async function draws(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), DONE);
}

for (const [name, vite] of Object.entries({ vite6, vite7, vite8 })) {
  test(`${name} builds it, and serves it`, async (t) => {
    const root = game(name, '<script type="module" src="main.js"></script>');
    await vite.build({ root, base: "./", logLevel: "error" });
    await draws(t, `${origin}/${name}/dist/index.html`);
    const server = await vite.createServer({ root, logLevel: "error", server: { host: "127.0.0.1" } });
    t.after(() => server.close());
    await draws(t, (await server.listen()).resolvedUrls.local[0]);
  });
}

test("webpack builds it", async (t) => {
  const root = game("webpack", '<script src="dist/main.js"></script>');
  const stats = await promisify(webpack)({ mode: "production", entry: join(root, "main.js"), output: { path: join(root, "dist") } });
  assert.deepEqual(stats.toJson().errors, []);
  await draws(t, `${origin}/webpack/index.html`);
});

test("esbuild's default format runs from a file", async (t) => {
  const root = game("esbuild", '<script src="out.js"></script>');
  await esbuild.build({ entryPoints: [join(root, "main.js")], bundle: true, outfile: join(root, "out.js") });
  await draws(t, `file://${root}/index.html`);
});

test("a page with no bundler runs from a file", async (t) => {
  const script = (file, name) => `<script src="../node_modules/fairdraw/dist/${file}.global.js"></script><script>const ${name} = fairdraw</script>`;
  const root = game("plain", `${script("draw", "small")}${script("index", "full")}<script>${JOB}</script>`);
  await draws(t, `file://${root}/index.html`);
});

test("require() loads it", () => {
  const require = createRequire(join(folder, "main.cjs"));
  assert.equal(require("fairdraw/draw").load("7-bag").randomizer(1).draw(7).toSorted().join(""), "IJLOSTZ");
  const asked = 'require("fairdraw").load("7-bag").ask("max(drought(I))").value';
  assert.equal(execFileSync("node", ["--no-experimental-require-module", "-p", asked], { cwd: folder, encoding: "utf8" }).trim(), "12");
});
