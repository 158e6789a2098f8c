/** The whack-a-mole level, by mouse, touch or keyboard. */

import type { LevelEvent, Spawner } from "../../src/draw.js";
import { make } from "../dom.js";
import { eachFrame } from "./frames.js";

const MAX_SLOTS = 2500;

export function whack(stage: HTMLElement, game: Spawner, signal: AbortSignal): void {
  const { rows, columns } = game.level;
  if (rows * columns > MAX_SLOTS) throw new Error(`The playtest shows up to ${MAX_SLOTS} slots.`);
  const status = make("p", { className: "status" });
  const toggle = make("button", { className: "primary" });
  const slots = Array.from({ length: rows * columns }, (_, slot) => {
    const hit = () => show(game.hit(slot));
    // A click with no pointer is a key press.
    return make("button", { ariaLabel: `slot ${slot + 1}`, onpointerdown: hit, onclick: ({ detail }) => detail === 0 && hit() });
  });

  const fill = (slot: number, object?: { item: string; score: number }): void => {
    const button = slots[slot]!;
    button.textContent = object ? `${object.item}\n${object.score > 0 ? "+" : ""}${object.score}` : "";
    button.className = object ? `c${game.items.indexOf(object.item) % 8}` : "";
    button.ariaLabel = `slot ${slot + 1} ${button.textContent}`;
    button.toggleAttribute("data-item", Boolean(object));
  };
  const show = (events: LevelEvent[]): void => {
    for (const event of events) if (event.event !== "over") fill(event.slot, event.event === "spawn" ? event : undefined);
    const level = game.level;
    const label = { ready: "Start", playing: "Pause", paused: "Resume", over: "Play again" }[level.status];
    if (toggle.textContent !== label) toggle.textContent = label;
    status.textContent = `Score ${level.score.toLocaleString("en")} · ${level.status === "over" ? "Game over" : `${level.remaining} to come`}`;
  };
  const restart = (): void => {
    game.restart();
    slots.forEach((_, slot) => fill(slot));
    game.start();
  };
  toggle.onclick = () => (game.level.status === "over" ? restart() : game.level.status === "playing" ? game.pause() : game.start());
  const onKey = ({ key }: KeyboardEvent) => /^[1-9]$/.test(key) && show(game.hit(Number(key) - 1));
  const isForGame = ({ target }: Event) => stage.offsetParent && !(target instanceof Element && target.closest("input, select, textarea, [contenteditable]"));
  addEventListener("keydown", (event) => isForGame(event) && onKey(event), { signal });

  const board = make("div", { className: "board" }, ...slots);
  board.style.gridTemplateColumns = `repeat(${rows > 1 ? columns : "auto-fit"}, minmax(${rows > 1 ? 40 : 84}px, 1fr))`;
  const hint = make("p", { className: "note" }, "Click or tap an object before it leaves. The keys 1 to 9 hit the first slots. Inputs count from the next new game.");
  stage.replaceChildren(make("div", { className: "row" }, toggle, make("button", { onclick: restart }, "Restart"), status), board, hint);
  eachFrame(stage, signal, (elapsed) => show(game.advance(elapsed)));
}
