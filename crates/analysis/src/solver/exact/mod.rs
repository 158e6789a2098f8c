//! Exact answers. `None` is a figure that is undefined.

mod acyclic;
mod attained;
mod capped;
mod clocks;
mod collect;
mod coupons;
mod factors;
mod generating;
mod hand;
mod limits;
mod listed;
mod longest;
mod no_repeats;
mod order;
mod passage;
mod possible;
mod presence;
mod rates;
mod renewal;
mod saddle;
mod shuffle;
mod sparse;
mod squaring;
mod stepper;
mod summaries;
mod tgm3;
mod total;
mod windows;
mod yields;

pub use passage::Passage;
pub use presence::{Presence, table_presence};
pub use rates::{Rates, rates_by_formula, table_rates};
pub use total::Total;

use super::{Allowance, Answer};
use crate::solver::Cache;
use crate::solver::chain::{Exact, FAINT, TooBig, Union};
use crate::solver::model::Labelling;
use crate::solver::tally::Tally;
use crate::{Budget, Model, Shortcut};
use fairdraw::Step;
use fairdraw::chance::share_of;
use fairdraw_spec::question::{Quantity, Question, Relation, Set, Statistic, Stretch, TIE};
use longest::{Longest, Run};
use renewal::Renewal;
use std::sync::{Arc, OnceLock};

/// The most values in a table of chances.
pub const MAX_LISTED: usize = 200_000;
/// A distribution with up to so many values is listed whole, however thin its tails.
const SHORT: f64 = 200.0;

/// The chances that a value is below, at and above some whole number. Each is accurate by itself.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub below: f64,
    pub at: f64,
    pub above: f64,
}

impl Split {
    /// At each of some values in a row, from their `chances` and those of all below and above them.
    fn each(mut below: f64, chances: &[f64], mut above: f64) -> Vec<Self> {
        let mut splits = Vec::with_capacity(chances.len());
        for &at in chances {
            splits.push(Self { below, at, above: 0.0 });
            below += at;
        }
        for split in splits.iter_mut().rev() {
            split.above = above;
            above += split.at;
        }
        splits
    }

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

    /// The chance that it has no end.
    fn endless(&self) -> Exact<f64> {
        Ok(0.0)
    }

    /// The values that have any chance, each with it, rising. Those in either `tail` may be left out.
    fn table(&self, tail: f64) -> Exact<Vec<(i64, f64)>> {
        let endless = self.endless()?;
        if !self.is_defined() || endless >= 1.0 - tail {
            return Ok(Vec::new());
        }
        let (low, high) = match self.range() {
            Ok((least, most)) if most - least <= SHORT => (least, most),
            _ => (
                self.quantile(&|at_most, _| at_most >= tail)?,
                self.quantile(&|_, above| above <= endless * (1.0 + TIE) + tail)?,
            ),
        };
        if high.is_infinite() || high - low >= MAX_LISTED as f64 {
            return Err(TooBig);
        }
        let values = Vec::from_iter(low as i64..=high as i64);
        let chances = self.splits(&values)?.into_iter().map(|split| split.at);
        Ok(values.into_iter().zip(chances).filter(|&(_, chance)| chance > 0.0).collect())
    }
}

/// Splits each value by itself, until that has taken a budget's worth of steps.
fn splits_within(
    distribution: &impl Distribution,
    values: &[i64],
    budget: &Budget,
) -> Exact<Vec<Split>> {
    let allowance = budget.allowance();
    values
        .iter()
        .map(|&value| if allowance.is_left() { distribution.split(value) } else { Err(TooBig) })
        .collect()
}

/// The least of the likeliest. No value in a tail is likelier than that whole tail.
fn mode(distribution: &dyn Distribution) -> Exact<f64> {
    for tail in [1e-3, 1e-6] {
        let table = distribution.table(tail)?;
        let highest =
            table.iter().map(|&(_, chance)| chance).fold(distribution.endless()?, f64::max);
        if highest > 2.0 * tail {
            let likeliest = table.iter().find(|&&(_, chance)| chance >= highest * (1.0 - TIE));
            return Ok(likeliest.map_or(f64::INFINITY, |&(value, _)| value as f64));
        }
    }
    Err(TooBig)
}

type Shared = Exact<Arc<dyn Distribution>>;

#[derive(Default)]
pub struct Caches {
    distributions: Cache<(Labelling, Quantity), Shared>,
    rates: OnceLock<Exact<Rates>>,
    node_rates: Cache<usize, Exact<Rates>>,
    set_rates: Cache<Set, Exact<f64>>,
    /// By some past draws: the chance of those and then each item.
    sequels: Cache<Vec<Option<Set>>, Arc<[f64]>>,
    presence: OnceLock<Vec<Presence>>,
    yields: OnceLock<Option<yields::Yields>>,
    tgm3: OnceLock<Option<Arc<tgm3::Droughts>>>,
}

impl Model {
    /// A chance is 0 or 1, and a mean or a deviation 0, only where nothing else is possible.
    pub(crate) fn solve(&self, question: &Question) -> Exact<Option<f64>> {
        if let Some(value) = self.yields().and_then(|yields| yields.answer(question, &self.names)) {
            return Ok(Some(value));
        }
        if let Some(value) = self.settled_by_limits(question) {
            return Ok(Some(value));
        }
        match question {
            Question::Rate(set, after) if after.is_empty() => self.rate(set).map(Some),
            Question::Rate(set, after) => self.rate_after(set, after),
            Question::Repeat => self.repeat().map(Some),
            Question::Number(_) | Question::Arithmetic(..) => {
                Ok(self.solve_rounded(question)?.map(|rounded| rounded.value))
            }
            Question::Of(statistic, quantity) => match self.closed_form(*statistic, quantity) {
                Some(value) => Ok(Some(value)),
                None => self
                    .figure(*statistic, quantity)
                    .or_else(|TooBig| self.attained(*statistic, quantity).map(Some).ok_or(TooBig)),
            },
        }
    }

    /// Exact while the allowance lasts, and otherwise unknown.
    pub(crate) fn answer_within(&self, allowance: Allowance, question: &Question) -> Answer {
        if !allowance.is_left() {
            return Answer::UNKNOWN;
        }
        self.solve(question).map_or(Answer::UNKNOWN, Answer::exact)
    }

    fn figure(&self, statistic: Statistic, quantity: &Quantity) -> Exact<Option<f64>> {
        let unit = self.unit_of(quantity)?;
        let (in_units, convert) = unit.restate(statistic);
        let value = figure(&*self.distribution(quantity)?, in_units)?;
        value.map(|value| self.vetted(convert(value), statistic, quantity)).transpose()
    }

    /// What a single table knows of itself, however many states it has.
    fn closed_form(&self, statistic: Statistic, quantity: &Quantity) -> Option<f64> {
        let (Statistic::Max | Statistic::Mean, Quantity::Drought(set) | Quantity::Wait(set, 1)) =
            (statistic, quantity)
        else {
            return None;
        };
        if self.drop.is_some() || !self.budget.takes(Shortcut::Formulas) {
            return None;
        }
        let lumped = self.lumped(&self.plain_labelling(set)?)?;
        let ([table], root) = (&lumped.tables[..], lumped.root) else { return None };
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

    /// In whole numbers of the quantity's [unit](Self::unit_of).
    pub(crate) fn distribution(&self, quantity: &Quantity) -> Shared {
        self.exact.distributions.get(self.likeness(quantity), || self.find_distribution(quantity))
    }

    /// What questions about symmetric items have in common.
    fn likeness(&self, quantity: &Quantity) -> (Labelling, Quantity) {
        use Quantity::{Drought, LongestDrought, LongestStreak, Streak, Wait};
        let mut shape = quantity.clone();
        if let Drought(set)
        | Streak(set)
        | Wait(set, _)
        | LongestDrought(set, _)
        | LongestStreak(Some(set), _) = &mut shape
            && let Some(labelling) = self.plain_labelling(set)
        {
            *set = Set::default();
            return (self.canonical(&labelling), shape);
        }
        (Labelling::new(), shape)
    }

    fn find_distribution(&self, quantity: &Quantity) -> Shared {
        use Quantity::{Amount, Collect, Count, Drought, LongestDrought, LongestStreak};
        use Quantity::{Plan, Score, Streak, Wait, Worth};
        if let Drought(set) | Streak(set) | Wait(set, 1) | Count(set, _) = quantity
            && let Some(bag) =
                self.plain_labelling(set).and_then(|labelling| self.shuffle(&labelling))
            && let Some(closed) = bag.distribution(quantity)
        {
            return Ok(closed);
        }
        if let Some(droughts) = self.tgm3_droughts(quantity) {
            return Ok(droughts);
        }
        if let Some(factors) = self.factors(quantity) {
            return Ok(Arc::new(factors));
        }
        let chain = |set: &Set| self.events(&[set]);
        Ok(match quantity {
            Drought(set) => Arc::new(Passage::drought(&*chain(set)?)?),
            Streak(set) => Arc::new(Passage::streak(&*chain(set)?)?),
            Wait(set, times) => return self.wait(set, *times),
            LongestDrought(set, n) => Arc::new(Longest::new(chain(set)?, Run::Of(0), *n)),
            LongestStreak(Some(set), n) => Arc::new(Longest::new(chain(set)?, Run::Of(1), *n)),
            LongestStreak(None, n) => {
                Arc::new(Longest::new(self.chain(&self.identity())?, Run::Same, *n))
            }
            Amount(set) => Arc::new(self.total_of(set, None)?),
            Count(set, n) => Arc::new(self.total_of(set, Some(*n))?),
            Worth(Some(n)) if let Some(hand) = self.worth_of_hand(*n) => Arc::new(hand),
            Worth(n) => {
                let values = self.values()?;
                Arc::new(Total::new(self.steps(&values.lens)?, Some(values.by_label.clone()), *n)?)
            }
            Collect(collection) => return self.collect(&self.members(collection)?),
            Plan(stretches) => Arc::new(self.planned(stretches)?),
            Score(..) => return Err(TooBig),
        })
    }

    fn wait(&self, set: &Set, times: u64) -> Shared {
        let chain = self.tallied(&Tally::new(self, &[(set, times)])?)?;
        Ok(match Renewal::new(&chain, times) {
            Some(renewal) => Arc::new(renewal),
            None => Arc::new(Passage::wait(&chain, times)?),
        })
    }

    fn total_of(&self, set: &Set, units: Option<u64>) -> Exact<Total> {
        let tally = Tally::new(self, &[(set, 1 << 53)])?;
        // A joint counts once a drop, so it takes whole drops to see it.
        let chain =
            if tally.is_plain() { self.steps(&tally.lens())? } else { self.tallied(&tally)? };
        Total::new(chain, None, units)
    }

    fn planned(&self, stretches: &[Stretch]) -> Exact<Passage> {
        let steps = self.plan(stretches)?.explore(self.budget.states(), &self.budget)?;
        Passage::wait(&if self.drop.is_some() { steps.folded(&Union)? } else { steps }, 1)
    }
}

fn figure(distribution: &dyn Distribution, statistic: Statistic) -> Exact<Option<f64>> {
    let extreme = |pick: fn((f64, f64)) -> f64| Ok(distribution.extremes()?.map(pick));
    Ok(Some(match statistic {
        Statistic::Min => return extreme(|(least, _)| least),
        Statistic::Max => return extreme(|(_, most)| most),
        _ if !distribution.is_defined() => return Ok(None),
        Statistic::Mean => distribution.moments(false)?.0,
        Statistic::Mode => mode(distribution)?,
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
