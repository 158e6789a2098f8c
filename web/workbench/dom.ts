/** The games draw themselves with these, which take users' text only as text. */

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function percent(chance: number): string {
  return `${Number((chance * 100).toPrecision(3))}%`;
}

/** Labelled bars, each from 0 to 1. */
export function meter(rows: [label: string, length: number, value: string][]): HTMLElement {
  const cells = rows.flatMap(([label, length, value]) => {
    const bar = make("i");
    bar.style.width = `${Math.min(1, length) * 100}%`;
    return [make("span", {}, label), make("span", { className: "bar" }, bar), make("span", {}, value)];
  });
  return make("div", { className: "meter" }, ...cells);
}
