/** Pull or open one or ten, with the live odds and the pity counts. */

import type { Roll } from "../../src/draw.js";
import type { Description } from "../../src/index.js";
import { make, meter, percent } from "../dom.js";
import type { NewPlayer } from "./begin.js";

const SHOWN = 16;
const MAX_STRIP = 200;

function card(title: string, values: Map<string, number>, show: (value: number) => string): HTMLElement {
  const rows = values.size > SHOWN ? [...values].toSorted((a, b) => b[1] - a[1]).slice(0, SHOWN) : [...values];
  const top = Math.max(1e-300, ...rows.map(([, value]) => value));
  const heading = make("h2", {}, values.size > SHOWN ? `${title} (the top ${SHOWN})` : title);
  return make("section", { className: "card", ariaLabel: title }, heading, meter(rows.map(([item, value]) => [item, value / top, show(value)])));
}

export function pulls(stage: HTMLElement, newPlayer: NewPlayer, { drops, hasTop }: Description): void {
  const totals = new Map<string, number>();
  const status = make("p", { className: "status", role: "status" });
  const strip = make("p", { className: "strip" });
  const figures = make("div", { className: "report" });
  const units = [...(hasTop ? [new Option("single pulls", "")] : []), ...drops.map((drop) => new Option(drop))];
  const unit = make("select", { ariaLabel: "What to open", hidden: units.length < 2, onchange: () => show() }, ...units);
  const player = newPlayer(() => show());
  const isOfDrops = (): boolean => !hasTop || unit.selectedIndex > 0;
  let made = 0;

  const counts = (): Map<string, number> => {
    const tables = Object.entries(player.counters());
    return new Map(tables.flatMap(([table, own]) => Object.entries(own).map(([name, count]) => [table === "main" ? name : `${name} in ${table}`, count])));
  };
  const show = (): void => {
    status.textContent = `${made} so far`;
    const cards = [card("So far", new Map(player.items.map((item) => [item, totals.get(item) ?? 0])), String)];
    if (!isOfDrops()) cards.unshift(card("The odds of the next pull", player.odds(), percent));
    if (counts().size > 0) cards.unshift(card("Pity counts, and what else it remembers", counts(), String));
    figures.replaceChildren(...cards);
  };
  const open = (times: number): void => {
    const one = (): Roll[] => (isOfDrops() ? player.roll(drops[unit.selectedIndex - Number(hasTop)]!) : [{ item: player.draw(), quantity: 1 }]);
    const rolls = Array.from({ length: times }, one).flat();
    for (const { item, quantity } of rolls) totals.set(item, (totals.get(item) ?? 0) + quantity);
    made += times;
    const chip = ({ item, quantity }: Roll) => make("span", { className: `c${player.items.indexOf(item) % 8}`, title: item }, quantity > 1 ? `${item} ×${quantity}` : item);
    strip.replaceChildren(...(rolls.length > 0 ? rolls.slice(0, MAX_STRIP).map(chip) : ["Nothing."]));
    show();
  };
  const buttons = [1, 10].map((times) => make("button", { className: "primary", onclick: () => open(times) }, times === 1 ? "Open one" : "Open ten"));
  stage.replaceChildren(make("div", { className: "row" }, unit, ...buttons, status), strip, figures);
  show();
}
