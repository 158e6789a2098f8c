//! Lists every state that a walk can reach, nearest first.
//!
//! The cores follow the branches of a share of each round's states, and the new states are then
//! numbered in order. So the chain is the same on any number of cores.

use super::graph::{EDGE_COST, EDGES_A_STATE};
use super::numbering::{Numbering, Packed};
use super::{Chain, Edge, Exact, Graph, TooBig};
use crate::solver::walk::Walk;
use crate::solver::{Budget, Work};
use fairdraw::Gift;
use fairdraw::dice::Explorer;
use indexmap::IndexSet;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

/// The most steps in one round, and the fewest that are worth a thread.
const ROUND_STEPS: usize = 10_000_000;
const THREAD_STEPS: usize = 200_000;

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// What one branch costs beyond copying its state, in bytes.
const BRANCH_COST: usize = 100;

/// The bytes of state that can be copied in the time of four steps.
const BYTES_IN_FOUR_STEPS: usize = 7;

/// Runs the step down every branch from every state, unless there are more than `states`.
pub fn explore<W: Walk>(walk: &W, states: usize, budget: &Budget) -> Exact<Chain> {
    let size = walk.size();
    if size.states > states as f64 {
        return Err(TooBig);
    }
    budget.afford((size.states as usize).saturating_mul(2 * size.cost))?;
    let mut start = walk.start();
    walk.canonical(&mut start);
    let mut packed = Packed::default();
    let mut numbering = Numbering::new(walk.is_hashed_whole());
    numbering.add(&start, packed.pack(&start));
    let mut open = VecDeque::from([start]);
    let mut graph = Graph::default();
    let mut gifts = IndexSet::new();
    let mut work = budget.work();
    while !open.is_empty() {
        let steps_a_state = work.steps().checked_div(graph.len()).unwrap_or(ROUND_STEPS).max(1);
        let round =
            Vec::from_iter(open.drain(..open.len().min(ROUND_STEPS.div_ceil(steps_a_state))));
        let threads =
            (round.len() * steps_a_state / THREAD_STEPS).clamp(1, round.len().min(*CORES));
        let follow =
            |states: &[W::State]| Branches::of(walk, states, &numbering, size.cost, budget);
        let found = on_threads(&round, threads, follow);
        // What a round that gives up has cost depends on how it was shared out, so that is not charged.
        let steps = found.iter().map(|branches| branches.steps).sum();
        if steps > budget.steps() || found.iter().all(|branches| branches.counts.is_ok()) {
            work.add(steps)?;
        }
        for Branches { all, counts, .. } in found {
            let mut branches = all.into_iter();
            for count in counts? {
                graph.push_row(branches.by_ref().take(count).map(|(next, gift, chance)| {
                    let to = next.unwrap_or_else(|state| {
                        let packed = packed.pack(&state);
                        numbering.find(&state, packed).unwrap_or_else(|| {
                            let number = numbering.add(&state, packed);
                            open.push_back(state);
                            number
                        })
                    });
                    let label =
                        if W::MAKES_DROPS { gifts.insert_full(gift).0 as u32 } else { gift.label };
                    Edge { to, label, chance }
                }));
            }
        }
        if numbering.len() > states || graph.size() > EDGES_A_STATE * budget.states() {
            return Err(TooBig);
        }
    }
    budget.spend(EDGE_COST * graph.size());
    Ok(Chain { gifts: gifts.into_iter().collect(), ..Chain::new(graph, walk.is_cut(), budget) })
}

/// These are plain threads, since a pool could lend this one to a job that waits for its chain.
fn on_threads<S: Sync, R: Send>(
    all: &[S],
    threads: usize,
    work: impl Fn(&[S]) -> R + Sync,
) -> Vec<R> {
    if threads == 1 {
        return vec![work(all)];
    }
    let (own, rest) = all.split_at(all.len().div_ceil(threads));
    std::thread::scope(|scope| {
        let others = Vec::from_iter(rest.chunks(own.len()).map(|part| scope.spawn(|| work(part))));
        let finished = others
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work(own)].into_iter().chain(finished).collect()
    })
}

/// The ways on from some states.
struct Branches<S> {
    /// The next state's number, or else that state; what it gives; and the chance.
    all: Vec<(Result<u32, S>, Gift, f64)>,
    /// How many of those each state has.
    counts: Exact<Vec<usize>>,
    steps: usize,
}

impl<S: Clone + Eq + Hash> Branches<S> {
    fn of<W: Walk<State = S>>(
        walk: &W,
        states: &[S],
        numbering: &Numbering<S>,
        cost: usize,
        budget: &Budget,
    ) -> Self {
        let budget = budget.unspent();
        let mut work = budget.work();
        let mut dice = Explorer::default();
        let mut packed = Packed::default();
        let mut all = Vec::new();
        let follow = |state: &S| {
            let before = all.len();
            successors(walk, state, &mut dice, &mut work, cost, |next, gift, chance| {
                all.push((numbering.find(&next, packed.pack(&next)).ok_or(next), gift, chance));
            })?;
            Ok(all.len() - before)
        };
        let counts = states.iter().map(follow).collect();
        Self { all, counts, steps: work.steps() }
    }
}

/// Every way that one step can go: the next state, what it gives and the chance. `cost` is the step's own.
pub fn successors<W: Walk>(
    walk: &W,
    state: &W::State,
    dice: &mut Explorer,
    work: &mut Work,
    cost: usize,
    mut visit: impl FnMut(W::State, Gift, f64),
) -> Exact<()> {
    let mut size = ByteCount(BRANCH_COST);
    state.hash(&mut size);
    while dice.next_branch() {
        let mut next = state.clone();
        let gift = walk.step(&mut next, dice);
        walk.canonical(&mut next);
        visit(next, gift, dice.branch_chance());
        work.add(cost + 4 * size.0 / BYTES_IN_FOUR_STEPS)?;
    }
    if dice.gave_up() { Err(TooBig) } else { Ok(()) }
}

/// Measures a state by what hashing it reads.
struct ByteCount(usize);

impl Hasher for ByteCount {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
