// Bundles the workbench into site/. With --serve, also serves it on localhost.

import { cpSync, rmSync } from "node:fs";
import * as esbuild from "esbuild";

rmSync("site", { recursive: true, force: true });
const bundler = await esbuild.context({
  entryPoints: { main: "workbench/main.tsx", worker: "workbench/engine/worker.ts", style: "workbench/style.css" },
  outdir: "site",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  loader: { ".toml": "text" },
});
await bundler.rebuild();
for (const file of ["workbench/index.html", "dist/draw.wasm", "dist/full.wasm"]) cpSync(file, `site/${file.split("/")[1]}`);

if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ servedir: "site", host: "127.0.0.1" });
  console.log(`The workbench is at http://localhost:${port}/`);
} else {
  await bundler.dispose();
}
