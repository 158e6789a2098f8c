// Chromium, and a server for one folder on localhost.

import { execFileSync } from "node:child_process";
import * as esbuild from "esbuild";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export async function browse(folder) {
  const server = await esbuild.context({ logLevel: "silent" });
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1" });
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  return { browser, origin: `http://127.0.0.1:${port}`, close: () => Promise.all([browser.close(), server.dispose()]) };
}

/** The command line's output. */
export function fairdraw(...words) {
  return execFileSync("cargo", ["run", "--quiet", "--", ...words], { cwd: "..", encoding: "utf8" });
}
