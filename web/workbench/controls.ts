/** The library's advice names options of the command line. Here each is a control, by this name. */

export const CONTROLS = {
  by: "One run for each",
  column: "Column of draws",
  count: "Column of counts",
  tries: "Column of tries",
  where: "Only rows where",
  sheet: "Sheet",
  reverse: "Newest first",
  "no-reverse": "Oldest first",
  slips: "Written down wrongly (%)",
  fresh: "Each run is a new game",
  seen: "What came",
  item: "In detail",
  drop: "Count by",
  with: "Only at the inputs as set",
  effort: "Effort",
  read: "Say how to read it",
  csv: "Save as CSV",
};

const OPTION = new RegExp(`(?<![\\w"-])--(${Object.keys(CONTROLS).join("|")})\\b(=[\\w-]+| NAME)?`, "g");

export function withControls(advice: string): string {
  // The CSV is of a report's first table, and the Markdown has every row of them all.
  const control = (_: string, option: keyof typeof CONTROLS, table?: string) => `“${option === "csv" && table ? "Save as Markdown" : CONTROLS[option]}”`;
  return advice.replace(OPTION, control);
}
