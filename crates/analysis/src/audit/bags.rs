//! The likelihood of a log under a plain bag, whose chain may be far too big.
//!
//! A run starts at each place in the bagful with equal chance. Given that place, each bagful is a
//! shuffle of its own, so its draws have a product of counts left over things left. That does not depend
//! on their order, so one pass from each end of a run, and one along it, serve for every place.

use crate::audit::log::Log;
use crate::solver::chain::Exact;
use crate::solver::{Budget, Work};
use statrs::function::factorial::ln_factorial;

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
    let log_orders: f64 = counts.iter().copied().map(ln_factorial).sum();
    let mut bag = Bag {
        counts,
        size,
        log_bagful: log_orders - ln_factorial(size as u64),
        drawn: vec![0; counts.len()],
        entry_logs: counts.iter().copied().map(Countdown::new).collect(),
        size_logs: Countdown::new(size as u64),
        work: budget.work(),
    };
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

/// The logarithms of a number and of those below it, as far as they have been needed.
struct Countdown {
    top: u64,
    logs: Vec<f64>,
}

impl Countdown {
    fn new(top: u64) -> Self {
        Self { top, logs: Vec::new() }
    }

    /// `gone` is at most one more than it has ever been.
    #[inline]
    fn log_less(&mut self, gone: usize) -> f64 {
        if gone == self.logs.len() {
            self.logs.push(((self.top - gone as u64) as f64).ln());
        }
        self.logs[gone]
    }
}

struct Bag<'a> {
    counts: &'a [u64],
    size: usize,
    /// The log-likelihood of a whole bagful, in any one order.
    log_bagful: f64,
    /// All 0 between calls.
    drawn: Vec<u64>,
    entry_logs: Vec<Countdown>,
    size_logs: Countdown,
    work: Work<'a>,
}

impl Bag<'_> {
    /// Sums over a run's *opening*: how many of its draws come before its first refill.
    fn run(&mut self, draws: &[u32], fresh: bool) -> Exact<f64> {
        let longest = self.size.min(draws.len());
        let heads = self.beginnings(draws[..longest].iter())?;
        let tails = self.beginnings(draws[draws.len() - longest..].iter().rev())?;
        let shortest = if fresh { longest } else { 1 };
        let has_ends = |opening: usize| {
            (shortest..heads.len()).contains(&opening)
                && (draws.len() - opening) % self.size < tails.len()
        };
        let mut is_possible = Vec::from_iter((0..=longest).map(has_ends));
        self.rule_out_by_bagfuls(draws, &mut is_possible)?;

        let log_given = |opening: usize| {
            let rest = draws.len() - opening;
            heads[opening] + (rest / self.size) as f64 * self.log_bagful + tails[rest % self.size]
        };
        // Every start that leaves room for the whole run gives it the same chance.
        let log_of_one_start = -(self.size as f64).ln();
        let log_prior = |opening: usize| match opening == longest {
            true if fresh => 0.0,
            true => log_of_one_start + ((self.size - longest + 1) as f64).ln(),
            false => log_of_one_start,
        };
        let openings = (0..=longest).filter(|&opening| is_possible[opening]);
        Ok(log_sum(&Vec::from_iter(openings.map(|own| log_given(own) + log_prior(own)))))
    }

    /// The log-likelihood of none of `draws` from a full bag, of the first, and so on while it can give them.
    fn beginnings<'d>(&mut self, draws: impl Iterator<Item = &'d u32> + Clone) -> Exact<Vec<f64>> {
        let mut logs = vec![0.0];
        for (made, &entry) in draws.clone().enumerate() {
            let drawn = &mut self.drawn[entry as usize];
            if *drawn == self.counts[entry as usize] {
                break;
            }
            let log_left = self.entry_logs[entry as usize].log_less(*drawn as usize);
            logs.push(logs[made] + log_left - self.size_logs.log_less(made));
            *drawn += 1;
        }
        for &entry in draws.take(logs.len()) {
            self.drawn[entry as usize] = 0;
        }
        self.work.add(DRAW_COST * logs.len())?;
        Ok(logs)
    }

    /// Slides a bagful along the run. Where it has too many of an entry, no opening can lead to a
    /// refill there.
    fn rule_out_by_bagfuls(&mut self, draws: &[u32], is_possible: &mut [bool]) -> Exact<()> {
        if draws.len() <= self.size {
            return Ok(());
        }
        let mut possible = is_possible.iter().filter(|&&is_possible| is_possible).count();
        let mut surplus = 0;
        let mut opening = 0;
        let mut end = 1;
        while end < draws.len() && possible > 0 {
            let entering = draws[end] as usize;
            self.drawn[entering] += 1;
            surplus += usize::from(self.drawn[entering] > self.counts[entering]);
            if end >= self.size {
                opening = if opening == self.size { 1 } else { opening + 1 };
                if surplus > 0 && std::mem::take(&mut is_possible[opening]) {
                    possible -= 1;
                }
                let leaving = draws[end + 1 - self.size] as usize;
                surplus -= usize::from(self.drawn[leaving] > self.counts[leaving]);
                self.drawn[leaving] -= 1;
            }
            end += 1;
        }
        for &entry in &draws[end.saturating_sub(self.size)..end] {
            self.drawn[entry as usize] = 0;
        }
        self.work.add(DRAW_COST * end)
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

#[cfg(test)]
mod tests {
    use super::*;
    use fairdraw::dice::Played;
    use fairdraw::{Dice, Randomizer, Seed};

    /// Draw by draw, with `room` for so many before the first refill.
    fn chance(counts: &[u64], draws: &[usize], room: usize) -> f64 {
        let (first, rest) = draws.split_at(room.min(draws.len()));
        let size = counts.iter().sum::<u64>() as usize;
        let mut chance = 1.0;
        for bagful in [first].into_iter().chain(rest.chunks(size)) {
            let mut left = counts.to_vec();
            for (made, &entry) in bagful.iter().enumerate() {
                chance *= left[entry] as f64 / (size - made) as f64;
                left[entry] = left[entry].saturating_sub(1);
            }
        }
        chance
    }

    #[test]
    fn a_run_is_as_likely_as_the_mean_over_its_starts() {
        let mut dice = Played::new(Seed::from(1).generator());
        let mut possible = 0;
        for seed in 0..3000 {
            let counts = Vec::from_iter((0..=dice.below(3)).map(|_| 1 + dice.below(3)));
            let size = counts.iter().sum::<u64>() as usize;
            let bag = fairdraw::Bag::new(counts.iter().copied().enumerate()).unwrap();
            let dealt = Randomizer::new(bag, seed).skip(dice.index(3));
            let mut draws = Vec::from_iter(dealt.take(1 + dice.index(25)));
            let slip = dice.index(2 * draws.len());
            if let Some(draw) = draws.get_mut(slip) {
                *draw = dice.index(counts.len());
            }
            let log = Log::from_runs([draws.iter().map(usize::to_string)]).unwrap();
            let labels = Vec::from_iter(log.values().map(|(value, _)| value.parse().unwrap()));

            let by_start = Vec::from_iter((1..=size).map(|room| chance(&counts, &draws, room)));
            let anywhere = by_start.iter().sum::<f64>() / size as f64;
            for (fresh, expected) in [(true, by_start[size - 1]), (false, anywhere)] {
                let found = log_likelihood(&counts, &log, &labels, fresh, &Budget::default());
                assert!((found.unwrap().exp() - expected).abs() <= 1e-9 * expected, "{draws:?}");
                possible += usize::from(expected > 0.0);
            }
        }
        assert!((2000..5500).contains(&possible), "{possible}");
    }
}
