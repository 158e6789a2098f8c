/** Sheets, workbooks and other spec files, from their contents. */

import type { Doubt } from "./data.js";
import { native } from "./full.js";

/** A file as TOML or JSON, and how it was read; or what has to be settled first. */
export type Opened = { text: string; reading: string | null } | { doubt: Doubt };

export function open(name: string, bytes: Uint8Array, answers: [key: string, value: string][]): Opened {
  return JSON.parse(native.text("open", name, bytes, bytes.length, JSON.stringify(answers))) as Opened;
}
