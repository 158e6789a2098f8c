//! Signs, in the columns that do not decide the draws, that a sheet means something else.

use super::amounts::{Amount, Notation, looks_like_amount};
use super::columns::{Column, Shape};
use super::entries::Entry;
use super::headers::Role;
use super::tables::{Meaning, Table};
use crate::Error;
use std::collections::{HashMap, HashSet};

/// Headers of columns that may differ from row to row, and mean nothing by it.
const ASIDES: &str = "note comment description remark";

pub fn check(tables: &[Table]) -> Result<(), Error> {
    let items: HashSet<&str> =
        tables.iter().flat_map(|table| &table.entries).map(|entry| entry.item.as_str()).collect();
    for table in tables {
        let columns = &table.listing.columns;
        for column in columns.with(Role::Condition) {
            no_conditions(table, column)?;
        }
        if !matches!(columns.shape, Shape::Long) {
            continue;
        }
        if let (Some(_), Some(chances)) = (columns.get(Role::Weight), columns.get(Role::Chance)) {
            chances_agree(table, chances, items.contains(table.name.as_str()))?;
        }
        let second_level = columns.get(Role::Table).and(columns.get(Role::Owner));
        let titled = columns.passed_over().filter(|column| !column.header.has(ASIDES));
        for column in titled.chain(second_level) {
            one_list(table, column)?;
        }
    }
    Ok(())
}

fn no_conditions(table: &Table, column: &Column) -> Result<(), Error> {
    let is_stated = |entry: &&Entry| {
        !matches!(
            entry.row.cell(column.place).text.to_lowercase().as_str(),
            "" | "-" | "none" | "always" | "true" | "yes" | "1"
        )
    };
    let Some(Entry { row, .. }) = table.entries.iter().find(is_stated) else { return Ok(()) };
    let problem = format!("the condition {:?} cannot be followed", row.cell(column.place).text);
    let ignore = column.option("ignore");
    let advice = format!(
        "make it a column of numbers such as \"min level\", or add {ignore} to have every row come"
    );
    Err(table.listing.place(row, column.place).fault(problem).advising(advice, [ignore]))
}

/// A column may sort the rows into several lists, such as those of monsters. That shows where an
/// item is under two of its labels, or where they head groups of rows from the left.
fn one_list(table: &Table, column: &Column) -> Result<(), Error> {
    let is_left =
        table.listing.columns.get(Role::Item).is_some_and(|items| column.place < items.place);
    let mut labels: Vec<&str> = Vec::new();
    for entry in &table.entries {
        let text = entry.row.cell(column.place).text.as_str();
        labels.push(if text.is_empty() && is_left {
            labels.last().copied().unwrap_or("")
        } else {
            text
        });
    }
    let different = HashSet::<&&str>::from_iter(&labels).len();
    if column.header.has("id index no") && different == labels.len() {
        return Ok(());
    }
    let advised = |error: Error| {
        let [apart, ignore] = ["table", "ignore"].map(|key| column.option(key));
        let one = format!("if each is a table of its own, or add {ignore} if they are all one");
        match table.listing.columns.tables() {
            Some(tables) => error
                .advising(format!("join it with {} in one column {one}", tables.name()), [ignore]),
            None => error.advising(format!("add {apart} {one}"), [apart, ignore]),
        }
    };

    let mut first_labels = HashMap::new();
    for (entry, &label) in table.entries.iter().zip(&labels) {
        let first = *first_labels.entry(&entry.item).or_insert(label);
        // Numbers that differ are mostly worked out from the row, unless they stand before it.
        if first != label && (is_left || !looks_like_amount(label)) {
            let item = &entry.item;
            let problem = format!("{item:?} is listed for both {first:?} and {label:?}");
            return Err(advised(entry.place.fault(problem)));
        }
    }
    let groups: Vec<&[&str]> = labels.chunk_by(|a, b| a == b).collect();
    let is_sorted_by = groups.len() == different && different < labels.len();
    let total: f64 = table.entries.iter().map(|entry| entry.amount.value()).sum();
    let is_one_pick = table.meaning == Meaning::Chances
        && [1.0, 100.0].iter().any(|whole| (total / whole - 1.0).abs() < 0.01);
    match groups[..] {
        [first, second, ..] if is_left && is_sorted_by && !is_one_pick => {
            let problem = format!(
                "{} groups the rows under {:?} and {:?}",
                column.name(),
                first[0],
                second[0],
            );
            Err(advised(table.entries[first.len()].place.fault(problem)))
        }
        _ => Ok(()),
    }
}

/// Each chance has to be its weight's share, give or take its rounding. Those of a table that
/// `is_listed` by another may be shares of less than all.
fn chances_agree(table: &Table, column: &Column, is_listed: bool) -> Result<(), Error> {
    let cells = || table.entries.iter().map(|entry| entry.row.cell(column.place));
    let notation = Notation::of(cells(), table.listing.sheet);
    let chances: Vec<Option<Amount>> = cells().map(|cell| notation.read(cell).ok()).collect();
    let all_weights: f64 = table.entries.iter().map(|entry| entry.amount.value()).sum();

    let disagreeing = |unit: f64| {
        // The totals that the chances so far could be shares of.
        let (mut least, mut most): (f64, f64) = if is_listed { (0.0, 1.0) } else { (1.0, 1.0) };
        table.entries.iter().zip(&chances).find_map(|(entry, chance)| {
            let [low, high] = unrounded(chance.as_ref()?, unit, column)?;
            let share = entry.amount.value() / all_weights;
            if share > 0.0 {
                (least, most) = (least.max(low / share), most.min(high / share));
            }
            (least > most * (1.0 + 1e-9) || (share == 0.0 && low > 0.0)).then_some(entry)
        })
    };
    let (Some(entry), Some(_)) = (disagreeing(0.01), disagreeing(1.0)) else { return Ok(()) };
    let weights = table.listing.columns.get(Role::Weight).expect("it has been found");
    let problem = format!(
        "the chance of {:?} is not its share of the weights, and only one of the two can decide the draws",
        entry.item
    );
    let [weight, chance] = [weights.option("weight"), column.option("chance")];
    let advice = format!("say which, with {weight} or {chance}");
    Err(entry.place.fault(problem).advising(advice, [weight, chance]))
}

/// The least and the greatest that a chance can have been. `unit` is what a bare 1 stands for.
fn unrounded(chance: &Amount, unit: f64, column: &Column) -> Option<[f64; 2]> {
    let [low, high] = [chance.value() - chance.rounding(), chance.value() + chance.rounding()];
    match chance {
        Amount::Bare(_) if column.header.is_one_in() => Some([1.0 / high, 1.0 / low.max(0.0)]),
        Amount::Bare(_) => {
            let unit = column.header.scale().map_or(unit, |scale| 1.0 / scale as f64);
            Some([low * unit, high * unit])
        }
        Amount::Chance(text) => match text.strip_prefix("1/") {
            Some(tries) => {
                let tries = Amount::Bare(tries.into());
                Some([1.0, -1.0].map(|sign| 1.0 / (tries.value() + sign * tries.rounding())))
            }
            None => Some([low, high]),
        },
        Amount::Rest => None,
    }
}
