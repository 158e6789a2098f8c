//! The longest run in n draws. It is at least k exactly when the wait for a run of k is at most n.

use super::{Distribution, Passage, Split, least_where, moments_of, splits_within};
use crate::solver::Work;
use crate::solver::chain::{Chain, Exact, TooBig};
use std::sync::Arc;

/// What building one edge of a passage costs, beside following one.
const BUILD_COST: usize = 20;

#[derive(Clone, Copy)]
pub enum Run {
    /// Of draws with this label.
    Of(u32),
    /// Of any one label.
    Same,
}

pub struct Longest {
    chain: Arc<Chain>,
    run: Run,
    draws: u64,
}

impl Longest {
    pub fn new(chain: Arc<Chain>, run: Run, draws: u64) -> Self {
        Self { chain, run, draws }
    }

    /// The latest label and the run so far, after one more draw.
    fn extended(&self, (last, run): (u32, u64), label: u32) -> (u32, u64) {
        match self.run {
            Run::Of(wanted) => (0, if label == wanted { run + 1 } else { 0 }),
            Run::Same => (label, if label == last { run + 1 } else { 1 }),
        }
    }

    fn wait_for(&self, length: u64) -> Exact<Passage> {
        Passage::watch(&self.chain, &[(0, 1.0)], (0, 0), |latest, label| {
            Some(self.extended(latest, label)).filter(|&(_, run)| run < length)
        })
    }

    /// The wait for a run longer than `length`, and in which of its states one of `length` has come.
    fn wait_past(&self, length: u64) -> Exact<(Passage, Vec<bool>)> {
        let watcher = |(latest, reached): ((u32, u64), bool), label| {
            let latest = self.extended(latest, label);
            (latest.1 <= length).then_some((latest, reached || latest.1 == length))
        };
        let start = ((0, 0), length == 0);
        let (passage, memories) =
            Passage::watch_with_memories(&self.chain, &[(0, 1.0)], start, watcher)?;
        Ok((passage, memories.into_iter().map(|(_, reached)| reached).collect()))
    }

    /// The chance of just `length`, given the [`sides`](Self::sides) of it and of the next.
    fn just(&self, length: i64, here: (f64, f64), next: (f64, f64)) -> Exact<f64> {
        let (more, less) = if next.0 < here.1 { (next.0, here.0) } else { (here.1, next.1) };
        if less <= 0.999 * more {
            return Ok(more - less);
        }
        // Too many digits would cancel.
        let (wait, reached) = self.wait_past(length as u64)?;
        let mass = wait.mass_after(self.draws)?;
        Ok(mass.iter().zip(reached).filter(|&(_, reached)| reached).map(|(mass, _)| mass).sum())
    }

    /// The chances that the longest run is shorter than `length`, and that it is not.
    fn sides(&self, length: i64, work: &mut Work) -> Exact<(f64, f64)> {
        let Ok(length @ 1..) = u64::try_from(length) else { return Ok((0.0, 1.0)) };
        if length > self.draws {
            return Ok((1.0, 0.0));
        }
        let wait = self.wait_for(length)?;
        work.add(BUILD_COST * wait.graph.size())?;
        let Split { below, at, above } = wait.after(self.draws, work)?;
        Ok((above, below + at))
    }

    /// The greatest length for which `holds` does, as it does for all below it.
    fn last(&self, mut holds: impl FnMut(u64) -> Exact<bool>) -> Exact<f64> {
        least_where(self.draws, |length| Ok(!holds(length + 1)?))
    }
}

impl Distribution for Longest {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let mut here = (0.0, 1.0);
        let mut work = self.chain.budget.work();
        let mut chances: Vec<(f64, f64)> = Vec::new();
        loop {
            let length = chances.len() as i64;
            let next = self.sides(length + 1, &mut work)?;
            // A difference that cancels is off by little beside the spread that makes it cancel.
            let just = if next.0 < here.1 { next.0 - here.0 } else { here.1 - next.1 };
            chances.push((length as f64, just.max(0.0)));
            here = next;
            let (mean, sd) = moments_of(chances.iter().copied());
            let left_out = here.1 * (self.draws as f64).powi(2);
            if here.1 == 0.0 || left_out <= 1e-13 * mean.min(sd * sd) {
                return Ok((mean, sd));
            }
        }
    }

    fn can_be(&self, value: i64) -> Exact<bool> {
        let (wait, reached) = self.wait_past(value as u64)?;
        Ok(wait.states_after(self.draws)?.iter().any(|&state| reached[state as usize]))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        let waits = |length: u64| self.wait_for(length)?.extremes()?.ok_or(TooBig);
        let least = self.last(|length| Ok(waits(length)?.1 <= self.draws as f64))?;
        let most = self.last(|length| Ok(waits(length)?.0 <= self.draws as f64))?;
        Ok(Some((least, most)))
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let sides = |length: i64| self.sides(length, &mut self.chain.budget.work());
        let here = sides(value)?;
        let next = sides(value.saturating_add(1))?;
        Ok(Split { below: here.0, at: self.just(value, here, next)?, above: next.1 })
    }

    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        splits_within(self, values, &self.chain.budget)
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let mut work = self.chain.budget.work();
        self.last(|length| {
            self.sides(length as i64, &mut work).map(|(below, above)| !reached(below, above))
        })
    }
}
