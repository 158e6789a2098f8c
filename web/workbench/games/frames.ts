/** Calls `step` with the milliseconds since the frame before, while `stage` is in sight and until `signal` aborts. */
export function eachFrame(stage: HTMLElement, signal: AbortSignal, step: (elapsed: number) => void): void {
  let last: number | undefined;
  const frame = (now: number): void => {
    if (signal.aborted) return;
    // A hidden page gets no frames, and that time should not count.
    if (stage.offsetParent) step(Math.min(100, now - (last ?? now)));
    last = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}
