//! Exact answers. `None` is a figure that is undefined.

mod collect;
mod listed;
mod longest;
mod no_repeats;
mod order;
mod passage;
mod possible;
mod presence;
mod rates;
mod renewal;
mod shuffle;
mod squaring;
mod total;

pub use collect::Members;
pub use passage::Passage;
pub use presence::{Presence, table_presence};
pub use rates::{Rates, rates_by_formula, table_rates};
pub use total::{Amounts, Total};

use crate::solver::Cache;
use crate::solver::chain::{Exact, FAINT, TooBig};
use crate::solver::model::Labelling;
use crate::{Model, Shortcut};
use fairdraw::Step;
use fairdraw::chance::share_of;
use fairdraw_spec::question::{Quantity, Question, Relation, Statistic, TIE};
use longest::{Longest, Run};
use renewal::Renewal;
use std::sync::{Arc, OnceLock};

/// The chances that a value is below, at and above some whole number. Each is accurate by itself.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub below: f64,
    pub at: f64,
    pub above: f64,
}

impl Split {
    fn scaled(self, by: f64) -> Self {
        Self { below: self.below * by, at: self.at * by, above: self.above * by }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            below: self.below + other.below,
            at: self.at + other.at,
            above: self.above + other.above,
        }
    }
}

/// The least value for which `holds` does, as it does for all above it; `most` if none below does.
fn least_where(most: u64, mut holds: impl FnMut(u64) -> Exact<bool>) -> Exact<f64> {
    let (mut low, mut high) = (0, 0);
    while high < most && !holds(high)? {
        (low, high) = (high + 1, (2 * high + 1).min(most));
    }
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if holds(middle)? { (low, middle) } else { (middle + 1, high) };
    }
    Ok(low as f64)
}

/// The distribution of a whole number.
pub trait Distribution: Send + Sync {
    /// The mean and the standard deviation. `with_sd` says whether the second is needed.
    fn moments(&self, with_sd: bool) -> Exact<(f64, f64)>;
    /// The least and the most that are possible, or `None` if it never occurs.
    fn extremes(&self) -> Exact<Option<(f64, f64)>>;
    fn split(&self, value: i64) -> Exact<Split>;
    /// The least value for which `reached(P(at most), P(above))` holds.
    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64>;

    /// [`split`](Self::split) at each of `values`, which rise.
    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        values.iter().map(|&value| self.split(value)).collect()
    }

    /// The least and the most of the cases that its chances speak of. Unlike
    /// [`extremes`](Self::extremes), that leaves out a long-run figure's start-up.
    fn range(&self) -> Exact<(f64, f64)> {
        self.extremes()?.ok_or(TooBig)
    }

    /// Whether a value inside its [`range`](Self::range) is possible, however unlikely.
    fn can_be(&self, value: i64) -> Exact<bool>;

    /// Whether it occurs in the long run.
    fn is_defined(&self) -> bool {
        true
    }
}

type Shared = Exact<Arc<dyn Distribution>>;

#[derive(Default)]
pub struct Caches {
    distributions: Cache<(Labelling, Quantity), Shared>,
    rates: OnceLock<Exact<Rates>>,
    presence: OnceLock<Vec<Presence>>,
}

impl Model {
    /// A chance is 0 or 1, and a mean or a deviation 0, only where nothing else is possible.
    pub(crate) fn solve(&self, question: &Question) -> Exact<Option<f64>> {
        match question {
            Question::Rate(set, after) if after.is_empty() => self.rate(set).map(Some),
            Question::Rate(set, after) => self.rate_after(set, after),
            Question::Repeat => self.repeat().map(Some),
            Question::Of(statistic, quantity) => match self.closed_form(*statistic, quantity) {
                Some(value) => Ok(Some(value)),
                None => match figure(&*self.distribution(quantity)?, *statistic)? {
                    Some(value) => self.vetted(value, *statistic, quantity).map(Some),
                    None => Ok(None),
                },
            },
        }
    }

    /// What a single table knows of itself, however many states it has.
    fn closed_form(&self, statistic: Statistic, quantity: &Quantity) -> Option<f64> {
        let (Statistic::Max | Statistic::Mean, Quantity::Drought(set) | Quantity::Wait(set, 1)) =
            (statistic, quantity)
        else {
            return None;
        };
        let lumped = self
            .lumped(&self.bits(&[set]))
            .filter(|_| self.drop.is_none() && self.budget.takes(Shortcut::Formulas))?;
        let ([table], [(root, _)]) = (&lumped.tables[..], &lumped.rolls[..]) else { return None };
        let hints = table.hints(&lumped.start[0]);
        let is_wait = matches!(quantity, Quantity::Wait(..));
        let is_x = |&entry: &usize| table.items()[entry].label | root.label == 1;
        let (hits, misses): (Vec<usize>, Vec<usize>) = (0..table.items().len()).partition(is_x);
        match (statistic, &hits[..]) {
            (Statistic::Max, &[entry]) => hints.worst?[entry]
                .map(|worst| if is_wait { worst.wait } else { worst.drought } as f64),
            (Statistic::Mean, _) if !is_wait => {
                let rates = rates_by_formula(&hints, &self.budget)?;
                let total =
                    |entries: &[usize]| entries.iter().map(|&entry| rates[entry]).sum::<f64>();
                (total(&hits) > FAINT).then(|| total(&misses) / total(&hits) + 0.0)
            }
            _ => None,
        }
    }

    pub(crate) fn distribution(&self, quantity: &Quantity) -> Shared {
        use Quantity::{Collect, Count, Drought, LongestDrought, LongestStreak, Streak, Wait};
        let none = Vec::new;
        let (labelling, shape) = match quantity {
            Drought(set) => (self.bits(&[set]), Drought(none())),
            Streak(set) => (self.bits(&[set]), Streak(none())),
            Wait(set, times) => (self.bits(&[set]), Wait(none(), *times)),
            LongestDrought(set, n) => (self.bits(&[set]), LongestDrought(none(), *n)),
            LongestStreak(Some(set), n) => (self.bits(&[set]), LongestStreak(Some(none()), *n)),
            LongestStreak(None, _) => (self.identity(), quantity.clone()),
            Count(..) | Collect(_) => (Labelling::new(), quantity.clone()),
        };
        let chain = || self.chain(&labelling);
        self.exact.distributions.get((self.canonical(&labelling), shape), || {
            if let Drought(_) | Streak(_) | Wait(_, 1) = quantity
                && let Some(closed) =
                    self.shuffle(&labelling).and_then(|bag| bag.distribution(quantity))
            {
                return Ok(closed);
            }
            Ok(match quantity {
                Drought(_) => Arc::new(Passage::drought(&*chain()?)?),
                Streak(_) => Arc::new(Passage::streak(&*chain()?)?),
                Wait(_, times) => match Renewal::new(&chain()?, *times) {
                    Some(renewal) => Arc::new(renewal),
                    None => Arc::new(Passage::wait(&*chain()?, *times)?),
                },
                LongestDrought(_, n) => Arc::new(Longest::new(chain()?, Run::Of(0), *n)),
                LongestStreak(Some(_), n) => Arc::new(Longest::new(chain()?, Run::Of(1), *n)),
                LongestStreak(None, n) => Arc::new(Longest::new(chain()?, Run::Same, *n)),
                Count(set, n) => {
                    let (labelling, amounts) = self.amounts(set);
                    let rolls = n.checked_mul(self.rolls()).ok_or(TooBig)?;
                    Arc::new(Total::new(self.roll_chain(&labelling)?, amounts, rolls))
                }
                Collect(set) => self.collect(set.as_deref())?,
            })
        })
    }
}

fn figure(distribution: &dyn Distribution, statistic: Statistic) -> Exact<Option<f64>> {
    let extreme = |pick: fn((f64, f64)) -> f64| Ok(distribution.extremes()?.map(pick));
    Ok(Some(match statistic {
        Statistic::Min => return extreme(|(least, _)| least),
        Statistic::Max => return extreme(|(_, most)| most),
        _ if !distribution.is_defined() => return Ok(None),
        Statistic::Mean => distribution.moments(false)?.0,
        Statistic::Sd => distribution.moments(true)?.1,
        Statistic::Quantile(0.0, _) => return extreme(|(least, _)| least),
        Statistic::Quantile(_, 0.0) => return extreme(|(_, most)| most),
        // Each side is compared where it is small, and so accurate.
        Statistic::Quantile(share, rest) => distribution.quantile(&|at_most, above| {
            if share < 0.5 { at_most >= share * (1.0 - TIE) } else { above <= rest * (1.0 + TIE) }
        })?,
        Statistic::Chance(relation, bound) => {
            chance(distribution.split(bound.floor() as i64)?, relation, bound)
        }
    }))
}

/// `split` is at `bound` rounded down.
fn chance(split: Split, relation: Relation, bound: f64) -> f64 {
    let side = |sides: [bool; 3]| -> f64 {
        let parts = [split.below, split.at, split.above].into_iter().zip(sides);
        parts.filter(|&(_, is_in)| is_in).map(|(part, _)| part).sum::<f64>() + 0.0
    };
    let wanted = sides(relation, bound);
    share_of(side(wanted), side(wanted.map(|is_in| !is_in)))
}

/// Whether the values below, at and above `bound` rounded down stand so to `bound`.
fn sides(relation: Relation, bound: f64) -> [bool; 3] {
    let at = if bound.fract() == 0.0 { 0.0 } else { -1.0 };
    [-1.0, at, 1.0].map(|side| relation.holds(side, 0.0))
}

/// The mean and the standard deviation of whole numbers, given with their chances. The squares are
/// taken about a whole number near the mean, so that a tiny spread is not lost in its rounding.
fn moments_of(values: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let sum = |of: &dyn Fn(f64) -> f64| values.clone().map(|(v, p)| of(v) * p).sum::<f64>() + 0.0;
    let centre = sum(&|value| value).round();
    let offset = sum(&|value| value - centre);
    let variance = sum(&|value| (value - centre).powi(2)) - offset * offset;
    (centre + offset, variance.sqrt())
}
