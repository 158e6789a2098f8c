/** The rows of one section. Of a long one, only those in sight are in the page. */

import { useRef, useState } from "preact/hooks";
import type { Section } from "../../src/data.js";
import { percent } from "../dom.js";
import { Draft } from "../parts/Draft.js";
import { edit } from "../state/edits.js";

/** In pixels, as the style sheet has it. */
const ROW_HEIGHT = 36;
const ROWS_DRAWN = 30;
const ROWS_ABOVE = 8;

/** `rates` are the true ones, by the row's name. */
export function Grid({ section, rates }: { section: Section; rates?: Record<string, number> }) {
  const { path, title, columns, rows, kind } = section;
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const first = Math.max(0, Math.min(top - ROWS_ABOVE, rows.length - ROWS_DRAWN));
  const drawn = rows.slice(first, first + ROWS_DRAWN);
  const add = () => {
    edit({ edit: "addRow", path, name: null });
    scroller.current?.scrollTo(0, (rows.length + 1) * ROW_HEIGHT);
  };

  const line = (cells: string[], row: number) => {
    const name = cells[0]!;
    const set = (key: string, text: string) => edit({ edit: "setCell", path, row, key, text }, key === "name" ? undefined : `${title} ${row} ${key}`);
    const paste = (key: string, event: ClipboardEvent) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (!/[\t\n]/.test(text.trim())) return;
      event.preventDefault();
      (event.target as HTMLElement).blur();
      edit({ edit: "paste", path, row, key, text });
    };
    return (
      <tr key={row} aria-rowindex={row + 2}>
        {columns.map(({ key, label, isFlag }, place) => (
          <td key={key} onPaste={(event) => paste(key, event)}>
            {isFlag
              ? <input type="checkbox" aria-label={`${name}: ${label}`} checked={Boolean(cells[place])} onChange={(event) => set(key, event.currentTarget.checked ? "true" : "")} />
              : <Draft label={`${name}: ${label}`} text={cells[place]!} waits={place === 0} onText={(text) => set(key, text)} />}
          </td>
        ))}
        {rates && <td class="rate">{Object.hasOwn(rates, name) ? percent(rates[name]!) : ""}</td>}
        <td><button aria-label={`Remove ${name}`} onClick={() => edit({ edit: "removeRow", path, row })}>✕</button></td>
      </tr>
    );
  };
  return (
    <>
      <div class="rows" ref={scroller} hidden={rows.length === 0} onScroll={(event) => setTop(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT))}>
        <table aria-rowcount={rows.length + 1}>
          <thead>
            <tr>
              {columns.map(({ key, label }) => <th key={key} class={key}>{label}</th>)}
              {rates && <th class="rate">{kind === "drop" ? "in drops" : "true rate"}</th>}
              <td />
            </tr>
          </thead>
          <tbody>
            <tr key="above" aria-hidden style={{ height: `${first * ROW_HEIGHT}px` }} />
            {drawn.map((cells, place) => line(cells, first + place))}
            <tr key="below" aria-hidden style={{ height: `${(rows.length - first - drawn.length) * ROW_HEIGHT}px` }} />
          </tbody>
        </table>
      </div>
      <button onClick={add}>Add a row</button>
    </>
  );
}
