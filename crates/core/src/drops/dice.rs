//! The ways in which a handful of dice can come to each total.

use crate::{Error, Ratio};
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use dashu_int::UBig;

const MAX_DICE: u64 = 100;
/// The most that all of the dice can show together.
const MAX_TOTAL: u64 = 10_000;
/// The same, for those that are kept where others are not.
const MAX_KEPT_TOTAL: u64 = 400;

/// Which of the dice count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// So many of the highest.
    Highest(u64),
    /// So many of the lowest.
    Lowest(u64),
}

/// Each total that can come, with the number of ways in which it does.
pub fn totals(count: u64, sides: u64, keep: Keep) -> Result<Vec<(u64, Ratio)>, Error> {
    let (Keep::Highest(kept) | Keep::Lowest(kept)) = keep;
    check(count, sides, kept)?;
    let mut ways = if kept == count {
        of_all(count as usize, sides as usize)
    } else {
        of_highest(count as usize, sides as usize, kept as usize)
    };
    let ways = &mut ways[kept as usize..];
    if matches!(keep, Keep::Lowest(_)) {
        // The lowest are the highest of the same dice upside down.
        ways.reverse();
    }
    Ok((kept..).zip(ways.iter().cloned().map(Ratio::whole)).collect())
}

fn check(count: u64, sides: u64, kept: u64) -> Result<(), Error> {
    let problem = if !(1..=MAX_DICE).contains(&count) || sides == 0 {
        format!("roll from 1 to {MAX_DICE} dice, each with at least 1 side")
    } else if count.saturating_mul(sides) > MAX_TOTAL {
        format!("dice can total {MAX_TOTAL} at most; for more, multiply them or use [least, most]")
    } else if !(1..=count).contains(&kept) {
        format!("of {count} dice, keep from 1 to {count}")
    } else if kept < count && kept * sides > MAX_KEPT_TOTAL {
        format!("where only some dice are kept, those can total {MAX_KEPT_TOTAL} at most")
    } else {
        return Ok(());
    };
    Err(Error::new(problem))
}

/// By total. One more die adds up a sliding window of the totals so far.
fn of_all(count: usize, sides: usize) -> Vec<UBig> {
    let mut ways = vec![UBig::ONE];
    for _ in 0..count {
        let mut window = UBig::ZERO;
        let mut next = vec![UBig::ZERO];
        for total in 0..ways.len() + sides - 1 {
            if let Some(entering) = ways.get(total) {
                window += entering;
            }
            if let Some(leaving) = total.checked_sub(sides) {
                window -= &ways[leaving];
            }
            next.push(window.clone());
        }
        ways = next;
    }
    ways
}

/// By total. Goes down the faces, choosing which dice show each, until `kept` have been chosen.
fn of_highest(count: usize, sides: usize, kept: usize) -> Vec<UBig> {
    let none = || vec![UBig::ZERO; kept * sides + 1];
    let mut finished = none();
    // By the dice chosen so far, and their total.
    let mut open = vec![none(); kept];
    open[0][0] = UBig::ONE;
    for face in (1..=sides).rev() {
        for chosen in (0..kept).rev() {
            let choices = binomials(count - chosen);
            let wanted = kept - chosen;
            let with_lower =
                |more: usize| &choices[more] * UBig::from(face - 1).pow(count - chosen - more);
            let finishing: UBig = (wanted..choices.len()).map(with_lower).sum();
            for (total, ways) in open[chosen].clone().into_iter().enumerate() {
                if ways.is_zero() {
                    continue;
                }
                finished[total + wanted * face] += &ways * &finishing;
                for more in 1..wanted {
                    open[chosen + more][total + more * face] += &ways * &choices[more];
                }
            }
        }
    }
    finished
}

/// The ways to choose 0 of `n` things, 1 of them, and so on.
fn binomials(n: usize) -> Vec<UBig> {
    let mut row = vec![UBig::ONE];
    for k in 0..n {
        row.push(&row[k] * (n - k) / (k + 1));
    }
    row
}
