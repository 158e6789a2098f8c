/** What follows from the design. */

import { CONTROLS } from "../controls.js";
import { Select } from "../parts/fields.js";
import { Tabs } from "../parts/Tabs.js";
import { described, description } from "../state/described.js";
import { chosenDrop, effort, tab } from "../state/view.js";
import { Analysis } from "./Analysis.js";
import { Compare } from "./Compare.js";
import { Goals } from "./Goals.js";
import { Log } from "./Log.js";
import { Odds } from "./Odds.js";
import { Play } from "./Play.js";
import { Questions } from "./Questions.js";

const TABS: Record<string, string> = {
  analysis: "Analysis",
  ask: "Questions",
  goals: "Promises and goals",
  odds: "Odds",
  compare: "Compare",
  log: "Audit a log",
  play: "Playtest",
};
const VIEWS: Record<string, () => preact.JSX.Element> = { analysis: Analysis, ask: Questions, goals: Goals, odds: Odds, log: Log };

export function Views() {
  const current = Object.hasOwn(TABS, tab.value) ? tab.value : "analysis";
  const View = VIEWS[current];
  const { drops = [], hasTop } = description.value ?? {};
  const everything = hasTop ? "single draws" : "every drop";
  return (
    <main>
      <Tabs label="Views" tabs={TABS} current={tab} />
      <div role="tabpanel" id={current} aria-label={TABS[current]}>
        {current !== "play" && (
          <div class="row shared">
            {drops.length > 0 && current !== "compare" && <Select label={CONTROLS.drop} value={chosenDrop} options={[["", everything], ...drops.map((drop): [string, string] => [drop, `drops of ${drop}`])]} />}
            <Select label={CONTROLS.effort} value={effort} options={[[1, "usual"], [10, "10 times"], [60, "60 times"]]} />
          </div>
        )}
        {View && described.value.problem && <p class="card" role="status">There are no results until the design is mended.</p>}
        {View && !described.value.problem && (description.value ? <View /> : <p class="note">Loading…</p>)}
        {current === "compare" && <Compare />}
        <Play isShown={current === "play"} />
      </div>
    </main>
  );
}
