//! Dice in expressions, and the chance of each value that such an expression can have.

use super::Formula;
use fairdraw::{Count, Error, Keep, Ratio};
use std::collections::BTreeMap;

/// The most pairs of values that one operator combines.
const MAX_PAIRS: usize = 100_000;

/// Each value that can come, with its chance.
pub type Totals = BTreeMap<Ratio, Ratio>;

/// The number of dice, their sides, and which are kept.
fn parts(word: &str) -> Option<(u64, u64, Keep)> {
    // A number too big to read is refused for its size.
    let number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let number_or_one = |digits: &str| if digits.is_empty() { Some(1) } else { number(digits) };
    let word = word.to_ascii_lowercase();
    let (count, rest) = word.split_once('d')?;
    let count = number_or_one(count)?;
    let (sides, keep) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, kept)), _) => (sides, Keep::Highest(number_or_one(kept)?)),
        (_, Some((sides, kept))) => (sides, Keep::Lowest(number_or_one(kept)?)),
        _ => (rest, Keep::Highest(count)),
    };
    Some((count, number(sides)?, keep))
}

/// Whether a word is written as dice are, whether or not they could be rolled.
pub fn is_dice(word: &str) -> bool {
    parts(word).is_some()
}

/// `None` unless the word is written as dice are.
pub(super) fn read(word: &str) -> Option<Result<Count, Error>> {
    parts(word).map(|(count, sides, keep)| Count::dice_keeping(count, sides, keep))
}

impl Formula {
    /// Each mention of dice is a roll of its own.
    pub fn totals(&self, variables: &[i64]) -> Result<Totals, Error> {
        let (operator, operands) = match self {
            Self::Dice(count) => return Ok(totals_of(count)),
            Self::Apply(operator, operands) if self.has_dice() => (*operator, &operands[..]),
            _ => return Ok([(self.value(variables)?, Ratio::ONE)].into()),
        };
        let apply = |values: &[&Ratio]| {
            let constants = values.iter().map(|&value| Self::Constant(value.clone()));
            Self::Apply(operator, constants.collect()).value(&[])
        };
        let mut totals = operands[0].totals(variables)?;
        match (operator, &operands[1..]) {
            ("if", [then, otherwise]) => {
                let tests = mapped(totals, |test| Ok(i32::from(*test != Ratio::ZERO).into()))?;
                totals = Totals::new();
                for (test, chance) in tests {
                    let branch = if test == Ratio::ZERO { otherwise } else { then };
                    for (value, own) in branch.totals(variables)? {
                        add(&mut totals, value, &chance * &own);
                    }
                }
            }
            (_, []) => totals = mapped(totals, |value| apply(&[value]))?,
            (_, others) => {
                for other in others {
                    totals = combined(&totals, &other.totals(variables)?, |a, b| apply(&[a, b]))?;
                }
            }
        }
        Ok(totals)
    }

    /// As [`totals`](Self::totals), rounded down, and at least `least`.
    pub fn whole_totals(&self, variables: &[i64], least: Option<&Ratio>) -> Result<Totals, Error> {
        let whole =
            |value: &Ratio| Ok(least.filter(|&least| value < least).unwrap_or(value).floor());
        mapped(self.totals(variables)?, whole)
    }
}

fn add(totals: &mut Totals, value: Ratio, chance: Ratio) {
    let sum = totals.entry(value).or_default();
    *sum = &*sum + &chance;
}

fn totals_of(count: &Count) -> Totals {
    let weights = count.weights();
    let all: Ratio = weights.iter().map(|(_, weight)| weight).sum();
    let share = |weight: &Ratio| weight.checked_div(&all).expect("some value can come");
    weights.iter().map(|(value, weight)| ((*value).into(), share(weight))).collect()
}

fn mapped(totals: Totals, map: impl Fn(&Ratio) -> Result<Ratio, Error>) -> Result<Totals, Error> {
    let mut result = Totals::new();
    for (value, chance) in totals {
        add(&mut result, map(&value)?, chance);
    }
    Ok(result)
}

fn combined(
    first: &Totals,
    second: &Totals,
    combine: impl Fn(&Ratio, &Ratio) -> Result<Ratio, Error>,
) -> Result<Totals, Error> {
    if first.len() * second.len() > MAX_PAIRS {
        return Err(Error::new(format!(
            "these dice have over {MAX_PAIRS} pairs of totals; use fewer or smaller ones, or [least, most]"
        )));
    }
    let mut result = Totals::new();
    for (a, chance) in first {
        for (b, other_chance) in second {
            add(&mut result, combine(a, b)?, chance * other_chance);
        }
    }
    Ok(result)
}
