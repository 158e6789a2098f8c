use super::{Block, Cell, Document, Look, Table};
use fairdraw_spec::text::printable;
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const BAR: usize = 24;
const GAUGE: usize = 17;
/// Longer cells are cut short.
const MAX_CELL: usize = 64;

/// What the text is for.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    /// Where sentences wrap.
    pub width: usize,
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

    fn table(self, table: &Table, out: &mut String) {
        let header: Vec<Cell> = table.columns.iter().map(Cell::text).collect();
        let rows: Vec<Option<Vec<(String, Look)>>> = [Some(&header)]
            .into_iter()
            .chain(table.shown())
            .map(|row| {
                row.map(|row| row.iter().map(|cell| (self.content(cell), cell.look)).collect())
            })
            .collect();
        let width = |column: usize| {
            rows.iter().flatten().map(|row| row[column].0.width()).max().unwrap_or(0)
        };
        let layout: Vec<(usize, bool)> =
            (0..header.len()).map(|column| (width(column), table.is_numeric(column))).collect();
        _ = writeln!(out, "\n{}", self.styled("1", &self.wrapped(&table.title, "", "")));
        for (place, row) in rows.iter().enumerate() {
            let cell = |((text, look), &(width, to_right)): (&(String, Look), &(usize, bool))| {
                let padding = " ".repeat(width - text.width());
                let text = if to_right { padding + text } else { format!("{text}{padding}") };
                match *look {
                    Look::Heat(heat) => {
                        heat_colour(heat).map_or(text.clone(), |code| self.styled(code, &text))
                    }
                    Look::Bar(..) => self.styled("36", &text),
                    _ => text,
                }
            };
            let line = row.as_ref().map_or_else(
                || table.left_out(),
                |row| row.iter().zip(&layout).map(cell).collect::<Vec<_>>().join("  "),
            );
            _ = writeln!(
                out,
                "  {}",
                if place == 0 { self.styled("2", line.trim_end()) } else { line.trim_end().into() }
            );
        }
    }

    fn content(self, cell: &Cell) -> String {
        let text = printable(&cell.text);
        match cell.look {
            Look::Plain if text.chars().count() > MAX_CELL => {
                text.chars().take(MAX_CELL - 1).chain(['…']).collect()
            }
            Look::Plain => text.into(),
            Look::Bar(length, line) => {
                let place = |share: f64| (share * BAR as f64).round() as usize;
                let mut bar: Vec<char> =
                    (0..=BAR).map(|n| if n < place(length) { '█' } else { ' ' }).collect();
                line.into_iter().for_each(|line| {
                    bar[place(line)] = if place(line) < place(length) { '▒' } else { '│' }
                });
                bar.into_iter().collect()
            }
            Look::Heat(heat) => format!("{text}{}", [" ▼", " ▽", "  ", " △", " ▲"][level(heat)]),
            Look::Gauge(deviations) => {
                let dot = (deviations.clamp(-4.0, 4.0) * 2.0 + 8.0).round() as usize;
                (0..GAUGE)
                    .map(|n| {
                        if n == dot {
                            '●'
                        } else if (4..=12).contains(&n) {
                            '─'
                        } else {
                            ' '
                        }
                    })
                    .collect()
            }
        }
    }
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
    pub fn text(&self, terminal: Terminal) -> String {
        let mut out = format!("{}\n", terminal.styled("1", &printable(&self.title)));
        for block in &self.blocks {
            match block {
                Block::Summary(sentences, _) => {
                    out.push('\n');
                    sentences.iter().for_each(|sentence| {
                        _ = writeln!(out, "{}", terminal.wrapped(sentence, "- ", "  "))
                    });
                }
                Block::Note(note) => {
                    _ = writeln!(
                        out,
                        "{}",
                        terminal.styled("2", &terminal.wrapped(note, "  ", "  "))
                    )
                }
                Block::Table(table) => terminal.table(table, &mut out),
                Block::Chart(_) | Block::Strip(_) => {}
            }
        }
        out
    }
}
