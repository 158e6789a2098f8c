/** Results, kept by all that they rest on. So one is either of what is asked now, or known not to be. */

import { type Signal, signal } from "@preact/signals";
import type { Jobs } from "./jobs.js";
import { type Job, Lane, Problem, type Value } from "./lane.js";

export interface Outcome<Result> {
  /** These two are of what is asked now, and both are missing until that is known. */
  value?: Result;
  problem?: Problem;
  /** The latest value there has been, to show as out of date meanwhile. */
  latest?: Result;
}

const KEPT = 6;
const fileNumbers = new WeakMap<File, number>();
let files = 0;

const retriable: (() => void)[] = [];

/** Asks again for all that was cancelled, or that the engine was not there for. */
export function retry(): void {
  for (const forget of retriable.splice(0)) forget();
}

function keyed(_: string, value: unknown): unknown {
  if (!(value instanceof File)) return value;
  if (!fileNumbers.has(value)) fileNumbers.set(value, files++);
  return { file: fileNumbers.get(value) };
}

/** One job's results. They outlive the view that asks for them. */
export class Results<Name extends Job> {
  readonly #lane = new Lane();
  readonly #known = new Map<string, Signal<Outcome<Value<Name>>>>();
  #latest?: Value<Name>;

  constructor(readonly job: Name) {}

  /** Starts the job if need be. A view that calls this is drawn again when it ends. */
  of(...values: Parameters<Jobs[Name]>): Outcome<Value<Name>> {
    const key = JSON.stringify(values, keyed);
    const outcome = (this.#known.get(key) ?? this.#begin(key, values)).value;
    this.#latest = outcome.value ?? this.#latest;
    return { ...outcome, latest: this.#latest };
  }

  #begin(key: string, values: Parameters<Jobs[Name]>): Signal<Outcome<Value<Name>>> {
    const outcome = signal<Outcome<Value<Name>>>({});
    this.#known.set(key, outcome);
    for (const old of [...this.#known.keys()].slice(0, -KEPT)) this.#known.delete(old);
    const ended = (value: Value<Name>): void => {
      this.#latest = value;
      outcome.value = { value };
    };
    // If a view still shows it, this makes that ask again.
    const forget = (): void => {
      if (this.#known.get(key) === outcome && this.#known.delete(key)) outcome.value = {};
    };
    const failed = (error: Error): void => {
      if (!(error instanceof Problem)) return forget();
      if (error.canRetry) retriable.push(forget);
      outcome.value = { problem: error };
    };
    // Views call this as they are drawn, when no signal may change.
    void Promise.resolve().then(() => this.#lane.run(this.job, ...values)).then(ended, failed);
    return outcome;
  }
}
