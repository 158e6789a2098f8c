import { useState } from "preact/hooks";
import { travels } from "../state/design.js";

interface Props {
  label: string;
  /** As the design has it. */
  text: string;
  /** Whether it is taken only once it is finished, as a name is. */
  waits?: boolean;
  onText(text: string): void;
}

/** A box that shows the design's text, but what is being typed while it has the focus. */
export function Draft({ label, text, waits, onText }: Props) {
  const [draft, setDraft] = useState<{ text: string; travels: number }>();
  const typed = draft?.travels === travels.value ? draft.text : undefined;
  const finish = () => {
    if (waits && typed !== undefined && typed !== text) onText(typed);
    setDraft(undefined);
  };
  const type = ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) => {
    setDraft({ text: value, travels: travels.value });
    if (!waits) onText(value);
  };
  return (
    <input aria-label={label} value={typed ?? text} autocomplete="off" spellcheck={false} onInput={type} onBlur={finish} onKeyDown={({ key }) => key === "Enter" && finish()} />
  );
}
