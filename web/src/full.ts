/** The full build's WebAssembly, which has the analysis. */

import packed from "../engines/full.wasm.gz";
import { Native } from "./native.js";

export const native = new Native(packed);
