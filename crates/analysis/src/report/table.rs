//! Tables and their cells.

use super::words;
use crate::Answer;
use fairdraw_spec::flags::flag;
use indexmap::IndexMap;

/// A merged row says how many it stands for, if that is more than this.
const FEW_NAMES: usize = 7;
const MAX_NAMES: usize = 100;

#[derive(Clone, Debug)]
pub struct Table {
    /// What `--csv` calls it.
    pub id: String,
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// The most rows that a person is shown. CSV has them all.
    pub limit: usize,
    /// Whether those are its first rows, rather than its first and its last.
    pub is_ranked: bool,
    /// Whether CSV and data frames have it. One that is only for people stands in for one that they do.
    pub is_data: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub text: String,
    /// The number behind the text, for CSV. Cells with none are users' text or labels.
    pub value: Option<f64>,
    pub is_number: bool,
    /// Whether it is simulated or unknown.
    pub is_rough: bool,
    /// Whether it lists many names, of which a terminal shows only the first few.
    pub is_list: bool,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Look {
    #[default]
    Plain,
    /// A bar, and where its fair line is, each from 0 to 1.
    Bar(f64, Option<f64>),
    /// From -1, far less than usual, to 1, far more.
    Heat(f64),
    /// A dot at so many deviations from what was expected.
    Gauge(f64),
}

/// A row that opens with a name.
pub fn row(name: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    [Cell::text(name)].into_iter().chain(cells).collect()
}

impl Table {
    pub fn new(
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
            is_ranked: false,
            is_data: true,
        }
    }

    pub fn rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> Self {
        self.rows.extend(rows.into_iter().map(Vec::from_iter));
        self
    }

    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    pub fn ranked(self, limit: usize) -> Self {
        Self { limit, is_ranked: true, ..self }
    }

    pub fn for_people(self) -> Self {
        Self { is_data: false, ..self }
    }

    /// For people, with one row for all that differ only in their names.
    pub fn merged(&self) -> Self {
        let mut alike = IndexMap::<Vec<&str>, Vec<&Vec<Cell>>>::new();
        for cells in &self.rows {
            alike
                .entry(cells[1..].iter().map(|cell| &cell.text[..]).collect())
                .or_default()
                .push(cells);
        }
        let merge = |rows: Vec<&Vec<Cell>>| {
            let names = Vec::from_iter(rows.iter().take(MAX_NAMES).map(|cells| &cells[0].text[..]));
            let name = match rows.len() {
                ..=FEW_NAMES => names.join(", "),
                all if all == self.rows.len() => {
                    format!("each of the {}", words::number(all as f64))
                }
                some @ ..=MAX_NAMES => format!("each of {some}: {}", names.join(", ")),
                some => {
                    format!("each of {}: {}, ...", words::number(some as f64), names.join(", "))
                }
            };
            let mut cells = row(name, rows[0][1..].iter().cloned());
            cells[0].is_list = rows.len() > FEW_NAMES;
            cells
        };
        let merged = Self::new(&self.id, &self.title, &self.columns).limit(self.limit);
        merged.rows(alike.into_values().map(merge)).for_people()
    }

    /// Leaves out the columns whose cells all read as one of `blanks`.
    pub fn without_blank_columns(mut self, blanks: &[&str]) -> Self {
        for column in (0..self.columns.len()).rev() {
            let is_blank =
                |cell: &Cell| matches!(cell.look, Look::Plain) && blanks.contains(&&*cell.text);
            if self.rows.iter().all(|cells| is_blank(&cells[column])) {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|cells| _ = cells.remove(column));
            }
        }
        self
    }

    /// The rows to show: all, or the first and last with `None` for those between.
    pub fn shown(&self) -> impl Iterator<Item = Option<&Vec<Cell>>> {
        let (head, tail) = self.ends();
        let gap = (head + tail < self.rows.len()).then_some(None);
        let tail = &self.rows[self.rows.len() - tail..];
        self.rows[..head].iter().map(Some).chain(gap).chain(tail.iter().map(Some))
    }

    /// How many of the first rows are shown, and of the last.
    fn ends(&self) -> (usize, usize) {
        match self.rows.len() {
            all if all <= self.limit => (all, 0),
            _ if self.is_ranked => (self.limit, 0),
            _ => (self.limit / 2, self.limit / 2),
        }
    }

    pub fn left_out(&self) -> String {
        let (head, tail) = self.ends();
        format!(
            "... {} more; {} lists them all",
            words::number((self.rows.len() - head - tail) as f64),
            flag(&format!("--csv={}", self.id))
        )
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number)
    }

    /// The columns that are not drawings.
    pub fn written_columns(&self) -> Vec<usize> {
        let is_drawn =
            |column: usize| matches!(self.rows[0][column].look, Look::Bar(..) | Look::Gauge(_));
        (0..self.columns.len()).filter(|&column| !is_drawn(column)).collect()
    }
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(value: impl Into<Option<f64>>, write: impl Fn(f64) -> String) -> Self {
        let value = value.into();
        Self { text: value.map_or("-".into(), write), value, is_number: true, ..Self::default() }
    }

    /// A simulated value is marked with ~, and one that simulation cannot give is a question mark.
    pub fn answer(answer: Answer, write: impl Fn(f64) -> String) -> Self {
        let cell = Self::number(answer.value, write);
        match answer.value {
            _ if answer.is_exact() => cell,
            Some(_) => Self { text: format!("~{}", cell.text), is_rough: true, ..cell },
            None => Self { text: "?".into(), is_rough: true, ..cell },
        }
    }

    pub fn is_simulated(&self) -> bool {
        self.is_rough && self.value.is_some()
    }

    pub fn drawn(look: Look) -> Self {
        Self { look, ..Self::default() }
    }
}
