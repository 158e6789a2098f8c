/** The whole picture; or what an input buys; or the same counted from real draws. */

import { signal } from "@preact/signals";
import { CONTROLS } from "../controls.js";
import type { Request } from "../engine/jobs.js";
import { Results } from "../engine/results.js";
import { Select, nameOptions } from "../parts/fields.js";
import { Report } from "../parts/Report.js";
import { description, given, givenOneUnit, named, names } from "../state/described.js";

const SIMULATED = 1_000_000;
const SWEEP = "sweep ";

const results = new Results("report");
const show = signal("picture");
const item = signal("");
/** 0 leaves it to the design. */
const order = signal(0);

function request(): Request {
  const items = names.value.includes(item.value) ? [item.value] : [];
  const picture = { items, order: order.value || undefined };
  const swept = Object.keys(description.value!.inputs).find((input) => show.value === SWEEP + input);
  if (swept !== undefined) {
    const inputs = Object.fromEntries(Object.entries(given.value.inputs ?? {}).filter(([name]) => name !== swept));
    return ["sweep", named.value, swept, { ...given.value, inputs, items }];
  }
  if (show.value === "simulate") return ["simulate", named.value, SIMULATED, { ...givenOneUnit.value, ...picture }];
  return ["analyze", named.value, { ...given.value, ...picture }];
}

export function Analysis() {
  const sweeps = Object.keys(description.value!.inputs).map((input): [string, string] => [SWEEP + input, `what ${input} does`]);
  const orders = [1, 2, 3, 4].map((draws): [number, string] => [draws, draws === 1 ? "the last draw" : `the last ${draws}`]);
  const asked = request();
  return (
    <>
      <div class="row">
        <Select label={CONTROLS.sweep} value={show} options={[["picture", "the whole picture"], ...sweeps, ["simulate", "a million real draws"]]} />
        <Select label={CONTROLS.item} value={item} options={[["", "the usual ones"], ...nameOptions(names.value)]} />
        {asked[0] !== "sweep" && description.value!.hasTop && <Select label="What comes next, after" value={order} options={[[0, "what matters"], ...orders]} />}
      </div>
      <Report results={results} request={asked} name={`${named.value.name} analysis`} design={named.value} />
    </>
  );
}
