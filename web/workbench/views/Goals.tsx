/** Promises, which are proved or broken as the design changes; and tuning. */

import { signal } from "@preact/signals";
import { CONTROLS } from "../controls.js";
import { Results } from "../engine/results.js";
import { Draft } from "../parts/Draft.js";
import { TextField, Tick, submitted } from "../parts/fields.js";
import { CLAIMS, Picker } from "../parts/Picker.js";
import { Report } from "../parts/Report.js";
import { description, everyInput, givenOneUnit, named } from "../state/described.js";
import { edit } from "../state/edits.js";
import { kept } from "../state/kept.js";
import { effort } from "../state/view.js";
import { Tuning } from "./Tuning.js";

const path = ["promises"];
const results = new Results("report");
const typed = kept("promise");
const isAtInputs = signal(false);

/** A promise names its own drop, so that its meaning never rests on what is being looked at. */
function promise(text: string): void {
  const { drop } = givenOneUnit.value;
  const hasOpening = /^[^(]*:/.test(text);
  edit({ edit: "addRow", path, name: drop === undefined || hasOpening ? text : `${drop}: ${text}` });
  typed.value = "";
}

export function Goals() {
  const { json, inputs: declared } = description.value!;
  const promises = (json as { promises?: string[] }).promises ?? [];
  const given = { inputs: isAtInputs.value ? everyInput.value : {}, effort: effort.value };
  return (
    <>
      <form class="card" aria-label="Promises" onSubmit={submitted(() => typed.value.trim() && promise(typed.value.trim()))}>
        <h2>Promises: what must stay true</h2>
        {promises.map((text, row) => (
          <div key={row} class="row promise" data-design>
            <Draft label={`Promise ${row + 1}`} text={text} waits onText={(own) => edit({ edit: "setCell", path, row, key: "name", text: own })} />
            <button type="button" aria-label={`Remove promise ${row + 1}`} onClick={() => edit({ edit: "removeRow", path, row })}>✕</button>
          </div>
        ))}
        <Picker what="promise" phrases={CLAIMS} onPick={(text) => (typed.value = text)} />
        <div class="row">
          <TextField label="The new promise" value={typed} grows />
          <button class="primary">Promise it</button>
        </div>
        {Object.keys(declared).length > 0 && <Tick label={CONTROLS.with} value={isAtInputs} />}
      </form>
      {promises.length > 0 && <Report results={results} request={["check", named.value, given]} name={`${named.value.name} promises`} design={named.value} />}
      <Tuning />
    </>
  );
}
