/** Runs jobs away from the page, so that it never freezes. */

import { FairdrawError } from "../../src/native.js";
import type { Jobs } from "./jobs.js";

/** What a worker says: whether it has loaded, or how a job went. */
export type Message = "ready" | "unloaded" | { value: unknown } | { problem: { message: string; line: number; column: number }; isFatal: boolean };

const say = (message: Message): void => postMessage(message);

try {
  const { jobs } = await import("./jobs.js");
  addEventListener("message", async ({ data: [job, values] }: MessageEvent<[keyof Jobs, never[]]>) => {
    try {
      say({ value: await (jobs[job] as (...values: never[]) => unknown)(...values) });
    } catch (error) {
      const isRefusal = error instanceof FairdrawError;
      const { line, column } = isRefusal ? error : { line: 0, column: 0 };
      const message = isRefusal ? error.message : `This could not be done here, perhaps because it is too big (${String(error)}).`;
      say({ problem: { message, line, column }, isFatal: !isRefusal });
    }
  });
  say("ready");
} catch {
  say("unloaded");
}
