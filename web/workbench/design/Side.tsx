/** The design itself: as forms, as sliders and as text. */

import { Complaint } from "../parts/fields.js";
import { Tabs } from "../parts/Tabs.js";
import { described, descriptions } from "../state/described.js";
import { design } from "../state/design.js";
import { side } from "../state/view.js";
import { Forms } from "./Forms.js";
import { Inputs, Numbers } from "./Sliders.js";
import { Text } from "./Text.js";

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
      {problem && (
        <div id="problem">
          <Complaint message={`${problem.line && isOfText ? `Line ${problem.line}: ` : ""}${problem.gist}`} />
          {problem.canRetry && <button onClick={() => descriptions.retry()}>Try again</button>}
          {problem.line > 0 && !isOfText && <button onClick={() => (side.value = "text")}>Show the place</button>}
        </div>
      )}
    </aside>
  );
}
