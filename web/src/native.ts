/** Calls into the WebAssembly, which exports the functions of fairdraw.h. */

import { gunzipSync } from "fflate";

export type ErrorKind = "spec" | "input" | "save" | "log";

/** A spec, a question, a log, a save or a value was refused. Nothing was changed. */
export class FairdrawError extends Error {
  override name = "FairdrawError";
  /** `line` and `column` are the place in a spec or a question, from 1; or 0. `kind` is what was refused. */
  constructor(message: string, readonly line = 0, readonly column = 0, readonly kind: ErrorKind = "input") {
    super(message);
  }

  /** Each build has a copy of this class, and one's errors are the other's too. */
  static override [Symbol.hasInstance](error: unknown): boolean {
    return error instanceof Error && error.name === "FairdrawError";
  }
}

/** Stands for where a function writes its result: this many bytes. */
export class Out {
  constructor(readonly bytes: number) {}
}

type Argument = number | bigint | string | Uint8Array | Out;
type Exports = { memory: WebAssembly.Memory } & Record<`fd_${string}`, (...values: (number | bigint)[]) => number>;

export const POINTER = new Out(4);

export class Native {
  /** Frees what a program forgot to. */
  readonly #collector = new FinalizationRegistry<() => void>((free) => free());
  readonly #scratch: number;
  #view: DataView;
  readonly exports: Exports;

  /**
   * From gzipped WebAssembly, which the build writes into the JavaScript. With no file to fetch and
   * nothing to await, it loads under any bundler, from `require()`, and on a `file://` page.
   */
  constructor(packed: Uint8Array) {
    const module = new WebAssembly.Module(gunzipSync(packed) as Uint8Array<ArrayBuffer>);
    // The workbook reader links in wasm-bindgen, whose imports reading a workbook never calls.
    const imports: Record<string, WebAssembly.ModuleImports> = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] = () => {
        throw new Error(`${name} is not available`);
      };
    }
    this.exports = new WebAssembly.Instance(module, imports).exports as Exports;
    this.#scratch = this.exports.fd_alloc!(1) >>> 0;
    this.#view = new DataView(this.exports.memory.buffer);
  }

  /** Calls `fd_name`, and returns a copy of what it wrote to each `Out`. */
  call(name: string, ...values: Argument[]): DataView[] {
    const blocks: { at: number; words: number; out?: number }[] = [];
    const place = (value: Argument): number | bigint => {
      if (typeof value === "number" || typeof value === "bigint") return value;
      if (typeof value === "string" && value.includes("\0")) throw new FairdrawError("the text holds a NUL");
      const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
      const words = ((bytes instanceof Out ? bytes.bytes : bytes.length) >>> 3) + 1;
      const at = this.exports.fd_alloc!(words) >>> 0;
      blocks.push({ at, words, out: bytes instanceof Out ? bytes.bytes : undefined });
      if (!(bytes instanceof Out)) new Uint8Array(this.exports.memory.buffer).set(bytes, at);
      return at;
    };
    try {
      this.#check(this.exports[`fd_${name}`]!(...values.map(place)));
      const { buffer } = this.exports.memory;
      return blocks.flatMap(({ at, out }) => (out === undefined ? [] : new DataView(buffer.slice(at, at + out))));
    } finally {
      for (const { at, words } of blocks) this.exports.fd_dealloc!(at, words);
    }
  }

  /** A single draw, with nothing allocated. */
  draw(randomizer: number): number {
    this.#check(this.exports.fd_draw!(randomizer, this.#scratch));
    if (this.#view.buffer !== this.exports.memory.buffer) this.#view = new DataView(this.exports.memory.buffer);
    return this.#view.getUint32(this.#scratch, true);
  }

  /** For a function whose last argument receives a pointer or a size. */
  pointer(name: string, ...values: Argument[]): number {
    return this.call(name, ...values, POINTER)[0]!.getUint32(0, true);
  }

  /** For a function whose last argument receives a string that is ours to free. */
  text(name: string, ...values: Argument[]): string {
    const pointer = this.pointer(name, ...values);
    const text = this.read(pointer);
    this.exports.fd_string_free!(pointer);
    return text;
  }

  read(pointer: number): string {
    const bytes = new Uint8Array(this.exports.memory.buffer, pointer >>> 0);
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Returns a function that frees the object at once. */
  own(owner: object, kind: string, pointer: number): () => void {
    const free = Native.#freer(this.exports, kind, pointer);
    this.#collector.register(owner, free, free);
    return () => void (this.#collector.unregister(free) && free());
  }

  /** Apart, so that the closure cannot keep its owner alive. */
  static #freer(exports: Exports, kind: string, pointer: number): () => void {
    return () => void exports[`fd_${kind}_free`]!(pointer);
  }

  #check(status: number): void {
    if (status === 0) return;
    const { fd_error, fd_error_kind, fd_error_line, fd_error_column } = this.exports;
    throw new FairdrawError(this.read(fd_error!()), fd_error_line!(), fd_error_column!(), this.read(fd_error_kind!()) as ErrorKind);
  }
}

/** An object in WebAssembly's memory. */
export class Handle {
  readonly #free: () => void;

  protected constructor(protected readonly native: Native, kind: string, protected pointer: number) {
    this.#free = native.own(this, kind, pointer);
  }

  /** Frees it now, rather than when it is collected. Any later use throws. */
  free(): void {
    this.pointer = 0;
    this.#free();
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

/** WebAssembly would wrap a number that does not fit. */
export function whole(value: number | bigint, name: string, least: bigint, most: bigint): bigint {
  if ((typeof value === "bigint" || Number.isSafeInteger(value)) && value >= least && value <= most) return BigInt(value);
  throw new FairdrawError(`${name} is a whole number from ${least} to ${most} (a bigint past 2^53), not ${value}`);
}

/** Refuses the options that are left over once the `known` ones have been taken. */
export function refuseOthers(others: object, known: string): void {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new FairdrawError(`there is no option ${JSON.stringify(unknown)}; the options are ${known}`);
}
