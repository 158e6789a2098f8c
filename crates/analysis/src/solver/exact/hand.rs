//! What the first draws from a plain bag hold, in whatever order they came.
//!
//! How many of one label a hand has is hypergeometric, and so is how many of the next it has in the
//! places that remain. So a hand is a drop with one roll for each label, and a small chain.

use super::Total;
use super::listed::Listed;
use super::shuffle::{Deal, count};
use crate::solver::chain::{Chain, Exact, Graph, TooBig};
use crate::{Budget, Model};
use fairdraw::chance::FAINTEST;
use fairdraw::{Amount, Gift};
use indexmap::IndexSet;
use std::ops::RangeInclusive;

impl Model {
    /// `None` unless nothing but one plain bag bears on the worth of so many draws.
    pub(super) fn worth_of_hand(&self, draws: u64) -> Option<Total> {
        let values = self.values().ok()?;
        let lumped = self.source.lumped(&self.labels_for(&values.lens))?;
        let deal = self.shuffle_of(&lumped)?.deal(draws);
        deal.worth(values.by_label.clone(), &self.budget).ok()
    }
}

impl Deal {
    /// How many have label 1.
    pub fn hits(&self) -> Exact<Listed> {
        let [others, hits] = [0, 1].map(|label| count(&self.last, |own| own == label));
        let sure = count(&self.sure, |label| label == 1);
        let (listed, possible) = hypergeometric(self.size, others, hits)?;
        let range = ((sure + possible.start()) as f64, (sure + possible.end()) as f64);
        Ok(Listed { least: listed.least + sure as i64, range: Some(range), ..listed })
    }

    /// `values` are by label.
    fn worth(&self, mut values: Vec<i64>, budget: &Budget) -> Exact<Total> {
        let add = |total: i64, &(label, count): &(u32, u64)| {
            total.checked_add(values[label as usize].checked_mul(count.try_into().ok()?)?)
        };
        // The first roll gives one thing, which is worth all that is sure.
        let sure = Gift { ends: false, ..Gift::draw(values.len() as u32) };
        values.push(self.sure.iter().try_fold(0, add).ok_or(TooBig)?);
        let mut gifts = IndexSet::from([sure]);

        let after = |place: usize| count(&self.last[place + 1..], |_| true);
        budget.afford(self.last.len().saturating_pow(2))?;
        let others = Vec::from_iter((0..self.last.len()).map(after));
        // A state is the place of the next label, and the draws still to be made.
        let start = (None, self.size);
        let (graph, _) = Graph::explore([start], budget.states(), budget, |&state, edges| {
            let (Some(place), draws) = state else {
                edges.push((Some((Some(0), self.size)), 0, 1.0));
                return Ok(());
            };
            let (label, copies): (u32, u64) = self.last[place];
            let (listed, possible) = hypergeometric(draws, others[place], copies)?;
            if possible.end() - possible.start() > budget.states() as u64 {
                return Err(TooBig);
            }
            let ends = place + 1 == self.last.len();
            for taken in possible {
                let gift = Gift { item: 0, label, amount: Amount::of(taken), ends };
                let next = if ends { start } else { (Some(place + 1), draws - taken) };
                let chance = listed.chance_of(taken as i64).max(FAINTEST);
                edges.push((Some(next), gifts.insert_full(gift).0 as u32, chance));
            }
            Ok(())
        })?;
        let mut chain = Chain::new(graph, false, budget);
        chain.gifts = gifts.into_iter().collect();
        Total::new(chain.into(), Some(values), Some(1))
    }
}

/// The chance of each number of `hits` in so many draws, and the numbers that are possible.
fn hypergeometric(draws: u64, others: u64, hits: u64) -> Exact<(Listed, RangeInclusive<u64>)> {
    let (least, most) = (draws.saturating_sub(others), draws.min(hits));
    let [draws, others, hits] = [draws, others, hits].map(|count| count as f64);
    let mode = ((draws + 1.0) * (hits + 1.0) / (others + hits + 2.0)).floor();
    let ratio = |k: f64| (hits - k) * (draws - k) / ((k + 1.0) * (others - draws + k + 1.0));
    Ok((Listed::about_mode(mode.clamp(least as f64, most as f64), ratio)?, least..=most))
}
