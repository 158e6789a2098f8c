/** What the library says of the design as it is now. */

import { computed } from "@preact/signals";
import type { Given } from "../../src/index.js";
import { Results } from "../engine/results.js";
import { type Named, design } from "./design.js";
import { chosenDrop, effort } from "./view.js";

const descriptions = new Results("describe");

export const named = computed((): Named => ({ name: design.value?.name ?? "", text: design.value?.text ?? "" }));
export const described = computed(() => (design.value ? descriptions.of(named.value) : {}));
/** While an edit is being read, that of the design before it. */
export const description = computed(() => described.value.latest);

/** Those that have been set, and that the design still has and allows. */
export const inputs = computed(() => {
  const declared = description.value?.inputs ?? {};
  const isAllowed = ([name, value]: [string, number]) => Object.hasOwn(declared, name) && value >= declared[name]!.min && value <= declared[name]!.max;
  return Object.fromEntries(Object.entries(design.value?.inputs ?? {}).filter(isAllowed));
});

/** The same, with every other at its default. */
export const everyInput = computed(() => {
  const usual = Object.entries(description.value?.inputs ?? {}).map(([name, input]) => [name, input.default] as const);
  return { ...Object.fromEntries(usual), ...inputs.value };
});

export const drop = computed(() => description.value?.drops.find((name) => name === chosenDrop.value));
export const given = computed((): Given => ({ inputs: inputs.value, drop: drop.value, effort: effort.value }));

/** For what is always of one unit: where there are only drops and none is chosen, the first. */
export const givenOneUnit = computed((): Given => {
  const { hasTop, drops = [] } = description.value ?? {};
  return { ...given.value, drop: drop.value ?? (hasTop ? undefined : drops.find((name) => name === "main") ?? drops[0]) };
});

export const names = computed(() => [...(description.value?.items ?? []), ...(description.value?.groups ?? [])]);

/** The design's own numbers. Inputs have sliders of another sort. */
export const knobs = computed(() => description.value?.knobs.filter(({ path }) => !path.startsWith("inputs.")) ?? []);
