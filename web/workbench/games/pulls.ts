/** Pull one or ten, with the live odds. */

import type { Randomizer } from "../../src/draw.js";
import { make, meter, percent } from "../dom.js";

const SHOWN = 16;

export function pulls(stage: HTMLElement, newPlayer: () => Randomizer, drop?: string): void {
  let [player, made, totals] = [newPlayer(), 0, new Map<string, number>()];
  const status = make("p", { className: "status", role: "status" });
  const [strip, figures] = [make("p", { className: "strip" }), make("div", { className: "report" })];

  const pull = (times: number): void => {
    const rolls = Array.from({ length: times }, () => (drop ? player.roll(drop) : [{ item: player.draw(), quantity: 1 }])).flat();
    for (const { item, quantity } of rolls) totals.set(item, (totals.get(item) ?? 0) + quantity);
    made += times;
    status.textContent = `${made} pulled`;
    strip.replaceChildren(...rolls.slice(0, 200).map(({ item, quantity }) =>
      make("span", { className: `c${player.items.indexOf(item) % 8}`, title: item }, quantity > 1 ? `${item} ×${quantity}` : item)));
    const card = (title: string, values: Map<string, number>, show: (value: number) => string) => {
      const rows = values.size > SHOWN ? [...values].toSorted((a, b) => b[1] - a[1]).slice(0, SHOWN) : [...values];
      const top = Math.max(1e-300, ...rows.map(([, value]) => value));
      const heading = make("h2", {}, values.size > SHOWN ? `${title} (the top ${SHOWN})` : title);
      return make("section", { className: "card" }, heading, meter(rows.map(([item, value]) => [item, value / top, show(value)])));
    };
    const counts = new Map(player.items.map((item) => [item, totals.get(item) ?? 0]));
    figures.replaceChildren(...(drop ? [] : [card("The odds of the next pull", player.odds(), percent)]), card("So far", counts, String));
  };
  const startOver = (): void => {
    [player, made, totals] = [newPlayer(), 0, new Map()];
    pull(0);
  };
  const buttons = [
    make("button", { className: "primary", onclick: () => pull(1) }, "Pull one"),
    make("button", { className: "primary", onclick: () => pull(10) }, "Pull ten"),
    make("button", { onclick: startOver }, "Start over"),
  ];
  stage.replaceChildren(make("div", { className: "row" }, ...buttons, status), strip, figures);
  pull(0);
}
