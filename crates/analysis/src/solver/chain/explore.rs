//! Lists every state that a walk can reach, nearest first.
//!
//! The cores follow the branches of a share of each round's states, and the new states are then
//! numbered in order. So the chain is the same on any number of cores.

use super::branches::Brancher;
use super::cores::{side_by_side, threads_for};
use super::graph::{EDGE_COST, Keys};
use super::numbering::{Key, Numbering, Packed};
use super::{Chain, Edge, Exact, Graph, TooBig};
use crate::solver::Budget;
use crate::solver::walk::Walk;
use fairdraw::Gift;
use std::collections::VecDeque;

/// The most steps in one round.
const ROUND_STEPS: usize = 10_000_000;

/// Runs the step down every branch from every state, unless there are more than `states`.
pub fn explore<W: Walk>(walk: &W, states: usize, budget: &Budget) -> Exact<Chain> {
    let size = walk.size();
    if size.states > states as f64 {
        return Err(TooBig);
    }
    budget.afford((size.states as usize).saturating_mul(2 * size.cost))?;
    let mut found = Found::new(walk);
    let mut scouts = Vec::new();
    let mut work = budget.work();
    while !found.open.is_empty() {
        let steps_a_state =
            work.steps().checked_div(found.graph.len()).unwrap_or(ROUND_STEPS).max(1);
        let round = found.open.len().min(ROUND_STEPS.div_ceil(steps_a_state));
        // The first few states are a poor guide to the rest.
        let threads = threads_for((round * steps_a_state).min(work.steps() / 2));
        scouts.resize_with(scouts.len().max(threads), || Scout::new(walk, size.cost, budget));
        let scouts = found.send(&mut scouts[..threads], round);

        // What a round that gives up has cost depends on how it was shared out, so that is not charged.
        let steps = scouts.iter().map(|scout| scout.steps).sum();
        let outcome = scouts.iter().try_for_each(|scout| scout.outcome);
        if steps > budget.steps() || outcome.is_ok() {
            work.add(steps)?;
        }
        outcome?;
        scouts.iter_mut().for_each(|scout| found.take_in(scout));
        if found.numbering.len() > states || !found.graph.fits(budget) {
            return Err(TooBig);
        }
        if found.looks_hopeless(&mut scouts[0], work.steps(), budget.steps() - work.steps()) {
            return Err(TooBig);
        }
    }
    budget.spend(EDGE_COST * found.graph.size());
    let gifts = found.gifts.into_iter().collect();
    Ok(Chain { gifts, ..Chain::new(found.graph, walk.is_cut(), budget) })
}

/// The chain so far.
struct Found<W: Walk> {
    numbering: Numbering<W::State>,
    /// The states that have a number, and no row yet.
    open: VecDeque<W::State>,
    graph: Graph,
    gifts: Keys<Gift>,
}

impl<W: Walk> Found<W> {
    fn new(walk: &W) -> Self {
        let mut start = walk.start();
        walk.canonical(&mut start);
        let mut packed = Packed::default();
        let key = packed.push(&start);
        let mut numbering = Numbering::new(walk.is_hashed_whole());
        numbering.add(&start, &packed, &key);
        Self { numbering, open: [start].into(), graph: Graph::default(), gifts: Keys::default() }
    }

    /// Shares out the next `round` of the open states, and returns the scouts that got any.
    fn send<'a, 'w>(
        &mut self,
        scouts: &'a mut [Scout<'w, W>],
        round: usize,
    ) -> &'a mut [Scout<'w, W>] {
        let states = &self.open.make_contiguous()[..round];
        let shares = states.chunks(round.div_ceil(scouts.len()));
        let scouts = &mut scouts[..shares.len()];
        let numbering = &self.numbering;
        side_by_side(scouts.iter_mut().zip(shares), |(scout, states)| {
            scout.follow(states, numbering)
        });
        self.open.drain(..round);
        scouts
    }

    /// Whether the open states alone would take more steps than are `left`, going both by those so
    /// far and by the newest.
    fn looks_hopeless(&self, scout: &mut Scout<W>, spent: usize, left: usize) -> bool {
        let is_too_much =
            |steps_a_state: usize| steps_a_state.saturating_mul(self.open.len()) > left;
        is_too_much(spent / self.graph.len())
            && self.open.back().is_some_and(|newest| is_too_much(scout.steps_of(newest)))
    }

    /// Adds a row for each state that a scout has followed.
    fn take_in(&mut self, scout: &mut Scout<W>) {
        let mut branches = scout.branches.drain(..);
        for width in scout.widths.drain(..) {
            let edge = |(next, gift, chance): Branch<W::State>| {
                let to = match next {
                    Next::Known(number) => number,
                    Next::New(state, key) => {
                        self.numbering.find(&state, &scout.packed, &key).unwrap_or_else(|| {
                            let number = self.numbering.add(&state, &scout.packed, &key);
                            self.open.push_back(state);
                            number
                        })
                    }
                };
                let label =
                    if W::MAKES_DROPS { self.gifts.insert_full(gift).0 as u32 } else { gift.label };
                Edge { to, label, chance }
            };
            self.graph.push_row(branches.by_ref().take(width).map(edge));
        }
    }
}

enum Next<S> {
    Known(u32),
    /// It had no number when the round began.
    New(S, Key),
}

/// Where it leads, what it gives, and its chance.
type Branch<S> = (Next<S>, Gift, f64);

/// Follows one thread's share of each round.
struct Scout<'a, W: Walk> {
    brancher: Brancher<'a, W>,
    budget: Budget,
    branches: Vec<Branch<W::State>>,
    /// How many of those each state has.
    widths: Vec<usize>,
    /// The new states.
    packed: Packed,
    steps: usize,
    outcome: Exact<()>,
}

impl<'a, W: Walk> Scout<'a, W> {
    fn new(walk: &'a W, cost: usize, budget: &Budget) -> Self {
        Self {
            brancher: Brancher::new(walk, cost),
            budget: budget.unspent(),
            branches: Vec::new(),
            widths: Vec::new(),
            packed: Packed::default(),
            steps: 0,
            outcome: Ok(()),
        }
    }

    fn steps_of(&mut self, state: &W::State) -> usize {
        let mut work = self.budget.work();
        let followed = self.brancher.for_each_branch(state, &mut work, |_, _, _| {});
        followed.map_or(usize::MAX, |()| work.steps())
    }

    fn follow(&mut self, states: &[W::State], numbering: &Numbering<W::State>) {
        let mut work = self.budget.work();
        self.packed.clear();
        self.outcome = states.iter().try_for_each(|state| {
            let before = self.branches.len();
            self.brancher.for_each_branch(state, &mut work, |next, gift, chance| {
                let key = self.packed.push(next);
                let next = match numbering.find(next, &self.packed, &key) {
                    Some(number) => {
                        self.packed.pop(key);
                        Next::Known(number)
                    }
                    None => Next::New(next.clone(), key),
                };
                self.branches.push((next, gift, chance));
            })?;
            self.widths.push(self.branches.len() - before);
            Ok(())
        });
        self.steps = work.steps();
    }
}
