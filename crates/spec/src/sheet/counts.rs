//! Quantities, numbers of rolls, and ranges on dice, as people write them.

use super::amounts::{Amount, Notation, text_of};
use crate::expression::is_dice;
use crate::grid::Cell;
use serde_json::{Value, json};

/// The greatest total of the dice that head a column.
const MAX_TOTAL: usize = 10_000;

/// Of "3" or "1,000".
pub fn whole(text: &str) -> Option<i64> {
    match Notation::WHOLE.parse(text) {
        Ok(amount @ Amount::Bare(_)) => amount.ratio().to_i64(),
        _ => None,
    }
}

/// The two ends of "1-3" or "1 to 3". A lone number is both.
fn ends(text: &str) -> [&str; 2] {
    let joins = ["-", "–", "—", "~", "..", " to "];
    let ends =
        joins.into_iter().find_map(|join| text.split_once(join).filter(|(low, _)| !low.is_empty()));
    ends.map_or([text; 2], |(low, high)| [low.trim(), high.trim()])
}

/// A count as a spec has it. `None` for an empty cell, or 1.
pub fn count(cell: &Cell) -> Result<Option<Value>, String> {
    let lower = text_of(cell)?.to_lowercase();
    let text = lower.trim_matches(['x', '×', ' ']);
    if text.is_empty() {
        return Ok(None);
    }
    if let [Some(least), Some(most)] = ends(text).map(whole) {
        return between(least, most);
    }
    if text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_dice) {
        return Ok(Some(text.replace('×', "*").into()));
    }
    Err(format!("{:?} is not a count; write it like 3, 1-3 or 2d6", cell.text))
}

/// A count from a column for each end. An empty one is the same as the other.
pub fn count_between(least: &Cell, most: &Cell) -> Result<Option<Value>, String> {
    match (bound(least)?, bound(most)?) {
        (Some(least), Some(most)) => between(least, most),
        (Some(only), None) | (None, Some(only)) => between(only, only),
        (None, None) => Ok(None),
    }
}

/// A whole number, or `None` for a cell that is empty or holds a dash.
pub fn bound(cell: &Cell) -> Result<Option<i64>, String> {
    match text_of(cell)? {
        "" | "-" => Ok(None),
        text => whole(text).map(Some).ok_or_else(|| format!("{text:?} is not a whole number")),
    }
}

fn between(least: i64, most: i64) -> Result<Option<Value>, String> {
    if least < 0 {
        return Err(format!("a count cannot be {least}"));
    }
    if least > most {
        return Err(format!("the least, {least}, is over the greatest, {most}"));
    }
    Ok(if least < most { Some(json!([least, most])) } else { (least != 1).then(|| least.into()) })
}

/// The first and last totals of a cell such as "91-00", where 00 is 100.
pub fn totals(cell: &Cell) -> Result<[usize; 2], String> {
    let total = |text: &str| match text {
        "00" => Some(100),
        "000" => Some(1000),
        _ => text.parse().ok().filter(|total| *total <= MAX_TOTAL),
    };
    match ends(text_of(cell)?).map(total) {
        [Some(first), Some(last)] if first <= last => Ok([first, last]),
        _ => Err(format!("{:?} is not a roll of the dice; write it like 7 or 01-50", cell.text)),
    }
}

/// In how many ways dice make each total, from 0 up. `None` if they are too many.
pub fn ways(count: usize, sides: usize) -> Option<Vec<u64>> {
    (sides as u64).checked_pow(count.try_into().ok()?).filter(|&all| all < 1 << 53)?;
    count.checked_mul(sides).filter(|total| (1..=MAX_TOTAL).contains(total))?;
    let mut ways = vec![1];
    for _ in 0..count {
        let before =
            |total: usize| ways[total.saturating_sub(sides)..total.min(ways.len())].iter().sum();
        ways = (0..ways.len() + sides).map(before).collect();
    }
    Some(ways)
}
