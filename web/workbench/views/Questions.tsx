/** Any question, picked or typed. Its answer follows the design. */

import { signal } from "@preact/signals";
import { Results } from "../engine/results.js";
import { TextField, submitted } from "../parts/fields.js";
import { Picker, QUESTIONS } from "../parts/Picker.js";
import { Report } from "../parts/Report.js";
import { givenOneUnit, named } from "../state/described.js";
import { kept } from "../state/kept.js";

const results = new Results("report");
const typed = kept("question");
const asked = signal("");

export function Questions() {
  const { drop } = givenOneUnit.value;
  return (
    <>
      <form class="card" onSubmit={submitted(() => (asked.value = typed.value.trim()))}>
        <Picker what="question" phrases={QUESTIONS} onPick={(text) => (asked.value = typed.value = text)} />
        <div class="row">
          <TextField label="Or type one" value={typed} grows />
          <button class="primary">Ask</button>
        </div>
        {drop !== undefined && <p class="note">A try is one drop of {drop}.</p>}
      </form>
      {asked.value && <Report results={results} request={["ask", named.value, asked.value, givenOneUnit.value]} name={`${named.value.name} answer`} design={named.value} />}
    </>
  );
}
