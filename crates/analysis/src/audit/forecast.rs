//! The odds before each draw, and the evidence that is gathered by holding the draw against them.

use super::contexts::{Contexts, Sorter};
use super::evidence::{Evidence, Watcher};
use super::filter::Belief;
use super::view::{Outcomes, View};
use crate::audit::log::Log;

/// Up to this many outcomes each have their own tests of order. Of more, the likeliest do.
const MAX_GROUPS: usize = 24;
const POOLED_GROUPS: usize = 12;

/// The outcomes as the tests of order see them.
#[derive(Clone)]
pub struct Groups {
    of_outcome: Vec<u8>,
    /// The outcome that each stands for, or `None` for all the others.
    pub outcomes: Vec<Option<usize>>,
}

impl Groups {
    fn new(outcomes: &Outcomes) -> Self {
        let alone: Vec<Option<usize>> = if outcomes.len() <= MAX_GROUPS {
            (0..outcomes.len()).map(Some).collect()
        } else {
            outcomes
                .commonest
                .iter()
                .copied()
                .take(POOLED_GROUPS - 1)
                .map(Some)
                .chain([None])
                .collect()
        };
        let mut of_outcome = vec![alone.len() as u8 - 1; outcomes.len()];
        for (&outcome, group) in alone.iter().flatten().zip(0..) {
            of_outcome[outcome] = group;
        }
        Self { of_outcome, outcomes: alone }
    }

    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    fn of(&self, outcome: u32) -> usize {
        self.of_outcome[outcome as usize].into()
    }
}

/// What every forecast of a view starts from.
pub struct Odds<'a> {
    view: &'a View,
    pub groups: Groups,
    /// The chance of each group in each state.
    by_state: Vec<f64>,
    /// The chance that a draw was mistyped.
    slip: f64,
}

impl<'a> Odds<'a> {
    pub fn new(view: &'a View, slip: f64) -> Self {
        let groups = Groups::new(&view.outcomes);
        let mut by_state = vec![0.0; view.graph().len() * groups.len()];
        for (state, edge) in view.graph().edges() {
            by_state[state as usize * groups.len() + groups.of(edge.label)] += edge.chance;
        }
        Self { view, groups, by_state, slip }
    }

    /// How often each outcome was due in all, from the time spent in each state.
    pub fn expected(&self, occupancy: &[f64], draws: f64) -> Vec<f64> {
        let guesses = self.view.outcomes.guesses.iter();
        let mut expected = Vec::from_iter(guesses.map(|guess| draws * self.slip * guess));
        for (state, edge) in self.view.graph().edges() {
            expected[edge.label as usize] +=
                (1.0 - self.slip) * occupancy[state as usize] * edge.chance;
        }
        expected
    }
}

/// All that the tests need of some runs.
pub struct Gathered {
    pub evidence: Evidence,
    pub contexts: Contexts,
    /// The time spent in each state.
    pub occupancy: Vec<f64>,
}

impl Gathered {
    pub fn add(&mut self, later: &Self) {
        self.evidence.add(&later.evidence);
        self.contexts.add(&later.contexts);
        for (sum, more) in self.occupancy.iter_mut().zip(&later.occupancy) {
            *sum += more;
        }
    }
}

pub struct Forecaster<'a> {
    odds: &'a Odds<'a>,
    pub watcher: Watcher,
    pub sorter: Sorter,
    occupancy: Vec<f64>,
    /// For each group, the chance of being written by mistake; and of being written at all, next.
    mistyped: Vec<f64>,
    chances: Vec<f64>,
}

impl<'a> Forecaster<'a> {
    pub fn new(odds: &'a Odds<'a>, log: &Log, draws: usize) -> Self {
        let Odds { view, groups, slip, .. } = odds;
        let mut mistyped = vec![0.0; groups.len()];
        for (outcome, guess) in (0..).zip(&view.outcomes.guesses) {
            mistyped[groups.of(outcome)] += slip * guess;
        }
        let mirror = (groups.len() == 2).then(|| view.outcomes.commonest[0]);
        Self {
            odds,
            watcher: Watcher::new(groups.len(), view.outcomes.len(), draws),
            sorter: Sorter::new(groups.len(), mirror, log.settings().len().max(1)),
            occupancy: vec![0.0; view.graph().len()],
            chances: mistyped.clone(),
            mistyped,
        }
    }

    /// Takes the last of `labels`.
    #[inline]
    pub fn watch(&mut self, belief: &Belief, labels: &[u32]) {
        let Odds { view, groups, by_state, slip } = self.odds;
        self.chances.copy_from_slice(&self.mistyped);
        for &(state, weight) in &belief.live {
            self.occupancy[state as usize] += weight;
            let row = &by_state[state as usize * groups.len()..][..groups.len()];
            for (chance, odds) in self.chances.iter_mut().zip(row) {
                *chance += (1.0 - slip) * weight * odds;
            }
        }
        let chance_of = |label: u32| {
            (1.0 - slip) * belief.chance(label) + slip * view.outcomes.guesses[label as usize]
        };
        let group = groups.of(labels[labels.len() - 1]);
        self.watcher.watch(labels, group, &self.chances, chance_of);
        self.sorter.watch(group, &self.chances);
    }

    pub fn finish(self) -> Gathered {
        Gathered {
            evidence: self.watcher.finish(),
            contexts: self.sorter.finish(),
            occupancy: self.occupancy,
        }
    }
}
