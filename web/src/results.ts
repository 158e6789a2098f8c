/** What the analysis takes and gives. The data has the keys that `--json` prints. */

export interface Answer {
  question: string;
  /** Infinity if there is no bound; null if it is undefined, or if simulation cannot tell. */
  value: number | null;
  method: "exact" | "simulated";
  interval: [number, number] | null;
  /** One line, as `fairdraw ask` prints it. */
  text: string;
}

export interface Report<Data = object> {
  data: Data & Record<string, unknown>;
  text: string;
  markdown: string;
  /** A whole page. */
  html: string;
  /** The same, to go inside a page with the workbench's styles. */
  fragment: string;
}

/** What a question is asked at. */
export interface Given {
  inputs?: Record<string, number>;
  exclude?: string[];
  /** Take this drop as the unit, instead of a draw. */
  drop?: string;
  /** A save to start from. */
  state?: string;
}

export interface PictureOptions extends Given {
  items?: string[];
  order?: number;
}

/** A file's text or bytes, a string such as "IJLOSTZ", a list of draws, or a list of runs. */
export type Log = string | Uint8Array | (string | number)[] | (string | number)[][];

export interface LogOptions extends Given {
  /** What reports call the log. */
  name?: string;
  column?: string;
  by?: string;
  sheet?: string;
  /** Each is NAME=VALUE. */
  where?: string[];
  reverse?: boolean;
  fresh?: boolean;
  slips?: number;
}

export interface Audit {
  verdict: "consistent" | "inconsistent";
  p_value: number;
  log_likelihood: number | null;
  draws: number;
  runs: number;
  impossible: { run: string; row: number; item: string }[];
}

export interface Identification {
  candidates: { name: string; probability: number }[];
  fits: boolean;
}

/** One number of a spec. A chance is from 0 to 1. */
export interface Knob {
  path: string;
  value: number;
  unit: "chance" | "weight" | "whole";
}

export interface Description {
  json: object;
  items: string[];
  knobs: Knob[];
  inputs: Record<string, { default: number; min: number; max: number }>;
  drops: string[];
  hasTop: boolean;
  hasSpawner: boolean;
  promises: number;
}
