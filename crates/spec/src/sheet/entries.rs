//! The entries that a listing's rows hold.

use super::amounts::{Amount, Notation, text_of};
use super::columns::{Column, Shape};
use super::headers::Role;
use super::listings::Listing;
use super::{Place, counts};
use crate::Error;
use crate::grid::{Cell, Row};
use serde_json::Value;
use std::fmt::Display;

/// The item that a sheet leaves unsaid.
pub const NOTHING: &str = "nothing";

#[derive(Clone)]
pub struct Entry<'a> {
    /// Of its amount.
    pub place: Place<'a>,
    pub row: &'a Row,
    /// As the row has it, so it may be empty.
    pub table: String,
    pub item: String,
    pub amount: Amount,
    pub quantity: Option<Value>,
    pub gates: Vec<Gate>,
    pub tags: Vec<String>,
}

/// A bound on an input.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Gate {
    pub input: String,
    pub is_upper: bool,
    pub value: i64,
}

pub fn read<'a>(listing: &Listing<'a>) -> Result<Vec<Entry<'a>>, Error> {
    let columns = &listing.columns;
    let amounts: Vec<&Column> = match &columns.shape {
        Shape::Long => Vec::from_iter(columns.amounts()),
        Shape::Pairs(pairs) => pairs.iter().map(|&(_, amount)| &columns.all[amount]).collect(),
        Shape::Matrix(items) => items.iter().map(|&item| &columns.all[item]).collect(),
    };
    let cells =
        listing.rows.iter().flat_map(|row| amounts.iter().map(|column| row.cell(column.place)));
    let notation = Notation::of(cells, listing.sheet);
    let mut reader = Reader { listing, notation, heading: "", entries: Vec::new() };
    for row in &listing.rows {
        reader.add_row(row)?;
    }
    Ok(reader.entries)
}

struct Reader<'a, 'b> {
    listing: &'b Listing<'a>,
    notation: Notation,
    /// A table's name on a row of its own, until an entry takes it.
    heading: &'a str,
    entries: Vec<Entry<'a>>,
}

impl<'a> Reader<'a, '_> {
    /// Reads one cell, and names its place if that fails.
    fn cell<T>(
        &self,
        row: &'a Row,
        column: &Column,
        read: impl Fn(&'a Cell) -> Result<T, String>,
    ) -> Result<T, Error> {
        read(row.cell(column.place))
            .map_err(|problem| self.listing.place(row, column.place).fault(problem))
    }

    fn add_row(&mut self, row: &'a Row) -> Result<(), Error> {
        let columns = &self.listing.columns;
        if let Some(tables) = columns.tables().filter(|tables| !row.cell(tables.place).is_empty()) {
            self.heading = self.cell(row, tables, text_of)?;
        }
        let before = self.entries.len();
        match &columns.shape {
            Shape::Long => {
                let items = columns.get(Role::Item).expect("a listing has items");
                self.add_pair(row, items, columns.amounts().expect("a listing has amounts"))?;
            }
            Shape::Pairs(pairs) => {
                for &(items, amounts) in pairs {
                    self.add_pair(row, &columns.all[items], &columns.all[amounts])?;
                }
            }
            Shape::Matrix(items) => {
                let items = items.iter().map(|&item| &columns.all[item]);
                for column in items.filter(|column| !row.cell(column.place).is_empty()) {
                    self.add(row, &column.header.title, column, None)?;
                }
            }
        }
        if let Some(column) =
            columns.get(Role::NoDrop).filter(|column| !row.cell(column.place).is_empty())
        {
            self.add(row, NOTHING, column, None)?;
        }
        if self.entries.len() > before {
            self.heading = "";
        }
        Ok(())
    }

    fn add_pair(&mut self, row: &'a Row, items: &Column, amounts: &Column) -> Result<(), Error> {
        let item = self.cell(row, items, text_of)?;
        match (item.is_empty(), row.cell(amounts.place).is_empty()) {
            (true, true) => Ok(()),
            (false, true) => Err(self.listing.place(row, amounts.place).fault(format!(
                "{item:?} has no amount; write 0 for never, start a note with #, or if it names a \
                 table, repeat the header under it"
            ))),
            (_, false) => self.add(row, item, amounts, items.header.number()),
        }
    }

    /// `number` tells an entry's own columns, where a row has several entries.
    fn add(
        &mut self,
        row: &'a Row,
        item: &str,
        amounts: &Column,
        number: Option<u32>,
    ) -> Result<(), Error> {
        let is_long = matches!(self.listing.columns.shape, Shape::Long);
        let own = |role| {
            let all = self.listing.columns.with(role);
            all.filter(move |column| {
                is_long || (number.is_some() && column.header.number() == number)
            })
        };
        let quantity =
            match (own(Role::Min).next(), own(Role::Max).next(), own(Role::Quantity).next()) {
                (Some(min), Some(max), _) => {
                    self.cell(row, min, |least| counts::count_between(least, row.cell(max.place)))?
                }
                (_, _, Some(quantities)) => self.cell(row, quantities, counts::count)?,
                _ => None,
            };
        let mut gates = Vec::new();
        for column in own(Role::Gate) {
            let (input, is_upper) = column.header.gate();
            gates.extend(self.cell(row, column, counts::bound)?.map(|value| Gate {
                input,
                is_upper,
                value,
            }));
        }
        let place = self.listing.place(row, amounts.place);
        check_gates(&gates).map_err(|problem| place.fault(problem))?;
        let tags =
            own(Role::Tags).flat_map(|column| row.cell(column.place).text.split([',', ';', '|']));
        let entry = Entry {
            place,
            row,
            table: self.heading.into(),
            item: item.into(),
            amount: self.cell(row, amounts, |cell| self.amount(cell, amounts))?,
            quantity,
            gates,
            tags: tags.map(str::trim).filter(|tag| !tag.is_empty()).map(Into::into).collect(),
        };
        self.entries.push(entry);
        Ok(())
    }

    fn amount(&self, cell: &Cell, column: &Column) -> Result<Amount, String> {
        if column.role == Some(Role::Die) {
            // Its weight is worked out once all of its table is known.
            return counts::totals(cell).map(|_| Amount::Rest);
        }
        let fraction = |over: &dyn Display, under: &dyn Display| {
            Notation::WHOLE.parse(&format!("{over}/{under}"))
        };
        match (self.notation.read(cell)?, column.header.scale()) {
            (Amount::Bare(tries), _) if column.header.is_one_in() => fraction(&1, &tries),
            (Amount::Bare(parts), Some(scale)) if column.role == Some(Role::Chance) => {
                fraction(&parts, &scale)
            }
            (amount, _) => Ok(amount),
        }
    }
}

/// Refuses a greatest value that shuts its row for good, as one meant for "no limit" would.
fn check_gates(gates: &[Gate]) -> Result<(), String> {
    for upper in gates.iter().filter(|gate| gate.is_upper) {
        let lower = gates.iter().find(|gate| !gate.is_upper && gate.input == upper.input);
        let least = lower.map_or(1, |gate| gate.value);
        if upper.value < least {
            let Gate { input, value, .. } = upper;
            return Err(format!(
                "the greatest {input}, {value}, is below {least}; for no limit, leave the cell empty"
            ));
        }
    }
    Ok(())
}
