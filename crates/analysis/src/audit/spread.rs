//! The chances of an amount over many tries.

use crate::Budget;
use crate::solver::chain::{Chain, Exact, TooBig};
use crate::solver::exact::{Distribution, Total};
use std::sync::Arc;

/// Chances below this are left off the ends.
const NEGLIGIBLE: f64 = 1e-18;
const MAX_WIDTH: i64 = 1_000_000;

/// The chance of each amount, from the least that is worth keeping.
#[derive(Clone)]
pub struct Spread {
    least: i64,
    chances: Arc<[f64]>,
}

impl Spread {
    pub fn of(table: &[(i64, f64)]) -> Exact<Self> {
        let (&(least, _), &(most, _)) = table.first().zip(table.last()).ok_or(TooBig)?;
        if most - least > MAX_WIDTH {
            return Err(TooBig);
        }
        let mut chances = vec![0.0; (most - least + 1) as usize];
        for &(amount, chance) in table {
            chances[(amount - least) as usize] = chance;
        }
        Ok(Self { least, chances: chances.into() })
    }

    /// Of the things with an odd label, from the chain's start if `fresh`, or else from any moment.
    pub fn after(chain: &Arc<Chain>, tries: u64, fresh: bool) -> Exact<Self> {
        let total = Total::new(chain.clone(), Some(vec![0, 1, 0, 1]), Some(tries))?;
        Self::of(&if fresh { total } else { total.starting_anywhere() }.table(NEGLIGIBLE)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (f64, f64)> {
        (self.least..).map(|amount| amount as f64).zip(self.chances.iter().copied())
    }

    /// Of the sum of two independent amounts.
    pub fn plus(&self, other: &Self, budget: &Budget) -> Exact<Self> {
        budget.work().add(self.chances.len() * other.chances.len() / 4)?;
        let mut chances = vec![0.0; self.chances.len() + other.chances.len() - 1];
        for (shift, chance) in other.chances.iter().enumerate() {
            for (sum, own) in chances[shift..].iter_mut().zip(&*self.chances) {
                *sum += own * chance;
            }
        }
        let is_kept = |chance: &f64| *chance > NEGLIGIBLE;
        let first = chances.iter().position(is_kept).ok_or(TooBig)?;
        let last = chances.iter().rposition(is_kept).ok_or(TooBig)?;
        Ok(Self {
            least: self.least + other.least + first as i64,
            chances: chances[first..=last].into(),
        })
    }
}
