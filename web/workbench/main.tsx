/** The page, and what reaches it from outside: keys, pastes, dropped files and links. */

import { render } from "preact";
import { Side } from "./design/Side.js";
import { Lane } from "./engine/lane.js";
import { takeLog } from "./parts/LogForm.js";
import { Header } from "./screens/Header.js";
import { Luck } from "./screens/Luck.js";
import { Start } from "./screens/Start.js";
import { Unread } from "./screens/Unread.js";
import { design } from "./state/design.js";
import { redo, undo } from "./state/edits.js";
import { followLink } from "./state/links.js";
import { looksLikeSheet, openFile, openPasted, unread } from "./state/opening.js";
import { notice, screen, tab } from "./state/view.js";
import { Views } from "./views/Views.js";

const isOfDesign = (): boolean => screen.value === "design" && design.value !== undefined;
const wantsLog = (): boolean => screen.value === "luck" || (isOfDesign() && tab.value === "log");

function Messages() {
  return (
    <div class="messages">
      {notice.value && <p id="notice" role="alert">{notice.value} <button onClick={() => (notice.value = undefined)}>Dismiss</button></p>}
      {Lane.all.some((lane) => lane.isSlow.value) && <p role="status">Working… <button onClick={() => Lane.all.forEach((lane) => lane.isSlow.value && lane.cancel())}>Cancel</button></p>}
    </div>
  );
}

function App() {
  return (
    <>
      <Header isOfDesign={isOfDesign()} />
      {unread.value && <Unread />}
      {isOfDesign() ? <div class="bench"><Side /><Views /></div> : screen.value === "luck" ? <Luck /> : <Start />}
      <Messages />
    </>
  );
}

/** The box that is being typed in, if any. */
function boxOf({ target }: Event): Element | null {
  return target instanceof Element ? target.closest("textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=file])") : null;
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const box = boxOf(event);
  // A box that is no part of the design keeps the browser's own undo.
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || !isOfDesign() || (box && !box.closest("[data-design]"))) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}, { capture: true });

addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const box = boxOf(event);
  const isDesign = box ? box.closest(".cm-editor") && looksLikeSheet(text) : text.includes("\n") && !wantsLog();
  if (!isDesign) return;
  event.preventDefault();
  event.stopPropagation();
  void openPasted(text);
}, { capture: true });

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  event.stopPropagation();
  const isOnDesign = event.target instanceof Element && event.target.closest("aside");
  if (wantsLog() && !isOnDesign && !/\.toml$/i.test(file.name)) takeLog(file);
  else void openFile(file);
}, { capture: true });

addEventListener("hashchange", followLink);
followLink();
render(<App />, document.body);
