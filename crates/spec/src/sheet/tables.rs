//! Sorts entries into tables.

use super::amounts::Amount;
use super::columns::{Column, Shape};
use super::entries::{self, Entry};
use super::headers::Role;
use super::listings::Listing;
use super::{counts, doubts};
use crate::flags::flag;
use crate::{Error, ReadOptions};
use fairdraw::Ratio;
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

/// The names of rows that add others up.
const TOTALS: [&str; 17] = [
    "total",
    "totals",
    "sum",
    "grand total",
    "sub total",
    "total weight",
    "total chance",
    "summe",
    "gesamt",
    "somme",
    "suma",
    "soma",
    "totale",
    "totaal",
    "итого",
    "合計",
    "合计",
];

pub struct Table<'a> {
    /// Empty for the top table of a sheet that gives it no name.
    pub name: String,
    /// Where its first entry is.
    pub listing: &'a Listing<'a>,
    pub entries: Vec<Entry<'a>>,
    pub meaning: Meaning,
    /// How many times it is rolled, if not once.
    pub rolls: Option<Value>,
}

/// What a table's amounts are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Weights,
    /// The sheet does not say whether they are weights or chances.
    Unsaid,
    /// Chances, of which one comes, unless they turn out to be rolled each.
    Chances,
    Each,
}

impl Table<'_> {
    /// Its name in a message.
    pub fn title(&self) -> String {
        if self.name.is_empty() { "the table".into() } else { format!("{:?}", self.name) }
    }

    /// Whether a row that has its name as an item means it. A monster is never loot.
    pub fn can_be_listed(&self) -> bool {
        let is_monster =
            self.listing.columns.tables().is_some_and(|column| column.role == Some(Role::Owner));
        !is_monster && self.entries.iter().all(|entry| entry.item != self.name)
    }
}

pub fn gather<'a>(
    listings: &'a [Listing<'a>],
    options: &ReadOptions,
) -> Result<Vec<Table<'a>>, Error> {
    let mut tables: IndexMap<String, Table> = IndexMap::new();
    for listing in listings {
        let own_name = own_name(listing, listings)?;
        let mut entries = without_totals(entries::read(listing)?, listing)?;
        fill_down(&mut entries, listing);
        for entry in entries {
            let name = if entry.table.is_empty() { own_name } else { &entry.table };
            let table = tables
                .entry(name.nfkc().collect::<String>().to_lowercase())
                .or_insert_with(|| Table {
                    name: name.into(),
                    listing,
                    entries: Vec::new(),
                    meaning: Meaning::Weights,
                    rolls: None,
                });
            let continues =
                !entry.table.is_empty() && std::ptr::eq(table.listing.sheet, listing.sheet);
            if !std::ptr::eq(table.listing, listing) && !continues {
                let first = table.entries[0].place;
                let problem = format!(
                    "{} is also at {first}; rename one, or read one tab with {}",
                    table.title(),
                    flag("--read sheet=NAME")
                );
                return Err(entry.place.fault(problem));
            }
            table.entries.push(entry);
        }
    }

    let mut tables: Vec<Table> = tables.into_values().collect();
    match_case(&mut tables);
    for table in &mut tables {
        table.rolls = rolls(table)?;
        table.meaning = plain_amounts(table, options)?;
    }
    doubts::check(&tables)?;
    Ok(tables)
}

/// The name of a listing's rows that name no table: its title where a tab has several listings, or
/// else the tab's name where several tabs have them.
fn own_name<'a>(listing: &Listing<'a>, all: &[Listing]) -> Result<&'a str, Error> {
    let shares_tab =
        |other: &Listing| !std::ptr::eq(other, listing) && std::ptr::eq(other.sheet, listing.sheet);
    if !all.iter().any(shares_tab) {
        return Ok(if all.len() > 1 { &listing.sheet.name } else { "" });
    }
    match (listing.title, listing.columns.tables()) {
        (Some(title), _) => Ok(title),
        (None, Some(_)) => Ok(""),
        (None, None) => Err(listing.header_place().fault(
            "there are several tables, and this one has no name; give each a title, in the cell above its header",
        )),
    }
}

/// Leaves out the rows that add others up.
fn without_totals<'a>(entries: Vec<Entry<'a>>, listing: &Listing) -> Result<Vec<Entry<'a>>, Error> {
    let words = |name: &str| {
        let lower = name.to_lowercase();
        lower
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let is_total =
        |name: &str| TOTALS.contains(&words(name).as_str()) || words(name).starts_with("subtotal");
    let is_long = matches!(listing.columns.shape, Shape::Long);
    let says_total = |entry: &Entry| {
        entry.item.is_empty() || is_total(if is_long { &entry.item } else { &entry.table })
    };
    let amounts: Vec<f64> = entries
        .iter()
        .map(|entry| if says_total(entry) { 0.0 } else { entry.amount.value() })
        .collect();

    let mut kept = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        let Entry { item, place, amount, .. } = &entry;
        let sums_above = || adds_up(amounts[..index].iter().rev(), amount);
        if !says_total(&entry) {
            if words(item).split(' ').any(|word| word == "total") && sums_above() {
                let problem =
                    "may be a total; if so start it with #, and if not, move it to the top";
                return Err(place.fault(format!("{item:?} {problem}")));
            }
            kept.push(entry);
        } else if item.is_empty() && !sums_above() {
            return Err(place
                .fault(format!("the amount {} has no item", entry.row.cell(place.column).text)));
        } else if is_long && !sums_above() && !adds_up(amounts[index..].iter(), amount) {
            let problem = "is not the sum of the rows beside it; correct it, start it with #, or if it is an item, rename it";
            return Err(place.fault(format!("{item:?} {problem}")));
        }
    }
    Ok(kept)
}

/// Whether `total` is the sum of the first few `amounts`.
fn adds_up<'a>(amounts: impl Iterator<Item = &'a f64>, total: &Amount) -> bool {
    let total = total.value();
    let mut sums = amounts.scan(0.0, |sum, amount| {
        *sum += amount;
        Some(*sum)
    });
    sums.find(|sum| *sum >= total * (1.0 - 1e-3)).is_some_and(|sum| sum <= total * (1.0 + 1e-3))
}

/// An empty table cell means the same as above, as with merged cells. But where every table that is
/// named is also listed as an item, it means the top table.
fn fill_down(entries: &mut [Entry], listing: &Listing) {
    let items: HashSet<String> = entries.iter().map(|entry| entry.item.to_lowercase()).collect();
    let is_top =
        |entry: &Entry| !entry.table.is_empty() && !items.contains(&entry.table.to_lowercase());
    let names_tops = listing.columns.get(Role::Table).is_none() || entries.iter().any(is_top);
    if names_tops && entries.first().is_some_and(|first| !first.table.is_empty()) {
        for index in 1..entries.len() {
            if entries[index].table.is_empty() {
                entries[index].table = entries[index - 1].table.clone();
            }
        }
    }
}

/// Spells each table as the rows that list it do, where only the letter case differs.
fn match_case(tables: &mut [Table]) {
    let items = || tables.iter().flat_map(|table| &table.entries).map(|entry| entry.item.clone());
    let exact: HashSet<String> = items().collect();
    let spellings: HashMap<String, String> =
        items().map(|item| (item.to_lowercase(), item)).collect();
    for table in
        tables.iter_mut().filter(|table| !exact.contains(&table.name) && table.can_be_listed())
    {
        if let Some(spelling) = spellings.get(&table.name.to_lowercase()) {
            table.name.clone_from(spelling);
        }
    }
}

/// The one number of rolls that a table's rows give.
fn rolls(table: &Table) -> Result<Option<Value>, Error> {
    let Some(column) = table.listing.columns.get(Role::Rolls) else { return Ok(None) };
    let mut found = None;
    for row in
        table.entries.iter().map(|entry| entry.row).filter(|row| !row.cell(column.place).is_empty())
    {
        let place = table.listing.place(row, column.place);
        let rolls =
            counts::count(row.cell(column.place)).map_err(|problem| place.fault(problem))?;
        if *found.get_or_insert_with(|| rolls.clone()) != rolls {
            let problem = format!("the rows of {} disagree on its rolls", table.title());
            let ignore = column.option("ignore");
            return Err(place
                .fault(problem)
                .advising(format!("to roll it once, add {ignore}"), [ignore]));
        }
    }
    Ok(found.flatten())
}

/// Turns dice and running totals into an amount for each row, and says what the amounts then are.
fn plain_amounts(table: &mut Table, options: &ReadOptions) -> Result<Meaning, Error> {
    let columns = &table.listing.columns;
    let Some(column) = columns.amounts() else { return Ok(Meaning::Unsaid) };
    match column.role {
        Some(Role::Die) => weigh_dice(table, column)?,
        Some(Role::Cumulative) => undo_running_totals(table)?,
        Some(Role::Weight) if options.weight.is_some() => weigh_chances(table),
        _ => {}
    }
    let is_long = matches!(columns.shape, Shape::Long);
    let has_chances = table.entries.iter().all(|entry| !matches!(entry.amount, Amount::Bare(_)));
    let says_chance = column.role == Some(Role::Chance)
        || (column.role == Some(Role::Cumulative)
            && column.header.has("chance probability prob % percent"));
    Ok(match (says_chance, is_long) {
        _ if has_chances => Meaning::Chances,
        _ if columns.get(Role::NoDrop).is_some() => Meaning::Weights,
        (true, true) => Meaning::Chances,
        (true, false) => Meaning::Unsaid,
        (false, _) => Meaning::Weights,
    })
}

/// Makes weights of a table's chances, unless one of them is the rest.
pub fn weigh_chances(table: &mut Table) {
    if table.entries.iter().all(|entry| matches!(entry.amount, Amount::Chance(_))) {
        for entry in &mut table.entries {
            entry.amount = Amount::as_weight(&(&entry.amount.ratio() * &Ratio::from(100)));
        }
    }
}

fn undo_running_totals(table: &mut Table) -> Result<(), Error> {
    let mut before = Ratio::ZERO;
    for entry in &mut table.entries {
        let total = entry.amount.ratio();
        if total < before {
            return Err(entry.place.fault("a running total cannot be less than the one above it"));
        }
        let own = &total - &before;
        entry.amount = match entry.amount {
            Amount::Bare(_) => Amount::as_weight(&own),
            _ => Amount::Chance(crate::text::percent(own.to_f64())),
        };
        before = total;
    }
    Ok(())
}

/// Every total of the dice has to give just one row.
fn weigh_dice(table: &mut Table, column: &Column) -> Result<(), Error> {
    let totals = |entry: &Entry| {
        counts::totals(entry.row.cell(entry.place.column)).expect("it has been read")
    };
    let mut ranges: Vec<_> =
        table.entries.iter().map(|entry| (totals(entry), entry.place)).collect();
    ranges.sort_by_key(|&(range, _)| range);
    let ([_, highest], last_place) = ranges[ranges.len() - 1];
    let (count, sides) = column.header.dice().unwrap_or((1, highest));
    let ways = counts::ways(count, sides)
        .ok_or_else(|| last_place.fault("these dice have too many totals"))?;

    let mut next = count;
    for ([first, last], place) in ranges {
        if first > next {
            return Err(place.fault(format!("a roll of {next} gives no row")));
        } else if first < count || last >= ways.len() {
            return Err(
                place.fault(format!("{count}d{sides} gives only {count} to {}", count * sides))
            );
        } else if first < next {
            return Err(place.fault(format!("a roll of {first} gives two rows")));
        }
        next = last + 1;
    }
    if next < ways.len() {
        return Err(last_place.fault(format!("a roll of {next} gives no row")));
    }
    for entry in &mut table.entries {
        let [first, last] = totals(entry);
        entry.amount = Amount::Bare(ways[first..=last].iter().sum::<u64>().to_string());
    }
    Ok(())
}
