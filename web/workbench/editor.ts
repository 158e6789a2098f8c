/** The spec's text, with its error marked in place. */

import { find, make } from "./dom.js";
import type { Problem } from "./helper.js";

export const editor = find<HTMLTextAreaElement>("#spec");
const backdrop = find("#backdrop");

editor.addEventListener("scroll", () => (backdrop.scrollTop = editor.scrollTop));

export function showProblem(problem?: Problem): void {
  Object.assign(find("#problem"), { hidden: !problem, textContent: problem?.message.replace(/^spec:(\d+):\d+:/, "Line $1:").replace(/^spec: /, "").split("\n")[0] });
  editor.ariaInvalid = String(Boolean(problem));
  document.body.classList.toggle("stale", Boolean(problem));
  const marked = (text: string, place: number) => {
    if (place + 1 !== problem?.line) return [`${text}\n`];
    const start = Math.min(problem.column - 1, Math.max(0, [...text].length - 1));
    return [[...text].slice(0, start).join(""), make("mark", {}, [...text].slice(start).join("") || " "), "\n"];
  };
  backdrop.replaceChildren(...(problem ? editor.value.split("\n").flatMap(marked) : []));
  backdrop.scrollTop = editor.scrollTop;
}
