//! One result model, shown in any format.
//!
//! Each result turns itself into a [`Document`], and one small module for each format writes that out.

mod answers;
mod audit;
mod chart;
mod charts;
mod compare;
mod csv;
mod design;
mod distribution;
mod html;
mod level;
mod markdown;
mod odds;
mod picture;
pub(crate) mod sentences;
mod sweep;
mod text;
#[doc(hidden)]
pub mod words;

#[doc(hidden)]
pub use csv::inert;
pub use html::STYLE;
pub use text::Terminal;

use crate::Answer;
use serde::Serialize;

/// A result that can be shown. Its JSON is what serde makes of it.
pub trait Report: Serialize {
    /// Its sentences, tables and charts.
    fn document(&self) -> Document;
}

/// A report, ready to be written out in any format.
#[derive(Clone, Debug, Default)]
pub struct Document {
    title: String,
    blocks: Vec<Block>,
    /// Tables too long to read, which only CSV and data frames have.
    data: Vec<Table>,
    /// Those of all its sections, which stand in for them there.
    joined: Vec<Table>,
}

#[derive(Clone, Debug)]
enum Block {
    /// What a reader should take away, and whether it is good news, if it is a verdict.
    Summary(Vec<String>, Option<bool>),
    Note(String),
    /// Begins a part that has blocks of its own.
    Heading(String),
    Table(Table),
    /// Only pages have these two.
    Chart(chart::Chart),
    Strip(Vec<String>),
}

#[derive(Clone, Debug)]
struct Table {
    /// What `--csv` calls it.
    id: String,
    title: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
    /// The most rows that a person is shown. CSV has them all.
    limit: usize,
}

#[derive(Clone, Debug, Default)]
struct Cell {
    text: String,
    /// The number behind the text, for CSV. Cells with none are users' text or labels.
    value: Option<f64>,
    is_number: bool,
    /// Whether it is simulated or unknown.
    is_rough: bool,
    look: Look,
}

#[derive(Clone, Copy, Debug, Default)]
enum Look {
    #[default]
    Plain,
    /// A bar, and where its fair line is, each from 0 to 1.
    Bar(f64, Option<f64>),
    /// From -1, far less than usual, to 1, far more.
    Heat(f64),
    /// A dot at so many deviations from what was expected.
    Gauge(f64),
}

impl Document {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// `is_good` is there for a verdict.
    fn summary(&mut self, sentences: &[String], is_good: Option<bool>) {
        if !sentences.is_empty() {
            self.blocks.push(Block::Summary(sentences.to_vec(), is_good));
        }
    }

    fn note(&mut self, note: impl Into<String>) {
        self.blocks.push(Block::Note(note.into()));
    }

    /// The same, with these notes before all else.
    pub(crate) fn opening_with(mut self, notes: &[String]) -> Self {
        self.blocks.splice(..0, notes.iter().cloned().map(Block::Note));
        self
    }

    /// Adds all that `more` has. Two summaries that meet become one.
    fn append(&mut self, more: Self) {
        for block in more.blocks {
            match (self.blocks.last_mut(), block) {
                (Some(Block::Summary(sentences, _)), Block::Summary(more, _)) => {
                    sentences.extend(more)
                }
                (_, block) => self.blocks.push(block),
            }
        }
        self.data.extend(more.data);
    }

    /// Adds parts under their names. For CSV, their like tables become one, with the names in a
    /// first column that is headed `kind`.
    fn sections<'a>(&mut self, kind: &str, parts: impl Iterator<Item = (&'a str, Self)>) {
        let taken = Vec::from_iter(self.each_table().map(|table| table.id.clone()));
        for (name, part) in parts {
            for table in part.each_table() {
                let id = if taken.is_empty() {
                    table.id.clone()
                } else {
                    format!("{kind}-{}", table.id)
                };
                let known = self.joined.iter().position(|joined| joined.id == id);
                let place = known.unwrap_or_else(|| {
                    let columns =
                        [kind].into_iter().chain(table.columns.iter().map(String::as_str));
                    self.joined.push(Table::new(&id, "", columns));
                    self.joined.len() - 1
                });
                self.joined[place]
                    .rows
                    .extend(table.rows.iter().map(|cells| row(name, cells.clone())));
            }
            self.blocks.push(Block::Heading(name.into()));
            self.blocks.extend(part.blocks);
        }
    }

    /// Adds a table, unless it is empty.
    fn table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    /// Adds a chart, unless it has no line.
    fn chart(&mut self, chart: chart::Chart) {
        if chart.series.iter().any(|series| series.points.len() > 1) {
            self.blocks.push(Block::Chart(chart));
        }
    }

    /// Says what their marks mean, if there are any.
    fn explain_rough_figures(&mut self) {
        if self.each_table().flat_map(|table| &table.rows).flatten().any(|cell| cell.is_rough) {
            self.note("~ marks a simulated figure, and ? one that simulation cannot give. All others are exact.");
        }
    }

    fn each_table(&self) -> impl Iterator<Item = &Table> {
        let own = self.blocks.iter().take_while(|block| !matches!(block, Block::Heading(_)));
        let shown = own.filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        });
        self.data.iter().chain(shown).chain(&self.joined)
    }
}

/// A row that opens with a name.
fn row(name: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    [Cell::text(name)].into_iter().chain(cells).collect()
}

impl Table {
    fn new(
        id: &str,
        title: impl Into<String>,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
            limit: usize::MAX,
        }
    }

    fn rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> Self {
        self.rows.extend(rows.into_iter().map(Vec::from_iter));
        self
    }

    fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The rows to show: all, or the first and last with `None` for those between.
    fn shown(&self) -> impl Iterator<Item = Option<&Vec<Cell>>> {
        let half = if self.rows.len() > self.limit { self.limit / 2 } else { self.rows.len() };
        let tail = &self.rows[(self.rows.len() - half).max(half)..];
        let gap = (half + tail.len() < self.rows.len()).then_some(None);
        self.rows[..half].iter().map(Some).chain(gap).chain(tail.iter().map(Some))
    }

    fn left_out(&self) -> String {
        format!(
            "... {} more; --csv={} lists them all",
            words::number((self.rows.len() - self.limit / 2 * 2) as f64),
            self.id
        )
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number)
    }

    /// The columns that are not drawings.
    fn written_columns(&self) -> Vec<usize> {
        let is_drawn =
            |column: usize| matches!(self.rows[0][column].look, Look::Bar(..) | Look::Gauge(_));
        (0..self.columns.len()).filter(|&column| !is_drawn(column)).collect()
    }
}

impl Cell {
    fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn number(value: impl Into<Option<f64>>, write: impl Fn(f64) -> String) -> Self {
        let value = value.into();
        Self { text: value.map_or("-".into(), write), value, is_number: true, ..Self::default() }
    }

    /// A simulated value is marked with ~, and one that simulation cannot give is a question mark.
    fn answer(answer: Answer, write: impl Fn(f64) -> String) -> Self {
        let cell = Self::number(answer.value, write);
        match answer.value {
            _ if answer.is_exact() => cell,
            Some(_) => Self { text: format!("~{}", cell.text), is_rough: true, ..cell },
            None => Self { text: "?".into(), is_rough: true, ..cell },
        }
    }

    fn is_simulated(&self) -> bool {
        self.is_rough && self.value.is_some()
    }

    fn drawn(look: Look) -> Self {
        Self { look, ..Self::default() }
    }
}
