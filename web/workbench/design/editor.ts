/** CodeMirror, bound to the design. It has no history of its own. */

import { type Completion, type CompletionContext, type CompletionResult, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { effect } from "@preact/signals";
import schema from "../../../docs/fairdraw.schema.json";
import { described, named } from "../state/described.js";
import { change } from "../state/design.js";

interface Schema {
  description?: string;
  const?: string;
  properties?: Record<string, Schema>;
}

const keys = new Map<string, Completion>();
const kinds = new Set<string>();
JSON.stringify(schema, (_, part: Schema | null) => {
  for (const [label, own] of Object.entries(part?.properties ?? {})) {
    if (!keys.get(label)?.info) keys.set(label, { label, apply: `${label} = `, info: own.description, type: "property" });
    if (label === "kind" && own.const) kinds.add(own.const);
  }
  return part;
});

function complete(context: CompletionContext): CompletionResult | null {
  const kind = context.matchBefore(/(?<=\bkind\s*=\s*")\w*/);
  if (kind) return { from: kind.from, options: [...kinds].map((label) => ({ label })) };
  const line = context.state.doc.lineAt(context.pos);
  const key = /(?:^|[{,])\s*(\w*)$/.exec(line.text.slice(0, context.pos - line.from))?.[1];
  if (key === undefined || line.text.includes("#") || (!key && !context.explicit)) return null;
  return { from: context.pos - key.length, options: [...keys.values()], validFor: /^\w*$/ };
}

/** The least change that makes one text the other, so that the cursor stays. */
function difference(old: string, text: string) {
  let from = 0;
  let kept = 0;
  while (from < old.length && old[from] === text[from]) from++;
  while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

export function mount(parent: HTMLElement, closed: AbortSignal): void {
  let isFollowing = false;
  const view = new EditorView({
    parent,
    doc: named.value.text,
    extensions: [
      lineNumbers(),
      lintGutter(),
      StreamLanguage.define(toml),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [complete] }),
      keymap.of(defaultKeymap),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The design, as text" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && !isFollowing && change({ text: state.doc.toString() }, "typing")),
    ],
  });
  const follow = (): void => {
    const text = named.value.text.replaceAll(/\r\n?/g, "\n");
    const old = view.state.doc.toString();
    isFollowing = true;
    if (old !== text) view.dispatch({ changes: difference(old, text) });
    isFollowing = false;

    const { problem } = described.value;
    const line = problem?.line && problem.line <= view.state.doc.lines ? view.state.doc.line(problem.line) : undefined;
    const from = line ? Math.min(line.to, line.from + problem!.column - 1) : 0;
    view.dispatch(setDiagnostics(view.state, line ? [{ from, to: line.to, severity: "error", message: problem!.gist }] : []));
  };
  const stop = effect(() => {
    // The editor may be in the middle of the very update that changed these.
    if (named.value && described.value) queueMicrotask(() => closed.aborted || follow());
  });
  closed.addEventListener("abort", () => {
    stop();
    view.destroy();
  });
}
