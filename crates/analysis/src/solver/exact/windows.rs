//! The long-run rates of a history with a limit on its rolls, with no graph.
//!
//! A state is the last w draws: the oldest, and the *rest*. The n states with the same rest lead only
//! to the n states that add one draw to that rest. So a round of iteration takes a few products for
//! each state, where following edges would take n. Nothing is subtracted.

use crate::solver::chain::{FAINT, Pair, iterate};
use crate::{Budget, Shortcut};
use fairdraw::dice::Rerolls;
use fairdraw::reduce::Hints;

/// The steps that one state takes in a round.
const STATE_COST: usize = 3;

pub(super) fn rates_with_rerolls(hints: &Hints, budget: &Budget) -> Option<Vec<f64>> {
    let (window, rolls) = hints.rerolls_within.filter(|_| budget.takes(Shortcut::Windows))?;
    let all = hints.shares.as_ref()?;
    let shares = Vec::from_iter(all.iter().copied().filter(|&share| share > 0.0));
    let states = shares.len().checked_pow(window as u32).filter(|&all| all <= budget.states())?;
    budget.work().add(states.saturating_mul(window + rolls as usize)).ok()?;

    let windows = Windows::new(&shares, window, rolls, states);
    let carry = |now: &[Pair], next: &mut Vec<Pair>| windows.carry(now, next);
    let long_run = iterate(states, STATE_COST * states, budget, carry).ok()?;
    let as_newest = |entry: usize| long_run[entry..].iter().step_by(shares.len()).sum::<f64>();
    let mut rates = (0..shares.len()).map(as_newest);
    let rate = |&share: &f64| match share > 0.0 {
        true => rates.next().filter(|&rate| rate > FAINT),
        false => Some(0.0),
    };
    all.iter().map(rate).collect()
}

/// A state's number has its draws as digits, the oldest first.
struct Windows<'a> {
    shares: &'a [f64],
    /// The draws of each rest, end to end.
    rests: Vec<u32>,
    /// By rest and then by oldest draw: what a share is scaled by if it is in the window, and if not.
    scales: Vec<(f64, f64)>,
}

impl<'a> Windows<'a> {
    fn new(shares: &'a [f64], window: usize, rolls: u32, states: usize) -> Self {
        let entries = shares.len();
        let mut windows = Self { shares, rests: Vec::new(), scales: Vec::with_capacity(states) };
        for rest in 0..states / entries {
            let digit = |place: u32| (rest / entries.pow(place) % entries) as u32;
            let mut draws = Vec::from_iter((0..window as u32 - 1).map(digit));
            windows.rests.extend(&draws);
            draws.sort_unstable();
            draws.dedup();
            let avoided: f64 = draws.iter().map(|&entry| shares[entry as usize]).sum();
            for (share, oldest) in shares.iter().zip(0..) {
                let more = if draws.contains(&oldest) { 0.0 } else { *share };
                windows.scales.push(Rerolls::scales(avoided + more, rolls));
            }
        }
        windows
    }

    fn carry(&self, now: &[Pair], next: &mut Vec<Pair>) {
        let entries = self.shares.len();
        let rests = now.len() / entries;
        let length = self.rests.len() / rests;
        next.resize(now.len(), [0.0; 2]);
        let groups = next.chunks_exact_mut(entries).zip(self.scales.chunks_exact(entries));
        for (rest, (next, scales)) in groups.enumerate() {
            let mass = |oldest: usize| now[oldest * rests + rest];
            // An entry outside the rest is avoided in the one state where it is the oldest draw.
            let mut before = [0.0; 2];
            let mut always_avoided = [0.0; 2];
            for (oldest, (next, &(kept, fresh))) in next.iter_mut().zip(scales).enumerate() {
                *next = plus(before, mass(oldest), kept);
                before = plus(before, mass(oldest), fresh);
                always_avoided = plus(always_avoided, mass(oldest), kept);
            }
            let mut after = [0.0; 2];
            for oldest in (0..entries).rev() {
                next[oldest] = plus(next[oldest], after, 1.0).map(|sum| sum * self.shares[oldest]);
                after = plus(after, mass(oldest), scales[oldest].1);
            }
            for &entry in &self.rests[rest * length..][..length] {
                next[entry as usize] = always_avoided.map(|sum| sum * self.shares[entry as usize]);
            }
        }
    }
}

#[inline(always)]
fn plus(sum: Pair, mass: Pair, scale: f64) -> Pair {
    [sum[0] + mass[0] * scale, sum[1] + mass[1] * scale]
}
