// Bundles the workbench into site/. With --serve, also serves it on localhost.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync } from "node:fs";
import * as esbuild from "esbuild";

const fairdraw = (...words) => execFileSync("cargo", ["run", "--quiet", "--", ...words], { cwd: "..", encoding: "utf8" });
const files = readdirSync("../specs").filter((file) => file.endsWith(".toml"));
const gallery = {
  Examples: files.map((file) => ({ name: file.slice(0, -5), text: readFileSync(`../specs/${file}`, "utf8") })),
  "Tetris presets": JSON.parse(fairdraw("presets", "--json")).map(({ name, spec }) => ({ name, text: spec })),
};

const bundler = await esbuild.context({
  entryPoints: ["workbench/main.ts", "workbench/worker.ts", "workbench/style.css"],
  outdir: "site",
  bundle: true,
  minify: true,
  format: "esm",
  define: { GALLERY: JSON.stringify(gallery) },
});
await bundler.rebuild();
for (const file of ["workbench/index.html", "dist/draw.wasm", "dist/full.wasm"]) cpSync(file, `site/${file.split("/")[1]}`);

if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ servedir: "site", host: "127.0.0.1" });
  console.log(`The workbench is at http://localhost:${port}/`);
} else {
  await bundler.dispose();
}
