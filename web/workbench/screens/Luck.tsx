/** The players' door: a verdict on some rolls, a tally or "k in n", with no spec. */

import { signal } from "@preact/signals";
import type { Request, Source } from "../engine/jobs.js";
import { Results } from "../engine/results.js";
import { Complaint, TextField } from "../parts/fields.js";
import { LogForm, log, logOptions } from "../parts/LogForm.js";
import { Report } from "../parts/Report.js";

const results = new Results("report");
const claims = new Results("describe");
const claim = signal("");

function Verdict({ source }: { source: Source }) {
  const text = claim.value.trim().replace(/^(\d+) +in +/, "$1/");
  const rule = { name: text, text };
  const { problem } = text ? claims.of(rule) : {};
  if (problem && !problem.canRetry) return <Complaint message="Write a chance as 5%, 1/512 or 1 in 512, or dice as d20 or 2d6." />;
  if (!text && typeof source === "string" && /^\d[\d,]* +(in|of|out of) +\d[\d,]*$/.test(source)) {
    return <p class="card" role="status">Now say what chance the game gives for it.</p>;
  }
  const request: Request = text ? ["audit", rule, source, logOptions.value] : ["identify", undefined, source, logOptions.value];
  return <Report results={results} request={request} name="verdict" />;
}

export function Luck() {
  return (
    <main class="luck">
      <h2>Is it bad luck, or is the game wrong?</h2>
      <div class="card">
        <TextField label="The chance or the dice that the game gives, if you know" value={claim} hint="5%, 1 in 512, d20" />
        <LogForm />
        <p class="note">Type wins and tries as “3 in 900”, rolls as “6 2 6 1”, or a tally with a line such as “6 30” for each face.</p>
      </div>
      {log.value && <Verdict source={log.value} />}
    </main>
  );
}
