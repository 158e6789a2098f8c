/** The full build's WebAssembly, which has the analysis. */

import { Native } from "./native.js";

export const native = await Native.load(new URL("./full.wasm", import.meta.url));
