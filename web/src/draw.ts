/** The small build, for games: draws, saves and the spawner, from JSON specs and presets. */

import packed from "../engines/draw.wasm.gz";
import { Native } from "./native.js";
import { Spec } from "./playing.js";

export { FairdrawError } from "./native.js";
export type { Change } from "./data.js";
export type { Level, LevelEvent, Randomizer, Roll, Seed, Setting, Spawner, Spec, Stream } from "./playing.js";

const native = new Native(packed);

/** Loads a spec from an object, JSON text or a preset's name. */
export function load(source: string | object): Spec {
  return new Spec(native, source);
}
