/** A log against the design. The verdict follows both. */

import { signal } from "@preact/signals";
import type { Request, Source } from "../engine/jobs.js";
import { Results } from "../engine/results.js";
import { Select } from "../parts/fields.js";
import { LogForm, log, logOptions } from "../parts/LogForm.js";
import { Report } from "../parts/Report.js";
import { givenOneUnit, named } from "../state/described.js";

const results = new Results("report");
const question = signal("audit");

function request(source: Source): Request {
  const options = { ...givenOneUnit.value, ...logOptions.value };
  if (question.value === "fit") return ["fit", source, logOptions.value];
  return [question.value === "audit" ? "audit" : "identify", named.value, source, options];
}

export function Log() {
  return (
    <>
      <div class="card">
        <LogForm />
        <div class="row">
          <Select label="Question" value={question} options={[["audit", "Is it this design?"], ["identify", "What made it?"], ["fit", "Which numbers fit it?"]]} />
        </div>
      </div>
      {log.value && <Report results={results} request={request(log.value)} name={`${named.value.name} audit`} design={named.value} />}
    </>
  );
}
