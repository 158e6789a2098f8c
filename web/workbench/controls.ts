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
  sweep: "Show",
  csv: "Save as CSV",
};

/** The ways to say how a sheet is read. */
export const ROLES: [string, string][] = [
  ["item", "The items are in the column"],
  ["weight", "The weights are in the column"],
  ["chance", "The chances are in the column"],
  ["table", "The monsters or tables are in the column"],
  ["quantity", "The quantities are in the column"],
  ["ignore", "Ignore the column"],
  ["sheet", "Read only the tab"],
];

/** What the library is told, so that its advice names these. */
export const CONTROLS_BY_FLAG: Record<string, string> = {
  ...Object.fromEntries(Object.entries(CONTROLS).map(([name, control]) => [`--${name}`, control])),
  ...Object.fromEntries(ROLES.map(([key, control]) => [`--read ${key}=`, control])),
  "--drop NAME": CONTROLS.drop,
  // The CSV is of a report's first table, and the Markdown has every row of them all.
  "--csv=": "Save as Markdown",
};
