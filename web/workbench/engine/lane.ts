/** The page's side of a worker. Each view has a lane of its own, so none waits for another. */

import { signal } from "@preact/signals";
import type { Jobs } from "./jobs.js";
import type { Message } from "./worker.js";

export class Problem extends Error {
  line = 0;
  column = 0;
  /** Whether the same job might work another time. */
  canRetry = false;

  /** With no file's name and no excerpt, for where the place is shown. */
  get gist(): string {
    return this.message.split("\n")[0]!.replace(/^spec(:\d+:\d+)?: /, "");
  }
}

/** A newer job has taken its place. */
export class Superseded extends Error {}

export type Job = keyof Jobs;
export type Value<Name extends Job> = Awaited<ReturnType<Jobs[Name]>>;

interface Task {
  message: [Job, unknown[]];
  resolve(value: never): void;
  reject(error: Error): void;
}

/** A job this long shows that it is running, and gives way to a newer one. */
const PATIENCE_MS = 400;

export class Lane {
  static readonly all: Lane[] = [];
  readonly isSlow = signal(false);
  #worker?: Worker;
  #isReady = false;
  #running?: Task;
  #waiting?: Task;
  #timer = 0;

  constructor() {
    Lane.all.push(this);
  }

  /** Only the newest job is sure to be done. */
  run<Name extends Job>(job: Name, ...values: Parameters<Jobs[Name]>): Promise<Value<Name>> {
    return new Promise((resolve, reject) => {
      this.#waiting?.reject(new Superseded());
      this.#waiting = { message: [job, values], resolve, reject };
      if (this.#running && this.isSlow.peek()) this.#stop(new Superseded());
      this.#next();
    });
  }

  cancel(): void {
    if (this.#running || this.#waiting) this.#fail("Cancelled.");
  }

  #fail(message: string): void {
    const problem = Object.assign(new Problem(message), { canRetry: true });
    this.#waiting?.reject(problem);
    this.#waiting = undefined;
    this.#stop(problem);
  }

  #stop(reason: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isReady = false;
    this.#finish()?.reject(reason);
  }

  #finish(): Task | undefined {
    const task = this.#running;
    this.#running = undefined;
    clearTimeout(this.#timer);
    this.isSlow.value = false;
    return task;
  }

  #next(): void {
    if (!this.#waiting || this.#running) return;
    this.#worker ??= this.#start();
    if (!this.#isReady) return;
    this.#running = this.#waiting;
    this.#waiting = undefined;
    this.#worker.postMessage(this.#running.message);
    this.#timer = setTimeout(() => {
      this.isSlow.value = true;
      if (this.#waiting) this.#stop(new Superseded());
      this.#next();
    }, PATIENCE_MS);
  }

  #start(): Worker {
    const worker = new Worker(new URL("worker.js", location.href), { type: "module" });
    worker.addEventListener("error", () => this.#hear("unloaded"));
    worker.addEventListener("message", ({ data }: MessageEvent<Message>) => worker === this.#worker && this.#hear(data));
    return worker;
  }

  #hear(message: Message): void {
    if (message === "ready") this.#isReady = true;
    else if (message === "unloaded") this.#fail("The workbench's engine could not be loaded. Check the connection, and try again.");
    else if ("value" in message) this.#finish()?.resolve(message.value as never);
    // After running out of memory, say, a worker cannot be trusted.
    else if (message.isFatal) this.#fail(message.problem.message);
    else this.#finish()?.reject(Object.assign(new Problem(), message.problem));
    this.#next();
  }
}
