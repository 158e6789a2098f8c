/** The page's side of the worker: one job at a time, and a way to stop it. */

import { find } from "./dom.js";
import type { Jobs } from "./worker.js";

export class Problem extends Error {
  line = 0;
  column = 0;
}

export class Cancelled extends Error {
  override message = "Cancelled.";
}

/** A job this long shows that it is running, and gives way to a newer one. */
const PATIENCE_MS = 300;

let worker: Worker;
let queue: Promise<unknown>;
let running: { reject(error: Error): void; since: number } | undefined;
/** Counts cancellations, so that jobs which were waiting are dropped too. */
let epoch = 0;

function start(): void {
  worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  queue = new Promise((ready) => worker.addEventListener("message", ready, { once: true }));
}
start();

export function cancel(): void {
  epoch++;
  worker.terminate();
  running?.reject(new Cancelled());
  start();
}

export function cancelIfSlow(): void {
  if (running && performance.now() - running.since > PATIENCE_MS) cancel();
}

export function work<Job extends keyof Jobs>(job: Job, ...values: Parameters<Jobs[Job]>): Promise<ReturnType<Jobs[Job]>> {
  const asked = epoch;
  const result = queue.then(async () => {
    if (asked !== epoch) throw new Cancelled();
    const timer = setTimeout(() => (find("#working").hidden = false), PATIENCE_MS);
    try {
      const { data } = await new Promise<MessageEvent>((resolve, reject) => {
        running = { reject, since: performance.now() };
        worker.addEventListener("message", resolve, { once: true });
        worker.postMessage([job, values]);
      });
      // After running out of memory, say, the worker cannot be trusted.
      if (data.broken) cancel();
      if (data.problem) throw Object.assign(new Problem(), data.problem);
      return data.result;
    } finally {
      clearTimeout(timer);
      find("#working").hidden = true;
      running = undefined;
    }
  });
  queue = result.catch(() => undefined);
  return result;
}
