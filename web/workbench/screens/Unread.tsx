/** The question that a file raises, or why it cannot be read. */

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { ROLES } from "../controls.js";
import { Complaint, Select, TextField, submitted } from "../parts/fields.js";
import { openFile, unread } from "../state/opening.js";

export function Unread() {
  const { file, answers, doubt, problem } = unread.value!;
  const card = useRef<HTMLElement>(null);
  const role = useSignal("item");
  const column = useSignal("");
  const answer = (key: string, value: string) => openFile(file, [...answers.filter(([own]) => own !== key || key === "ignore"), [key, value]]);
  useEffect(() => card.current?.querySelector("button")?.focus(), [doubt, problem]);
  return (
    <section class="card unread" role="alertdialog" aria-label={`Opening ${file.name}`} ref={card}>
      <h2>{doubt ? `How should ${file.name} be read?` : `${file.name} was not opened`}</h2>
      {doubt ? <p>In {doubt.problem}.</p> : <Complaint message={problem!} />}
      <div class="row">
        {doubt?.choices.map(({ key, value, label }) => <button key={label} class="primary" onClick={() => answer(key, value)}>{label}</button>)}
        <button onClick={() => (unread.value = undefined)}>Leave it</button>
      </div>
      <details open={!doubt}>
        <summary>Say how to read it</summary>
        <form class="row" onSubmit={submitted(() => answer(role.value, column.value))}>
          <Select label="What" value={role} options={ROLES} />
          <TextField label="Its heading, or its number" value={column} />
          <button>Read it again</button>
        </form>
        {answers.length > 0 && <p class="note">So far: {answers.map((pair) => pair.join(" is ")).join("; ")}.</p>}
      </details>
    </section>
  );
}
