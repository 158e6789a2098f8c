//! A sheet of loot, turned into a spec: find the grids, give each column a role, ask where that is
//! unclear, and build.

mod amounts;
mod build;
mod columns;
mod counts;
mod doubts;
mod entries;
mod headers;
mod listings;
mod picks;
mod tables;

use crate::grid::{self, Sheet};
use crate::text::advice;
use crate::{Error, ReadOptions, Reading};
use listings::Listing;
use serde_json::Value;
use std::fmt::{self, Display};

/// The keys of the spec that a sheet stands for, and how it was read.
pub(crate) fn read(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<(Value, Reading), Error> {
    let sheets = grid::sheets(bytes)?;
    let listings = listings(&chosen(&sheets, options)?, options)?;
    let mut reading = Reading { file: name.into(), ..Reading::default() };
    for listing in &listings {
        listing.describe(&mut reading);
    }
    let filled = sheets.iter().filter(|sheet| !sheet.name.is_empty() && !sheet.rows.is_empty());
    let unread = filled.filter(|sheet| !reading.tabs.contains(&sheet.name));
    reading.tabs_passed_over = unread.map(|sheet| sheet.name.clone()).collect();

    let mut tables = tables::gather(&listings, options)?;
    reading.bare_chances = picks::settle(&mut tables, options.pick)?;
    let keys = build::keys(&tables, options, &mut reading)?;
    Ok((keys, reading))
}

/// The tab that is named, or else those that are shown.
fn chosen<'a>(sheets: &'a [Sheet], options: &ReadOptions) -> Result<Vec<&'a Sheet>, Error> {
    let Some(wanted) = &options.sheet else {
        return Ok(sheets
            .iter()
            .filter(|sheet| !sheet.is_hidden && !sheet.rows.is_empty())
            .collect());
    };
    if sheets.iter().all(|sheet| sheet.name.is_empty()) {
        return Err(Error::new("only a workbook has sheets"));
    }
    let Some(sheet) = sheets.iter().find(|sheet| sheet.name == *wanted) else {
        let advice = advice(wanted, sheets.iter().map(|sheet| &sheet.name));
        return Err(Error::new(format!("there is no sheet {wanted:?}; {advice}")));
    };
    Ok(vec![sheet])
}

fn listings<'a>(sheets: &[&'a Sheet], options: &ReadOptions) -> Result<Vec<Listing<'a>>, Error> {
    let mut listings = Vec::new();
    for sheet in sheets {
        listings.extend(listings::with_headers(sheet, options)?);
    }
    if listings.is_empty() {
        let first = sheets.first().ok_or_else(|| Error::new("the sheet lists no items"))?;
        listings.push(listings::without_header(first, options)?);
    }
    columns::check_named(options, listings.iter().map(|listing| &listing.columns))?;
    listings::ignore_unsteady_tags(&mut listings);
    Ok(listings)
}

/// A row of a text file, or a cell of a workbook.
#[derive(Clone, Copy)]
struct Place<'a> {
    sheet: &'a Sheet,
    row: u64,
    column: usize,
}

impl Place<'_> {
    fn fault(self, problem: impl Display) -> Error {
        self.blame(Error::new(problem))
    }

    fn blame(self, mut error: Error) -> Error {
        if let Some(doubt) = &mut error.doubt {
            doubt.problem.insert_str(0, &format!("{self}: "));
        }
        Error { message: format!("{self}: {}", error.message), ..error }
    }
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sheet.name.is_empty() {
            return write!(f, "row {}", self.row);
        }
        write!(f, "sheet {:?}, cell {}{}", self.sheet.name, letters(self.column), self.row)
    }
}

/// A column's name in a spreadsheet: A to Z, and then AA.
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
