/** All analysis runs here, so that the page never freezes. */

import { FairdrawError, type Given, type Log, type LogOptions, type Spec, compare, identify, load } from "../src/index.js";
import type { Named } from "./design.js";

function using<Result>({ name, text }: Named, work: (spec: Spec) => Result): Result {
  const spec = load(text, name);
  try {
    return work(spec);
  } finally {
    spec.free();
  }
}

const jobs = {
  describe: (design: Named) => using(design, (spec) => spec.describe()),
  edit: (design: Named, path: string, value: number) => using(design, (spec) => spec.edited(path, value)),
  analyze: (design: Named, given: Given) => using(design, (spec) => spec.analyze(given)),
  ask: (design: Named, question: string, given: Given) => using(design, (spec) => spec.ask(question, given)),
  check: (design: Named, given: Given) => using(design, (spec) => spec.check(given)),
  tune: (design: Named, vary: string[], goals: string[], given: Given) => using(design, (spec) => spec.tune(vary, goals, given)),
  odds: (design: Named, given: Given) => using(design, (spec) => spec.odds(given)),
  compare: (pinned: Named, design: Named, given: Given) => using(pinned, (old) => using(design, (spec) => compare([old, spec], given))),
  audit: (design: Named, log: Log, options: LogOptions) => using(design, (spec) => spec.audit(log, options)),
  identify: (log: Log, options: LogOptions) => identify(log, [], options),
};

export type Jobs = typeof jobs;

addEventListener("message", ({ data: [job, values] }: MessageEvent<[keyof Jobs, never[]]>) => {
  try {
    postMessage({ result: (jobs[job] as (...values: never[]) => unknown)(...values) });
  } catch (error) {
    const { line, column } = error instanceof FairdrawError ? error : { line: 0, column: 0 };
    postMessage({ problem: { message: (error as Error).message, line, column }, broken: !(error instanceof FairdrawError) });
  }
});
postMessage("ready");
