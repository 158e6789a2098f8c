import { useSignal } from "@preact/signals";
import { download } from "../download.js";
import { Draft } from "../parts/Draft.js";
import { canRedo, canUndo, change, design } from "../state/design.js";
import { redo, undo } from "../state/edits.js";
import { linkTo } from "../state/links.js";
import { notice, screen } from "../state/view.js";

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

export function Header({ isOfDesign }: { isOfDesign: boolean }) {
  return (
    <header class="top">
      <h1><span class="brand">fairdraw</span></h1>
      {isOfDesign && <DesignTools />}
      {(isOfDesign || screen.value === "luck") && <button onClick={() => (screen.value = "start")}>{isOfDesign ? "New or open" : "Back"}</button>}
      <button onClick={switchTheme}>Light or dark</button>
    </header>
  );
}

function DesignTools() {
  const own = design.value!;
  /** The design whose link could not be copied, and so is shown. */
  const uncopied = useSignal<typeof own | undefined>(undefined);
  const share = async () => {
    try {
      await navigator.clipboard.writeText(linkTo(own));
      notice.value = "The link is copied. It holds the whole design.";
    } catch {
      uncopied.value = own;
      notice.value = "This browser has no clipboard here, so copy the link from the box at the top.";
    }
  };
  return (
    <>
      <span class="name" data-design><Draft label="The design's name" text={own.name} waits onText={(name) => name.trim() && change({ name: name.trim() })} /></span>
      <button disabled={!canUndo.value} onClick={undo}>Undo</button>
      <button disabled={!canRedo.value} onClick={redo}>Redo</button>
      <button onClick={() => download(`${own.name}.${/^\s*[{/]/.test(own.text) ? "json" : "toml"}`, own.text)}>Save the design</button>
      <button onClick={share}>Copy link</button>
      {uncopied.value === own && <input aria-label="The link" readOnly value={linkTo(own)} onFocus={(event) => event.currentTarget.select()} />}
    </>
  );
}
