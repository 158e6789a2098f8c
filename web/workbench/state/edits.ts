/** Changes that the library makes to the text. They go one at a time, and never over newer typing. */

import { signal } from "@preact/signals";
import type { Edit } from "../engine/jobs.js";
import { Lane, type Problem } from "../engine/lane.js";
import { type Named, change, design, travel } from "./design.js";
import { notice } from "./view.js";

interface Step {
  /** A step that is still waiting gives way to the next of its sort. */
  sort?: string;
  take(): Promise<void> | void;
}

const lane = new Lane();
const steps: Step[] = [];

export const isEditing = signal(false);

async function queue(step: Step): Promise<void> {
  if (step.sort !== undefined && steps.at(-1)?.sort === step.sort) steps.pop();
  steps.push(step);
  if (isEditing.value) return;
  isEditing.value = true;
  for (let next = steps.shift(); next; next = steps.shift()) await next.take();
  isEditing.value = false;
}

function rewrite(write: (design: Named) => Promise<string>, sort?: string): void {
  const take = async (): Promise<void> => {
    const { name, text } = design.value!;
    try {
      const written = await write({ name, text });
      if (design.value!.text !== text) return await take();
      notice.value = undefined;
      change({ text: written }, sort);
    } catch (error) {
      notice.value = `That was not changed: ${(error as Problem).gist}`;
    }
  };
  void queue({ sort, take });
}

/** Edits of one `sort`, such as the typing in one cell, are undone together. */
export function edit(change: Edit, sort?: string): void {
  rewrite(({ text }) => lane.run("edit", text, change), sort);
}

export function setNumber(path: string, value: number): void {
  rewrite((design) => lane.run("setNumber", design, path, value), `number ${path}`);
}

export const undo = (): void => void queue({ take: () => travel("undo") });
export const redo = (): void => void queue({ take: () => travel("redo") });
