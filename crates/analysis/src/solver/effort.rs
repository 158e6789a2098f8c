//! A running total of this thread's work, so that a job of many answers can tell when to settle for
//! simulation. It counts steps rather than time, so the choice is the same on every machine.

use std::cell::Cell;

/// Roughly a second's work.
pub const SECOND: u64 = 400_000_000;

thread_local!(static SPENT: Cell<u64> = const { Cell::new(0) });

/// `work` is in edges followed.
pub fn spend(work: usize) {
    SPENT.set(SPENT.get() + work as u64);
}

/// Some work, counted from when it is made.
#[derive(Clone, Copy)]
pub struct Allowance(u64);

impl Allowance {
    pub fn of(work: u64) -> Self {
        Self(SPENT.get() + work)
    }

    pub fn is_left(self) -> bool {
        SPENT.get() <= self.0
    }
}
