//! Amounts as people and spreadsheets write them.

use super::{Entry, at_row};
use crate::Error;
use crate::text::toml_string;
use fairdraw::Ratio;
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub enum Amount {
    /// A number with no sign of being a chance.
    Bare(String),
    /// `25%`, `1/52` or `rest`.
    Chance(String),
}

/// Which of `.` and `,` a column uses for decimals.
pub struct Notation {
    decimal: Option<char>,
}

pub fn looks_like_amount(text: &str) -> bool {
    ['.', ','].into_iter().any(|mark| Notation { decimal: Some(mark) }.read(text).is_ok())
}

/// Whether `mark` could be grouping the digits in threes.
fn groups(number: &str, mark: char) -> bool {
    let mut parts = number.split(mark);
    let leads =
        parts.next().is_some_and(|lead| (1..=3).contains(&lead.len()) && !lead.starts_with('0'));
    leads && parts.all(|part| part.len() == 3)
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The decimal mark that a number can only be read with.
fn proves(text: &str) -> Option<char> {
    let number = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    let last = number.chars().rfind(|c| matches!(c, '.' | ','))?;
    match number.matches(last).count() {
        1 if number.contains(other(last)) || !groups(number, last) || text.contains('%') => {
            Some(last)
        }
        1 => None,
        _ => Some(other(last)),
    }
}

impl Notation {
    pub fn of(cells: impl Iterator<Item = String>, separator: Option<u8>) -> Self {
        let cells: Vec<String> =
            cells.filter(|cell| !cell.contains('/') && !cell.contains(" in ")).collect();
        let shown = cells.iter().find_map(|cell| proves(cell));
        // Only files with semicolons are likely to group digits with points.
        let usual = separator != Some(b';') && cells.iter().all(|cell| !cell.contains(','));
        Self { decimal: shown.or(usual.then_some('.')) }
    }

    pub fn read(&self, text: &str) -> Result<Amount, String> {
        let lower = text.trim().to_lowercase();
        if lower == "rest" {
            return Ok(Amount::Chance(lower));
        }
        let spacing = |c: char| c.is_whitespace() || matches!(c, '\'' | '’');
        let tight = lower.replace(" in ", "/").replace(spacing, "").replace('−', "-");
        let (body, unit) = tight.strip_suffix('%').map_or((tight.as_str(), ""), |body| (body, "%"));
        let parts = body.trim_start_matches('+').split('/').map(|number| self.plain(number, text));
        let tidy = parts.collect::<Result<Vec<_>, _>>()?.join("/") + unit;
        tidy.parse::<Ratio>()
            .map_err(|_| format!("{text:?} is not an amount; write it like 3.5, 25% or 1/52"))?;
        Ok(if tidy.contains(['%', '/']) { Amount::Chance(tidy) } else { Amount::Bare(tidy) })
    }

    fn plain(&self, number: &str, text: &str) -> Result<String, String> {
        if !number.contains(['.', ',']) {
            return Ok(number.into());
        }
        let unclear = || {
            format!(
                "{text:?} could have decimals or thousands; write it without the thousands mark"
            )
        };
        let decimal = proves(number).or(self.decimal).ok_or_else(unclear)?;
        let whole = number.split(decimal).next().unwrap_or("");
        if whole.contains(other(decimal)) && !groups(whole, other(decimal)) {
            return Err(unclear());
        }
        Ok(number.replace(other(decimal), "").replace(decimal, "."))
    }
}

impl Amount {
    fn ratio(&self) -> Ratio {
        let (Self::Bare(text) | Self::Chance(text)) = self;
        text.parse().unwrap_or_default()
    }

    pub fn value(&self) -> f64 {
        self.ratio().to_f64()
    }

    /// The amount of an item that may be listed on several rows.
    pub fn sum_in_toml<'a>(amounts: impl Iterator<Item = &'a Self>) -> Option<String> {
        let mut weights = Vec::new();
        let mut chances = Vec::new();
        for amount in amounts {
            match amount {
                Self::Bare(_) => weights.push(amount.ratio()),
                Self::Chance(text) => chances.push(text.as_str()),
            }
        }
        let weight: Ratio = weights.iter().sum();
        match (weights.is_empty(), &chances[..]) {
            (false, []) => {
                Some(weight.to_i64().map_or(format!("{:?}", weight.to_f64()), |w| w.to_string()))
            }
            (true, [chance]) => Some(toml_string(chance)),
            (true, _) if !chances.contains(&"rest") => Some(toml_string(&chances.join(" + "))),
            _ => None,
        }
    }
}

/// In a column of chances, a bare number is a percentage or a fraction of 1: whichever adds up.
pub fn into_chances(entries: &mut [Entry], says_percent: bool) -> Result<(), Error> {
    // For each table: its bare numbers' total, its chances' total, and whether it has a rest.
    let mut totals: HashMap<String, (f64, f64, bool)> = HashMap::new();
    for Entry { table, amount, .. } in entries.iter() {
        let (bare, chances, rest) = totals.entry(table.clone()).or_default();
        match amount {
            Amount::Bare(_) => *bare += amount.value(),
            Amount::Chance(text) => {
                (*chances, *rest) = (*chances + amount.value(), *rest || text == "rest")
            }
        }
    }
    for entry in entries {
        let Amount::Bare(text) = &entry.amount else { continue };
        let (bare, chances, rest) = totals[&entry.table];
        let in_percent = if !rest {
            (bare / 100.0 + chances).ln().abs() < (bare + chances).ln().abs()
        } else if says_percent || bare + chances > 1.0 || bare == 0.0 {
            true
        } else {
            return Err(at_row(
                entry.row,
                format!("a bare {text} is ambiguous beside \"rest\"; write it with %"),
            ));
        };
        let percent = if in_percent {
            format!("{text}%")
        } else {
            crate::grid::percent(entry.amount.value())
        };
        entry.amount = Amount::Chance(percent);
    }
    Ok(())
}
