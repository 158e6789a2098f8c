/** The playtest: whichever game suits the design. These run on the small build, in the page. */

import type { Description, Given } from "../../src/index.js";
import { complaint } from "../dom.js";
import { blocks } from "./blocks.js";
import { pulls } from "./pulls.js";
import { whack } from "./whack.js";

let current = new AbortController();

export function stopPlaying(): void {
  current.abort();
}

export async function playtest(stage: HTMLElement, description: Description, { inputs = {}, drop }: Given): Promise<void> {
  stopPlaying();
  const { signal } = (current = new AbortController());
  try {
    const spec = (await import("../../src/draw.js")).load(description.json);
    const seed = () => crypto.getRandomValues(new BigUint64Array(1))[0]!;
    const newPlayer = () => {
      const player = spec.randomizer(seed());
      for (const [name, value] of Object.entries(inputs)) player.setInput(name, value);
      return player;
    };
    if (description.hasSpawner) whack(stage, spec.spawner(seed()), signal);
    else if (spec.items.length === 7 && !drop) blocks(stage, newPlayer, signal);
    else pulls(stage, newPlayer, drop);
  } catch (error) {
    stage.replaceChildren(complaint(error));
  }
}
