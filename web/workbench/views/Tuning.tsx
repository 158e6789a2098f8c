/** Tuning proposes numbers, and the designer accepts them or not. */

import { signal } from "@preact/signals";
import type { Jobs } from "../engine/jobs.js";
import { Results } from "../engine/results.js";
import { Complaint, TextField, submitted } from "../parts/fields.js";
import { CLAIMS, Picker } from "../parts/Picker.js";
import { Fragment } from "../parts/Report.js";
import { givenOneUnit, knobs, named } from "../state/described.js";
import { change } from "../state/design.js";
import { kept } from "../state/kept.js";

type Asked = Parameters<Jobs["tune"]>;

const MAX_LISTED = 60;

const results = new Results("tune");
const goals = kept("goals");
const search = signal("");
const ticked = signal<string[]>([]);
const asked = signal<Asked | undefined>(undefined);
const lack = signal("");

export function Tuning() {
  const vary = knobs.value.map(({ path }) => path).filter((path) => ticked.value.includes(path));
  const listed = knobs.value.filter(({ path, label }) => vary.includes(path) || label.toLowerCase().includes(search.value.toLowerCase()));
  const now: Asked = [named.value, vary, goals.value.split("\n").filter((goal) => goal.trim()), givenOneUnit.value];
  const tune = () => {
    lack.value = now[2].length === 0 ? "Pick or type a goal first." : vary.length === 0 ? "Tick a number that may change first." : "";
    asked.value = lack.value ? undefined : now;
  };
  const tick = (path: string, isOn: boolean) => (ticked.value = isOn ? [...vary, path] : vary.filter((own) => own !== path));
  return (
    <>
      <form class="card" aria-label="Tuning" onSubmit={submitted(tune)}>
        <h2>Goals: find the numbers for me</h2>
        <Picker what="goal" phrases={CLAIMS} onPick={(text) => (goals.value = `${goals.value}\n${text}`.trim())} />
        <label>Goals, one a line<textarea rows={2} spellcheck={false} value={goals.value} onInput={(event) => (goals.value = event.currentTarget.value)} /></label>
        <fieldset class="vary">
          <legend>Numbers that may change</legend>
          {knobs.value.length > MAX_LISTED && <TextField label={`Find among ${knobs.value.length} numbers`} value={search} />}
          {listed.slice(0, MAX_LISTED).map(({ path, label }) => (
            <label key={path} class="tick"><input type="checkbox" checked={vary.includes(path)} onChange={(event) => tick(path, event.currentTarget.checked)} />{label}</label>
          ))}
        </fieldset>
        <button class="primary">Tune</button>
        {lack.value && <Complaint message={lack.value} />}
      </form>
      {asked.value && <Proposal asked={asked.value} isCurrent={JSON.stringify(asked.value) === JSON.stringify(now)} />}
    </>
  );
}

function Proposal({ asked: request, isCurrent }: { asked: Asked; isCurrent: boolean }) {
  const { value, problem } = results.of(...request);
  if (!isCurrent) return <p class="card" role="status">The proposal is out of date, as the design or the goals have changed. Tune again.</p>;
  if (problem) return <Complaint message={problem.message} canRetry={problem.canRetry} />;
  if (!value) return <p class="card" role="status">Searching…</p>;
  const accept = () => {
    change({ text: value.text });
    asked.value = undefined;
  };
  return (
    <div id="proposal">
      <Fragment html={value.fragment} />
      <div class="row saves">
        <button class={value.isMet ? "primary" : ""} onClick={accept}>{value.isMet ? "Accept these numbers" : "Accept them anyway"}</button>
        <button onClick={() => (asked.value = undefined)}>Keep mine</button>
      </div>
    </div>
  );
}
