/** The rules of the falling-blocks game. */

export const [WIDTH, HEIGHT] = [10, 20];
export const NAMES = [..."IJLOSTZ"];

export type Cell = [x: number, y: number];

/** Each shape in its square box, row by row. */
const BOXES = ["....####........", "#..###...", "..####...", "####", ".####....", ".#.###...", "##..##..."];

interface Piece {
  shape: number;
  turns: number;
  x: number;
  y: number;
}

export function cellsOf({ shape, turns, x, y }: Piece): Cell[] {
  const size = Math.sqrt(BOXES[shape]!.length);
  let cells = [...BOXES[shape]!].flatMap((mark, place): Cell[] => (mark === "#" ? [[place % size, Math.floor(place / size)]] : []));
  for (let turn = 0; turn < turns % 4; turn++) cells = cells.map(([column, row]) => [size - 1 - row, column]);
  return cells.map(([column, row]) => [x + column, y + row]);
}

export class Well {
  /** The shape that fills each cell. */
  rows = Array.from({ length: HEIGHT }, Well.#emptyRow);
  lines = 0;
  over = false;
  piece: Piece;

  constructor(readonly nextShape: () => number) {
    this.piece = this.#spawn();
  }

  static #emptyRow(): (number | undefined)[] {
    return Array.from({ length: WIDTH }, () => undefined);
  }

  #spawn(): Piece {
    return { shape: this.nextShape(), turns: 0, x: 3, y: 0 };
  }

  #fits(piece: Piece): boolean {
    return cellsOf(piece).every(([x, y]) => x >= 0 && x < WIDTH && y < HEIGHT && this.rows[y]![x] === undefined);
  }

  move(right: number, down: number, turns = 0): boolean {
    const moved = { ...this.piece, x: this.piece.x + right, y: this.piece.y + down, turns: this.piece.turns + turns };
    if (this.over || !this.#fits(moved)) return false;
    this.piece = moved;
    return true;
  }

  /** Turns clockwise, stepping aside from a wall if it has to. */
  turn(): void {
    [0, -1, 1, -2, 2].some((kick) => this.move(kick, 0, 1));
  }

  /** Where the piece would land. */
  get landing(): Piece {
    let piece = this.piece;
    while (this.#fits({ ...piece, y: piece.y + 1 })) piece = { ...piece, y: piece.y + 1 };
    return piece;
  }

  /** One row down, or else the piece locks and the next one comes. */
  fall(): void {
    if (this.over || this.move(0, 1)) return;
    for (const [x, y] of cellsOf(this.piece)) this.rows[y]![x] = this.piece.shape;
    const kept = this.rows.filter((row) => row.includes(undefined));
    this.lines += HEIGHT - kept.length;
    this.rows = [...Array.from({ length: HEIGHT - kept.length }, Well.#emptyRow), ...kept];
    this.piece = this.#spawn();
    this.over = !this.#fits(this.piece);
  }

  drop(): void {
    this.piece = this.landing;
    this.fall();
  }
}
