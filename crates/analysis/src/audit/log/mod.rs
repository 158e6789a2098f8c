//! Recorded draws, read as people have them.
//!
//! A file becomes `rows`. A `plan` finds their header and gives each column a role, and `fill`
//! builds the log by it.

mod complete;
mod dates;
mod fill;
mod header;
mod json;
mod lines;
mod numbered;
mod options;
mod plan;
mod printed;
mod read;
mod roles;
mod rows;
mod run;
mod seen;
mod spaced;
mod table;
mod tallies;
mod vocabulary;
mod words;

pub use options::{Expect, LogOptions};
#[doc(hidden)]
pub use printed::DropPrinter;
pub(crate) use printed::listed;
pub(crate) use read::{Reading, Role, Shape};
pub(crate) use vocabulary::Vocabulary;

use crate::{Error, ErrorKind};
use indexmap::{IndexMap, IndexSet};
use run::Run;
use std::collections::BTreeMap;

/// The most distinct values in a log, and the most distinct drops.
const MAX_VALUES: usize = 1_000_000;
/// The most distinct settings of the inputs.
const MAX_SETTINGS: usize = 10_000;

type Map<V> = IndexMap<Box<str>, V, foldhash::fast::RandomState>;
type Set<V> = IndexSet<V, foldhash::fast::RandomState>;

/// What one drop gave: the numbers of its things, in order, each with its quantity.
pub(crate) type Haul = Vec<(u32, u64)>;

/// What a log is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// Runs of values.
    #[default]
    Draws,
    /// Runs of hauls. A miss is an empty one.
    Hauls,
    /// Amounts, with no order.
    Tallies,
}

/// How much came in one stretch of play.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub name: String,
    pub setting: usize,
    pub tries: u64,
    /// By the number of each value.
    pub amounts: BTreeMap<u32, u64>,
}

/// Runs of draws or drops, or tallies of them. It takes a few bytes a row.
#[derive(Clone, Debug, Default)]
pub struct Log {
    name: String,
    /// Each distinct value, with the first row that has it.
    values: Map<u64>,
    hauls: Set<Haul>,
    runs: Map<Run>,
    reversed: bool,
    /// The inputs that its rows set, and each distinct list of their values.
    inputs: Vec<String>,
    settings: Set<Vec<i64>>,
    pub(crate) form: Form,
    pub(crate) tallies: Vec<Tally>,
    /// Whether it is silent on all but its own values.
    pub(crate) is_partial: bool,
    /// Whether its amounts count things. If not, they count the drops that held any.
    pub(crate) counts_things: bool,
    /// How it was read, if it came from a file.
    pub(crate) reading: Option<Reading>,
}

impl Log {
    /// The name of a log that came from memory.
    pub const UNNAMED: &str = "the log";

    /// From runs of values that are already in memory. Rows are numbered through all the runs.
    pub fn from_runs<V: AsRef<str>>(
        runs: impl IntoIterator<Item = impl IntoIterator<Item = V>>,
    ) -> Result<Self, Error> {
        Self::from_rows(
            runs.into_iter()
                .enumerate()
                .flat_map(|(run, values)| values.into_iter().map(move |value| (run, value))),
        )
    }

    /// From pairs of a run's number and a value. Runs may be interleaved.
    pub fn from_rows<V: AsRef<str>>(
        rows: impl IntoIterator<Item = (usize, V)>,
    ) -> Result<Self, Error> {
        let mut log = Self { name: Self::UNNAMED.into(), ..Self::default() };
        let mut places = foldhash::HashMap::default();
        for ((run, value), row) in rows.into_iter().zip(1..) {
            let place = *places.entry(run).or_insert_with(|| log.add_run(&(run + 1).to_string()));
            let value = log.add_value(value.as_ref(), row)?;
            log.runs[place].push(value, row, 0);
        }
        log.checked().map_err(|error| in_log(Self::UNNAMED, error))
    }

    fn checked(self) -> Result<Self, Error> {
        if self.draws() == 0 { Err(Error::new("there are no draws")) } else { Ok(self) }
    }

    fn add_run(&mut self, name: &str) -> usize {
        self.runs
            .get_index_of(name)
            .unwrap_or_else(|| self.runs.insert_full(name.into(), Run::default()).0)
    }

    fn add_value(&mut self, value: &str, row: u64) -> Result<u32, Error> {
        match self.values.get_index_of(value) {
            Some(number) => Ok(number as u32),
            None if self.values.len() < MAX_VALUES => {
                Ok(self.values.insert_full(value.into(), row).0 as u32)
            }
            None => Err(Error::new(format!(
                "there are over {MAX_VALUES} different values; is this the right column?"
            ))),
        }
    }

    fn add_haul(&mut self, things: &[(u32, u64)]) -> Result<u32, Error> {
        let number = self.hauls.insert_full(merged(things, self.counts_things)).0;
        if number >= MAX_VALUES {
            return Err(Error::new(format!(
                "there are over {MAX_VALUES} different drops; audit a tally of them instead"
            )));
        }
        Ok(number as u32)
    }

    fn add_setting(&mut self, values: Vec<i64>) -> Result<u32, Error> {
        let number = self.settings.insert_full(values).0;
        if number >= MAX_SETTINGS {
            return Err(Error::new(format!("the inputs take over {MAX_SETTINGS} sets of values")));
        }
        Ok(number as u32)
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of draws or drops in all runs.
    pub fn draws(&self) -> usize {
        (0..self.runs()).map(|run| self.run_length(run)).sum()
    }

    /// The number of runs.
    pub fn runs(&self) -> usize {
        if self.form == Form::Tallies { self.tallies.len() } else { self.runs.len() }
    }

    /// Each distinct value, with the first row that has it.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.values.iter().map(|(value, &row)| (&**value, row))
    }

    /// The inputs that its rows set.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// Each distinct setting of those inputs. None if there are none.
    pub(crate) fn settings(&self) -> impl ExactSizeIterator<Item = BTreeMap<String, i64>> {
        let named = |values: &Vec<i64>| self.inputs.iter().cloned().zip(values.clone()).collect();
        self.settings.iter().map(named)
    }

    pub(crate) fn hauls(&self) -> impl ExactSizeIterator<Item = &Haul> {
        self.hauls.iter()
    }

    pub(crate) fn run_name(&self, run: usize) -> &str {
        match self.runs.get_index(run) {
            Some((name, _)) if self.form != Form::Tallies => name,
            _ => &self.tallies[run].name,
        }
    }

    pub(crate) fn run_length(&self, run: usize) -> usize {
        match self.form {
            Form::Tallies => self.tallies[run].tries as usize,
            Form::Draws | Form::Hauls => self.runs[run].len(),
        }
    }

    /// A run in the order that it was made, as the `labels` of its values' or hauls' numbers.
    pub(crate) fn labels(&self, run: usize, labels: &[u32], out: &mut Vec<u32>) {
        out.clear();
        out.reserve_exact(self.runs[run].len());
        out.extend(self.runs[run].entries().map(|(entry, _)| labels[entry as usize]));
        if self.reversed {
            out.reverse();
        }
    }

    /// A run's stretches of one setting, in the order that they were made: its number, and their length.
    pub(crate) fn stretches(&self, run: usize) -> Vec<(u32, usize)> {
        let mut stretches = self.runs[run].stretches().to_vec();
        if self.reversed {
            stretches.reverse();
        }
        stretches
    }

    /// How much of each value there is in all.
    pub(crate) fn totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.values.len()];
        let mut add = |value: u32, amount: u64| totals[value as usize] += amount as f64;
        for (&value, &amount) in self.tallies.iter().flat_map(|tally| &tally.amounts) {
            add(value, amount);
        }
        for (entry, _) in self.runs.values().flat_map(Run::entries) {
            match self.hauls.get_index(entry as usize) {
                Some(haul) => haul.iter().for_each(|&(value, amount)| add(value, amount)),
                None => add(entry, 1),
            }
        }
        totals
    }

    /// The row of one of a run's draws or drops, and what it says came.
    pub(crate) fn locate(&self, run: usize, draw: usize) -> (u64, Vec<(String, u64)>) {
        let run = &self.runs[run];
        let place = if self.reversed { run.len() - 1 - draw } else { draw };
        let (entry, row) = run.entries().nth(place).expect("the draw exists");
        let things = self.hauls.get_index(entry as usize).cloned().unwrap_or(vec![(entry, 1)]);
        let name = |value: u32| self.values.get_index(value as usize).expect("it exists").0;
        (row, things.into_iter().map(|(value, amount)| (name(value).to_string(), amount)).collect())
    }

    /// Its first draws. It keeps all of the values, and must set no inputs.
    pub(crate) fn opening(&self, draws: usize) -> Self {
        let mut opening =
            Self { name: self.name.clone(), values: self.values.clone(), ..Self::default() };
        let values = Vec::from_iter(0..self.values.len() as u32);
        let mut entries = Vec::new();
        let mut left = draws;
        for run in 0..self.runs() {
            self.labels(run, &values, &mut entries);
            entries.truncate(left);
            left -= entries.len();
            let place = opening.add_run(self.run_name(run));
            entries.iter().for_each(|&entry| opening.runs[place].push(entry, 0, 0));
            if left == 0 {
                break;
            }
        }
        opening
    }

    /// The same log, read from its other end.
    pub(crate) fn backwards(&self) -> Self {
        Self { reversed: !self.reversed, ..self.clone() }
    }

    /// The same log, as saying only what each drop held.
    pub(crate) fn without_quantities(&self) -> Self {
        Self { counts_things: false, ..self.clone() }
    }
}

/// Each thing once, in order, with all that there is of it; or with 1, unless `counts_things`.
pub(crate) fn merged(things: &[(u32, u64)], counts_things: bool) -> Haul {
    let mut haul = Haul::from_iter(things.iter().copied().filter(|&(_, amount)| amount > 0));
    haul.sort_unstable();
    haul.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 = first.1.saturating_add(later.1);
        }
        is_same
    });
    if !counts_things {
        haul.iter_mut().for_each(|(_, amount)| *amount = 1);
    }
    haul
}

/// A fault in the log of this name.
pub(super) fn in_log(name: &str, error: Error) -> Error {
    error.of_kind(ErrorKind::Log).in_file(name)
}

fn in_row(row: u64, problem: impl std::fmt::Display) -> Error {
    Error::new(format!("row {row}: {problem}"))
}
