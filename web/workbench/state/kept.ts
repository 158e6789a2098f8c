import { type Signal, signal } from "@preact/signals";

/** Typed text that is no part of the design, but lasts over a reload. */
export function kept(name: string): Signal<string> {
  const key = `fairdraw ${name}`;
  const text = signal("");
  try {
    text.value = sessionStorage.getItem(key) ?? "";
    addEventListener("pagehide", () => sessionStorage.setItem(key, text.value));
  } catch {
    // The browser forbids storage.
  }
  return text;
}
