/** The page for players, or where one item drops. Its files leave the design out, as they are to be published. */

import { signal } from "@preact/signals";
import type { Request } from "../engine/jobs.js";
import { Results } from "../engine/results.js";
import { Select, nameOptions } from "../parts/fields.js";
import { Report } from "../parts/Report.js";
import { description, given, named } from "../state/described.js";

const results = new Results("report");
const item = signal("");

export function Odds() {
  const { items, drops } = description.value!;
  const isOfItem = drops.length > 0 && items.includes(item.value);
  const request: Request = isOfItem ? ["sources", named.value, item.value, { ...given.value, drop: undefined }] : ["odds", named.value, given.value];
  const sources = nameOptions(items, (name) => `where ${name} drops`);
  return (
    <>
      {drops.length > 0 && <div class="row"><Select label="Show" value={item} options={[["", "the page for players"], ...sources]} /></div>}
      <Report results={results} request={request} name={`${named.value.name} odds`} />
    </>
  );
}
