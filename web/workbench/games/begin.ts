/** The games run in the page, on the small build. */

import { type ReadonlySignal, effect } from "@preact/signals";
import { type Randomizer, load } from "../../src/draw.js";
import type { Description } from "../../src/index.js";
import { notice } from "../state/view.js";
import { blocks } from "./blocks.js";
import { pulls } from "./pulls.js";
import { whack } from "./whack.js";

/** A player whose inputs follow the page's. `onChange` is called when they have. */
export type NewPlayer = (onChange?: () => void) => Randomizer;

const seed = (): bigint => crypto.getRandomValues(new BigUint64Array(1))[0]!;

export function begin(game: string, stage: HTMLElement, design: Description, inputs: ReadonlySignal<Record<string, number>>, over: AbortSignal): void {
  const spec = load(design.json as object);
  const own = (): [string, number][] => Object.entries(inputs.value).filter(([name]) => Object.hasOwn(design.inputs, name));
  const newPlayer: NewPlayer = (onChange) => {
    const player = spec.randomizer(seed(), [], { inputs: Object.fromEntries(own()) });
    const follow = (): void => {
      try {
        for (const [name, value] of own()) player.setInput(name, value);
      } catch (error) {
        notice.value = `The game goes on with its earlier inputs: ${(error as Error).message}`;
      }
      if (onChange) queueMicrotask(onChange);
    };
    over.addEventListener("abort", effect(follow));
    return player;
  };
  if (game === "whack") whack(stage, spec.spawner(seed(), [], { inputs: Object.fromEntries(own()) }), over);
  else if (game === "blocks") blocks(stage, newPlayer, over);
  else pulls(stage, newPlayer, design);
}
