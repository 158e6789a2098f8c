/** All that the page asks of the library. It runs in workers. */

import type { Section } from "../../src/data.js";
import { open } from "../../src/files.js";
import { native } from "../../src/full.js";
import { FairdrawError, type Given, type LogOptions, type PictureOptions, type Report, type Spec, compare, fit, identify, load } from "../../src/index.js";
import { read } from "../../src/reply.js";
import { CONTROLS_BY_FLAG } from "../controls.js";
import type { Named } from "../state/design.js";

native.call("name_controls", JSON.stringify(CONTROLS_BY_FLAG));

/** A change that a form makes. `Edit` in crates/spec/src/form has them all. */
export type Edit = { edit: string } & Record<string, unknown>;
export type Format = "fragment" | "html" | "markdown" | "csv";
/** A log as it was pasted, or its file. */
export type Source = string | File;

function using<Result>({ name, text }: Named, work: (spec: Spec) => Result): Result {
  const spec = load(text, name);
  try {
    return work(spec);
  } finally {
    spec.free();
  }
}

const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());
const logOf = async (source: Source): Promise<string | Uint8Array> => (typeof source === "string" ? source : bytesOf(source));

/** With no order given, the table of what comes next looks as far back as the odds do. */
function picture(spec: Spec, options: PictureOptions): Report {
  const report = spec.analyze(options);
  const { memory, transitions } = report.data;
  if (options.order !== undefined || memory !== 2 || !transitions || transitions.columns.length > 8) return report;
  report.free();
  return spec.analyze({ ...options, order: 2 });
}

/** A design with other items than the log's cannot have made it, and is left out. */
function candidates(design: Spec, log: string | Uint8Array, options: LogOptions): Report {
  try {
    return identify(log, [design], { ...options, andUsual: true });
  } catch (error) {
    if (!(error instanceof FairdrawError)) throw error;
    return identify(log, [], { ...options, inputs: undefined, drop: undefined });
  }
}

const reports = {
  analyze: (design: Named, options: PictureOptions) => using(design, (spec) => picture(spec, options)),
  sweep: (design: Named, input: string, options: PictureOptions) => using(design, (spec) => spec.sweep(input, options)),
  simulate: (design: Named, draws: number, options: PictureOptions) => using(design, (spec) => spec.simulate(draws, 1, options)),
  ask: (design: Named, question: string, given: Given) => using(design, (spec) => spec.distribution(question, given)),
  check: (design: Named, given: Given) => using(design, (spec) => spec.check(given)),
  odds: (design: Named, given: Given) => using(design, (spec) => spec.odds(given)),
  sources: (design: Named, item: string, given: Given) => using(design, (spec) => spec.sources([item], given)),
  compare: (pinned: Named, design: Named, given: Given) => using(pinned, (old) => using(design, (spec) => compare([old, spec], given))),
  audit: (design: Named, source: Source, options: LogOptions) => logOf(source).then((log) => using(design, (spec) => spec.audit(log, options))),
  identify: (design: Named | undefined, source: Source, options: LogOptions) =>
    logOf(source).then((log) => (design ? using(design, (spec) => candidates(spec, log, options)) : identify(log, [], options))),
  fit: (source: Source, options: LogOptions) => logOf(source).then((log) => fit(log, options)),
};

type Reports = typeof reports;
/** A report's name, and its arguments. */
export type Request = { [Name in keyof Reports]: [Name, ...Parameters<Reports[Name]>] }[keyof Reports];

export const jobs = {
  sections: (text: string) => JSON.parse(native.text("sections", text)) as Section[],
  placeLabel: (text: string, line: number, column: number) => native.text("place_label", text, line, column),
  describe: (design: Named) => using(design, (spec) => spec.describe()),
  rates: (design: Named, paths: string[][], given: Given) => using(design, (spec) => spec.rates(paths, given)),
  edit: (text: string, edit: Edit) => native.text("edit", text, JSON.stringify(edit)),
  preset: (name: string) => using({ name, text: name }, (spec) => spec.source),

  /** Refuses a value that would leave the design broken. */
  setNumber(design: Named, path: string, value: number) {
    const text = using(design, (spec) => spec.edited(path, value));
    return using({ ...design, text }, () => text);
  },

  open: async (file: File, answers: [key: string, value: string][]) => open(file.name, await bytesOf(file), answers),

  async report([name, ...values]: Request, format: Format) {
    const write = reports[name] as (...values: unknown[]) => Report | Promise<Report>;
    return read(await write(...values), (report) => report[format]);
  },

  tune: (design: Named, vary: string[], goals: string[], given: Given) =>
    using(design, (spec) => read(spec.tune(vary, goals, given), ({ fragment, data }) => ({ fragment, text: data.spec, isMet: data.met }))),
};

export type Jobs = typeof jobs;
