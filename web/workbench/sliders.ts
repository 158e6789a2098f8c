/** One slider for each input and each number of the spec. */

import type { Description, Knob } from "../src/index.js";
import { find, make, percent } from "./dom.js";

const MAX_SLIDERS = 40;

interface Scale {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  show(value: number): string;
  onMove(value: number): void;
}

/** Room to triple a number, or to halve it many times. */
function range({ value, unit }: Knob): Pick<Scale, "min" | "max" | "step"> {
  if (unit === "whole") return { min: Math.min(0, 2 * value), max: Math.max(10, 2 * Math.abs(value)), step: 1 };
  const max = unit === "chance" ? Math.min(1, 4 * value || 0.2) : 4 * Math.abs(value) || 10;
  return { min: value < 0 ? -max : 0, max, step: 10 ** Math.floor(Math.log10(max / 40)) };
}

function slider({ label, value, min, max, step, show, onMove }: Scale): HTMLElement {
  const input = make("input", { type: "range", name: label, min: `${min}`, max: `${max}`, step: `${step}` });
  const output = make("output", {}, show(value));
  input.valueAsNumber = value;
  input.ariaLabel = label;
  input.ariaValueText = show(value);
  input.addEventListener("input", () => {
    output.value = input.ariaValueText = show(input.valueAsNumber);
    onMove(input.valueAsNumber);
  });
  return make("label", { className: "slider" }, make("span", {}, label), output, input);
}

export function showSliders(
  { knobs, inputs }: Description,
  values: Record<string, number>,
  onInput: (name: string, value: number) => void,
  onKnob: (path: string, value: number) => void,
): void {
  const own = knobs.filter((knob) => !knob.path.startsWith("inputs."));
  const scales: Scale[] = [
    ...Object.entries(inputs).map(([name, input]) => ({
      ...input, label: `${name} (input)`, value: values[name] ?? input.default, step: 1, show: String,
      onMove: (value: number) => onInput(name, value),
    })),
    ...own.slice(0, MAX_SLIDERS).map((knob) => ({
      ...range(knob), label: knob.path, value: knob.value, show: knob.unit === "chance" ? percent : String,
      onMove: (value: number) => onKnob(knob.path, value),
    })),
  ];
  const note = own.length > MAX_SLIDERS ? `Change the other ${own.length - MAX_SLIDERS} in the text.` : scales.length ? "" : "This design has no numbers to move.";
  find("#sliders").replaceChildren(...scales.map(slider), make("p", { className: "note", hidden: !note }, note));

  const ticked = new Set(new FormData(find<HTMLFormElement>("#tune")).getAll("vary"));
  const box = ({ path }: Knob, place: number) => {
    const checked = ticked.has(path) || (place === 0 && !own.some((knob) => ticked.has(knob.path)));
    return make("label", {}, make("input", { type: "checkbox", name: "vary", value: path, checked }), path);
  };
  find("#vary").replaceChildren(...own.slice(0, 500).map(box));
}
