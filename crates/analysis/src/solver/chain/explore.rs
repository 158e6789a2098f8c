use super::{Chain, Exact, Graph, TooBig};
use crate::solver::walk::Walk;
use crate::solver::{Budget, Work};
use fairdraw::Gift;
use fairdraw::dice::Explorer;
use indexmap::IndexSet;
use std::hash::{Hash, Hasher};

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
    let mut dice = Explorer::default();
    let mut work = budget.work();
    let mut gifts = IndexSet::new();
    let (graph, _) = Graph::explore([start], states, budget, |state, edges| {
        successors(walk, state, &mut dice, &mut work, size.cost, |next, gift, chance| {
            let label = if W::MAKES_DROPS { gifts.insert_full(gift).0 as u32 } else { gift.label };
            edges.push((Some(next), label, chance));
        })
    })?;
    Ok(Chain { gifts: gifts.into_iter().collect(), ..Chain::new(graph, walk.is_cut(), budget) })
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
