/** What the analysis takes and gives. The types of the data are generated, in data.ts. */

import type { Asked } from "./data.js";
import type { Setting } from "./playing.js";

export interface Answer extends Asked {
  /** Infinity if there is no bound; null if it is undefined, or if simulation cannot tell. */
  value: number | null;
  /** One line, as `fairdraw ask` prints it. */
  text: string;
}

/** A result. Each format is written out when it is first read. */
export interface Report<Data = object> {
  /** It has the keys that `--json` prints. */
  readonly data: Data & Record<string, unknown>;
  readonly text: string;
  readonly markdown: string;
  /** Its first table. */
  readonly csv: string;
  /** A whole page. */
  readonly html: string;
  /** The same, to go inside a page with the workbench's styles. */
  readonly fragment: string;
  /** Each table, as a list of values under each column's name. `true` stands for infinity. */
  readonly tables: Record<string, Record<string, (string | number | true | null)[]>>;
  /** Frees it now, rather than when it is collected. Only what has been read can be read again. */
  free(): void;
}

/** What a question is asked at. */
export interface Given extends Setting {
  /** Take this drop as the unit, instead of a draw. */
  drop?: string;
  /** A save to start from. */
  state?: string;
  /** Roughly how many seconds each exact answer is worth; 1 by default. */
  effort?: number;
}

export interface PictureOptions extends Given {
  items?: string[];
  order?: number;
  /** Whether the text has every table, as the other formats do. */
  full?: boolean;
}

/** A file's text or bytes, a string such as "IJLOSTZ" or "3 of 900", a list of draws, a list of runs, or a tally. */
export type Log = string | Uint8Array | (string | number)[] | (string | number)[][] | Record<string, number>;

export interface LogOptions extends Given {
  /** What reports call the log. */
  name?: string;
  column?: string | string[];
  by?: string;
  count?: string;
  tries?: string;
  sheet?: string;
  /** Each is NAME=VALUE. */
  where?: string[];
  reverse?: boolean;
  noReverse?: boolean;
  fresh?: boolean;
  slips?: number;
}
