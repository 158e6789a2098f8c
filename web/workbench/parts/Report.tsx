/** A report, with the ways to take it away. */

import { download } from "../download.js";
import type { Format, Request } from "../engine/jobs.js";
import { Lane, Superseded } from "../engine/lane.js";
import type { Results } from "../engine/results.js";
import type { Named } from "../state/design.js";
import { notice } from "../state/view.js";
import { Complaint } from "./fields.js";

const FORMATS: [Format, label: string, ending: string][] = [["html", "HTML", "html"], ["markdown", "Markdown", "md"], ["csv", "CSV", "csv"]];
const lane = new Lane();

/** Fragments come from the library, which escapes every name in them. */
export function Fragment({ html }: { html: string }) {
  return <div dangerouslySetInnerHTML={{ __html: html }} />;
}

/** The design goes at the foot of a page, so that the page can be made again. */
function withDesign(page: string, format: Format, { text }: Named): string {
  if (format === "markdown") return `${page}\n## The design\n\n${text.replace(/^/gm, "    ")}\n`;
  const listing = Object.assign(document.createElement("pre"), { textContent: text }).outerHTML;
  return format === "html" ? page.replace("</body>", () => `<details><summary>The design</summary>${listing}</details></body>`) : page;
}

interface Props {
  results: Results<"report">;
  request: Request;
  /** For files. */
  name: string;
  /** The one that saved pages carry. */
  design?: Named;
}

export function Report({ results, request, name, design }: Props) {
  const { value, problem, latest } = results.of(request, "fragment");
  const save = async (format: Format, ending: string) => {
    try {
      const page = await lane.run("report", request, format);
      download(`${name}.${ending}`, design ? withDesign(page, format, design) : page);
    } catch (error) {
      if (!(error instanceof Superseded)) notice.value = (error as Error).message;
    }
  };
  if (problem) return <div class="result"><Complaint message={problem.message} canRetry={problem.canRetry} /></div>;
  return (
    <div class="result" aria-busy={value === undefined}>
      <p class="outdated" role="status">{value === undefined && (latest === undefined ? "Working…" : "Out of date: working…")}</p>
      {latest !== undefined && <Fragment html={latest} />}
      <div class="row saves">
        {FORMATS.map(([format, label, ending]) => (
          <button key={format} disabled={value === undefined} onClick={() => save(format, ending)}>Save as {label}</button>
        ))}
      </div>
    </div>
  );
}
