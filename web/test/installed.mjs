// The packed package, installed in an empty folder.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const folder = mkdtempSync(join(tmpdir(), "fairdraw-"));
after(() => rmSync(folder, { recursive: true }));
const npm = (cwd, ...words) => execFileSync("npm", [...words, "--silent"], { cwd, encoding: "utf8" }).trim();
npm(folder, "install", "--offline", `./${npm(".", "pack", "--pack-destination", folder)}`);
