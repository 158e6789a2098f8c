/** Wires the design, the worker and the views together. */

import type { Description, Given } from "../src/index.js";
import { type Design, type Named, fromUrl, toUrl } from "./design.js";
import { complaint, find, make } from "./dom.js";
import { editor, showProblem } from "./editor.js";
import { playtest, stopPlaying } from "./games/index.js";
import { Cancelled, Problem, cancel, cancelIfSlow, work } from "./helper.js";
import { showSliders } from "./sliders.js";

/** The presets and the specs in `specs/`, put in by the build. */
declare const GALLERY: Record<string, Named[]>;

const examples = Object.values(GALLERY).flat();
const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const fresh = (named: Named): Design => ({ ...named, inputs: {}, tab: "analysis" });

let design = fromUrl() ?? fresh(examples.find(({ name }) => name === "banner")!);
/** The latest text that loaded. A slider that has gone too far comes back from it. */
let valid = design.text;
let page = "";
let logFile: File | undefined;
/** What has happened since the views were last drawn. */
let pending: { knob?: [string, number]; newSliders?: boolean } | undefined;
let drawing = false;
let urlTimer = 0;

const named = (): Named => ({ name: design.name, text: design.text });
const given = (): Given => ({ inputs: design.inputs, drop: design.drop });
const result = (tab: string): HTMLElement => find(`#${tab} > .result`);

/** Fragments come from the library, which escapes every name in them. */
async function show(target: HTMLElement, report: Promise<{ fragment: string }>): Promise<void> {
  try {
    target.innerHTML = (await report).fragment;
  } catch (error) {
    target.replaceChildren(complaint(error));
  }
}

const views: Record<string, (description: Description) => unknown> = {
  analysis: () => show(result("analysis"), work("analyze", named(), given()).then((report) => ((page = report.html), report))),
  goals: () => show(result("goals"), work("check", named(), { drop: design.drop })),
  odds: () => show(result("odds"), work("odds", named(), given())),
  compare: () => {
    find("#pinned").textContent = design.pinned
      ? `Pinned: ${design.pinned.name}. Edit the design, or pick another, to see what changes.`
      : "Pin this design, then edit it or pick another, to see the two side by side.";
    return design.pinned && show(result("compare"), work("compare", design.pinned, named(), given()));
  },
  play: (description) => playtest(find("#game"), description, given()),
};

async function draw({ knob, newSliders }: NonNullable<typeof pending>): Promise<void> {
  let description: Description;
  try {
    if (knob) editor.value = design.text = await work("edit", { name: design.name, text: valid }, ...knob);
    description = await work("describe", named());
    valid = design.text;
  } catch (error) {
    if (error instanceof Problem) showProblem(error);
    else if (!(error instanceof Cancelled)) throw error;
    return;
  }
  showProblem();
  const { inputs, drops, hasTop, items } = description;
  const inRange = ([name, value]: [string, number]) => Object.hasOwn(inputs, name) && value >= inputs[name]!.min && value <= inputs[name]!.max;
  design.inputs = Object.fromEntries(Object.entries(design.inputs).filter(inRange));
  if (!drops.includes(design.drop!)) design.drop = hasTop ? undefined : drops[0];
  if (newSliders) {
    showSliders(description, design.inputs, (name, value) => update({ inputs: { ...design.inputs, [name]: value } }), (...knob) => refresh({ knob }));
    const units = [...(hasTop ? [new Option("single draws", "")] : []), ...drops.map((drop) => new Option(`drops of ${drop}`, drop))];
    find("#drop").replaceChildren(...units);
    find("#drop").value = design.drop ?? "";
    find("#unit").hidden = drops.length === 0;
    const item = /^[\w-]+$/.test(items[0]!) ? items[0] : `'${items[0]!.replaceAll("'", "''")}'`;
    find("#question").placeholder = `P(drought(${item}) > 20)`;
    find("#goal").placeholder = `rate(${item}) = 10%`;
  }
  await views[design.tab]?.(description);
}

/** Redraws. Changes that come while that is under way are merged into one more redraw. */
async function refresh(change: typeof pending = {}): Promise<void> {
  pending = { ...pending, ...change };
  find("#answer").replaceChildren();
  cancelIfSlow();
  if (drawing) return;
  drawing = true;
  document.body.ariaBusy = "true";
  try {
    while (pending) {
      const taken = pending;
      pending = undefined;
      remember();
      await draw(taken);
    }
  } finally {
    drawing = false;
    document.body.ariaBusy = "false";
    remember();
  }
}

function update(keys: Partial<Design>, change: typeof pending = {}): void {
  Object.assign(design, keys);
  void refresh(change);
}

/** Browsers limit how often the URL may change. */
function remember(): void {
  clearTimeout(urlTimer);
  urlTimer = setTimeout(() => history.replaceState(null, "", toUrl(design)), 150);
}

function openTab(name: string): void {
  design.tab = tabs.some((tab) => tab.dataset.tab === name) ? name : "analysis";
  stopPlaying();
  for (const tab of tabs) {
    const selected = tab.dataset.tab === design.tab;
    Object.assign(tab, { ariaSelected: String(selected), tabIndex: selected ? 0 : -1 });
    find(`#${tab.dataset.tab}`).hidden = !selected;
  }
  void refresh();
}

function open(next: Design): void {
  design = next;
  editor.value = design.text;
  find("#gallery").value = examples.some(({ name }) => name === design.name) ? design.name : "";
  void refresh({ newSliders: true, knob: undefined });
  openTab(design.tab);
}

async function examine(job: string): Promise<void> {
  const log = logFile ? new Uint8Array(await logFile.arrayBuffer()) : find("#pasted").value;
  const [column, by, sheet, where] = ["column", "by", "sheet", "where"].map((id) => find(`#${id}`).value.trim() || undefined);
  const options = { ...given(), name: logFile?.name, column, by, sheet, where: where ? [where] : [] };
  await show(result("log"), job === "identify" ? work("identify", log, options) : work("audit", named(), log, options));
}

function onSubmit(form: string, act: (button: string) => unknown): void {
  find<HTMLFormElement>(form).addEventListener("submit", (event) => {
    event.preventDefault();
    act((event.submitter as HTMLButtonElement).value);
  });
}

onSubmit("#examine", examine);
onSubmit("#ask", async () => {
  const { value, placeholder } = find("#question");
  const question = value || placeholder;
  try {
    const answer = await work("ask", named(), question, given());
    if (answer.distribution) await show(find("#answer"), work("distribution", named(), question, given()));
    else find("#answer").replaceChildren(answer.text);
  } catch (error) {
    find("#answer").replaceChildren(complaint(error));
  }
});
onSubmit("#tune", () => {
  const vary = new FormData(find<HTMLFormElement>("#tune")).getAll("vary") as string[];
  const goals = (find("#goal").value || find("#goal").placeholder).split("\n").filter((goal) => goal.trim());
  const tuned = work("tune", named(), vary, goals, given());
  void show(find("#tuned"), tuned.then((report) => (report.data.met && open({ ...design, text: report.data.spec }), report)));
});

const on = (selector: string, event: string, act: () => unknown): void => find(selector).addEventListener(event, act);
on("#spec", "input", () => update({ text: editor.value }, { newSliders: true, knob: undefined }));
on("#drop", "change", () => update({ drop: find("#drop").value || undefined }));
on("#pin", "click", () => update({ pinned: { name: `${design.name} (pinned)`, text: design.text } }));
on("#cancel", "click", cancel);
on("#pasted", "input", () => ((logFile = undefined), (find("#file").value = "")));
on("#file", "change", () => (logFile = find("#file").files?.[0]) && examine("audit"));
on("#gallery", "change", () => {
  // Going back brings back what was there.
  history.replaceState(null, "", toUrl(design));
  history.pushState(null, "");
  find("#tuned").replaceChildren();
  open({ ...fresh(examples.find(({ name }) => name === find("#gallery").value)!), tab: design.tab, pinned: design.pinned });
});
on("#share", "click", async () => {
  await navigator.clipboard.writeText(new URL(toUrl(design), location.href).href);
  find("#share").textContent = "Copied";
  setTimeout(() => (find("#share").textContent = "Copy link"), 1500);
});
on("#download", "click", () => {
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  make("a", { href, download: `${design.name}.html` }).click();
  URL.revokeObjectURL(href);
});
on("#theme", "click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

tabs.forEach((tab, place) => {
  tab.addEventListener("click", () => openTab(tab.dataset.tab!));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step ? tabs.at((place + step) % tabs.length) : undefined;
    next?.focus();
    next?.click();
  });
});
addEventListener("hashchange", () => open(fromUrl() ?? design));
addEventListener("pagehide", () => history.replaceState(null, "", toUrl(design)));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.length) return;
  event.preventDefault();
  find("#file").files = files;
  openTab("log");
  find("#file").dispatchEvent(new Event("change"));
});

for (const [label, entries] of Object.entries(GALLERY)) {
  find("#gallery").append(make("optgroup", { label }, ...entries.map(({ name }) => new Option(name))));
}
open(design);
