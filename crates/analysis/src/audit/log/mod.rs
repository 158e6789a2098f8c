//! Recorded draws, read as people have them.

mod column;
mod dates;
mod json;
mod rows;
mod runs;
mod vocabulary;

use crate::{Error, ErrorKind};
use column::Plan;
use fairdraw_spec::grid::{Record, cell};
use fairdraw_spec::question::Names;
use fairdraw_spec::text::advice;
use fairdraw_spec::text::and_list;
use indexmap::IndexMap;
use integer_encoding::VarInt;
use rows::Rows;
use std::borrow::Cow;
use std::io::Read;
use unicode_normalization::UnicodeNormalization;
pub(crate) use vocabulary::Vocabulary;

/// The most distinct values in a log.
const MAX_VALUES: usize = 1_000_000;

type Map<V> = IndexMap<Box<str>, V, foldhash::fast::RandomState>;

/// Which part of a file is the log.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogOptions {
    /// The column of draws, by its header or its number from 1. Found unaided if only one fits.
    pub column: Option<String>,
    /// The column that tells one game or player from another, if its header does not; or `none`.
    pub by: Option<String>,
    /// The sheet of a workbook, or the list in a JSON file.
    pub sheet: Option<String>,
    /// Keep only the rows where each `NAME=VALUE` holds. Several values are joined by `|`.
    #[serde(rename = "where")]
    pub filters: Vec<String>,
    /// The file lists the newest draw first.
    pub reverse: bool,
}

/// What the values of a log are expected to be.
#[derive(Clone, Copy)]
pub enum Expect<'a> {
    /// Some of these, and anything else is an error.
    Only(&'a Names),
    /// These if a column holds them, and otherwise whatever it does.
    Perhaps(&'a Names),
}

/// Runs of draws. It takes a few bytes a row.
#[derive(Clone, Debug, Default)]
pub struct Log {
    name: String,
    /// Each distinct value, with the first row that has it.
    values: Map<u64>,
    runs: Map<Run>,
    reversed: bool,
    /// What was decided while reading.
    pub(crate) notes: Vec<Note>,
}

/// Something that was decided while reading a log.
#[derive(Clone, Debug)]
pub(crate) enum Note {
    /// The column of draws: its number from 1, its header, and its sheet.
    Column {
        number: usize,
        header: Option<String>,
        sheet: Option<String>,
    },
    /// The headers of the columns that were taken to tell runs apart.
    Runs(Vec<String>),
    NewestFirst,
    /// These could have been read instead.
    OtherSheets(Vec<String>),
}

#[derive(Clone, Debug, Default)]
struct Run {
    /// For each draw, its value's number and the rows since the draw before, as varints.
    bytes: Vec<u8>,
    draws: usize,
    last_row: u64,
}

impl Run {
    #[inline]
    fn push(&mut self, value: usize, row: u64) {
        if self.bytes.capacity() - self.bytes.len() < 16 {
            // Doubling would waste too much across many runs.
            self.bytes.reserve_exact(16 + self.bytes.len() / 4);
        }
        let mut buffer = [0; 20];
        let length = value.encode_var(&mut buffer);
        let length = length + (row - self.last_row).encode_var(&mut buffer[length..]);
        self.bytes.extend_from_slice(&buffer[..length]);
        (self.draws, self.last_row) = (self.draws + 1, row);
    }

    /// Each draw's value and row, in the file's order.
    fn entries(&self) -> impl Iterator<Item = (usize, u64)> {
        let mut rest = &self.bytes[..];
        let mut row = 0;
        let mut number = move || {
            let (number, length) = u64::decode_var(rest)?;
            rest = &rest[length..];
            Some(number)
        };
        std::iter::from_fn(move || {
            let value = number()?;
            row += number()?;
            Some((value as usize, row))
        })
    }
}

impl Log {
    /// Reads CSV, TSV, xlsx, JSON, JSON Lines, one value a line, or a string such as `IJLOSTZ`.
    pub fn read(
        name: &str,
        input: impl Read,
        options: &LogOptions,
        expect: Expect,
    ) -> Result<Self, Error> {
        let (Expect::Only(names) | Expect::Perhaps(names)) = expect;
        let vocabulary = Vocabulary::new(names);
        let strict = matches!(expect, Expect::Only(_));
        let read = || {
            let (rows, plan, sheets) = choose(rows::open(input)?, options, &vocabulary, strict)?;
            let mut log = Self {
                name: name.into(),
                reversed: options.reverse || plan.newest_first,
                ..Self::default()
            };
            log.notes.extend(plan.notes(&rows, options));
            if let [first, others @ ..] = &sheets[..]
                && !others.is_empty()
            {
                log.name = format!("sheet {first:?} of {name}");
                log.notes.push(Note::OtherSheets(others.into()));
            }
            log.fill(rows, &plan, (plan.knows_values || strict).then_some(&vocabulary))?;
            log.checked()
        };
        read().map_err(|error| in_log(name, error))
    }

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
            let place = *places.entry(run).or_insert_with(|| log.run(&(run + 1).to_string()));
            let value = log.value(value.as_ref(), row)?;
            log.runs[place].push(value, row);
        }
        log.checked().map_err(|error| in_log(Self::UNNAMED, error))
    }

    fn checked(self) -> Result<Self, Error> {
        if self.draws() == 0 { Err(Error::new("there are no draws")) } else { Ok(self) }
    }

    #[inline]
    fn run(&mut self, name: &str) -> usize {
        self.runs
            .get_index_of(name)
            .unwrap_or_else(|| self.runs.insert_full(name.into(), Run::default()).0)
    }

    fn value(&mut self, value: &str, row: u64) -> Result<usize, Error> {
        match self.values.get_index_of(value) {
            Some(number) => Ok(number),
            None if self.values.len() < MAX_VALUES => {
                Ok(self.values.insert_full(value.into(), row).0)
            }
            None => Err(Error::new(format!(
                "there are over {MAX_VALUES} different values; is this the right column?"
            ))),
        }
    }

    fn fill(
        &mut self,
        mut rows: Rows,
        plan: &Plan,
        vocabulary: Option<&Vocabulary>,
    ) -> Result<(), Error> {
        // Each spelling is looked up once.
        let mut spellings = Map::<usize>::default();
        let mut drawn = 0;
        rows.for_each(plan.first_row, |row, record: &Record| {
            if !plan.keeps(record, vocabulary) {
                return Ok(());
            }
            if plan.by.iter().any(|&by| cell(record, by).is_empty()) {
                return Err(Error::new(format!(
                    "row {row}: the column that tells runs apart is empty"
                )));
            }
            let name: Cow<str> = match plan.by[..] {
                [] => "1".into(),
                [by] => cell(record, by).into(),
                _ => Vec::from_iter(plan.by.iter().map(|&by| cell(record, by))).join(", ").into(),
            };
            let run = if name.is_ascii() {
                self.run(&name)
            } else {
                self.run(&name.nfkc().collect::<String>())
            };
            plan.for_each_value(record, vocabulary, |text| {
                drawn += 1;
                let (unit, row) =
                    if plan.column.is_some() { ("row", row) } else { ("draw", drawn) };
                let value = match spellings.get(text) {
                    Some(&value) => value,
                    None => {
                        let name = name_of(text, vocabulary)
                            .map_err(|e| Error::new(format!("{unit} {row}: {e}")))?;
                        *spellings.entry(text.into()).or_insert(self.value(name, row)?)
                    }
                };
                self.runs[run].push(value, row);
                Ok(())
            })
        })
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of draws in all runs.
    pub fn draws(&self) -> usize {
        self.runs.values().map(|run| run.draws).sum()
    }

    /// The number of runs.
    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    /// Each distinct value, with the first row that has it.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.values.iter().map(|(value, &row)| (&**value, row))
    }

    pub(crate) fn run_length(&self, run: usize) -> usize {
        self.runs[run].draws
    }

    /// A run's draws in the order they were made, as the `labels` of their values' numbers.
    pub(crate) fn labels(&self, run: usize, labels: &[u32], out: &mut Vec<u32>) {
        out.clear();
        out.reserve_exact(self.runs[run].draws);
        out.extend(self.runs[run].entries().map(|(value, _)| labels[value]));
        if self.reversed {
            out.reverse();
        }
    }

    /// A run's name, and the row and value of one of its draws.
    pub(crate) fn locate(&self, run: usize, draw: usize) -> (&str, u64, &str) {
        let (name, run) = self.runs.get_index(run).expect("the run exists");
        let place = if self.reversed { run.draws - 1 - draw } else { draw };
        let (value, row) = run.entries().nth(place).expect("the draw exists");
        (name, row, self.values.get_index(value).expect("the value exists").0)
    }
}

/// A fault in the log of this name.
pub(super) fn in_log(name: &str, error: Error) -> Error {
    error.of_kind(ErrorKind::Log).in_file(name)
}

fn name_of<'a>(text: &'a str, vocabulary: Option<&'a Vocabulary>) -> Result<&'a str, String> {
    match vocabulary {
        _ if text.is_empty() => {
            Err("the draw is missing; write what came, such as \"nothing\" for a miss, and delete the row only if there was no draw".into())
        }
        Some(vocabulary) => vocabulary.name(text).ok_or_else(|| vocabulary.complaint(text)),
        None => Ok(text),
    }
}

/// The sheet that is named, or else the first that holds a log; and the names of all that do.
fn choose<'a>(
    mut sheets: Vec<Rows<'a>>,
    options: &LogOptions,
    vocabulary: &Vocabulary,
    strict: bool,
) -> Result<(Rows<'a>, Plan, Vec<String>), Error> {
    if let Some(wanted) = &options.sheet {
        let advice =
            advice(wanted, sheets.iter().map(|sheet| &sheet.name).filter(|name| !name.is_empty()));
        sheets.retain(|sheet| sheet.name.eq_ignore_ascii_case(wanted));
        if sheets.is_empty() {
            return Err(Error::new(format!("there is no sheet {wanted:?}; {advice}")));
        }
    }

    let mut usable = Vec::new();
    let mut first_error = None;
    for sheet in sheets.into_iter().filter(|sheet| !sheet.sample.is_empty()) {
        match Plan::new(&sheet, options, vocabulary, strict) {
            Ok(plan) => usable.push((sheet, plan)),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    if usable.iter().any(|(_, plan)| plan.knows_values) {
        usable.retain(|(_, plan)| plan.knows_values);
    }
    let names: Vec<String> = usable.iter().map(|(sheet, _)| sheet.name.clone()).collect();
    match usable.into_iter().next() {
        // A workbook opens at its first sheet, but a JSON file's lists have no such order.
        Some((rows, _)) if rows.from_records && names.len() > 1 => Err(Error::new(format!(
            "{} could each be the log; pick one with --sheet",
            and_list(names.iter().map(|name| format!("{name:?}")))
        ))),
        Some((rows, plan)) => Ok((rows, plan, names)),
        None => Err(first_error.unwrap_or(Error::new("there are no draws"))),
    }
}
