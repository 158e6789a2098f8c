/** Falling blocks, with a preview queue and a drought counter. */

import { make, meter } from "../dom.js";
import type { NewPlayer } from "./begin.js";
import { eachFrame } from "./frames.js";
import { type Cell, HEIGHT, NAMES, WIDTH, Well, cellsOf } from "./well.js";

const CELL = 22;
const PREVIEW = 4;
const COLOURS = ["#56b4e9", "#0072b2", "#e69f00", "#d8c90f", "#009e73", "#cc79a7", "#d55e00"];

function canvas(label: string, columns: number, rows: number): HTMLCanvasElement {
  return make("canvas", { width: columns * CELL, height: rows * CELL, role: "img", ariaLabel: label });
}

function paint(target: HTMLCanvasElement, groups: [shape: number, cells: Cell[], opacity?: number][]): void {
  const pen = target.getContext("2d")!;
  pen.clearRect(0, 0, target.width, target.height);
  for (const [shape, cells, opacity] of groups) {
    Object.assign(pen, { fillStyle: COLOURS[shape], globalAlpha: opacity ?? 1 });
    for (const [x, y] of cells) pen.fillRect(x * CELL + 1, y * CELL + 1, CELL - 2, CELL - 2);
  }
}

export function blocks(stage: HTMLElement, newPlayer: NewPlayer, signal: AbortSignal): void {
  const [field, queue] = [canvas("The well", WIDTH, HEIGHT), canvas("The next pieces", 6, 2.5 * PREVIEW + 0.5)];
  const [status, droughtBars, toggle] = [make("p", { className: "status" }), make("div"), make("button", { className: "primary" })];
  let player = newPlayer();
  // Items with other names take the shapes in their order.
  const names = NAMES.every((name) => player.items.includes(name)) ? NAMES : player.items;
  let [droughts, dealt, playing, waited] = [names.map(() => 0), 0, false, 0];

  const deal = (): number => {
    const shape = names.indexOf(player.draw());
    droughts = droughts.map((drought, own) => (own === shape ? 0 : drought + 1));
    dealt++;
    return shape;
  };
  let well = new Well(deal);

  const show = (): void => {
    const landed = well.rows.flatMap((row, y) => row.flatMap((shape, x) => (shape === undefined ? [] : [[shape, [[x, y]]] as [number, Cell[]]])));
    paint(field, [...landed, [well.piece.shape, cellsOf(well.landing), 0.25], [well.piece.shape, cellsOf(well.piece)]]);
    const coming = player.peek(PREVIEW).map((name) => names.indexOf(name));
    paint(queue, coming.map((shape, place) => [shape, cellsOf({ shape, turns: 0, x: 1, y: 0.5 + 2.5 * place })]));
    droughtBars.replaceChildren(meter(names.map((name, shape) => [name, droughts[shape]! / 25, String(droughts[shape])])));
    playing &&= !well.over;
    toggle.textContent = well.over ? "Play again" : playing ? "Pause" : dealt > 1 ? "Resume" : "Start";
    status.textContent = `${well.over ? "Game over · " : ""}${well.lines} lines · ${dealt} ${dealt === 1 ? "piece" : "pieces"}`;
  };
  toggle.onclick = () => {
    if (well.over) {
      [player, droughts, dealt] = [newPlayer(), names.map(() => 0), 0];
      well = new Well(deal);
    }
    playing = !playing;
    field.focus();
    show();
  };

  const moves: Record<string, [label: string, name: string, act: () => unknown]> = {
    ArrowLeft: ["←", "left", () => well.move(-1, 0)],
    ArrowUp: ["↻", "turn", () => well.turn()],
    ArrowRight: ["→", "right", () => well.move(1, 0)],
    ArrowDown: ["↓", "down", () => well.fall()],
    " ": ["Drop", "drop", () => well.drop()],
  };
  const act = (move: () => unknown): void => {
    if (playing) move();
    show();
  };
  field.tabIndex = 0;
  field.onkeydown = (event) => {
    const move = moves[event.key];
    if (move) event.preventDefault();
    if (move) act(move[2]);
  };
  // The well takes the focus back, or else the keys would be dead after a click.
  const press = (move: () => unknown): void => {
    act(move);
    field.focus();
  };
  const pad = Object.values(moves).map(([label, ariaLabel, move]) => make("button", { ariaLabel, onclick: () => press(move) }, label));
  const side = make("div", { className: "side" }, make("h2", {}, "Next"), queue, make("h2", {}, "Pieces since each came"), droughtBars);
  stage.replaceChildren(
    make("div", { className: "row" }, toggle, status),
    make("div", { className: "arcade" }, make("div", {}, field, make("div", { className: "row pad" }, ...pad)), side),
    make("p", { className: "note" }, "The arrow keys move and turn; the space bar drops."),
  );
  show();
  eachFrame(stage, signal, (elapsed) => {
    waited += playing ? elapsed : 0;
    if (waited < Math.max(120, 600 - 12 * well.lines)) return;
    waited = 0;
    act(() => well.fall());
  });
}
