/** The design beside one that was pinned: every drop, at every value of the inputs. */

import { signal } from "@preact/signals";
import { CONTROLS } from "../controls.js";
import { Results } from "../engine/results.js";
import { Complaint, Tick } from "../parts/fields.js";
import { Report } from "../parts/Report.js";
import { described, description, everyInput, named } from "../state/described.js";
import { type Named, change, design } from "../state/design.js";
import { show } from "../state/opening.js";
import { effort } from "../state/view.js";

const results = new Results("report");
const pinnedDescriptions = new Results("describe");
const isAtInputs = signal(false);

export function Compare() {
  const { pinned } = design.value!;
  const isSound = Boolean(described.value.value);
  return (
    <>
      <div class="card">
        <div class="row">
          <span class="grow">{pinned ? `Pinned: ${pinned.name}. Edit the design, or open another, to see what changes.` : "Pin this design, and then edit it or open another, to see what changes."}</span>
          <button class="primary" disabled={!isSound} onClick={() => change({ pinned: named.value })}>Pin this design</button>
          {pinned && <button onClick={() => show({ ...pinned, inputs: {} })}>Go back to the pinned one</button>}
          {pinned && <button onClick={() => change({ pinned: undefined })}>Unpin</button>}
        </div>
        {pinned && <details><summary>See the pinned design</summary><pre>{pinned.text}</pre></details>}
      </div>
      {described.value.problem && <Complaint message={`The open design has a fault, so it cannot be pinned or compared: ${described.value.problem.gist}`} />}
      {pinned && !described.value.problem && description.value && <Changes pinned={pinned} />}
    </>
  );
}

function Changes({ pinned }: { pinned: Named }) {
  const { problem } = pinnedDescriptions.of(pinned);
  if (problem) return <Complaint message={`The pinned design has a fault: ${problem.gist}`} />;
  const declared = Object.entries(description.value!.inputs);
  const given = { inputs: isAtInputs.value ? everyInput.value : {}, effort: effort.value };
  return (
    <>
      {declared.length > 0 && <Tick label={CONTROLS.with} value={isAtInputs} />}
      <Report results={results} request={["compare", { ...pinned, name: `${pinned.name} (pinned)` }, named.value, given]} name={`${named.value.name} changes`} design={named.value} />
    </>
  );
}
