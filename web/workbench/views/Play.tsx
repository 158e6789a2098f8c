/** The playtest. Its game goes on whatever else is done, until the player starts another. */

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Description } from "../../src/index.js";
import { NAMES } from "../games/well.js";
import { Complaint, Select } from "../parts/fields.js";
import { described, description, everyInput, named } from "../state/described.js";

/** The games that suit a design, the likeliest first. */
function gamesFor({ hasSpawner, hasTop, items, drops }: Description): [string, string][] {
  const games: [string, string][] = [];
  const fitsWell = hasTop && items.length === NAMES.length;
  if (hasSpawner) games.push(["whack", "Whack-a-mole"]);
  games.push(["pulls", drops.length > 0 ? "Open drops" : "Pulls"]);
  if (fitsWell) games.splice(NAMES.every((name) => items.includes(name)) ? 0 : games.length, 0, ["blocks", "Falling blocks"]);
  return games;
}

export function Play({ isShown }: { isShown: boolean }) {
  const stage = useRef<HTMLDivElement>(null);
  const chosen = useSignal("");
  const problem = useSignal("");
  const playing = useSignal<{ name: string; text: string; game: string; over: AbortController } | undefined>(undefined);
  const games = description.value ? gamesFor(description.value) : [];
  const game = (games.find(([own]) => own === chosen.value) ?? games[0])?.[0];
  const { value: sound } = described.value;

  const start = async () => {
    if (!sound || !game) return;
    playing.value?.over.abort();
    const over = new AbortController();
    playing.value = { ...named.value, game, over };
    problem.value = "";
    try {
      const { begin } = await import("../games/begin.js");
      if (!over.signal.aborted) begin(game, stage.current!, sound, everyInput, over.signal);
    } catch (error) {
      stage.current!.replaceChildren();
      problem.value = `The game could not be started: ${(error as Error).message}`;
    }
  };
  const isAnother = playing.value?.game !== game || playing.value?.name !== named.value.name;
  useEffect(() => void (isShown && isAnother && start()), [isShown, isAnother, sound]);
  useEffect(() => () => playing.value?.over.abort(), []);

  return (
    <div class="card" hidden={!isShown}>
      <div class="row">
        <Select label="Game" value={chosen} options={games} />
        <button disabled={!sound} onClick={start}>New game</button>
        {playing.value && playing.value.text !== named.value.text && <span class="note" role="status">The design has changed since this game began. A new game plays it as it is now.</span>}
      </div>
      {problem.value && <Complaint message={problem.value} />}
      <div id="game" ref={stage} />
    </div>
  );
}
