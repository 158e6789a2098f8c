//! From a file to a log, with a record of how.

use super::fill::Filler;
use super::options::{Expect, LogOptions};
use super::plan::Plan;
use super::roles::{Things, Unit};
use super::rows::{self, Opened, Origin, Rows};
use super::{Log, Vocabulary, in_log};
use crate::Error;
use fairdraw_spec::flags::flag;
use fairdraw_spec::text::{advice, and_list};
use std::io::Read;

/// What a file was taken to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Draws,
    Lines,
    Drops,
    Successes {
        since_last: bool,
    },
    Tally,
}

/// What a column was taken to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Items,
    Counts,
    Tries,
    Runs,
    Input,
}

/// How a file was read. A column is named by its title in quotes, or else by its number.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub shape: Shape,
    pub sheet: Option<String>,
    /// These could have been read instead.
    pub other_sheets: Vec<String>,
    pub columns: Vec<(Role, String)>,
    pub ignored: Vec<String>,
    /// Those of the ignored that might tell runs apart.
    pub could_be_runs: Vec<String>,
    /// Whether runs were told apart unasked.
    pub chose_runs: bool,
    /// Whether the dates were found to run backwards.
    pub newest_first: bool,
    pub rows: u64,
    /// By a filter.
    pub rows_left_out: u64,
    /// Those that only summed up the others.
    pub summary_rows: u64,
    /// Whether empty lines were taken for drops that gave nothing.
    pub has_empty_lines: bool,
    /// The different values, in the order that they were met.
    pub values: Vec<String>,
}

impl Log {
    /// Reads CSV, TSV, a workbook, JSON, JSON Lines, one value a line, or a string such as
    /// `IJLOSTZ` or `3 of 900`.
    pub fn read(
        name: &str,
        input: impl Read,
        options: &LogOptions,
        expect: &Expect,
    ) -> Result<Self, Error> {
        Self::read_unnamed(name, input, options, expect).map_err(|error| in_log(name, error))
    }

    fn read_unnamed(
        name: &str,
        input: impl Read,
        options: &LogOptions,
        expect: &Expect,
    ) -> Result<Self, Error> {
        if options.reverse && options.no_reverse {
            return Err(Error::new(format!(
                "{} and {} cannot both hold",
                flag("--reverse"),
                flag("--no-reverse")
            )));
        }
        let vocabulary = Vocabulary::expecting(expect);
        let sheets = match rows::open(input, expect, &vocabulary)? {
            Opened::Sheets(sheets) => sheets,
            Opened::Seen(_) if *options != LogOptions::default() => {
                return Err(Error::new("this has no rows or columns, so leave out their options"));
            }
            Opened::Seen(log) => return Ok(*log),
        };
        let (mut rows, plan, others) = choose(sheets, options, expect, &vocabulary)?;
        let has_amounts = match plan.things {
            Things::Named { count, .. } => {
                count.is_some() || !matches!(plan.unit, Unit::Success { .. })
            }
            Things::Counted(_) => true,
            Things::AlongLines | Things::Implied { .. } => false,
        };
        let reading = Reading {
            sheet: Some(rows.name.clone()).filter(|name| !name.is_empty()),
            other_sheets: others,
            has_empty_lines: rows.has_empty_lines(),
            ..plan.reading.clone()
        };
        let log = Self {
            name: match &reading.other_sheets[..] {
                [] => name.into(),
                _ => format!("sheet {:?} of {name}", rows.name),
            },
            reversed: options.reverse || reading.newest_first,
            counts_things: has_amounts && options.count.as_deref() != Some("none"),
            reading: Some(reading),
            ..Self::default()
        };

        let mut filler = Filler::new(log, &plan, expect, &vocabulary);
        rows.for_each(plan.first_row, |row, record| filler.add(row, record))?;
        let mut log = filler.finish()?.checked()?;
        let values = log.values.keys().map(ToString::to_string).collect();
        log.reading = log.reading.map(|reading| Reading { values, ..reading });
        Ok(log)
    }
}

/// The sheet that is named, or else the first that holds a log; and the others that do.
fn choose<'a>(
    mut sheets: Vec<Rows<'a>>,
    options: &LogOptions,
    expect: &Expect,
    vocabulary: &Vocabulary,
) -> Result<(Rows<'a>, Plan, Vec<String>), Error> {
    if let Some(wanted) = &options.sheet {
        let advice =
            advice(wanted, sheets.iter().map(|sheet| &sheet.name).filter(|name| !name.is_empty()));
        sheets.retain(|sheet| sheet.name.eq_ignore_ascii_case(wanted));
        if sheets.is_empty() {
            return Err(Error::new(format!("there is no sheet {wanted:?}; {advice}")));
        }
    }
    // Beside fuller sheets, one of a single row has only titles.
    let fewest_rows = if sheets.iter().any(|sheet| sheet.sample.len() > 1) { 2 } else { 1 };
    sheets.retain(|sheet| sheet.sample.len() >= fewest_rows);

    let mut usable = Vec::new();
    let mut first_error = None;
    for sheet in sheets {
        match Plan::new(&sheet, options, expect, vocabulary) {
            // With no names to go by, a later sheet is no answer to a question about this one.
            Ok(plan) if first_error.is_some() && !expect.is_strict && !plan.knows_values => {}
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
        Some((rows, _)) if rows.origin != Origin::Cells && names.len() > 1 => {
            Err(Error::new(format!(
                "{} could each be the log; pick one with {}",
                and_list(names.iter().map(|name| format!("{name:?}"))),
                flag("--sheet")
            )))
        }
        Some((rows, plan)) => Ok((rows, plan, names[1..].into())),
        None => Err(first_error.unwrap_or(Error::new("there are no draws"))),
    }
}
