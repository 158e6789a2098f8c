/** Opening a file, a paste or an example. The design is untouched until one has been read. */

import { signal } from "@preact/signals";
import type { Doubt } from "../../src/data.js";
import { Lane, Superseded } from "../engine/lane.js";
import type { Example } from "../gallery.js";
import { type Design, design, replace } from "./design.js";
import { chosenDrop, notice, screen } from "./view.js";

export type Answers = [key: string, value: string][];

const MAX_BYTES = 32 << 20;
const lane = new Lane();

/** A file that needs an answer, or that could not be read. */
export const unread = signal<{ file: File; answers: Answers; doubt?: Doubt; problem?: string } | undefined>(undefined);

export function show(next: Design, isExample = false): void {
  replace(next, isExample);
  unread.value = notice.value = undefined;
  chosenDrop.value = "";
  screen.value = "design";
}

export async function openExample({ name, text }: Example): Promise<void> {
  try {
    show({ name, text: text ?? (await lane.run("preset", name)), inputs: {} }, true);
  } catch (error) {
    if (!(error instanceof Superseded)) notice.value = (error as Error).message;
  }
}

export async function openFile(file: File, answers: Answers = []): Promise<void> {
  const name = file.name.replace(/\.[^.]*$/, "");
  try {
    if (file.size > MAX_BYTES) throw new Error(`${file.name} is too big: a design is ${MAX_BYTES >> 20} MB at most.`);
    // A spec opens even if it has faults, so that they can be mended here.
    if (/\.(toml|json)$/i.test(file.name)) return show({ name, text: await textOf(file), inputs: {} });
    if (!/\.(csv|tsv|txt|xlsx|xlsm|xls|ods)$/i.test(file.name)) throw new Error(`${file.name} is not a sheet or a spec. Open a .csv, .xlsx, .ods or .toml file.`);
    const opened = await lane.run("open", file, answers);
    if ("doubt" in opened) unread.value = { file, answers, doubt: opened.doubt };
    else show({ name, text: opened.text, inputs: {}, reading: opened.reading ?? undefined });
  } catch (error) {
    if (!(error instanceof Superseded)) unread.value = { file, answers, problem: (error as Error).message };
  }
}

async function textOf(file: File): Promise<string> {
  const text = await file.text();
  if (text.includes("\0") || text.includes("\ufffd")) throw new Error(`${file.name} is not UTF-8 text.`);
  return text.replaceAll("\r\n", "\n");
}

/** Rows of cells, as a spreadsheet copies them. */
export function looksLikeSheet(text: string): boolean {
  const lines = text.split("\n").filter((line) => line.trim());
  return lines.length > 1 && !/[={}]/.test(text) && 2 * lines.filter((line) => /\S[\t,;]+ *\S/.test(line)).length > lines.length;
}

export async function openPasted(text: string): Promise<void> {
  const before = design.value;
  await openFile(new File([text], /[={]/.test(text) && !looksLikeSheet(text) ? "pasted.toml" : "pasted.csv"));
  if (before && design.value !== before) notice.value = `What you pasted is open as a new design. Undo brings back ${before.name}.`;
}
