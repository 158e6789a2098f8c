/** Labelled controls, each bound to a signal. */

import type { Signal } from "@preact/signals";
import { retry } from "../engine/results.js";

const MAX_NAMES = 1000;

type Bound<Value> = { label: string; value: Signal<Value> };

export function TextField({ label, value, hint, list, grows }: Bound<string> & { hint?: string; list?: string; grows?: boolean }) {
  return (
    <label class={grows ? "grow" : ""}>
      {label}
      <input value={value.value} placeholder={hint} list={list} autocomplete="off" spellcheck={false} onInput={(event) => (value.value = event.currentTarget.value)} />
    </label>
  );
}

/** Each option is a value, and what it is called. */
export function Select<Value extends string | number>({ label, value, options }: Bound<Value> & { options: [Value, string][] }) {
  return (
    <label>
      <span>{label}</span>
      <select aria-label={label} onChange={(event) => (value.value = options[event.currentTarget.selectedIndex]![0])}>
        {options.map(([own, name]) => <option key={own} value={own} selected={own === value.value}>{name}</option>)}
      </select>
    </label>
  );
}

/** The options of a `Select`, for as many of `names` as it has room for. */
export function nameOptions(names: string[], called = (name: string) => name): [string, string][] {
  return names.slice(0, MAX_NAMES).map((name) => [name, called(name)]);
}

export function Tick({ label, value }: Bound<boolean>) {
  return (
    <label class="tick">
      <input type="checkbox" checked={value.value} onChange={(event) => (value.value = event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** The same file can be chosen again, as it may have changed. */
export function FileButton({ label, onFile }: { label: string; onFile(file: File): unknown }) {
  const chosen = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = "";
  };
  return <label class="file">{label}<input type="file" onChange={chosen} /></label>;
}

export function Complaint({ message, canRetry }: { message: string; canRetry?: boolean }) {
  return (
    <>
      <pre class="error" role="alert">{message}</pre>
      {canRetry && <button onClick={retry}>Try again</button>}
    </>
  );
}

/** For a form's `onSubmit`. */
export function submitted(act: () => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    act();
  };
}
