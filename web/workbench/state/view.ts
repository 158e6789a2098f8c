/** What is being looked at. None of it changes the design. */

import { signal } from "@preact/signals";

export const screen = signal<"start" | "design" | "luck">("design");
export const side = signal("forms");
export const tab = signal("analysis");
/** The one drop to count by, or else empty. */
export const chosenDrop = signal("");
export const effort = signal(1);
/** A message for the user, until it is dismissed. */
export const notice = signal<string | undefined>(undefined);
