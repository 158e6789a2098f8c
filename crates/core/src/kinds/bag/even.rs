//! Which entries an `even` bag may give next.
//!
//! In a bagful of N, the k-th of an entry's c copies may come once the draws pass (k - 1) × N / c,
//! and is due by draw k × N / c, rounded up. By draw T, Σ floor(T × c / N) copies are due, and the
//! other draws are *spare*. Each copy that comes before it is due uses one of those. So the bagful
//! can be finished exactly when no T has more such copies than spare draws. Where the two are
//! equal, T is *tight*, and the next draw must go to a copy that is due by then.

use alloc::vec;
use alloc::vec::Vec;

/// The most things in an even bag.
pub(super) const MAX_THINGS: u64 = 100_000;

/// Each list has a value for every T from 0 to N.
#[derive(Debug)]
pub(super) struct Even {
    spare: Vec<u32>,
    /// The next T with fewer spare draws.
    next_lower: Vec<u32>,
}

impl Even {
    pub fn new(counts: &[u64]) -> Self {
        let total: u64 = counts.iter().sum();
        let mut falling_due = vec![0; total as usize + 1];
        for &count in counts {
            for copy in 1..=count {
                falling_due[(copy * total).div_ceil(count) as usize] += 1;
            }
        }
        let mut spare = vec![0];
        for (before, due) in falling_due[1..].iter().enumerate() {
            spare.push(spare[before] + 1 - due);
        }

        let mut next_lower = vec![total as u32; spare.len()];
        let mut waiting: Vec<usize> = Vec::new();
        for (time, &now) in spare.iter().enumerate() {
            while let Some(earlier) = waiting.pop_if(|earlier| spare[*earlier] > now) {
                next_lower[earlier] = time as u32;
            }
            waiting.push(time);
        }
        Self { spare, next_lower }
    }

    fn total(&self) -> u64 {
        self.spare.len() as u64 - 1
    }

    /// How many entries have given a copy that is not due by `time`.
    fn ahead(&self, counts: &[u64], drawn: &[u64], time: usize) -> u32 {
        let is_ahead = |(count, drawn): (&u64, &u64)| drawn * self.total() > time as u64 * count;
        counts.iter().zip(drawn).map(|entry| u32::from(is_ahead(entry))).sum()
    }

    /// The first T from `time` on that has no draw to spare. N never has.
    fn next_tight(&self, counts: &[u64], drawn: &[u64], mut time: usize) -> usize {
        loop {
            let ahead = self.ahead(counts, drawn, time);
            if self.spare[time] <= ahead {
                return time;
            }
            // No more will be ahead later on, so any T with more spare draws can be passed over.
            while self.spare[time] > ahead {
                time = self.next_lower[time] as usize;
            }
        }
    }

    /// What is left of each entry, or 0 if it may not come next. `made` is the sum of `drawn`.
    pub fn playable<'a>(
        &self,
        counts: &'a [u64],
        drawn: &'a [u64],
        made: u64,
    ) -> impl Iterator<Item = u64> + Clone + use<'a> {
        let total = self.total();
        let tight = self.next_tight(counts, drawn, made as usize + 1) as u64;
        counts.iter().zip(drawn).map(move |(&count, &drawn)| {
            let may_come = drawn * total < (made + 1) * count;
            let is_due = (drawn + 1) * total <= tight * count;
            if may_come & is_due { count - drawn } else { 0 }
        })
    }

    /// Whether a bagful that has given `drawn` is even, and can stay so.
    pub fn can_finish(&self, counts: &[u64], drawn: &[u64]) -> bool {
        let made: u64 = drawn.iter().sum();
        let is_fair = |(count, drawn): (&u64, &u64)| {
            (drawn * self.total()).abs_diff(made * count) < self.total()
        };
        if !counts.iter().zip(drawn).all(is_fair) {
            return false;
        }
        let mut time = made as usize;
        loop {
            time = self.next_tight(counts, drawn, time + 1);
            let ahead = self.ahead(counts, drawn, time);
            if ahead == 0 || ahead > self.spare[time] {
                return ahead == 0;
            }
        }
    }
}
