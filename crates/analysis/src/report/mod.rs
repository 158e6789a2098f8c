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
mod game;
mod html;
mod level;
mod markdown;
mod odds;
mod picture;
pub(crate) mod sentences;
mod sources;
mod sweep;
mod table;
mod text;
#[doc(hidden)]
pub mod words;

#[doc(hidden)]
pub use csv::inert;
pub use html::STYLE;
pub use text::Terminal;

use serde::Serialize;
use table::{Cell, Look, Table, row};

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
    /// The tables that only CSV and data frames have.
    data: Vec<Table>,
    /// Those of all its sections, which stand in for them there.
    joined: Vec<Table>,
    /// Whether its text has the extras too.
    is_full: bool,
}

#[derive(Clone, Debug)]
enum Block {
    /// What a reader should take away, and whether it is good news, if it is a verdict.
    Summary(Vec<String>, Option<bool>),
    Note(String),
    /// Begins a part that has blocks of its own.
    Heading(String),
    Table(Table),
    /// What the text leaves out unless it is asked for, and what to call that.
    Extra(&'static str, Vec<Block>),
    /// Only pages have these two.
    Chart(chart::Chart),
    Strip(Vec<String>),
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

    /// Adds what `fill` does, as an extra called `name` if `is_extra`.
    fn extra_if(&mut self, is_extra: bool, name: &'static str, fill: impl FnOnce(&mut Self)) {
        let before = self.blocks.len();
        fill(self);
        if is_extra && self.blocks.len() > before {
            let blocks = self.blocks.split_off(before);
            self.blocks.push(Block::Extra(name, blocks));
        }
    }

    /// Adds drops, each with its name and its heading. For CSV, their like tables become one, with
    /// the names in a first column.
    fn sections<'a>(&mut self, parts: impl Iterator<Item = (&'a str, String, Self)>) {
        let has_own = self.each_table().any(|table| table.id != "drops");
        for (name, heading, part) in parts {
            for table in part.each_table() {
                let id = if has_own { format!("drop-{}", table.id) } else { table.id.clone() };
                let columns =
                    || ["drop"].into_iter().chain(table.columns.iter().map(String::as_str));
                let known = self.joined.iter().position(|joined| joined.id == id);
                let place = known.unwrap_or_else(|| {
                    self.joined.push(Table::new(&id, "", columns()));
                    self.joined.len() - 1
                });
                let named = table.rows.iter().map(|cells| row(name, cells.clone()));
                self.joined[place].rows.extend(named);
            }
            self.blocks.push(Block::Heading(heading));
            self.blocks.extend(part.blocks);
        }
    }

    /// Adds a table in which rows that differ only in their names are shown as one.
    fn merged_table(&mut self, table: Table) {
        self.table(table.merged());
        self.data_table(table);
    }

    /// Adds a table for CSV alone, unless it is empty.
    fn data_table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.data.push(table);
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
        let tables = self.every_block().into_iter().filter_map(Block::as_table);
        if tables.flat_map(|table| &table.rows).flatten().any(|cell| cell.is_rough) {
            self.note("~ marks a simulated figure, and ? one that simulation cannot give. All others are exact.");
        }
    }

    /// Every block, with the extras in their places.
    fn every_block(&self) -> Vec<&Block> {
        flattened(&self.blocks)
    }

    /// Those that CSV and data frames have.
    fn each_table(&self) -> impl Iterator<Item = &Table> {
        let own =
            self.every_block().into_iter().take_while(|block| !matches!(block, Block::Heading(_)));
        let shown = own.filter_map(Block::as_table).filter(|table| table.is_data);
        self.data.iter().chain(shown).chain(&self.joined)
    }
}

impl Block {
    fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}

fn flattened(blocks: &[Block]) -> Vec<&Block> {
    let mut flat = Vec::new();
    for block in blocks {
        match block {
            Block::Extra(_, inner) => flat.extend(flattened(inner)),
            _ => flat.push(block),
        }
    }
    flat
}
