/** A design in a URL's fragment, which browsers never send. */

import { type Design, replace } from "./design.js";
import { chosenDrop, notice, screen, tab } from "./view.js";

/** The spec comes last, and its length first, so that a link which is cut short shows it. */
export function linkTo({ name, text, inputs, pinned }: Design): string {
  const keys = { length: String(text.length), name, tab: tab.value, drop: chosenDrop.value || undefined, pinned: pinned?.text, pinnedName: pinned?.name };
  const pairs = Object.entries(keys).filter((pair): pair is [string, string] => pair[1] !== undefined);
  const settings = Object.entries(inputs).map((pair) => ["with", pair.join("=")]);
  return new URL(`#${new URLSearchParams([...pairs, ...settings, ["spec", text]])}`, location.href).href;
}

export function followLink(): void {
  const keys = new URLSearchParams(location.hash.slice(1));
  const text = keys.get("spec");
  const length = keys.get("length");
  if (text === null && length === null) return;
  // From here on the design lives in the page, and a reload must not bring the link's back.
  history.replaceState(null, "", location.pathname + location.search);
  if (text === null || (length !== null && (text.length !== Number(length) || /(%[\da-f]?|\ufffd)$/i.test(text)))) {
    notice.value = "That link has been cut short, so its design was not opened. Ask for it again, or for the design as a file.";
    return;
  }
  const inputs = keys.getAll("with").map((pair) => pair.split("=")).map(([name, value]) => [name, Number(value)]);
  const pinned = keys.get("pinned");
  replace({
    name: keys.get("name") ?? "design",
    text,
    inputs: Object.fromEntries(inputs.filter(([, value]) => Number.isSafeInteger(value))),
    pinned: pinned === null ? undefined : { name: keys.get("pinnedName") ?? "pinned", text: pinned },
  });
  chosenDrop.value = keys.get("drop") ?? "";
  tab.value = keys.get("tab") ?? "analysis";
  screen.value = "design";
}
