/** The whole library: all of `fairdraw/draw`, and TOML, questions, reports and audits. */

import type * as Data from "./data.js";
import { open } from "./files.js";
import { native } from "./full.js";
import { FairdrawError, refuseOthers } from "./native.js";
import { Spec as PlayableSpec, type Seed, seedOf } from "./playing.js";
import { Reply, read } from "./reply.js";
import type * as Results from "./results.js";

export { FairdrawError };
export type * from "./data.js";
export type { Level, LevelEvent, Randomizer, Roll, Seed, Setting, Spawner, Stream } from "./playing.js";
export type { Answer, Given, Log, LogOptions, PictureOptions, Report } from "./results.js";
export type { Spec };

type Options = Results.PictureOptions & Results.LogOptions;
const OPTIONS = "inputs, exclude, drop, state, effort, items, order, full, name, column, by, count, tries, sheet, where, reverse, noReverse, fresh and slips";

function run<Content>(job: object, specs: Spec[], options: Options = {}, log: Results.Log = ""): Results.Report<Content> {
  const { inputs, exclude, drop, state, effort, items, order, full, name, column, by, count, tries, sheet, where, reverse, noReverse, fresh, slips, ...others } = options;
  refuseOthers(others, OPTIONS);
  const request = JSON.stringify({
    ...job,
    drop,
    effort,
    setting: { inputs, excluded: exclude },
    save: state === undefined ? undefined : JSON.parse(state),
    picture: { items, order, full, curves: true },
    reading: { column, by, count, tries, sheet, where, reverse, no_reverse: noReverse },
    recording: { fresh, slips },
  });
  const bytes = log instanceof Uint8Array ? log : new TextEncoder().encode(typeof log === "string" ? log : JSON.stringify(log));
  const sources = JSON.stringify(specs.map((spec) => [spec.name, spec.source]));
  return new Reply(native, native.pointer("job", request, sources, name ?? "the log", bytes, bytes.length)).report();
}

/** A loaded spec, to play and to analyse. The analysis blocks, so a page should run it in a worker. */
class Spec extends PlayableSpec {
  /** Its TOML or JSON, a preset's too. */
  readonly source: string;

  /** `reading` says how a sheet was read. */
  constructor(source: string | object, readonly name: string, readonly reading?: string) {
    super(native, source);
    this.source = native.text("spec_text", this.pointer);
  }

  /** Answers a question such as "P(drought(I) > 12)": exactly, or else by simulation. */
  ask(question: string, given?: Results.Given): Results.Answer {
    return read(run<[Data.Asked]>({ job: "ask", questions: [question] }, [this], given), ({ data: [asked], text }) => ({
      ...asked,
      value: asked.value === "inf" ? Infinity : asked.value,
      text: text.trim(),
    }));
  }

  /** The whole distribution of something that varies, such as "wait(I)", with its table and chart. */
  distribution(quantity: string, given?: Results.Given): Results.Report<[Data.Asked]> {
    return run({ job: "ask", questions: [quantity] }, [this], given);
  }

  analyze(options?: Results.PictureOptions): Results.Report<Data.Picture> {
    return run({ job: "analyze" }, [this], options);
  }

  simulate(draws: number, seed: Seed, options?: Results.PictureOptions): Results.Report<Data.Picture> {
    return run({ job: "simulate", draws, seed: String(seedOf(seed)) }, [this], options);
  }

  /** What each value of an input buys. */
  sweep(input: string, options?: Results.PictureOptions): Results.Report<Data.Sweep> {
    return run({ job: "sweep", input }, [this], options);
  }

  /** The drop-rate disclosure for players. */
  odds(given?: Results.Given): Results.Report<Data.Odds> {
    return run({ job: "odds" }, [this], given);
  }

  /** Where each item drops, best source first. */
  sources(items: string[], given?: Results.Given): Results.Report<Data.Sources[]> {
    return run({ job: "sources", items }, [this], given);
  }

  /** Proves or refutes the promises, and that no save made under `savesFrom` loses progress. */
  check({ savesFrom, ...given }: Results.Given & { savesFrom?: Spec } = {}): Results.Report<Data.Check> {
    return run({ job: "check" }, savesFrom ? [this, savesFrom] : [this], given);
  }

  /** Varies the numbers at these dotted paths to meet the goals. */
  tune(vary: string[], goals: string[], given?: Results.Given): Results.Report<Data.Tuning> {
    return run({ job: "tune", vary, goals }, [this], given);
  }

  /** Could this spec have produced this log? */
  audit(log: Results.Log, options?: Results.LogOptions): Results.Report<Data.Audit> {
    return run({ job: "audit" }, [this], options, log);
  }

  /** The maximum-likelihood values of some of its numbers. */
  fit(log: Results.Log, vary: string[], options?: Results.LogOptions): Results.Report<Data.Fit> {
    return run({ job: "fit", vary }, [this], options, log);
  }

  /** What an editor needs to know of it. */
  describe(): Data.Description {
    return read(run<Data.Description>({ job: "describe" }, [this]), (report) => report.data);
  }

  /** The true rate of each row of the tables and drops at these paths, by the row's name. */
  rates(paths: string[][], given?: Results.Given): Record<string, number>[] {
    return read(run<Record<string, number>[]>({ job: "rates", paths }, [this], given), (report) => report.data);
  }

  /** Its text with one number changed, to nine digits. */
  edited(path: string, value: number): string {
    return read(run<string>({ job: "edit", path, value }, [this]), (report) => report.data);
  }
}

/** Loads a spec from an object, TOML or JSON text, a preset's name, dice or a chance. `name` is for reports. */
export function load(source: string | object, name?: string): Spec {
  return new Spec(source, name ?? (typeof source === "string" && /^[^={\n]+$/.test(source) ? source : "spec"));
}

/**
 * Loads a sheet, a workbook or a spec from a file's name and contents. `options` settle what a sheet
 * leaves open, as in `{ pick: "each" }`.
 */
export function loadFile(name: string, contents: string | Uint8Array | ArrayBuffer, options: Record<string, string | string[]> = {}): Spec {
  if (contents === undefined) throw new FairdrawError(`give the text or the bytes of ${name} too`);
  const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : new Uint8Array(contents);
  const answers = Object.entries(options).flatMap(([key, values]) => [values].flat().map((value): [string, string] => [key, value]));
  const opened = open(name, bytes, answers);
  if ("text" in opened) return new Spec(opened.text, name, opened.reading ?? undefined);
  const choices = opened.doubt.choices.map(({ key, value, label }) => `${JSON.stringify({ [key]: value })} (${label})`);
  throw new FairdrawError(`${name}: ${opened.doubt.problem}; read it with ${choices.join(" or ")}`, 0, 0, "spec");
}

/** Specs side by side, each against the first. */
export function compare(specs: Spec[], options?: Results.PictureOptions): Results.Report<Data.Comparison> {
  return run({ job: "compare" }, specs, options);
}

/** Which candidate produced the log? With none, or with `andUsual`, the presets and plain models are tried. */
export function identify(log: Results.Log, candidates: Spec[] = [], { andUsual, ...options }: Results.LogOptions & { andUsual?: boolean } = {}): Results.Report<Data.Identification> {
  return run({ job: "identify", and_usual: andUsual }, candidates, options, log);
}

/** Weights, a Markov chain or a bag, whichever fits the log best. */
export function fit(log: Results.Log, options?: Results.LogOptions): Results.Report<Data.Fit> {
  return run({ job: "fit", vary: [] }, [], options, log);
}
