//! The total of what n draws or drops give: counts, quantities, worth.
//!
//! Each state carries a summary of the totals with which it is reached, and one step mixes those
//! along the edges. The summary is the moments, the extremes or the whole distribution.

use super::listed::Listed;
use super::passage::NEGLIGIBLE;
use super::sparse::Sparse;
use super::summaries::{Addend, MAX_WIDTH, Moments, Possible, Summary};
use super::{Distribution, Split};
use crate::Shortcut;
use crate::solver::chain::{Chain, Exact, FAINT, TooBig};
use fairdraw::Gift;
use fairdraw::chance::both;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, OnceLock};

/// How many additions of one chance to another take the time of one step.
const ADDITIONS_A_STEP: u64 = 8;
/// What following an edge costs, in those.
const EDGE_COST: u64 = 12;

/// The states in which it can start, each with its chance.
type Starts = Vec<(u32, f64)>;

pub struct Total {
    chain: Arc<Chain>,
    /// What one thing with each label adds. `None` if that is the label itself.
    values: Option<Vec<i64>>,
    /// `None` stands for one draw or drop, in the long run.
    units: Option<u64>,
    /// Whether the units begin at an unknown moment of a long game, rather than at its start.
    starts_anywhere: bool,
    /// Where a step is one roll, the order of the states within a drop.
    ranks: Vec<u32>,
    /// The states in which a draw or a drop can begin.
    beginnings: Vec<u32>,
    listed: OnceLock<Exact<Box<dyn Distribution>>>,
}

impl Total {
    pub fn new(chain: Arc<Chain>, values: Option<Vec<i64>>, units: Option<u64>) -> Exact<Self> {
        let begins = chain.beginnings();
        let total = Self {
            ranks: if chain.gifts.is_empty() { Vec::new() } else { chain.ranks() },
            beginnings: chain.graph.states().filter(|&state| begins[state as usize]).collect(),
            listed: OnceLock::new(),
            starts_anywhere: units.is_none(),
            chain,
            values,
            units,
        };
        for Gift { label, amount, .. } in &total.chain.gifts {
            let most = amount.factor * amount.range.map_or(1, |(_, most)| most);
            total.value(*label).checked_mul(most as i64).ok_or(TooBig)?;
        }
        Ok(total)
    }

    /// The same total, of units that begin at an unknown moment.
    pub fn starting_anywhere(self) -> Self {
        Self { starts_anywhere: true, ..self }
    }

    fn value(&self, label: u32) -> i64 {
        self.values.as_ref().map_or(label.into(), |values| values[label as usize])
    }

    #[inline]
    fn addend(&self, Gift { label, amount, .. }: Gift) -> Addend {
        let step = self.value(label) * amount.factor as i64;
        match amount.range {
            Some((least, most)) if step != 0 => {
                Addend { step, least: least as i64, most: most as i64 }
            }
            _ => Addend { step, ..Addend::ZERO },
        }
    }

    /// In the long run, each way of ending up counts by its chance, however many rolls its drops take.
    fn starts(&self) -> Exact<Starts> {
        if !self.starts_anywhere || self.beginnings.len() == 1 {
            return Ok(vec![(0, 1.0)]);
        }
        let long_run = self.chain.long_run()?;
        let share = |state: u32| long_run.shares[state as usize];
        let mut starts = Starts::new();
        for (states, chance) in &long_run.classes {
            let begins = || {
                states.iter().copied().filter(|state| self.beginnings.binary_search(state).is_ok())
            };
            let all: f64 = begins().map(share).sum();
            starts.extend(begins().map(|state| (state, both(share(state) / all, *chance))));
        }
        Ok(starts)
    }

    fn run<S: Summary>(&self, starts: Starts, units: u64) -> Exact<S> {
        self.chain.budget.afford(usize::try_from(units).map_err(|_| TooBig)?)?;
        let graph = &self.chain.graph;
        let mut work = self.chain.budget.work();
        // No drop passes through a state in which one begins, so the two kinds can share a list.
        let mut arriving: Vec<Option<S>> = graph.states().map(|_| None).collect();
        let mut ended = Vec::new();
        for (state, chance) in starts {
            S::mix(&mut arriving[state as usize], &S::nothing_yet(), chance, Addend::ZERO)?;
            ended.push(state);
        }

        let mut live = Vec::new();
        let mut within = BinaryHeap::new();
        for _ in 0..units {
            live.extend(
                ended.drain(..).filter_map(|state| Some((state, arriving[state as usize].take()?))),
            );
            loop {
                let mut next_within = || {
                    let Reverse((_, state)) = within.pop()?;
                    Some((state, arriving[state as usize].take()?))
                };
                let Some((state, summary)) = live.pop().or_else(&mut next_within) else { break };
                let gifts = graph.row(state).iter().map(|edge| (edge, self.chain.gift(edge.label)));
                let additions: u64 = gifts
                    .clone()
                    .map(|(_, gift)| EDGE_COST + summary.cost(self.addend(gift)))
                    .sum();
                work.add(additions.div_ceil(ADDITIONS_A_STEP).try_into().map_err(|_| TooBig)?)?;
                for (edge, gift) in gifts {
                    let into = &mut arriving[edge.to as usize];
                    let was_empty = into.is_none();
                    S::mix(into, &summary, edge.chance, self.addend(gift))?;
                    match was_empty && into.is_some() {
                        true if gift.ends => ended.push(edge.to),
                        true => within.push(Reverse((self.ranks[edge.to as usize], edge.to))),
                        false => {}
                    }
                }
            }
        }
        let mut all = None;
        for summary in arriving.iter().flatten() {
            S::mix(&mut all, summary, 1.0, Addend::ZERO)?;
        }
        all.ok_or(TooBig)
    }

    fn run_all<S: Summary>(&self) -> Exact<S> {
        self.run(self.starts()?, self.units.unwrap_or(1))
    }

    /// The units to run, and how many times they repeat. Independent ones are all alike.
    fn repeats(&self) -> (u64, f64) {
        let units = self.units.unwrap_or(1);
        if self.is_independent() { (1, units as f64) } else { (units, 1.0) }
    }

    fn is_independent(&self) -> bool {
        self.beginnings.len() == 1 && self.chain.budget.takes(Shortcut::Independence)
    }

    /// The odds of a hit against a miss, where each step is a draw that adds 1 or nothing.
    fn binomial_odds(&self) -> Option<f64> {
        let [miss, hit] = self.chain.graph.row(0) else { return None };
        let adds = [miss, hit].map(|edge| self.value(edge.label));
        let is_binomial = self.is_independent() && self.chain.gifts.is_empty() && adds == [0, 1];
        (is_binomial && miss.chance > FAINT).then(|| hit.chance / miss.chance)
    }

    fn extremes_from(&self, starts: Starts) -> Exact<(f64, f64)> {
        if self.chain.cut {
            return Err(TooBig);
        }
        let (units, times) = self.repeats();
        let (least, most): (f64, f64) = self.run(starts, units)?;
        Ok((least * times, most * times))
    }

    fn listed(&self) -> Exact<&dyn Distribution> {
        let listed = self.listed.get_or_init(|| {
            let dense = match self.binomial_odds() {
                Some(odds) => binomial(self.units.unwrap_or(1), odds),
                None => self.run_all::<Listed>(),
            };
            match dense {
                Ok(dense) => Ok(Box::new(dense)),
                // Only values and quantities leave gaps between the totals.
                Err(TooBig) if self.values.is_some() || !self.chain.gifts.is_empty() => {
                    Ok(Box::new(self.run_all::<Sparse>()?))
                }
                Err(TooBig) => Err(TooBig),
            }
        });
        listed.as_deref().map_err(|&big| big)
    }
}

impl Distribution for Total {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let (units, times) = self.repeats();
        let Moments { mean, variance, .. } = self.run(self.starts()?, units)?;
        Ok((mean * times, (variance * times).sqrt()))
    }

    fn can_be(&self, value: i64) -> Exact<bool> {
        Ok(self.binomial_odds().is_some() || self.run_all::<Possible>()?.0.split(value)?.at > 0.0)
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        let starts = if self.starts_anywhere { &self.beginnings } else { &[0][..] };
        self.extremes_from(starts.iter().map(|&state| (state, 1.0)).collect()).map(Some)
    }

    fn range(&self) -> Exact<(f64, f64)> {
        self.extremes_from(self.starts()?)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        self.listed()?.split(value)
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        self.listed()?.quantile(reached)
    }

    fn table(&self, tail: f64) -> Exact<Vec<(i64, f64)>> {
        self.listed()?.table(tail)
    }
}

/// Outward from the mode, by the ratio of each term to the next, and then scaled to total 1.
fn binomial(draws: u64, odds: f64) -> Exact<Listed> {
    let n = draws as f64;
    let mode = ((n + 1.0) * odds / (1.0 + odds)).floor().min(n);
    let side = |ratio: &dyn Fn(f64) -> f64| -> Exact<Vec<f64>> {
        let terms = (0..MAX_WIDTH).scan(1.0, |term, step| {
            *term *= ratio(step as f64);
            Some(*term).filter(|&term| term > NEGLIGIBLE)
        });
        let terms: Vec<f64> = terms.collect();
        if terms.len() < MAX_WIDTH as usize { Ok(terms) } else { Err(TooBig) }
    };
    let lower = side(&|step| (mode - step) / (n - mode + step + 1.0) / odds)?;
    let upper = side(&|step| (n - mode - step) / (mode + step + 1.0) * odds)?;
    let total = 1.0 + lower.iter().chain(&upper).sum::<f64>();
    let chances = lower.iter().rev().chain(&[1.0]).chain(&upper).map(|term| term / total).collect();
    Ok(Listed { least: mode as i64 - lower.len() as i64, chances, most: None })
}
