/** All analysis runs here, so that the page never freezes. */

import { FairdrawError, type Given, type Log, type LogOptions, type Report, type Spec, compare, identify, load } from "../src/index.js";
import type { Named } from "./design.js";

function using<Result>({ name, text }: Named, work: (spec: Spec) => Result): Result {
  const spec = load(text, name);
  try {
    return work(spec);
  } finally {
    spec.free();
  }
}

/** Only the formats that the page uses are written out. */
function formats<Data, Name extends keyof Report>(report: Report<Data>, ...names: Name[]): Pick<Report<Data>, Name> {
  const picked = Object.fromEntries(names.map((name) => [name, report[name]]));
  report.free();
  return picked as Pick<Report<Data>, Name>;
}

const jobs = {
  describe: (design: Named) => using(design, (spec) => spec.describe()),
  edit: (design: Named, path: string, value: number) => using(design, (spec) => spec.edited(path, value)),
  analyze: (design: Named, given: Given) => using(design, (spec) => formats(spec.analyze(given), "fragment", "html")),
  ask: (design: Named, question: string, given: Given) => using(design, (spec) => spec.ask(question, given)),
  distribution: (design: Named, quantity: string, given: Given) => using(design, (spec) => formats(spec.distribution(quantity, given), "fragment")),
  check: (design: Named, given: Given) => using(design, (spec) => formats(spec.check(given), "fragment")),
  tune: (design: Named, vary: string[], goals: string[], given: Given) => using(design, (spec) => formats(spec.tune(vary, goals, given), "fragment", "data")),
  odds: (design: Named, given: Given) => using(design, (spec) => formats(spec.odds(given), "fragment")),
  compare: (pinned: Named, design: Named, given: Given) => using(pinned, (old) => using(design, (spec) => formats(compare([old, spec], given), "fragment"))),
  audit: (design: Named, log: Log, options: LogOptions) => using(design, (spec) => formats(spec.audit(log, options), "fragment")),
  identify: (log: Log, options: LogOptions) => formats(identify(log, [], options), "fragment"),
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
