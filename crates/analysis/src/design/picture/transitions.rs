//! What follows what.

use super::memory::Dependence;
use super::{Detail, Figure, Painter};
use crate::solver::sampled::Probe;
use indexmap::IndexSet;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// An item is favoured after another if it is this much likelier than usual, and than after most.
const OVER_USUAL: f64 = 1.25;
const OVER_MOST: f64 = 1.15;

/// The odds of each item in focus, after each short history.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Transitions {
    /// The length of a history.
    pub order: usize,
    /// The items that can come next.
    pub columns: Vec<String>,
    /// The histories that occur.
    pub rows: Vec<TransitionRow>,
}

/// The odds after one history.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TransitionRow {
    /// Oldest first.
    pub after: Vec<String>,
    /// The chance of each column next.
    pub next: Vec<Figure>,
}

/// An item that is clearly likelier after another.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Favour {
    /// The earlier one.
    pub after: String,
    /// The later one.
    pub item: String,
    /// The draws between the two: 0 or 1.
    pub between: usize,
    /// The later one's chance then.
    pub chance: f64,
    /// The item's rate over all draws.
    pub usual: f64,
}

/// Items that lead round to each other.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Loop {
    /// In the order of the ring, or else by name.
    pub items: Vec<String>,
    /// The draws between each two: 0 or 1.
    pub between: usize,
    /// Whether each favours just the next in `items`, rather than several of them.
    pub is_ring: bool,
}

impl Painter<'_> {
    pub(super) fn transitions(&self, details: &[Detail], memory: Dependence) -> Transitions {
        let size = details.len();
        let order = self.layout.order;
        let row = |number: usize| {
            let past: Vec<usize> =
                (0..order as u32).rev().map(|digit| number / size.pow(digit) % size).collect();
            let can_come = past.iter().all(|&place| details[place].rate.value() != Some(0.0));
            let cell = |next: usize| match memory {
                Dependence::Draws(0) if can_come && !self.is_simulation => details[next].rate,
                _ => self.figure(&Probe::Next([&past[..], &[next]].concat())),
            };
            TransitionRow {
                after: past.iter().map(|&place| self.name(place)).collect(),
                next: (0..size).map(cell).collect(),
            }
        };
        let mut rows: Vec<TransitionRow> = (0..size.pow(order as u32)).map(row).collect();
        rows.retain(|row| row.next.iter().any(|cell| cell.value().is_some()));
        Transitions { order, columns: (0..size).map(|place| self.name(place)).collect(), rows }
    }

    pub(super) fn favours(&self, details: &[Detail]) -> Vec<Favour> {
        let mut favours = Vec::new();
        for between in 0..2 {
            let mut found = Vec::new();
            for (next, detail) in details.iter().enumerate() {
                found.extend(self.favouring(next, detail, between));
            }
            found.sort_by_key(|&(after, _)| after);
            favours.extend(found.into_iter().map(|(_, favour)| favour));
        }
        favours
    }

    /// The places of the items that favour the one at `next`, each with how.
    fn favouring(&self, next: usize, detail: &Detail, between: usize) -> Vec<(usize, Favour)> {
        let probe = |after| match between {
            0 => Probe::Next(vec![after, next]),
            _ => Probe::NextButOne(after, next),
        };
        let column: Vec<Figure> =
            (0..self.layout.focus.len()).map(|after| self.figure(&probe(after))).collect();
        // Most rules treat an item's own repeat specially, so that is no guide to what is usual.
        let others = column.iter().enumerate().filter(|&(after, _)| after != next);
        let mut others: Vec<f64> = others.filter_map(|(_, figure)| figure.value()).collect();
        others.sort_by(f64::total_cmp);
        let median = others.get(others.len().saturating_sub(1) / 2);
        let (Some(median), Some(usual)) = (median, detail.rate.value()) else { return Vec::new() };
        let bar = (OVER_USUAL * usual).max(OVER_MOST * median);

        let favour = |(after, figure): (usize, &Figure)| {
            let chance = figure.value()?;
            let surely = figure.nearest_to(bar)?;
            let item = self.name(next);
            (surely > bar)
                .then(|| (after, Favour { after: self.name(after), item, between, chance, usual }))
        };
        column.iter().enumerate().filter_map(favour).collect()
    }
}

pub(super) fn loops(favours: &[Favour]) -> Vec<Loop> {
    let mut loops: Vec<Loop> = Vec::new();
    for between in 0..2 {
        let leads = Leads::of(favours, between);
        for found in leads.0.keys().filter_map(|first| leads.loop_through(first, between)) {
            let covers = |known: &Loop| found.items.iter().all(|item| known.items.contains(item));
            if !loops.iter().any(covers) {
                loops.push(found);
            }
        }
    }
    loops
}

/// The other items that each one favours.
struct Leads<'a>(BTreeMap<&'a str, BTreeSet<&'a str>>);

impl<'a> Leads<'a> {
    fn of(favours: &'a [Favour], between: usize) -> Self {
        let mut leads = BTreeMap::<&str, BTreeSet<&str>>::new();
        for favour in favours {
            if favour.between == between && favour.after != favour.item {
                leads.entry(&favour.after).or_default().insert(&favour.item);
            }
        }
        Self(leads)
    }

    fn after(&self, item: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.0.get(item).into_iter().flatten().copied()
    }

    /// All that an item leads to, nearest first.
    fn reach(&self, from: &str) -> IndexSet<&'a str> {
        let mut reached: IndexSet<&str> = self.after(from).collect();
        let mut next = 0;
        while let Some(item) = reached.get_index(next) {
            reached.extend(self.after(item));
            next += 1;
        }
        reached
    }

    fn loop_through(&self, first: &str, between: usize) -> Option<Loop> {
        let mut items = Vec::from_iter(self.reach(first));
        items.retain(|item| self.reach(item).contains(first));
        let own = items.iter().position(|&item| item == first)?;
        items.rotate_left(own);
        let has_one_way_on =
            |item: &&str| self.after(item).filter(|next| items.contains(next)).count() == 1;
        let is_ring = items.len() > 2 && items.iter().all(has_one_way_on);
        if !is_ring {
            items.sort_unstable();
        }
        Some(Loop { items: items.into_iter().map(Into::into).collect(), between, is_ring })
    }
}
