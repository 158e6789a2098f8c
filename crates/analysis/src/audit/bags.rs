//! The likelihood of a log under a plain bag, whose chain may be far too big.
//!
//! A run starts at each place in the bagful with equal chance. Given that place, each bagful is a
//! shuffle of its own, so its draws have a product of counts left over things left.

use crate::audit::log::Log;
use crate::solver::chain::Exact;
use crate::solver::{Budget, Work};

/// The steps that looking at one draw takes.
const DRAW_COST: usize = 2;

/// `labels` gives each of the log's values its place in `counts`.
pub fn log_likelihood(
    counts: &[u64],
    log: &Log,
    labels: &[u32],
    fresh: bool,
    budget: &Budget,
) -> Exact<f64> {
    let size = usize::try_from(counts.iter().sum::<u64>()).unwrap_or(usize::MAX);
    let mut bag = Bag { counts, size, drawn: vec![0; counts.len()], work: budget.work() };
    let mut total = 0.0;
    let mut draws = Vec::new();
    for run in 0..log.runs() {
        log.labels(run, labels, &mut draws);
        total += bag.run(&draws, fresh)?;
        if total == f64::NEG_INFINITY {
            break;
        }
    }
    Ok(total)
}

struct Bag<'a> {
    counts: &'a [u64],
    size: usize,
    /// All 0 between calls.
    drawn: Vec<u64>,
    work: Work<'a>,
}

impl Bag<'_> {
    /// Sums over how many of a run's draws come before its first refill.
    fn run(&mut self, draws: &[u32], fresh: bool) -> Exact<f64> {
        let longest = self.size.min(draws.len());
        if fresh {
            return self.run_with_opening(draws, longest);
        }
        let mut logs = Vec::new();
        for opening in 1..=longest {
            // Every start that leaves room for the whole run gives it the same chance.
            let starts = if opening == longest { self.size - longest + 1 } else { 1 };
            let log_prior = (starts as f64 / self.size as f64).ln();
            logs.push(self.run_with_opening(draws, opening)? + log_prior);
        }
        Ok(log_sum(&logs))
    }

    fn run_with_opening(&mut self, draws: &[u32], opening: usize) -> Exact<f64> {
        let (first, rest) = draws.split_at(opening);
        let mut sum = 0.0;
        for bagful in [first].into_iter().chain(rest.chunks(self.size)) {
            sum += self.bagful(bagful)?;
            if sum == f64::NEG_INFINITY {
                break;
            }
        }
        Ok(sum)
    }

    /// Of draws from a full bag, with no refill between them.
    fn bagful(&mut self, draws: &[u32]) -> Exact<f64> {
        let mut sum = 0.0;
        let mut looked = 0;
        while looked < draws.len() && sum > f64::NEG_INFINITY {
            let entry = draws[looked] as usize;
            let left = self.counts[entry] - self.drawn[entry];
            sum += (left as f64 / (self.size - looked) as f64).ln();
            self.drawn[entry] += 1;
            looked += 1;
        }
        for &entry in &draws[..looked] {
            self.drawn[entry as usize] = 0;
        }
        self.work.add(DRAW_COST * looked)?;
        Ok(sum)
    }
}

/// The logarithm of the sum of the exponentials.
pub fn log_sum(logs: &[f64]) -> f64 {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if top.is_finite() {
        top + logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln()
    } else {
        top
    }
}
