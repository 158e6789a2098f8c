//! What follows what.

use super::memory::Dependence;
use super::{Detail, Figure, Painter};
use crate::solver::sampled::Probe;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// An item is favoured after another if it is this much likelier than usual, and than after most.
const OVER_USUAL: f64 = 1.25;
const OVER_MOST: f64 = 1.15;

#[derive(Clone, Debug, Serialize)]
pub struct Transitions {
    pub order: usize,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Oldest first.
    pub after: Vec<String>,
    /// The chance of each column next.
    pub next: Vec<Figure>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Favour {
    pub after: String,
    pub item: String,
    /// The draws between the two: 0 or 1.
    pub between: usize,
    pub chance: f64,
    /// The item's rate over all draws.
    pub usual: f64,
}

/// Items that lead round to each other.
#[derive(Clone, Debug, Serialize)]
pub struct Loop {
    pub items: Vec<String>,
    pub between: usize,
    /// Whether each favours just the next in `items`, rather than several of them.
    pub is_ring: bool,
}

impl Painter<'_> {
    pub(super) fn transitions(&self, details: &[Detail], memory: Dependence) -> Transitions {
        let (size, order) = (details.len(), self.layout.order);
        let row = |number: usize| {
            let past: Vec<usize> =
                (0..order as u32).rev().map(|digit| number / size.pow(digit) % size).collect();
            let can_come = past.iter().all(|&place| details[place].rate.value() != Some(0.0));
            let cell = |next: usize| match memory {
                Dependence::Draws(0) if can_come && !self.simulating => details[next].rate,
                _ => self.figure(&Probe::Next([&past[..], &[next]].concat())),
            };
            Row {
                after: past.iter().map(|&place| self.label(place)).collect(),
                next: (0..size).map(cell).collect(),
            }
        };
        let mut rows: Vec<Row> = (0..size.pow(order as u32)).map(row).collect();
        rows.retain(|row| row.next.iter().any(|cell| cell.value().is_some()));
        Transitions { order, columns: (0..size).map(|place| self.label(place)).collect(), rows }
    }

    pub(super) fn favours(&self, details: &[Detail]) -> Vec<Favour> {
        let mut favours = Vec::new();
        for (between, (next, detail)) in
            (0..2).flat_map(|b| details.iter().enumerate().map(move |d| (b, d)))
        {
            let probe = |after| {
                if between == 0 {
                    Probe::Next(vec![after, next])
                } else {
                    Probe::NextButOne(after, next)
                }
            };
            let column: Vec<Figure> =
                (0..details.len()).map(|after| self.figure(&probe(after))).collect();
            // Most rules treat an item's own repeat specially, so that is no guide to what is usual.
            let others = column.iter().enumerate().filter(|&(after, _)| after != next);
            let mut others: Vec<f64> = others.filter_map(|(_, figure)| figure.value()).collect();
            others.sort_by(f64::total_cmp);
            let (Some(&typical), Some(usual)) =
                (others.get(others.len().saturating_sub(1) / 2), detail.rate.value())
            else {
                continue;
            };
            for (after, figure) in column.iter().enumerate() {
                let interval = figure.answer.interval.or(figure
                    .counted
                    .filter(|_| !figure.answer.is_exact())
                    .and_then(|c| c.interval));
                let surely = |chance: f64| interval.map_or(chance, |[low, _]| 2.0 * low - chance);
                if let Some(chance) = figure.value().filter(|&chance| {
                    surely(chance) > (OVER_USUAL * usual).max(OVER_MOST * typical)
                }) {
                    favours.push((
                        between,
                        after,
                        Favour {
                            after: self.label(after),
                            item: self.label(next),
                            between,
                            chance,
                            usual,
                        },
                    ));
                }
            }
        }
        favours.sort_by_key(|&(between, after, _)| (between, after));
        favours.into_iter().map(|(.., favour)| favour).collect()
    }
}

pub(super) fn loops(favours: &[Favour]) -> Vec<Loop> {
    let mut loops: Vec<Loop> = Vec::new();
    for between in 0..2 {
        let mut leads = BTreeMap::<&str, BTreeSet<&str>>::new();
        for favour in favours.iter().filter(|f| f.between == between && f.after != f.item) {
            leads.entry(&favour.after).or_default().insert(&favour.item);
        }
        // All that each item leads to, in the order in which it is reached.
        let reach = |from: &str| {
            let mut reached: indexmap::IndexSet<&str> =
                leads.get(from).into_iter().flatten().copied().collect();
            for next in 0.. {
                let Some(item) = reached.get_index(next) else { break };
                reached.extend(leads.get(item).into_iter().flatten());
            }
            reached
        };
        for &first in leads.keys() {
            let mut items: Vec<&str> =
                reach(first).into_iter().filter(|item| reach(item).contains(first)).collect();
            let Some(own) = items.iter().position(|&item| item == first) else { continue };
            items.rotate_left(own);
            let is_ring = items.len() > 2
                && items.iter().all(|i| leads[i].iter().filter(|n| items.contains(n)).count() == 1);
            if !is_ring {
                items.sort_unstable();
            }
            let known = loops
                .iter()
                .any(|known| items.iter().all(|&item| known.items.contains(&item.into())));
            loops.extend((!known).then(|| Loop {
                items: items.into_iter().map(Into::into).collect(),
                between,
                is_ring,
            }));
        }
    }
    loops
}
