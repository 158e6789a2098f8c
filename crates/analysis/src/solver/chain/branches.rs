//! Every way that one step of a walk can go.

use super::{Exact, TooBig};
use crate::solver::Work;
use crate::solver::walk::Walk;
use fairdraw::Gift;
use fairdraw::dice::Explorer;
use std::hash::{Hash, Hasher};

/// What one branch costs beyond copying its state, in bytes.
const BRANCH_COST: usize = 100;

/// The bytes of state that can be copied in the time of four steps.
const BYTES_IN_FOUR_STEPS: usize = 7;

pub struct Brancher<'a, W: Walk> {
    walk: &'a W,
    /// That of the step itself.
    cost: usize,
    dice: Explorer,
    /// Each branch is run on this one copy, which saves allocating.
    next: W::State,
}

impl<'a, W: Walk> Brancher<'a, W> {
    pub fn new(walk: &'a W, cost: usize) -> Self {
        Self { walk, cost, dice: Explorer::default(), next: walk.start() }
    }

    /// Shows `visit` the next state, what it gives, and the chance.
    pub fn for_each_branch(
        &mut self,
        state: &W::State,
        work: &mut Work,
        mut visit: impl FnMut(&W::State, Gift, f64),
    ) -> Exact<()> {
        let mut size = ByteCount(BRANCH_COST);
        state.hash(&mut size);
        while self.dice.next_branch() {
            W::copy(state, &mut self.next);
            let gift = self.walk.step(&mut self.next, &mut self.dice);
            self.walk.canonical(&mut self.next);
            visit(&self.next, gift, self.dice.branch_chance());
            work.add(self.cost + 4 * size.0 / BYTES_IN_FOUR_STEPS)?;
        }
        if self.dice.gave_up() { Err(TooBig) } else { Ok(()) }
    }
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
