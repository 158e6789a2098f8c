/** Questions, promises and goals from a list, for those who have not learnt to type them. */

import { useSignal } from "@preact/signals";
import { description, names } from "../state/described.js";
import { Select, nameOptions } from "./fields.js";

/** Each is its text, in which X stands for an item, and what it is called. */
export type Phrases = [text: string, name: string][];

export const QUESTIONS: Phrases = [
  ["rate(X)", "How often does it come?"],
  ["wait(X)", "How long until the first one?"],
  ["P(wait(X) > 50)", "How many players have none after 50 tries?"],
  ["count(X, 100)", "How many come in 100 tries?"],
  ["max(drought(X))", "What is the longest drought?"],
  ["collect(all)", "How long to collect everything?"],
  ["worth()", "What is one try worth?"],
  ["score(500, 85%)", "What does an ordinary player score?"],
];

export const CLAIMS: Phrases = [
  ["rate(X) = 5%", "It comes 5% of the time"],
  ["rate(X) >= 5%", "It comes at least 5% of the time"],
  ["rate(X) <= 5%", "It comes at most 5% of the time"],
  ["median(wait(X)) <= 50", "Half of players have it by try 50"],
  ["max(wait(X)) <= 90", "Everyone has it by try 90"],
  ["max(streak(X)) <= 1", "It never comes twice running"],
  ["mean(worth()) <= 100", "A try is worth 100 at most, on average"],
  ["mean(score(500, 85%)) = 5000", "An ordinary player scores 5,000"],
];

export function quoted(name: string): string {
  const isPlain = /^[\p{L}\p{N}_-]+$/u.test(name) && !["all", "any", "same", "after"].includes(name);
  return isPlain ? name : `'${name.replaceAll("'", "''")}'`;
}

/** `what` is the sort of thing that it picks. */
export function Picker({ what, phrases, onPick }: { what: string; phrases: Phrases; onPick(text: string): void }) {
  const phrase = useSignal(phrases[0]![0]);
  const chosen = useSignal("");
  const item = names.value.includes(chosen.value) ? chosen.value : names.value[0] ?? "";
  const offered = phrases.filter(([text]) => description.value?.hasSpawner || !text.includes("score("));
  return (
    <div class="row">
      <Select label={`Pick a ${what}`} value={phrase} options={offered} />
      {phrase.value.includes("X") && <Select label={`Item of the ${what}`} value={chosen} options={nameOptions(names.value)} />}
      <button type="button" onClick={() => onPick(phrase.value.replace("X", () => quoted(item)))}>Use this {what}</button>
    </div>
  );
}
