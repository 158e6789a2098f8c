/** The design, which is the one source of every view, and its one history. */

import { computed, effect, signal } from "@preact/signals";
import { notice } from "./view.js";

export interface Named {
  name: string;
  text: string;
}

export interface Design extends Named {
  /** What the game is taken to have set. */
  inputs: Record<string, number>;
  /** How the sheet that it came from was read. */
  reading?: string;
  /** The design to compare it with. */
  pinned?: Named;
  /** When it was last left for another. */
  leftAt?: number;
}

interface Work {
  past: Design[];
  now?: Design;
  future: Design[];
  /** Designs that were changed, and then left for another. The newest is first. */
  earlier: Design[];
  /** The text that the design had when it was opened, if it can be had again. */
  original?: string;
}

const STORE = "fairdraw workbench";
const MAX_STEPS = 500;
const MAX_EARLIER = 20;
/** The history is stored only as far as this many characters of it. */
const MAX_STORED = 1_000_000;
/** Changes of one sort this close together are undone as one. */
const GESTURE_MS = 1000;

/** A tab's own work comes first, so that two tabs do not swap designs on a reload. */
function stored(): Work {
  try {
    const work = JSON.parse(sessionStorage.getItem(STORE) ?? localStorage.getItem(STORE) ?? "") as Work;
    if ([work.past, work.future, work.earlier].every(Array.isArray)) return work;
  } catch {
    // Nothing is stored, or the browser forbids it.
  }
  return { past: [], future: [], earlier: [] };
}

const work = signal(stored());
let gesture: { name?: string; at: number } = { at: 0 };

export const design = computed(() => work.value.now);
export const earlier = computed(() => work.value.earlier);
export const canUndo = computed(() => work.value.past.length > 0);
export const canRedo = computed(() => work.value.future.length > 0);
/** Counts the steps through the history, at which a half-typed cell gives way. */
export const travels = signal(0);

export function change(keys: Partial<Design>, sort?: string): void {
  const { past, now } = work.value;
  if (!now || Object.entries(keys).every(([key, value]) => now[key as keyof Design] === value)) return;
  const goesOn = sort !== undefined && sort === gesture.name && performance.now() - gesture.at < GESTURE_MS;
  gesture = { name: sort, at: performance.now() };
  work.value = { ...work.value, past: goesOn ? past : [...past, now].slice(-MAX_STEPS), now: { ...now, ...keys }, future: [] };
}

/** Goes on to another design. The pinned one stays, and the one that is left can be had again. */
export function replace(next: Design, isExample = false): void {
  const { past, now, earlier, original } = work.value;
  const left = now && now.text !== original ? [{ ...now, leftAt: Date.now() }] : [];
  const others = earlier.filter(({ text }) => text !== now?.text && text !== next.text);
  gesture = { at: 0 };
  work.value = {
    past: now ? [...past, now] : past,
    now: { ...next, pinned: next.pinned ?? now?.pinned },
    future: [],
    earlier: [...left, ...others].slice(0, MAX_EARLIER),
    original: isExample ? next.text : undefined,
  };
  travels.value++;
}

export function travel(way: "undo" | "redo"): void {
  const { past, now, future } = work.value;
  const next = way === "undo" ? past.at(-1) : future[0];
  if (!now || !next) return;
  gesture = { at: 0 };
  const steps = way === "undo" ? { past: past.slice(0, -1), future: [now, ...future] } : { past: [...past, now], future: future.slice(1) };
  work.value = { ...work.value, ...steps, now: next };
  travels.value++;
}

function store(): void {
  const { past, future, now } = work.peek();
  if (!now) return;
  const steps = Math.floor(MAX_STORED / (2 * now.text.length + 200));
  const text = JSON.stringify({ ...work.peek(), past: past.slice(Math.max(0, past.length - steps)), future: future.slice(0, steps) });
  try {
    sessionStorage.setItem(STORE, text);
    localStorage.setItem(STORE, text);
  } catch {
    notice.value = "This browser cannot keep the design over a reload, so use “Save the design”.";
  }
}

effect(() => {
  const timer = work.value.now && setTimeout(store, 300);
  return () => clearTimeout(timer);
});
addEventListener("pagehide", store);
