/** Specs, randomizers and spawners. */

import type { Change } from "./data.js";
import { Handle, type Native, Out, POINTER, refuseOthers, whole } from "./native.js";

export type Seed = number | bigint;

/** A stream of a seed: a name, a number, or several, each within the one before. */
export type Stream = string | number | bigint | readonly (string | number | bigint)[];

/** What the game has set. */
export interface Setting {
  inputs?: Record<string, number>;
  /** Items that count as 0. */
  exclude?: string[];
}

export interface Roll {
  item: string;
  quantity: number;
}

export type LevelEvent =
  | { event: "spawn" | "expire" | "hit"; tick: number; slot: number; item: string; score: number }
  | { event: "over"; tick: number };

export interface Level {
  status: "ready" | "playing" | "paused" | "over";
  score: number;
  tick: number;
  /** The entries still to come. */
  remaining: number;
  rows: number;
  columns: number;
}

export const seedOf = (seed: Seed): bigint => whole(seed, "a seed", 0n, 2n ** 64n - 1n);
const integer = (value: number): bigint => whole(value, "the value", -(2n ** 53n), 2n ** 53n);
const count = (value: number): number => Number(whole(value, "the count", 0n, 2n ** 27n));
const json = (save: string | object): string => (typeof save === "string" ? save : JSON.stringify(save));
const long = (view: DataView, at: number): number => Number(view.getBigInt64(at, true));

/** Those of the latest load. */
function latestChanges(native: Native): Change[] {
  return Array.from({ length: native.exports.fd_change_count!() }, (_, index) => {
    const change = native.call("change", index, new Out(24))[0]!;
    const [kind, table, name, text] = [8, 12, 16, 20].map((at) => change.getUint32(at, true)).map((pointer) => (pointer ? native.read(pointer) : null));
    return { kind, table, name, lost: long(change, 0), text } as Change;
  });
}

/** A loaded spec. Any number of randomizers can share it. */
export class Spec extends Handle {
  /** The items' names, as the spec lists them. */
  readonly items: readonly string[];
  readonly text: string;

  /** Use `load`. */
  constructor(native: Native, source: string | object) {
    const text = typeof source === "string" ? source : JSON.stringify(source, null, 1);
    super(native, "spec", native.pointer("spec_parse", text));
    this.text = text;
    const length = native.exports.fd_spec_item_count!(this.pointer);
    this.items = Array.from({ length }, (_, item) => native.read(native.pointer("spec_item", this.pointer, item)));
  }

  /** The catalog's label for an item or a table, or else its name. */
  label(name: string): string {
    return this.native.text("spec_label", this.pointer, name);
  }

  /** The same spec, seed and stream give the same draws everywhere. */
  randomizer(seed: Seed, stream?: Stream, setting?: Setting): Randomizer {
    return new Randomizer(this.native, this.#create("randomizer", seed, stream, setting), this.items);
  }

  /** Its whack-a-mole level, ready to start. The setting holds for the whole level. */
  spawner(seed: Seed, stream?: Stream, setting?: Setting): Spawner {
    return new Spawner(this.native, this.#create("spawner", seed, stream, setting), this.items);
  }

  #create(kind: string, seed: Seed, stream: Stream | undefined, { inputs = {}, exclude = [], ...others }: Setting = {}): number {
    refuseOthers(others, "inputs and exclude");
    const { native } = this;
    const setup = native.pointer("setup_new", seedOf(seed));
    try {
      for (const part of [stream ?? []].flat()) {
        if (typeof part === "string") native.call("setup_stream", setup, part);
        else native.call("setup_numbered", setup, whole(part, "a stream's number", 0n, 2n ** 64n - 1n));
      }
      for (const [name, value] of Object.entries(inputs)) native.call("setup_input", setup, name, integer(value));
      for (const name of exclude) native.call("setup_exclude", setup, name);
      return native.pointer(`${kind}_from`, this.pointer, setup);
    } finally {
      native.exports.fd_setup_free!(setup);
    }
  }
}

/** One enemy's or player's draws. */
export class Randomizer extends Handle {
  /** What the latest `load` listed, as data. */
  changes: readonly Change[] = [];

  /** Use `Spec.randomizer`. */
  constructor(native: Native, pointer: number, readonly items: readonly string[]) {
    super(native, "randomizer", pointer);
  }

  /** The next item, or a list of the next `n`. */
  draw(): string;
  draw(n: number): string[];
  draw(n?: number): string | string[] {
    return n === undefined ? this.items[this.native.draw(this.pointer)]! : this.#names(this.indices(n));
  }

  /** The next `n` items, as positions in `items`. */
  indices(n: number): Uint32Array {
    return this.#many("fill", n);
  }

  /** The next `n` items, without drawing them. */
  peek(n: number): string[] {
    return this.#names(this.#many("peek", n));
  }

  /** Each item's exact chance on the next draw. */
  odds(): Map<string, number> {
    const [odds] = this.native.call("odds", this.pointer, new Out(8 * this.items.length), this.items.length);
    return new Map(this.items.map((item, place) => [item, odds!.getFloat64(8 * place, true)]));
  }

  /** Rolls a drop. */
  roll(drop: string): Roll[] {
    const size = this.native.pointer("drop_size", this.pointer, drop);
    const [rolls, made] = this.native.call("roll", this.pointer, drop, new Out(16 * size), size, POINTER);
    return Array.from({ length: made!.getUint32(0, true) }, (_, place) => ({
      item: this.items[rolls!.getUint32(16 * place + 8, true)]!,
      quantity: long(rolls!, 16 * place),
    }));
  }

  /** Goes back to a full bag and no history. The generator rolls on. */
  reset(): void {
    this.native.call("reset", this.pointer);
  }

  /** Sets an input. Counts carry over. */
  setInput(name: string, value: number): void {
    this.native.call("set_input", this.pointer, name, integer(value));
  }

  /** Makes an item count as 0, or count again. */
  setExcluded(name: string, excluded = true): void {
    this.native.call("set_excluded", this.pointer, name, Number(excluded));
  }

  /** A counter, such as a pity tier's misses. */
  counter(name: string, table = "main"): number {
    return long(this.native.call("counter", this.pointer, table, name, new Out(8))[0]!, 0);
  }

  /** Every counter, by table and then by name. */
  counters(): Record<string, Record<string, number>> {
    const [list, length] = this.native.call("counters", this.pointer, POINTER, POINTER).map((out) => out.getUint32(0, true));
    const memory = new DataView(this.native.exports.memory.buffer);
    const tables = new Map<string, [string, number][]>();
    for (let at = list!; at < list! + 16 * length!; at += 16) {
      const [table, name] = [8, 12].map((field) => this.native.read(memory.getUint32(at + field, true)));
      if (!tables.has(table!)) tables.set(table!, []);
      tables.get(table!)!.push([name!, long(memory, at)]);
    }
    return Object.fromEntries(Array.from(tables, ([table, counters]) => [table, Object.fromEntries(counters)]));
  }

  setCounter(name: string, value: number, table = "main"): void {
    this.native.call("set_counter", this.pointer, table, name, integer(value));
  }

  /** The whole state, as JSON. */
  save(): string {
    return this.native.text("save", this.pointer);
  }

  /** Goes on from a save, and lists what an edit of the spec has changed. */
  load(save: string | object): string[] {
    this.native.call("load", this.pointer, json(save), 0);
    this.changes = latestChanges(this.native);
    return this.changes.map((change) => change.text);
  }

  *[Symbol.iterator](): Iterator<string> {
    for (;;) yield this.draw();
  }

  #many(name: string, n: number): Uint32Array {
    return new Uint32Array(this.native.call(name, this.pointer, new Out(4 * count(n)), n)[0]!.buffer);
  }

  #names(indices: Uint32Array): string[] {
    return Array.from(indices, (item) => this.items[item]!);
  }
}

/** A whack-a-mole level being played. */
export class Spawner extends Handle {
  /** What the latest `load` listed, as data. */
  changes: readonly Change[] = [];

  /** Use `Spec.spawner`. */
  constructor(native: Native, pointer: number, readonly items: readonly string[]) {
    super(native, "spawner", pointer);
  }

  get level(): Level {
    const level = this.native.call("spawner_level", this.pointer, new Out(40))[0]!;
    const status = (["ready", "playing", "paused", "over"] as const)[level.getUint32(24, true)]!;
    const [rows, columns] = [level.getUint32(28, true), level.getUint32(32, true)];
    return { status, score: long(level, 0), tick: long(level, 8), remaining: long(level, 16), rows, columns };
  }

  /** What each slot holds. */
  get slots(): (string | undefined)[] {
    const { rows, columns } = this.level;
    const [slots] = this.native.call("spawner_slots", this.pointer, new Out(4 * rows * columns), rows * columns);
    return Array.from(new Int32Array(slots!.buffer), (item) => this.items[item]);
  }

  /** Starts or resumes. */
  start(): void {
    this.native.call("spawner_start", this.pointer);
  }

  pause(): void {
    this.native.call("spawner_pause", this.pointer);
  }

  /** Makes the level ready again, reshuffled. */
  restart(): void {
    this.native.call("spawner_restart", this.pointer);
  }

  /** Lets time pass, and returns what happened. */
  advance(milliseconds: number): LevelEvent[] {
    this.native.call("spawner_advance", this.pointer, whole(Math.round(milliseconds * 1e6), "the time in nanoseconds", 0n, 2n ** 53n));
    return [...this.#events()];
  }

  /** Hits a slot, and returns what happened. */
  hit(slot: number): LevelEvent[] {
    this.native.call("spawner_hit", this.pointer, count(slot));
    return [...this.#events()];
  }

  /** The whole state, as JSON. */
  save(): string {
    return this.native.text("spawner_save", this.pointer);
  }

  /** Goes on from a save, and lists what an edit of the spec has changed. */
  load(save: string | object): string[] {
    this.native.call("spawner_load", this.pointer, json(save), 0);
    this.changes = latestChanges(this.native);
    return this.changes.map((change) => change.text);
  }

  *#events(): Generator<LevelEvent> {
    for (;;) {
      const next = this.native.call("spawner_next_event", this.pointer, new Out(32))[0]!;
      const event = ([undefined, "spawn", "expire", "hit", "over"] as const)[next.getUint32(16, true)];
      if (event === undefined) return;
      const [tick, slot, item] = [long(next, 0), next.getUint32(20, true), this.items[next.getUint32(24, true)]!];
      yield event === "over" ? { event, tick } : { event, tick, slot, item, score: long(next, 8) };
    }
  }
}
