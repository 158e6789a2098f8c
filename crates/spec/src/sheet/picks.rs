//! What a sheet's chances mean: their unit, and whether one row comes or each is rolled.

use super::amounts::Amount;
use super::entries::{Entry, NOTHING};
use super::tables::{Meaning, Table, weigh_chances};
use crate::flags::flag;
use crate::text::percent;
use crate::{Choice, Error, Pick};

/// The most by which rounding may excuse a total that is not 100%.
const MAX_ROUNDING: f64 = 0.001;

/// What a bare number in a column of chances is.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Percent,
    Fraction,
}

/// Leaves each table with weights, with chances that total 100%, or with chances to roll each.
/// Returns what bare chances were taken for.
pub fn settle(tables: &mut [Table], pick: Option<Pick>) -> Result<Option<&'static str>, Error> {
    for table in tables
        .iter_mut()
        .filter(|table| table.meaning == Meaning::Unsaid && pick == Some(Pick::One))
    {
        table.meaning = Meaning::Weights;
    }
    let mut with_chances: Vec<&mut Table> =
        tables.iter_mut().filter(|table| table.meaning != Meaning::Weights).collect();
    if with_chances.is_empty() && pick == Some(Pick::Each) {
        return Err(Error::new(format!(
            "only chances can be rolled each; name their column with {}",
            flag("--read chance=COLUMN")
        )));
    }
    let unit = unit(&with_chances)?;
    for table in &mut with_chances {
        for entry in &mut table.entries {
            entry.amount = as_chance(&entry.amount, unit.unwrap_or(Unit::Percent));
        }
        match pick {
            None => refuse_unless_whole(table)?,
            Some(Pick::One) => add_remainder(table)?,
            Some(Pick::Each) => refuse_unless_chances(table)?,
        }
        table.meaning = if pick == Some(Pick::Each) { Meaning::Each } else { Meaning::Chances };
        // The rows that a gate leaves open share all the draws.
        if table.meaning == Meaning::Chances
            && table.entries.iter().any(|entry| !entry.gates.is_empty())
        {
            weigh_chances(table);
        }
    }
    Ok(unit.map(|unit| if unit == Unit::Percent { "percentages" } else { "fractions of 1" }))
}

fn as_chance(amount: &Amount, unit: Unit) -> Amount {
    match (amount, unit) {
        (Amount::Bare(text), Unit::Percent) => Amount::Chance(format!("{text}%")),
        (Amount::Bare(_), Unit::Fraction) => Amount::Chance(percent(amount.value())),
        _ => amount.clone(),
    }
}

/// The one under which every table totals 100%; or else percent, if a header or a number over 1
/// says so. `None` if no chance is bare.
fn unit(tables: &[&mut Table]) -> Result<Option<Unit>, Error> {
    let entries = || tables.iter().flat_map(|table| &table.entries);
    let bare = || entries().filter(|entry| matches!(entry.amount, Amount::Bare(_)));
    let Some(first) = bare().find(|entry| entry.amount.value() != 0.0).or(bare().next()) else {
        return Ok(None);
    };
    let has_rest = entries().any(|entry| matches!(entry.amount, Amount::Rest));
    for unit in [Unit::Percent, Unit::Fraction] {
        let adds_up = |table: &&mut Table| {
            is_whole(&Vec::from_iter(
                table.entries.iter().map(|entry| as_chance(&entry.amount, unit)),
            ))
        };
        if !has_rest && tables.iter().all(adds_up) {
            return Ok(Some(unit));
        }
    }
    let is_over_one = |table: &&mut Table| has_rest && total(&table.entries) > 1.0;
    if first.amount.value() == 0.0
        || bare().any(|entry| entry.amount.value() > 1.0)
        || tables.iter().any(is_over_one)
    {
        return Ok(Some(Unit::Percent));
    }
    let says_percent = |table: &&mut Table| {
        table.listing.columns.amounts().is_some_and(|column| column.header.says_percent())
    };
    let number = first.amount.value();
    match tables.iter().any(says_percent) {
        true if first.place.sheet.loses_percent_signs => Err(first.place.fault(format!(
            "{number} could be {number}% or {}, since this format's percentages cannot be told; save it as xlsx",
            percent(number)
        ))),
        true => Ok(Some(Unit::Percent)),
        false if has_rest => Err(first.place.fault(format!("a bare {number} is ambiguous beside \"rest\"; write it with %"))),
        false => Ok(Some(Unit::Fraction)),
    }
}

fn total(entries: &[Entry]) -> f64 {
    entries.iter().map(|entry| entry.amount.value()).sum()
}

/// Whether chances make one pick. One that is certain leaves no room for others, however rare.
fn is_whole(chances: &[Amount]) -> bool {
    if chances.iter().any(|chance| matches!(chance, Amount::Rest)) {
        return true;
    }
    let total: f64 = chances.iter().map(Amount::value).sum();
    let is_certain = chances.iter().any(|chance| chance.value() == 1.0);
    let rounding: f64 = if is_certain { 0.0 } else { chances.iter().map(Amount::rounding).sum() };
    (total - 1.0).abs() <= rounding.min(MAX_ROUNDING) + 1e-12
}

fn makes_one_pick(table: &Table) -> bool {
    is_whole(&Vec::from_iter(table.entries.iter().map(|entry| entry.amount.clone())))
}

fn stated_total(table: &Table) -> String {
    let total = percent(format!("{:.5e}", total(&table.entries)).parse().unwrap_or_default());
    match table.name.as_str() {
        "" => format!("the chances total {total}"),
        name => format!("the chances of {name:?} total {total}"),
    }
}

/// How to say that the amounts are weights.
fn as_weights(table: &Table) -> Choice {
    match table.listing.columns.amounts() {
        Some(column) if table.meaning != Meaning::Unsaid => column.option("weight"),
        _ => picking("one", "They are weights"),
    }
}

fn picking(value: &str, label: &str) -> Choice {
    Choice { key: "pick", value: value.into(), label: label.into() }
}

fn refuse_unless_whole(table: &Table) -> Result<(), Error> {
    if makes_one_pick(table) {
        return Ok(());
    }
    refuse_unless_chances(table)?;
    let leaves_room = total(&table.entries) < 1.0 && table.meaning != Meaning::Unsaid;
    let each = picking("each", "Each row is rolled on its own");
    let one = leaves_room.then(|| picking("one", "One row comes, or else nothing"));
    let weights = as_weights(table);
    let or_one = one.as_ref().map(|one| format!(" {one} if one row comes or else nothing,"));
    let advice = format!(
        "add {each} if each row is rolled on its own,{} or {weights} if they are weights",
        or_one.unwrap_or_default()
    );
    let fault = table.entries[0].place.fault(format!("{}, not 100%", stated_total(table)));
    Err(fault.advising(advice, Vec::from_iter([each].into_iter().chain(one).chain([weights]))))
}

fn refuse_unless_chances(table: &Table) -> Result<(), Error> {
    for Entry { place, item, amount, .. } in &table.entries {
        if matches!(amount, Amount::Rest) {
            return Err(place.fault("rows that are rolled each leave no rest"));
        }
        if amount.value() > 1.0 {
            let weights = as_weights(table);
            let advice = format!(
                "add {weights} if these are weights, or head the column \"1 in\" if they are one in so many"
            );
            let fault = place.fault(format!("{item:?} has a chance of over 100%"));
            return Err(fault.advising(advice, [weights]));
        }
    }
    Ok(())
}

fn add_remainder(table: &mut Table) -> Result<(), Error> {
    let has_rest = table.entries.iter().any(|entry| matches!(entry.amount, Amount::Rest));
    let first = &table.entries[0];
    if total(&table.entries) < 1.0 - 1e-9 && !has_rest {
        let plain = Entry { quantity: None, gates: Vec::new(), tags: Vec::new(), ..first.clone() };
        table.entries.push(Entry { item: NOTHING.into(), amount: Amount::Rest, ..plain });
    } else if !makes_one_pick(table) {
        let weights = as_weights(table);
        let fault =
            first.place.fault(format!("{}, which is too much for one pick", stated_total(table)));
        return Err(fault.advising(format!("add {weights} if they are weights"), [weights]));
    }
    Ok(())
}
