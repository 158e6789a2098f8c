/** Start from what you have. It needs nothing of the engine, so it shows at once. */

import { BLANK, type Example, GALLERY } from "../gallery.js";
import { FileButton } from "../parts/fields.js";
import { design, earlier } from "../state/design.js";
import { openExample, openFile, show } from "../state/opening.js";
import { screen } from "../state/view.js";

function Tile({ title, about, onClick }: { title: string; about: string; onClick(): unknown }) {
  return <button class="tile" onClick={onClick}><b>{title}</b> <span>{about}</span></button>;
}

const tileOf = (example: Example) => <Tile key={example.name} {...example} onClick={() => openExample(example)} />;

export function Start() {
  return (
    <main class="start">
      <h2>Start from what you have</h2>
      <div class="tiles">
        {design.value && <Tile title={`Go on with ${design.value.name}`} about="It is as you left it." onClick={() => (screen.value = "design")} />}
        {tileOf(BLANK)}
        <div class="tile">
          <FileButton label="Open a sheet or a spec" onFile={openFile} />
          <span>Or drop one here, or paste cells from a spreadsheet. Nothing leaves this browser.</span>
        </div>
        <Tile title="I am a player" about="Am I unlucky, or is the game wrong? Is my die fair?" onClick={() => (screen.value = "luck")} />
      </div>
      {earlier.value.length > 0 && <h2>Your earlier designs</h2>}
      <div class="tiles">
        {earlier.value.map((own, place) => <Tile key={place} title={own.name} about={new Date(own.leftAt!).toLocaleString()} onClick={() => show(own)} />)}
      </div>
      {Object.entries(GALLERY).map(([wish, examples]) => (
        <section key={wish}>
          <h2>{wish}</h2>
          <div class="tiles">{examples.map(tileOf)}</div>
        </section>
      ))}
    </main>
  );
}
