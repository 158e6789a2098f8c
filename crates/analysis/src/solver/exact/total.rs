//! The total of what n draws give: counts, quantities, points.
//!
//! Each state carries a summary of the totals with which it is reached, and one step mixes those
//! along the edges. The summary is the moments, the extremes or the whole distribution.

use super::listed::Listed;
use super::passage::NEGLIGIBLE;
use super::{Distribution, Split};
use crate::solver::chain::{Chain, Exact, FAINT, TooBig};
use crate::solver::model::Labelling;
use crate::{Model, Shortcut};
use std::sync::{Arc, OnceLock};

/// How many additions of one chance to another take the time of one step.
const ADDITIONS_A_STEP: u64 = 8;
/// What following an edge costs, in those.
const EDGE_COST: u64 = 12;
/// The most totals that one state can be reached with.
const MAX_WIDTH: i64 = 4_000_000;

/// For each label, the least and the most that a draw adds. All between are equally likely.
pub type Amounts = Vec<(i64, i64)>;

pub struct Total {
    chain: Arc<Chain>,
    amounts: Amounts,
    draws: u64,
    listed: OnceLock<Exact<Listed>>,
}

impl Model {
    /// What counting a set takes: bit 0 stands for the set, and the rest says which quantity an item has.
    pub(crate) fn amounts(&self, set: &[usize]) -> (Labelling, Amounts) {
        let mut labelling = self.bits(&[set]);
        let mut amounts = vec![(0, 0), (1, 1)];
        let has_table = set.iter().any(|&name| name >= self.names.items().len());
        for (&item, range) in self.drop.iter().flat_map(|(_, drop)| &drop.quantities) {
            let label = amounts.len() as u32;
            match labelling.binary_search_by_key(&item, |&(name, _)| name) {
                Ok(place) => labelling[place].1 |= label,
                Err(place) if has_table => labelling.insert(place, (item, label)),
                Err(_) => continue,
            }
            amounts.extend([(0, 0), (*range.start() as i64, *range.end() as i64)]);
        }
        (labelling, amounts)
    }
}

trait Summary: Sized {
    fn nothing_yet() -> Self;
    /// Adds in `from`, scaled by `chance` and moved by `amount`.
    fn mix(into: &mut Option<Self>, from: &Self, chance: f64, amount: (i64, i64)) -> Exact<()>;

    /// The additions that mixing this in takes.
    fn cost(&self, _amount: (i64, i64)) -> u64 {
        0
    }
}

impl Total {
    pub fn new(chain: Arc<Chain>, amounts: Amounts, draws: u64) -> Self {
        Self { chain, amounts, draws, listed: OnceLock::new() }
    }

    fn run<S: Summary>(&self, draws: u64) -> Exact<S> {
        self.chain.budget.afford(usize::try_from(draws).map_err(|_| TooBig)?)?;
        let graph = &self.chain.graph;
        let mut work = self.chain.budget.work();
        let mut live = vec![(0, S::nothing_yet())];
        let mut next: Vec<Option<S>> = graph.states().map(|_| None).collect();
        let mut reached = Vec::new();
        for _ in 0..draws {
            for (state, summary) in live.drain(..) {
                let mut additions = 0;
                for edge in graph.row(state) {
                    additions += EDGE_COST + summary.cost(self.amounts[edge.label as usize]);
                }
                work.add(additions.div_ceil(ADDITIONS_A_STEP).try_into().map_err(|_| TooBig)?)?;
                for edge in graph.row(state) {
                    let into = &mut next[edge.to as usize];
                    let was_empty = into.is_none();
                    S::mix(into, &summary, edge.chance, self.amounts[edge.label as usize])?;
                    if was_empty && into.is_some() {
                        reached.push(edge.to);
                    }
                }
            }
            for state in reached.drain(..) {
                live.extend(next[state as usize].take().map(|summary| (state, summary)));
            }
        }
        let mut all = None;
        live.iter().try_for_each(|(_, summary)| S::mix(&mut all, summary, 1.0, (0, 0)))?;
        all.ok_or(TooBig)
    }

    /// The draws to run, and how many times they repeat. Independent draws are all alike.
    fn repeats(&self) -> (u64, f64) {
        if self.is_independent() { (1, self.draws as f64) } else { (self.draws, 1.0) }
    }

    fn is_independent(&self) -> bool {
        self.chain.graph.len() == 1 && self.chain.budget.takes(Shortcut::Independence)
    }

    fn is_binomial(&self) -> bool {
        self.is_independent() && self.amounts == [(0, 0), (1, 1)]
    }

    fn listed(&self) -> Exact<&Listed> {
        let listed = self.listed.get_or_init(|| match self.chain.graph.row(0) {
            [miss, hit] if self.is_binomial() && miss.chance > FAINT => {
                binomial(self.draws, hit.chance / miss.chance)
            }
            _ => self.run(self.draws),
        });
        listed.as_ref().map_err(|&big| big)
    }
}

impl Distribution for Total {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let (draws, times) = self.repeats();
        let Moments { mean, variance, .. } = self.run(draws)?;
        Ok((mean * times, (variance * times).sqrt()))
    }

    fn can_be(&self, value: i64) -> Exact<bool> {
        Ok(self.is_binomial() || self.run::<Possible>(self.draws)?.0.split(value)?.at > 0.0)
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        let (draws, times) = self.repeats();
        if self.chain.cut {
            return Err(TooBig);
        }
        let (least, most): (f64, f64) = self.run(draws)?;
        Ok(Some((least * times, most * times)))
    }

    fn split(&self, value: i64) -> Exact<Split> {
        self.listed()?.split(value)
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        self.listed()?.quantile(reached)
    }
}

struct Moments {
    chance: f64,
    mean: f64,
    variance: f64,
}

impl Summary for Moments {
    fn nothing_yet() -> Self {
        Self { chance: 1.0, mean: 0.0, variance: 0.0 }
    }

    fn mix(
        into: &mut Option<Self>,
        from: &Self,
        chance: f64,
        (least, most): (i64, i64),
    ) -> Exact<()> {
        let chance = from.chance * chance;
        let width = (most - least + 1) as f64;
        if chance > NEGLIGIBLE {
            let mean = from.mean + (least + most) as f64 / 2.0;
            let variance = from.variance + (width * width - 1.0) / 12.0;
            let all = into.get_or_insert(Self { chance: 0.0, mean, variance });
            let old = all.chance / (all.chance + chance);
            let new = chance / (all.chance + chance);
            all.variance =
                old * all.variance + new * variance + old * new * (mean - all.mean).powi(2);
            // Starting from the likelier side keeps the digits of a mean that is close to 0.
            let shift = mean - all.mean;
            all.mean = if new <= old { all.mean + new * shift } else { mean - old * shift };
            all.chance += chance;
        }
        Ok(())
    }
}

/// The least and the most.
impl Summary for (f64, f64) {
    fn nothing_yet() -> Self {
        (0.0, 0.0)
    }

    fn mix(into: &mut Option<Self>, from: &Self, _: f64, (least, most): (i64, i64)) -> Exact<()> {
        let moved = (from.0 + least as f64, from.1 + most as f64);
        *into = Some(into.map_or(moved, |all| (all.0.min(moved.0), all.1.max(moved.1))));
        Ok(())
    }
}

impl Summary for Listed {
    fn nothing_yet() -> Self {
        Self { least: 0, chances: vec![1.0], most: None }
    }

    fn mix(
        into: &mut Option<Self>,
        from: &Self,
        chance: f64,
        (least, most): (i64, i64),
    ) -> Exact<()> {
        let counts = |&value: &f64| value * chance > NEGLIGIBLE;
        let (Some(first), Some(last)) =
            (from.chances.iter().position(counts), from.chances.iter().rposition(counts))
        else {
            return Ok(());
        };
        let source = &from.chances[first..=last];
        let ways = most - least + 1;
        let start = from.least.checked_add(first as i64 + least).ok_or(TooBig)?;
        let all =
            into.get_or_insert_with(|| Self { least: start, chances: Vec::new(), most: None });
        let low = all.least.min(start);
        let high = start.saturating_add(source.len() as i64 + ways - 1);
        if high.max(all.least) - low > MAX_WIDTH {
            return Err(TooBig);
        }
        all.chances.splice(..0, std::iter::repeat_n(0.0, (all.least - low) as usize));
        all.chances.resize(all.chances.len().max((high - low) as usize), 0.0);
        all.least = low;
        let each = chance / ways as f64;
        for offset in (start - low..).take(ways as usize) {
            for (sum, value) in all.chances[offset as usize..].iter_mut().zip(source) {
                *sum += value * each;
            }
        }
        Ok(())
    }

    fn cost(&self, (least, most): (i64, i64)) -> u64 {
        100 + (self.chances.len() as u64).saturating_mul(most.abs_diff(least) + 1).min(1 << 40)
    }
}

/// A 1 for each total that is possible, however unlikely.
struct Possible(Listed);

impl Summary for Possible {
    fn nothing_yet() -> Self {
        Self(Listed::nothing_yet())
    }

    fn mix(into: &mut Option<Self>, from: &Self, _: f64, amount: (i64, i64)) -> Exact<()> {
        let mut totals = into.take().map(|possible| possible.0);
        Listed::mix(&mut totals, &from.0, 1.0, amount)?;
        for chance in totals.iter_mut().flat_map(|totals| &mut totals.chances) {
            *chance = f64::from(*chance > 0.0);
        }
        *into = totals.map(Self);
        Ok(())
    }

    fn cost(&self, amount: (i64, i64)) -> u64 {
        2 * self.0.cost(amount)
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
