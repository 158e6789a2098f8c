//! The longest run in n draws. It is at least k exactly when the wait for a run of k is at most n.

use super::{Distribution, Passage, Split, least_where};
use crate::chain::{Chain, Exact, TooBig};
use std::sync::Arc;

/// What building one edge of a passage costs, beside following one.
const BUILD_COST: usize = 20;

#[derive(Clone, Copy)]
pub enum Run {
    /// Of draws with this mark.
    Of(u32),
    /// Of any one mark.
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

    fn wait_for(&self, length: u64) -> Exact<Passage> {
        Passage::watch(&self.chain, &[(0, 1.0)], (0, 0), |(last, run): (u32, u64), mark| {
            let (last, run) = match self.run {
                Run::Of(wanted) => (0, if mark == wanted { run + 1 } else { 0 }),
                Run::Same => (mark, if mark == last { run + 1 } else { 1 }),
            };
            (run < length).then_some((last, run))
        })
    }

    /// The chances that the longest run is shorter than `length`, and that it is not.
    fn sides(&self, length: i64, work: &mut usize) -> Exact<(f64, f64)> {
        let Ok(length @ 1..) = u64::try_from(length) else { return Ok((0.0, 1.0)) };
        if length > self.draws {
            return Ok((1.0, 0.0));
        }
        let wait = self.wait_for(length)?;
        *work += BUILD_COST * wait.graph.size();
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
        let (mut sides, mut work) = (vec![(0.0, 1.0)], 0);
        // What is left out adds less than this to the mean square.
        let enough = 1e-13 / (self.draws as f64).powi(2);
        while sides[sides.len() - 1].1 > enough * sides.get(2).map_or(0.0, |side| side.1) {
            sides.push(self.sides(sides.len() as i64, &mut work)?);
        }
        let chances = || sides.windows(2).map(|pair| between(pair[0], pair[1])).zip(0..);
        let mean: f64 = sides[1..].iter().map(|(_, reaches)| reaches).sum();
        let variance: f64 =
            chances().map(|(chance, k)| chance * (f64::from(k) - mean).powi(2)).sum();
        Ok((mean, if variance < 1e-26 * mean * mean { 0.0 } else { variance.sqrt() }))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        let waits = |length: u64| self.wait_for(length)?.extremes()?.ok_or(TooBig);
        let least = self.last(|length| Ok(waits(length)?.1 <= self.draws as f64))?;
        let most = self.last(|length| Ok(waits(length)?.0 <= self.draws as f64))?;
        Ok(Some((least, most)))
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let (here, next) =
            (self.sides(value, &mut 0)?, self.sides(value.saturating_add(1), &mut 0)?);
        Ok(Split { below: here.0, at: between(here, next), above: next.1 })
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let mut work = 0;
        self.last(|length| {
            self.sides(length as i64, &mut work).map(|(below, above)| !reached(below, above))
        })
    }
}

/// The chance of just the first of two lengths, taken from the side where less cancels.
fn between(here: (f64, f64), next: (f64, f64)) -> f64 {
    if next.0 < here.1 { next.0 - here.0 } else { here.1 - next.1 }.max(0.0)
}
