/** A slider and a box for each input, and for each number of the design. */

import { useSignal } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import type { Knob } from "../../src/index.js";
import { Draft } from "../parts/Draft.js";
import { TextField } from "../parts/fields.js";
import { described, description, inputs, knobs } from "../state/described.js";
import { change } from "../state/design.js";
import { isEditing, setNumber } from "../state/edits.js";
import { notice } from "../state/view.js";

const MAX_SLIDERS = 40;

interface Scale {
  min: number;
  max: number;
  step: number;
}

/** Room to triple a number, or to halve it many times. */
function scaleOf({ value, unit }: Knob): Scale {
  if (unit === "whole") return { min: Math.min(0, 2 * value), max: Math.max(10, 2 * Math.abs(value)), step: 1 };
  const max = unit === "chance" ? Math.min(1, 4 * value || 0.2) : 4 * Math.abs(value) || 10;
  return { min: value < 0 ? -max : 0, max, step: 10 ** Math.floor(Math.log10(max / 40)) };
}

/** A chance is typed as a percentage, with or without its sign, or as a fraction. */
function read(text: string, isChance: boolean): number {
  const [top, bottom] = text.replace("%", "").split("/").map((part) => (part.trim() ? Number(part) : NaN));
  return bottom === undefined ? top! / (isChance ? 100 : 1) : top! / bottom;
}

function Slider({ label, value, scale, isChance = false, onMove }: { label: string; value: number; scale: Scale; isChance?: boolean; onMove(value: number): void }) {
  const [dragged, setDragged] = useState<number>();
  // The design has the last word, as soon as it has had time to answer.
  const isAhead = dragged !== undefined && (isEditing.value || !described.value.value);
  const shown = isAhead ? dragged : value;
  const text = isChance ? `${Number((shown * 100).toPrecision(6))}%` : String(shown);
  const move = (to: number) => {
    setDragged(to);
    onMove(to);
  };
  if (dragged !== undefined && !isAhead) setDragged(undefined);
  const type = (typed: string) => {
    const to = read(typed, isChance);
    if (Number.isFinite(to) && (scale.step !== 1 || Number.isInteger(to))) move(to);
    else notice.value = `${label} takes a ${scale.step === 1 ? "whole " : ""}number.`;
  };
  return (
    <div class="slider">
      <span>{label}</span>
      <Draft label={`${label}, typed`} text={text} waits onText={type} />
      <input type="range" aria-label={label} aria-valuetext={text} {...scale} value={shown} onInput={(event) => move(event.currentTarget.valueAsNumber)} />
    </div>
  );
}

function KnobSlider({ knob }: { knob: Knob }) {
  // The scale must hold still under a moving thumb.
  const scale = useRef(scaleOf(knob));
  if (knob.value < scale.current.min || knob.value > scale.current.max) scale.current = scaleOf(knob);
  const step = knob.unit !== "whole" && scale.current.step === 1 ? 0.5 : scale.current.step;
  return <Slider label={knob.label} value={knob.value} scale={{ ...scale.current, step }} isChance={knob.unit === "chance"} onMove={(value) => setNumber(knob.path, value)} />;
}

export function Numbers() {
  const search = useSignal("");
  const all = knobs.value;
  const found = all.filter(({ label }) => label.toLowerCase().includes(search.value.toLowerCase()));
  const isBroken = Boolean(described.value.problem);
  return (
    <fieldset class="card" disabled={isBroken}>
      {isBroken && <p class="note">The sliders wait until the design is mended.</p>}
      {(all.length > MAX_SLIDERS || search.value) && <TextField label={`Find among ${all.length} numbers`} value={search} />}
      {found.slice(0, MAX_SLIDERS).map((knob) => <KnobSlider key={`${knob.path} ${knob.unit}`} knob={knob} />)}
      {all.length === 0 && <p class="note">This design has no numbers to move.</p>}
    </fieldset>
  );
}

export function Inputs() {
  const declared = Object.entries(description.value?.inputs ?? {});
  if (declared.length === 0) return null;
  const slider = ([name, { min, max, default: usual }]: (typeof declared)[number]) => {
    const set = (value: number) => change({ inputs: { ...inputs.value, [name]: Math.min(max, Math.max(min, value)) } }, `input ${name}`);
    return <Slider key={name} label={name} value={Object.hasOwn(inputs.value, name) ? inputs.value[name]! : usual} scale={{ min, max, step: 1 }} onMove={set} />;
  };
  return <section class="card inputs" aria-label="Suppose that the game has set"><h2>Suppose that the game has set</h2>{declared.map(slider)}</section>;
}
