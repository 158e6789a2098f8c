/** The design itself: as forms, as sliders and as text. */

import type { Problem } from "../engine/lane.js";
import { Results } from "../engine/results.js";
import { Complaint } from "../parts/fields.js";
import { Tabs } from "../parts/Tabs.js";
import { described, named } from "../state/described.js";
import { design } from "../state/design.js";
import { side } from "../state/view.js";
import { Forms } from "./Forms.js";
import { Inputs, Numbers } from "./Sliders.js";
import { Text } from "./Text.js";

const placeLabels = new Results("placeLabel");

export function Side() {
  const { problem } = described.value;
  const { reading } = design.value!;
  const isOfText = side.value === "text";
  return (
    <aside aria-label="The design" data-design>
      <Tabs label="Ways to edit" tabs={{ forms: "Tables", sliders: "Sliders", text: "Text" }} current={side} />
      <div role="tabpanel" aria-label="The editor" class="editors">
        {reading && <p class="note">{reading}</p>}
        <Inputs />
        {side.value === "forms" && <Forms />}
        {side.value === "sliders" && <Numbers />}
        {isOfText && <Text />}
      </div>
      {problem && <Fault problem={problem} isOfText={isOfText} />}
    </aside>
  );
}

function Fault({ problem, isOfText }: { problem: Problem; isOfText: boolean }) {
  const { line, column, gist, canRetry } = problem;
  const place = line > 0 && (isOfText ? `Line ${line}` : placeLabels.of(named.value.text, line, column).value);
  return (
    <div id="problem">
      <Complaint message={place ? `${place}: ${gist}` : gist} canRetry={canRetry} />
      {line > 0 && !isOfText && <button onClick={() => (side.value = "text")}>Show it in the text</button>}
    </div>
  );
}
