/** Every table and drop as a form, with a grid of its rows. */

import { signal, useSignal } from "@preact/signals";
import type { Section } from "../../src/data.js";
import { Results } from "../engine/results.js";
import { Draft } from "../parts/Draft.js";
import { Complaint, Select, TextField, submitted } from "../parts/fields.js";
import { described, inputs, named } from "../state/described.js";
import { edit } from "../state/edits.js";
import { Grid } from "./Grid.js";

/** Of more tables and drops than this, one is shown at a time. */
const ALL_SHOWN = 8;
/** The kinds that can take each other's rows. */
const KINDS: [string, string][] = [
  ["weighted", "Plain chance"],
  ["bag", "A shuffled bag"],
  ["history", "Rerolls against repeats"],
  ["recency", "Cooldowns"],
];

const forms = new Results("sections");
const rowRates = new Results("rates");
const chosen = signal("");

const isTable = ({ path }: Section): boolean => path.length !== 1;

export function Forms() {
  const { problem, latest: sections } = forms.of(named.value.text);
  if (problem?.canRetry) return <Complaint message={problem.message} canRetry />;
  if (problem) return <p class="note">The text has a fault, so it cannot be shown as tables. Mend it under “Text”, or undo.</p>;
  if (!sections) return <p class="note">Loading…</p>;

  const tables = sections.filter(isTable);
  const shown = tables.length > ALL_SHOWN ? [tables.find(({ title }) => title === chosen.value) ?? tables[0]!] : tables;
  const rates = described.value.problem ? {} : rowRates.of(named.value, shown.map(({ path }) => path), { inputs: inputs.value, effort: 0.2 });
  // Promises have a view of their own, but only while the design is sound.
  const lists = sections.filter((section) => !isTable(section) && (section.kind !== "promises" || described.value.problem));
  const known = rates.problem ? undefined : rates.latest;
  return (
    <div aria-busy={!rates.value}>
      {tables.length > ALL_SHOWN && <Select label="Table or drop" value={chosen} options={tables.map(({ title }) => [title, title])} />}
      {shown.map((section, place) => <Form key={section.title} section={section} rates={known?.[place] ?? {}} />)}
      <NewSection />
      {lists.map((section) => <Form key={section.title} section={section} />)}
    </div>
  );
}

function Form({ section, rates }: { section: Section; rates?: Record<string, number> }) {
  const { path, title, kind, fields, columns, hasMore } = section;
  const set = (key: string, text: string) => edit({ edit: "setField", path, key, text }, `${title} ${key}`);
  const renameDrop = (name: string) => {
    edit({ edit: "renameDrop", old: path[1], new: name });
    chosen.value = `The drop ${name.trim()}`;
  };
  return (
    <section class="card" aria-label={title}>
      <div class="row">
        <h2 class="grow">
          {kind === "drop" ? <>The drop <Draft label={`${title}: its name`} text={path[1]!} waits onText={renameDrop} /></> : title}
        </h2>
        {KINDS.some(([own]) => own === kind) && (
          <select aria-label="How it draws" value={kind} onChange={(event) => edit({ edit: "setKind", path, kind: event.currentTarget.value })}>
            {KINDS.map(([own, name]) => <option key={own} value={own}>{name}</option>)}
            {kind === "weighted" && <option value="pity">Chance, with pity</option>}
          </select>
        )}
        {path.length === 2 && <button aria-label={`Remove ${title.replace("The", "the")}`} onClick={() => edit({ edit: "removeSection", path })}>✕</button>}
      </div>
      <div class="row fields">
        {fields.map(({ key, label, text, isFlag }) => (
          <label key={key} class={isFlag ? "tick" : ""}>
            {isFlag && <input type="checkbox" checked={Boolean(text)} onChange={(event) => set(key, event.currentTarget.checked ? "true" : "")} />}
            {label}
            {!isFlag && <Draft label={label} text={text} onText={(typed) => set(key, typed)} />}
          </label>
        ))}
      </div>
      {columns.length > 0 && <Grid section={section} rates={rates} />}
      {path[0] === "tables" && <p class="note">Its rates and tries are of the times that this table comes up.</p>}
      {hasMore && <p class="note">It has more to it, which is under “Text”.</p>}
    </section>
  );
}

function NewSection() {
  const kind = useSignal("weighted");
  const name = useSignal("");
  const add = () => {
    edit({ edit: "addSection", kind: kind.value, name: name.value });
    chosen.value = `The ${kind.value === "drop" ? "drop" : "table"} ${name.value.trim()}`;
    name.value = "";
  };
  return (
    <form class="card row" onSubmit={submitted(add)}>
      <Select label="Add" value={kind} options={[["weighted", "a table"], ["pity", "a table with pity"], ["drop", "a monster's drop"]]} />
      <TextField label="called" value={name} hint="a row's name, or a new one" grows />
      <button>Add it</button>
    </form>
  );
}
