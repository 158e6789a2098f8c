// Bundles the package into dist/ and the workbench into site/. With --serve, also serves that on localhost.

import { cpSync, rmSync } from "node:fs";
import * as esbuild from "esbuild";

const common = { bundle: true, minify: true, loader: { ".gz": "binary", ".toml": "text" } };

const library = { ...common, entryPoints: ["src/index.ts", "src/draw.ts"], outdir: "dist", target: "es2022", keepNames: true };
await esbuild.build({ ...library, format: "esm", splitting: true });
await esbuild.build({ ...library, format: "cjs", outExtension: { ".js": ".cjs" } });
await esbuild.build({ ...library, format: "iife", globalName: "fairdraw", outExtension: { ".js": ".global.js" } });

rmSync("site", { recursive: true, force: true });
const bundler = await esbuild.context({
  ...common,
  entryPoints: { main: "workbench/main.tsx", worker: "workbench/engine/worker.ts", style: "workbench/style.css" },
  outdir: "site",
  splitting: true,
  format: "esm",
});
await bundler.rebuild();
cpSync("workbench/index.html", "site/index.html");

if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ servedir: "site", host: "127.0.0.1" });
  console.log(`The workbench is at http://localhost:${port}/`);
} else {
  await bundler.dispose();
}
