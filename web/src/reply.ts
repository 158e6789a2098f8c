/** A job's result, which stays in WebAssembly's memory and is written out on demand. */

import { Handle, type Native } from "./native.js";
import type { Report } from "./results.js";

export class Reply extends Handle {
  constructor(native: Native, pointer: number) {
    super(native, "reply", pointer);
  }

  #render(format: string): string {
    return this.native.text("reply_render", this.pointer, format);
  }

  /** Its formats are getters of its own, so that copying or posting it reads them all. */
  report<Data>(): Report<Data> {
    const writers = {
      data: () => JSON.parse(this.#render("json")) as unknown,
      text: () => this.#render("text"),
      markdown: () => this.#render("markdown"),
      csv: () => this.#render("csv"),
      html: () => this.#render("html"),
      fragment: () => this.#render("fragment"),
      tables: () => JSON.parse(this.#render("tables")) as unknown,
    };
    const report = Object.defineProperty({}, "free", { value: () => this.free() });
    for (const [name, write] of Object.entries(writers)) {
      let written: unknown;
      // A report with no table has no CSV, and copying it must not throw.
      Object.defineProperty(report, name, { enumerable: name !== "csv", get: () => (written ??= write()) });
    }
    return report as Report<Data>;
  }
}

/** Takes what is wanted from a report, and frees it. */
export function read<Content, Wanted>(report: Report<Content>, take: (report: Report<Content>) => Wanted): Wanted {
  try {
    return take(report);
  } finally {
    report.free();
  }
}
