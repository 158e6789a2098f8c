//! The first rows under a header, from which the columns' roles are judged.

use super::header::position;
use super::words::whole;
use crate::Error;
use fairdraw_spec::grid::{Record, cell};
use fairdraw_spec::text::advice;
use std::collections::{HashMap, HashSet};

pub struct Table<'a> {
    pub titles: Option<&'a Record>,
    pub body: Vec<&'a Record>,
    pub width: usize,
}

impl<'a> Table<'a> {
    /// By its title, or by its number from 1.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        if let Some(column) = self.titles.and_then(|titles| position(titles, name)) {
            return Ok(column);
        }
        match name.parse::<usize>() {
            Ok(number) if (1..=self.width).contains(&number) => Ok(number - 1),
            _ => {
                let advice = advice(name, self.titles.into_iter().flatten().map(str::trim));
                Err(Error::new(format!("there is no column {name:?}; {advice}")))
            }
        }
    }

    /// Empty if it has none.
    pub fn title(&self, column: usize) -> &'a str {
        self.titles.map_or("", |titles| cell(titles, column))
    }

    /// Its title in quotes, or else its number.
    pub fn name(&self, column: usize) -> String {
        match self.title(column) {
            "" => (column + 1).to_string(),
            title => format!("{title:?}"),
        }
    }

    pub fn names(&self, columns: &[usize]) -> String {
        Vec::from_iter(columns.iter().take(20).map(|&column| self.name(column))).join(", ")
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.body.iter().map(move |record| cell(record, column))
    }

    pub fn is_empty(&self, column: usize) -> bool {
        self.cells(column).all(str::is_empty)
    }

    /// Whether `read` takes most of what it holds. A slip among those is an error later.
    pub fn holds(&self, column: usize, read: fn(&str) -> Option<u64>) -> bool {
        let filled = self.cells(column).filter(|text| !text.is_empty());
        let readable = filled.clone().filter_map(read).count();
        3 * readable >= 2 * filled.count() && readable > 0
    }

    pub fn holds_wholes(&self, column: usize) -> bool {
        self.holds(column, whole)
    }

    /// Unix times.
    pub fn holds_times(&self, column: usize) -> bool {
        self.holds(column, |text| whole(text).filter(|&number| number >= 1_000_000_000))
    }

    /// By how much its numbers rise from each row to the next of the same run.
    pub fn steps(&self, column: usize, by: &[usize]) -> Vec<i64> {
        let mut latest = HashMap::new();
        let step = |record: &&'a Record| {
            let number = whole(cell(record, column))? as i64;
            Some(number - latest.insert(key(record, by), number)?)
        };
        self.body.iter().filter_map(step).collect()
    }

    /// Whether it mostly numbers the rows, up or down.
    pub fn is_index(&self, column: usize, by: &[usize]) -> bool {
        let steps = self.steps(column, by);
        [1, -1].into_iter().any(|unit| {
            let units = steps.iter().filter(|&&step| step == unit).count();
            // A short tally may happen to count down.
            4 * units > 3 * steps.len() && (unit == 1 || units > 5)
        })
    }

    /// Whether no two rows agree in all of `columns`.
    pub fn is_distinct(&self, columns: &[usize]) -> bool {
        let mut seen = HashSet::new();
        self.body.iter().all(|record| seen.insert(key(record, columns)))
    }

    /// Whether it tells a few long stretches of rows apart, as a game's number does.
    pub fn looks_like_runs(&self, column: usize) -> bool {
        let cells = Vec::from_iter(self.cells(column));
        let stretches = cells.chunk_by(|a, b| a == b).count();
        let distinct = cells.iter().collect::<HashSet<_>>().len();
        stretches == distinct && (2..=cells.len() / 4).contains(&stretches)
    }
}

fn key<'a>(record: &'a Record, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|&column| cell(record, column)).collect()
}

/// Few values, which come back out of order: not a counter, a time or a game's number.
pub fn looks_drawn(cells: &[&str]) -> bool {
    let distinct = cells.iter().collect::<HashSet<_>>().len();
    let stretches = cells.chunk_by(|a, b| a == b).count();
    let number = |cell: &str| cell.parse::<i64>().ok();
    let counts_up = cells
        .windows(2)
        .filter(|pair| number(pair[0]).is_some_and(|n| number(pair[1]) == n.checked_add(1)));
    stretches >= 2 * distinct && 3 * counts_up.count() < 2 * stretches && !cells.contains(&"")
}
