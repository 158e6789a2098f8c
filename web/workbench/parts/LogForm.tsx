/** A log, pasted or from a file, and how to read it. */

import { computed, signal } from "@preact/signals";
import type { LogOptions } from "../../src/index.js";
import { CONTROLS } from "../controls.js";
import { notice } from "../state/view.js";
import { FileButton, Select, TextField, Tick } from "./fields.js";

const MAX_BYTES = 256 << 20;
const TEXTS = ["column", "by", "count", "tries", "where", "sheet", "slips"] as const;

const pasted = signal("");
const file = signal<File | undefined>(undefined);
const texts = Object.fromEntries(TEXTS.map((key) => [key, signal("")]));
const order = signal("");
const isFresh = signal(false);

export const log = computed(() => file.value ?? (pasted.value.trim() || undefined));

export const logOptions = computed((): LogOptions => {
  const [column, by, count, tries, where, sheet, slips] = TEXTS.map((key) => texts[key]!.value.trim() || undefined);
  return {
    name: file.value?.name ?? "what came",
    column: column?.split(",").map((name) => name.trim()),
    by,
    count,
    tries,
    sheet,
    where: where === undefined ? undefined : [where],
    slips: slips === undefined ? undefined : Number.parseFloat(slips) / 100 || 0,
    reverse: order.value === "reverse",
    noReverse: order.value === "no-reverse",
    fresh: isFresh.value,
  };
});

export function takeLog(chosen: File): void {
  if (chosen.size > MAX_BYTES) notice.value = `${chosen.name} is too big for a browser, which takes ${MAX_BYTES >> 20} MB. The command line has no such limit.`;
  else file.value = chosen;
}

export function LogForm() {
  const paste = ({ currentTarget: { value } }: { currentTarget: HTMLTextAreaElement }) => {
    pasted.value = value;
    file.value = undefined;
  };
  return (
    <>
      <label>
        {CONTROLS.seen}
        <textarea rows={3} spellcheck={false} placeholder={"3 in 900\nor rolls: 6 2 6 1 4\nor a tally: gem 12, on a line each"} value={file.value ? "" : pasted.value} onInput={paste} />
      </label>
      <div class="row">
        <FileButton label="Or choose a file" onFile={takeLog} />
        <span class="note grow">{file.value ? `Using ${file.value.name}.` : "CSV, a workbook, JSON or text."} It never leaves this browser.</span>
      </div>
      <details>
        <summary>How to read it</summary>
        <div class="row fields">
          {TEXTS.map((key) => <TextField key={key} label={CONTROLS[key]} value={texts[key]!} hint={key === "where" ? "name=value" : undefined} />)}
          <Select label="Order" value={order} options={[["", "By its dates"], ["reverse", CONTROLS.reverse], ["no-reverse", CONTROLS["no-reverse"]]]} />
          <Tick label={CONTROLS.fresh} value={isFresh} />
        </div>
      </details>
    </>
  );
}
