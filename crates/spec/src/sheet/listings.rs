//! Finds the grids in a sheet: side by side, or one under another.

use super::Place;
use super::amounts::looks_like_amount;
use super::columns::{Column, Columns, Shape};
use super::headers::Role;
use crate::flags::flag;
use crate::grid::{Cell, Row, Sheet, Type};
use crate::text::and_list;
use crate::{Error, ReadOptions, Reading};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// How far down the first header may be.
const TITLE_ROWS: usize = 50;

/// A header, and the rows under it.
pub struct Listing<'a> {
    pub sheet: &'a Sheet,
    /// The lone cell above the header.
    pub title: Option<&'a str>,
    pub header_row: u64,
    pub columns: Columns,
    pub rows: Vec<&'a Row>,
}

impl<'a> Listing<'a> {
    pub fn place(&self, row: &Row, column: usize) -> Place<'a> {
        Place { sheet: self.sheet, row: row.number, column }
    }

    pub fn header_place(&self) -> Place<'a> {
        Place { sheet: self.sheet, row: self.header_row, column: self.columns.all[0].place }
    }

    pub fn describe(&self, reading: &mut Reading) {
        reading.tabs.extend((!self.sheet.name.is_empty()).then(|| self.sheet.name.clone()));
        let is_matrix = matches!(self.columns.shape, Shape::Matrix(_));
        for column in &self.columns.all {
            if self.rows.iter().all(|row| row.cell(column.place).is_empty()) {
                continue;
            }
            match column.role {
                Some(Role::Item) if is_matrix => {
                    _ = reading.used.insert(("the other headers".into(), "items"))
                }
                Some(Role::Chance) if matches!(self.columns.shape, Shape::Pairs(_)) => {
                    reading.used.insert((column.name(), "amounts"));
                }
                Some(role) => _ = reading.used.insert((column.name(), role.name())),
                None => _ = reading.ignored.insert(column.name()),
            }
        }
    }
}

fn filled<'a>(
    row: &'a Row,
    span: &Range<usize>,
) -> impl Iterator<Item = (usize, &'a Cell)> + use<'a> {
    row.cells
        .iter()
        .enumerate()
        .take(span.end)
        .skip(span.start)
        .filter(|(_, cell)| !cell.is_empty())
}

/// A row that starts with #, unless that begins an item's name, as in "#1 fan, 5".
fn is_note(row: &Row, span: &Range<usize>) -> bool {
    let first = row.cell(span.start);
    let has_amount = || filled(row, span).any(|(_, cell)| looks_like_amount(&cell.text));
    let is_marked = first.kind == Type::Text && first.text.starts_with('#') && first.text != "#";
    is_marked && (first.text.starts_with("# ") || !has_amount())
}

fn rows_in<'a>(sheet: &'a Sheet, span: &Range<usize>) -> Vec<&'a Row> {
    sheet
        .rows
        .iter()
        .filter(|row| filled(row, span).next().is_some() && !is_note(row, span))
        .collect()
}

fn whole_width(sheet: &Sheet) -> Range<usize> {
    0..sheet.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

/// The stretches of columns between those that are wholly empty.
fn parts(sheet: &Sheet) -> Vec<Range<usize>> {
    let width = whole_width(sheet);
    let mut is_used = vec![false; width.end];
    for (column, _) in sheet.rows.iter().flat_map(|row| filled(row, &width)) {
        is_used[column] = true;
    }
    let used: Vec<usize> = width.filter(|&column| is_used[column]).collect();
    used.chunk_by(|a, b| a + 1 == *b).map(|part| part[0]..part[0] + part.len()).collect()
}

/// The grids that have a header. There may be none.
pub fn with_headers<'a>(
    sheet: &'a Sheet,
    options: &ReadOptions,
) -> Result<Vec<Listing<'a>>, Error> {
    let parts = parts(sheet);
    if parts.len() > 1 {
        let mut found = Vec::new();
        for part in &parts {
            found.push(stacked(sheet, part, options)?);
        }
        if found.iter().filter(|listings| !listings.is_empty()).count() > 1 {
            return Ok(found.into_iter().flatten().collect());
        }
    }
    stacked(sheet, &whole_width(sheet), options)
}

/// Each header in these columns starts a listing.
fn stacked<'a>(
    sheet: &'a Sheet,
    span: &Range<usize>,
    options: &ReadOptions,
) -> Result<Vec<Listing<'a>>, Error> {
    let rows = rows_in(sheet, span);
    let mut listings: Vec<Listing> = Vec::new();
    for (index, &row) in rows.iter().enumerate() {
        let next = rows.get(index + 1).unwrap_or(&row);
        let Some(columns) = Columns::of_header(row, next, span, options) else {
            match listings.last_mut() {
                Some(listing) => listing.rows.push(row),
                None if index >= TITLE_ROWS => break,
                None => {}
            }
            continue;
        };
        let place = Place { sheet, row: row.number, column: span.start };
        let columns = columns.map_err(|error| place.blame(error))?;
        let title = index.checked_sub(1).and_then(|above| title(rows[above], span));
        if let (Some(_), Some(earlier)) = (title, listings.last_mut()) {
            earlier.rows.pop();
        }
        listings.push(Listing { sheet, title, header_row: row.number, columns, rows: Vec::new() });
    }
    listings.retain(|listing| !listing.rows.is_empty());
    Ok(listings)
}

fn title<'a>(row: &'a Row, span: &Range<usize>) -> Option<&'a str> {
    let mut cells = filled(row, span);
    let (_, first) = cells.next()?;
    cells.next().is_none().then_some(first.text.as_str())
}

/// A sheet that opens with its entries: names and then weights, unless the user says otherwise.
pub fn without_header<'a>(sheet: &'a Sheet, options: &ReadOptions) -> Result<Listing<'a>, Error> {
    let span = whole_width(sheet);
    let mut rows = rows_in(sheet, &span);
    let first = rows.iter().take(TITLE_ROWS).position(|row| filled(row, &span).count() > 1);
    rows.drain(..first.ok_or_else(|| Error::new(expected()))?);
    let place = Place { sheet, row: rows[0].number, column: 0 };
    let (places, cells): (Vec<usize>, Vec<&Cell>) = filled(rows[0], &span).unzip();
    if !cells.iter().any(|cell| looks_like_amount(&cell.text)) {
        let titled = Columns::titled(&span, |column| &rows[0].cell(column).text, options);
        super::columns::check_named(options, [&titled].into_iter())?;
        let names = and_list(cells.iter().map(|cell| format!("{:?}", cell.text)));
        let has_numbers = |column: &&Column| {
            rows.get(1).is_some_and(|row| looks_like_amount(&row.cell(column.place).text))
        };
        let choices = Vec::from_iter(
            titled.passed_over().filter(has_numbers).map(|column| column.option("weight")),
        );
        if titled.get(Role::Item).is_none() || choices.is_empty() {
            return Err(place.fault(format!("{}; the columns are {names}", expected())));
        }
        let problem = format!("none of the columns {names} is headed \"weight\" or \"chance\"");
        let advice = format!("if one holds those, name it with {}", amount_flags());
        return Err(place.fault(problem).advising(advice, choices));
    }

    let mut columns = Columns::titled(&span, |_| "", options);
    if let (&[items, amounts], None) = (&places[..], columns.amounts()) {
        let is_tidy = |row: &&Row| filled(row, &span).all(|(column, _)| places.contains(&column));
        if looks_like_amount(&cells[1].text) && rows.iter().all(is_tidy) {
            columns.all[items].role = Some(Role::Item);
            columns.all[amounts].role = Some(Role::Weight);
        }
    }
    if columns.amounts().is_none() || columns.get(Role::Item).is_none() {
        return Err(
            place.fault(format!("{}; with no header, a column goes by its number", expected()))
        );
    }
    columns.keep_best().map_err(|problem| place.fault(problem))?;
    Ok(Listing { sheet, title: None, header_row: place.row, columns, rows })
}

/// A tag belongs to an item everywhere, so a column in which an item is rare for one monster and
/// common for another holds none.
pub fn ignore_unsteady_tags(listings: &mut [Listing]) {
    let mut first_tags = HashMap::new();
    let mut unsteady = HashSet::new();
    for Listing { columns, rows, .. } in listings.iter() {
        let (Shape::Long, Some(items)) = (&columns.shape, columns.get(Role::Item)) else {
            continue;
        };
        for column in columns.with(Role::Tags) {
            for row in rows.iter().filter(|row| !row.cell(column.place).is_empty()) {
                let [item, tags] = [items, column].map(|column| &row.cell(column.place).text);
                if *first_tags.entry((&column.header.title, item)).or_insert(tags) != tags {
                    unsteady.insert(column.header.title.clone());
                }
            }
        }
    }
    for column in listings.iter_mut().flat_map(|listing| &mut listing.columns.all) {
        if column.role == Some(Role::Tags)
            && !column.is_given
            && unsteady.contains(&column.header.title)
        {
            column.role = None;
        }
    }
}

fn amount_flags() -> String {
    format!("{} or {}", flag("--read weight=COLUMN"), flag("--read chance=COLUMN"))
}

fn expected() -> String {
    format!(
        "expected a column headed \"item\", and one headed \"weight\" or \"chance\"; name others \
         with {}, and {}",
        flag("--read item=COLUMN"),
        amount_flags()
    )
}
