use super::{Block, Cell, Document, Look, Table};
use fairdraw_spec::text::{and_list, printable};
use indexmap::IndexSet;
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const BAR: usize = 24;
const GAUGE: usize = 17;
/// Longer cells are cut short.
const MAX_CELL: usize = 64;
const MAX_LIST: usize = 36;
const BOLD: &str = "1";
const FAINT: &str = "2";
const CYAN: &str = "36";

/// What the text is for.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    /// Where sentences wrap.
    pub width: usize,
    /// Whether it shows ANSI styles.
    pub colour: bool,
}

impl Default for Terminal {
    fn default() -> Self {
        Self { width: 100, colour: false }
    }
}

impl Terminal {
    fn styled(self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }

    fn wrapped(self, text: &str, first: &str, rest: &str) -> String {
        textwrap::fill(
            &printable(text),
            textwrap::Options::new(self.width).initial_indent(first).subsequent_indent(rest),
        )
    }

    fn note(self, note: &str, out: &mut String) {
        _ = writeln!(out, "{}", self.styled(FAINT, &self.wrapped(note, "  ", "  ")));
    }

    fn table(self, table: &Table, out: &mut String) {
        let header: Vec<Cell> = table.columns.iter().map(Cell::text).collect();
        let mut widths: Vec<usize> = header.iter().map(|cell| content(cell).width()).collect();
        for row in table.shown().flatten() {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = content(cell).width().max(*width);
            }
        }
        let is_numeric: Vec<bool> =
            (0..header.len()).map(|column| table.is_numeric(column)).collect();
        let line = |row: &[Cell]| {
            let cell = |column: usize| self.cell(&row[column], widths[column], is_numeric[column]);
            (0..row.len()).map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        _ = writeln!(out, "\n{}", self.styled(BOLD, &self.wrapped(&table.title, "", "")));
        _ = writeln!(out, "  {}", self.styled(FAINT, &line(&header)));
        for row in table.shown() {
            _ = writeln!(out, "  {}", row.map_or_else(|| table.left_out(), |row| line(row)));
        }
    }

    fn cell(self, cell: &Cell, width: usize, is_to_right: bool) -> String {
        let text = content(cell);
        let padding = " ".repeat(width - text.width());
        let text = if is_to_right { padding + &text } else { text + &padding };
        let style = match cell.look {
            Look::Heat(heat) => heat_colour(heat),
            Look::Bar(..) => Some(CYAN),
            Look::Plain | Look::Gauge(_) => None,
        };
        style.map_or(text.clone(), |style| self.styled(style, &text))
    }
}

fn content(cell: &Cell) -> String {
    let text = printable(&cell.text);
    let most = if cell.is_list { MAX_LIST } else { MAX_CELL };
    match cell.look {
        Look::Plain if text.chars().count() > most => {
            text.chars().take(most - 1).chain(['…']).collect()
        }
        Look::Plain => text.into(),
        Look::Heat(heat) => format!("{text}{}", [" ▼", " ▽", "  ", " △", " ▲"][level(heat)]),
        Look::Bar(length, fair_line) => bar(length, fair_line),
        Look::Gauge(deviations) => gauge(deviations),
    }
}

fn bar(length: f64, fair_line: Option<f64>) -> String {
    let place_of = |share: f64| (share * BAR as f64).round() as usize;
    let character =
        |place: usize| match (place < place_of(length), Some(place) == fair_line.map(place_of)) {
            (true, true) => '▒',
            (true, false) => '█',
            (false, true) => '│',
            (false, false) => ' ',
        };
    (0..=BAR).map(character).collect()
}

/// Each character is half a deviation, and the line spans two on each side.
fn gauge(deviations: f64) -> String {
    let dot = (deviations.clamp(-4.0, 4.0) * 2.0 + 8.0).round() as usize;
    let character = |place: usize| match place {
        _ if place == dot => '●',
        4..=12 => '─',
        _ => ' ',
    };
    (0..GAUGE).map(character).collect()
}

/// From 0, far less than usual, to 4, far more.
pub(super) fn level(heat: f64) -> usize {
    [-0.5, -0.15, 0.15, 0.5].iter().filter(|&&edge| heat > edge).count()
}

/// Blue and orange, which stay apart for the colour-blind.
fn heat_colour(heat: f64) -> Option<&'static str> {
    [Some("30;48;5;75"), Some("30;48;5;153"), None, Some("30;48;5;223"), Some("30;48;5;215")]
        [level(heat)]
}

impl Document {
    /// For a terminal. Long tables are cut short, and charts are left out.
    pub fn text(&self, terminal: Terminal) -> String {
        let mut out = format!("{}\n", terminal.styled(BOLD, &printable(&self.title)));
        let blocks = if self.is_full { self.every_block() } else { self.blocks.iter().collect() };
        let mut left_out = IndexSet::new();
        for block in blocks {
            match block {
                Block::Summary(sentences, _) => {
                    out.push('\n');
                    for sentence in sentences.iter() {
                        _ = writeln!(out, "{}", terminal.wrapped(sentence, "- ", "  "));
                    }
                }
                Block::Note(note) => terminal.note(note, &mut out),
                Block::Heading(name) => {
                    let heading = terminal.wrapped(name, "== ", "   ");
                    _ = writeln!(out, "\n{}", terminal.styled(BOLD, &heading));
                }
                Block::Table(table) => terminal.table(table, &mut out),
                Block::Extra(name, _) => _ = left_out.insert(name),
                Block::Chart(_) | Block::Strip(_) => {}
            }
        }
        if !left_out.is_empty() {
            out.push('\n');
            let more = format!(
                "--full adds {}. --html FILE has them too, with charts.",
                and_list(left_out)
            );
            terminal.note(&more, &mut out);
        }
        out
    }
}
