// Chromium, and a server for one folder on localhost.

import { execFileSync } from "node:child_process";
import * as esbuild from "esbuild";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const pathOf = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

export async function serve(folder) {
  const server = await esbuild.context({ logLevel: "silent" });
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1" });
  return { origin: `http://127.0.0.1:${port}`, stop: () => server.dispose() };
}

export async function browse(folder) {
  const { origin, stop } = await serve(folder);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? pathOf("chromium"), args: QUIET });
  return { browser, origin, close: () => Promise.all([browser.close(), stop()]) };
}

/** The command line's output, as `scripts/test` has built it. */
export function fairdraw(...words) {
  return execFileSync("target/debug/fairdraw", words, { cwd: "..", encoding: "utf8" });
}
