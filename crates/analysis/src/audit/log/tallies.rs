//! Gathers rows into tallies, and tells the rows that only add the others up.

use super::Tally;
use super::words::marked;
use fairdraw_spec::grid::{Record, cell};
use std::collections::{BTreeMap, HashMap};

/// With no other sign of it, a row is a total only after so many rows that come to so much.
const ROWS_FOR_A_TOTAL: u64 = 8;
const LEAST_TOTAL: u64 = 20;

/// What a row says of the tally that it belongs to.
pub struct Line {
    pub run: usize,
    pub setting: u32,
    pub tries: Option<u64>,
    pub name: String,
    /// Whether it is a whole tally by itself.
    pub is_own: bool,
}

#[derive(Default)]
pub struct Tallies {
    pub all: Vec<Tally>,
    /// The latest for each run and setting.
    latest: HashMap<(usize, u32), usize>,
}

impl Tallies {
    /// A line goes on with the latest tally, unless it gives other tries, or gives them for an item again.
    fn of(&mut self, line: Line, things: &[(u32, u64)]) -> &mut Tally {
        let Line { run, setting, tries, name, is_own } = line;
        let goes_on = |&place: &usize| {
            let tally = &self.all[place];
            let is_listed = things.iter().any(|(value, _)| tally.amounts.contains_key(value));
            !is_own && tries.is_none_or(|tries| tries == tally.tries && !is_listed)
        };
        let place =
            self.latest.get(&(run, setting)).copied().filter(goes_on).unwrap_or_else(|| {
                let amounts = BTreeMap::new();
                self.all.push(Tally {
                    name,
                    setting: setting as usize,
                    tries: tries.unwrap_or(0),
                    amounts,
                });
                self.all.len() - 1
            });
        self.latest.insert((run, setting), place);
        &mut self.all[place]
    }

    pub fn add(&mut self, line: Line, things: &[(u32, u64)]) {
        let tally = self.of(line, things);
        for &(value, amount) in things {
            let sum = tally.amounts.entry(value).or_default();
            *sum = sum.saturating_add(amount);
        }
    }

    pub fn set_tries(&mut self, line: Line, tries: u64) {
        self.of(line, &[]).tries = tries;
    }
}

/// What some columns have come to so far.
#[derive(Default)]
pub struct Sums {
    sums: Vec<u64>,
    rows: u64,
    /// Whether the latest row had something in a column of another kind, such as a label.
    had_label: bool,
}

impl Sums {
    /// Whether a row repeats the sums, and is unlikely to by chance. If not, it is added to them.
    pub fn is_total(
        &mut self,
        record: &Record,
        columns: impl IntoIterator<Item = usize>,
        has_tries: bool,
    ) -> bool {
        let columns = Vec::from_iter(columns);
        let own =
            Vec::from_iter(columns.iter().map(|&column| marked(cell(record, column)).unwrap_or(0)));
        let has_label = (0..record.len())
            .any(|column| !columns.contains(&column) && !cell(record, column).is_empty());
        let total = own.iter().copied().fold(0, u64::saturating_add);
        let is_telling = (self.had_label && !has_label)
            || (has_tries && self.rows > 2)
            || (self.rows >= ROWS_FOR_A_TOTAL && total >= LEAST_TOTAL && !has_label);
        if self.rows > 1 && total > 0 && own == self.sums && is_telling {
            return true;
        }
        self.sums.resize(own.len(), 0);
        for (sum, own) in self.sums.iter_mut().zip(own) {
            *sum = sum.saturating_add(own);
        }
        self.rows += 1;
        self.had_label = has_label;
        false
    }
}
