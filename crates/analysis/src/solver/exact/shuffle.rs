//! Closed forms for a plain shuffled bag, whose chain grows with its size.
//!
//! With c of X among N, the others before the first X, between two, and after the last all have one
//! distribution G. A drought is one G, or, once in each bagful, the sum of two.

use super::listed::Listed;
use super::{Distribution, Split, least_where, splits_within};
use crate::solver::chain::Exact;
use crate::{Budget, Model, Shortcut};
use fairdraw::chance::{both, share_of};
use fairdraw::reduce::{Lumped, Target};
use fairdraw::{Step, Table, TableState};
use fairdraw_spec::question::Quantity;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The most other things in a bag whose G is written out.
const MAX_OTHERS: u64 = 3_000_000;

/// A bag's contents by label: in all, and still left.
pub struct Shuffle {
    full: Contents,
    left: Contents,
    budget: Budget,
}

/// Each label with its count.
pub type Contents = Vec<(u32, u64)>;

/// What some draws from a bag come to: all that is `sure`, and a hand of `size` from the `last`.
pub struct Deal {
    pub sure: Contents,
    pub size: u64,
    pub last: Contents,
}

pub fn count(contents: &[(u32, u64)], wanted: impl Fn(u32) -> bool) -> u64 {
    contents.iter().filter(|&&(label, _)| wanted(label)).map(|(_, count)| count).sum()
}

impl Model {
    /// If nothing but one plain bag bears on `labelling`.
    pub(super) fn shuffle(&self, labelling: &[(usize, u32)]) -> Option<Shuffle> {
        self.shuffle_of(&*self.lumped(labelling)?)
    }

    /// If that is all that `lumped` holds.
    pub(super) fn shuffle_of(&self, lumped: &Lumped) -> Option<Shuffle> {
        let ([table @ Table::Bag(bag)], [TableState::Bag(state)]) =
            (&lumped.tables[..], &lumped.start[..])
        else {
            return None;
        };
        let label = |entry: &Target| (lumped.combine)(lumped.root.label, entry.label);
        let labels = || table.items().iter().map(label);
        let is_taken = self.drop.is_none() && self.budget.takes(Shortcut::Shuffle);
        (is_taken && bag.is_shuffle()).then(|| Shuffle {
            full: labels().zip(bag.counts().to_vec()).collect(),
            left: labels().zip(bag.left(state)).collect(),
            budget: self.budget.clone(),
        })
    }
}

impl Shuffle {
    fn size(&self) -> u64 {
        count(&self.full, |_| true)
    }

    /// The long-run chance that the next draws have these labels; `None` is any draw. The window must
    /// be no longer than the bag, so that it holds one refill at most.
    fn window(&self, labels: &[Option<u32>]) -> Option<f64> {
        let size = self.size();
        let length = labels.len();
        let within = |labels: &[Option<u32>]| -> f64 {
            let named: Vec<u32> = labels.iter().flatten().copied().collect();
            let chance = |(drawn, &label): (usize, &u32)| {
                let gone =
                    named[..drawn].iter().filter(|&&earlier| earlier == label).count() as u64;
                count(&self.full, |own| own == label).saturating_sub(gone) as f64
                    / (size - drawn as u64) as f64
            };
            named.iter().enumerate().map(chance).fold(1.0, both)
        };
        let whole = size.checked_sub(length as u64)? + 1;
        let across: f64 = (1..length)
            .map(|refill| both(within(&labels[..refill]), within(&labels[refill..])))
            .sum();
        Some(both(whole as f64 * within(labels) + across, 1.0 / size as f64))
    }

    /// The long-run chances of `past` followed by label 1, and of `past` followed by any other.
    pub fn after(&self, past: &[Option<u32>]) -> Option<[f64; 2]> {
        let mut chances = [0.0; 2];
        for label in BTreeSet::from_iter(self.full.iter().map(|&(label, _)| label)) {
            chances[usize::from(label != 1)] += self.window(&[past, &[Some(label)]].concat())?;
        }
        Some(chances)
    }

    /// The chance that two draws in a row have the same label.
    pub fn repeat(&self) -> f64 {
        let size = self.size();
        let mut same = 0.0;
        let mut different = 0.0;
        for &(_, count) in &self.full {
            let own = count as f64;
            let others = (size - count) as f64;
            same += own * (own - 1.0 + own / size as f64);
            different += own * others * (1.0 + 1.0 / size as f64);
        }
        share_of(same, different)
    }

    /// Every bagful that is drawn to its end gives all that it holds.
    pub fn deal(&self, draws: u64) -> Deal {
        let Some(more) = draws.checked_sub(count(&self.left, |_| true)) else {
            return Deal { sure: Vec::new(), size: draws, last: self.left.clone() };
        };
        let bagfuls = self.full.iter().map(|&(label, count)| (label, more / self.size() * count));
        let sure = self.left.iter().copied().chain(bagfuls).collect();
        Deal { sure, size: more % self.size(), last: self.full.clone() }
    }

    /// X has label 1.
    pub fn distribution(&self, quantity: &Quantity) -> Option<Arc<dyn Distribution>> {
        if let &Quantity::Count(_, draws) = quantity {
            return Some(Arc::new(self.deal(draws).hits().ok()?));
        }
        let others_and_hits = |contents| [0, 1].map(|label| count(contents, |own| own == label));
        let [others, hits] = others_and_hits(&self.full);
        if hits == 0 || !(1..=MAX_OTHERS).contains(&others) {
            return None;
        }
        let gaps = |hits, others, twice, shift| Gaps::new(hits, others, twice, shift, &self.budget);
        Some(match (quantity, others_and_hits(&self.left)) {
            (Quantity::Drought(_), _) => Arc::new(gaps(hits, others, 1.0 / hits as f64, 0)),
            (Quantity::Wait(_, 1), [left, 0]) => Arc::new(gaps(hits, others, 0.0, left + 1)),
            (Quantity::Wait(_, 1), [others, hits]) => Arc::new(gaps(hits, others, 0.0, 1)),
            (Quantity::Streak(_), _) if hits < others => Arc::new(streaks(hits, others)),
            _ => return None,
        })
    }
}

/// A streak of k or more is another draw and then k of X, which may span one refill.
fn streaks(hits: u64, others: u64) -> Listed {
    let size = (hits + others) as f64;
    let longest = (2 * hits).min(1100) as usize;
    let run = |from: f64| -> Vec<f64> {
        let steps = (0..longest)
            .map(|drawn| (hits as f64 - drawn as f64).max(0.0) / (from - drawn as f64).max(1.0));
        let product = |chance: &mut f64, step: f64| {
            *chance *= step;
            Some(*chance)
        };
        [1.0].into_iter().chain(steps).scan(1.0, product).collect()
    };
    let fresh = run(size);
    let after_other = run(size - 1.0);
    let at_least = |k: usize| {
        (size - k as f64) * after_other[k]
            + (0..k).map(|j| after_other[j] * fresh[k - j]).sum::<f64>()
    };
    let tails: Vec<f64> = (1..=longest).map(|k| at_least(k) / at_least(1)).chain([0.0]).collect();
    Listed {
        least: 1,
        chances: tails.windows(2).map(|pair| pair[0] - pair[1]).collect(),
        range: Some((1.0, 2.0 * hits as f64)),
    }
}

/// `shift` plus G, plus a second G with chance `twice`.
struct Gaps {
    /// G, and the chances that it is below and above each value.
    splits: Vec<Split>,
    twice: f64,
    shift: u64,
    hits: f64,
    budget: Budget,
}

impl Gaps {
    fn new(hits: u64, others: u64, twice: f64, shift: u64, budget: &Budget) -> Self {
        let splits = (0..=others).scan(Split { below: 0.0, at: 0.0, above: 1.0 }, |split, gap| {
            let each = split.above / (hits + others - gap) as f64;
            *split = Split {
                below: split.below + split.at,
                at: each * hits as f64,
                above: each * (others - gap) as f64,
            };
            Some(*split)
        });
        Self { splits: splits.collect(), twice, shift, hits: hits as f64, budget: budget.clone() }
    }

    fn once(&self, value: i64) -> Split {
        match usize::try_from(value).map(|gap| self.splits.get(gap)) {
            Err(_) => Split { below: 0.0, at: 0.0, above: 1.0 },
            Ok(None) => Split { below: 1.0, at: 0.0, above: 0.0 },
            Ok(Some(&split)) => split,
        }
    }

    fn most(&self) -> u64 {
        self.shift + (self.splits.len() as u64 - 1) * if self.twice > 0.0 { 2 } else { 1 }
    }
}

impl Distribution for Gaps {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let c = self.hits;
        let others = (self.splits.len() - 1) as f64;
        let twice = self.twice;
        let mean = others / (c + 1.0);
        let variance = mean * c * (others + c + 1.0) / ((c + 1.0) * (c + 2.0));
        Ok((
            self.shift as f64 + mean * (1.0 + twice),
            (variance * (1.0 + twice) + twice * (1.0 - twice) * mean * mean).sqrt(),
        ))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        Ok(Some((self.shift as f64, self.most() as f64)))
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        Ok(true)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let value = value.max(-1) - self.shift as i64;
        let mut all = self.once(value).scaled(1.0 - self.twice);
        for (first, gap) in self.splits.iter().zip(0..=value) {
            if self.twice == 0.0 || first.at == 0.0 {
                break;
            }
            all = all.plus(self.once(value - gap).scaled(self.twice * first.at));
        }
        self.budget.spend(value.clamp(0, self.splits.len() as i64) as usize);
        Ok(Split { above: all.above + self.twice * self.once(value).above, ..all })
    }

    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        splits_within(self, values, &self.budget)
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        least_where(self.most(), |value| {
            self.split(value as i64).map(|split| reached(split.below + split.at, split.above))
        })
    }
}
