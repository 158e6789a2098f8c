//! The total of what n draws or drops give: counts, quantities, worth.
//!
//! Each state carries a summary of the totals with which it is reached, and one step mixes those
//! along the edges. The summary is the moments, the extremes or the whole distribution.

use super::capped::{capped_cost, capped_split};
use super::generating::{Generating, Move};
use super::listed::Listed;
use super::sparse::Sparse;
use super::summaries::{Addend, Moments, Possible, Summary};
use super::{Distribution, Split};
use crate::Shortcut;
use crate::solver::chain::{Chain, Edge, Exact, FAINT, TooBig};
use fairdraw::Gift;
use fairdraw::chance::both;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, OnceLock};

/// How many additions of one chance to another take the time of one step.
const ADDITIONS_A_STEP: u64 = 8;
/// What following an edge costs, in those.
const EDGE_COST: u64 = 12;

/// Listing a total is quick if its additions are at most this share of the budget's steps.
const QUICK_SHARE: f64 = 0.05;
const MAX_GENERATING_STATES: usize = 200;
/// The chances that may be held for each state of the budget.
const CELLS_A_STATE: f64 = 8.0;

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
    long: OnceLock<Option<Long>>,
}

/// A total of too many units to list quickly.
struct Long {
    states: usize,
    moves: Vec<Move>,
    generating: Option<Generating>,
    /// About how many additions listing it would take.
    listing_cost: f64,
}

impl Total {
    pub fn new(chain: Arc<Chain>, values: Option<Vec<i64>>, units: Option<u64>) -> Exact<Self> {
        let begins = chain.beginnings();
        let total = Self {
            ranks: if chain.gifts.is_empty() { Vec::new() } else { chain.ranks() },
            beginnings: chain.graph.states().filter(|&state| begins[state as usize]).collect(),
            listed: OnceLock::new(),
            long: OnceLock::new(),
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

    /// Each way that a whole unit can go, and the number of states.
    fn moves(&self) -> Exact<(Vec<Move>, usize)> {
        let graph = &self.chain.graph;
        if self.chain.gifts.is_empty() {
            let way = |(from, edge): (u32, &Edge)| Move {
                from: from as usize,
                to: edge.to as usize,
                adds: self.value(edge.label),
                chance: edge.chance,
            };
            return Ok((graph.edges().map(way).collect(), graph.len()));
        }
        if !self.is_independent() {
            return Err(TooBig);
        }
        let one = self.run::<Listed>(self.starts()?, 1)?;
        let ways = (one.least..).zip(one.chances).filter(|&(_, chance)| chance > 0.0);
        Ok((ways.map(|(adds, chance)| Move { from: 0, to: 0, adds, chance }).collect(), 1))
    }

    fn long(&self) -> Option<&Long> {
        let find = || {
            let units = self.units.filter(|&units| units > 1 && !self.starts_anywhere)?;
            let (moves, states) = self.moves().ok().filter(|_| self.binomial_odds().is_none())?;
            let adds = || moves.iter().map(|way| way.adds as f64);
            let span = adds().fold(f64::MIN, f64::max) - adds().fold(f64::MAX, f64::min);
            // Chances run out about 38 standard deviations from the mean.
            let width = span * (units as f64 / 2.0).min(20.0 * (units as f64).sqrt());
            let listing_cost = moves.len() as f64 * units as f64 * (width + EDGE_COST as f64);
            let budget = &self.chain.budget;
            let is_quick = listing_cost <= QUICK_SHARE * budget.steps() as f64;
            let generating = (budget.takes(Shortcut::Generating)
                && states <= MAX_GENERATING_STATES)
                .then(|| Generating::new(moves.clone(), states, units, budget));
            (!is_quick).then(|| Long {
                states,
                moves,
                generating: generating.flatten(),
                listing_cost,
            })
        };
        self.long.get_or_init(find).as_ref()
    }

    /// By the generating function where that is quicker and can tell, and else from the list.
    fn either_way<T>(&self, ask: impl Fn(&dyn Distribution) -> Exact<T>) -> Exact<T> {
        let generating = self.long().and_then(|long| long.generating.as_ref());
        generating
            .map_or(Err(TooBig), |generating| ask(generating))
            .or_else(|_| ask(self.listed()?))
    }

    /// `None` unless capping the total is the quickest way to this split.
    fn capped(&self, value: i64) -> Option<Split> {
        let Long { states, moves, listing_cost, .. } = self.long()?;
        let (budget, units) = (&self.chain.budget, self.units?);
        let cost = capped_cost(moves, units, value);
        let only_rises = value >= 0 && moves.iter().all(|way| way.adds >= 0);
        let fits = *states as f64 * (value as f64 + 2.0) <= CELLS_A_STATE * budget.states() as f64;
        if !budget.takes(Shortcut::Capping) || !only_rises || !fits || 2.0 * cost > *listing_cost {
            return None;
        }
        budget.work().add((cost / ADDITIONS_A_STEP as f64) as usize).ok()?;
        Some(capped_split(moves, *states, units, value as usize))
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
        let generating = self.long().and_then(|long| long.generating.as_ref());
        let quick = generating.and_then(|generating| generating.split(value).ok());
        quick.or_else(|| self.capped(value)).map_or_else(|| self.listed()?.split(value), Ok)
    }

    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        self.either_way(|whole| whole.splits(values))
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        self.either_way(|whole| whole.quantile(reached))
    }

    fn table(&self, tail: f64) -> Exact<Vec<(i64, f64)>> {
        match self.listed() {
            Ok(listed) => listed.table(tail),
            Err(TooBig) => self.either_way(|whole| whole.table(tail)),
        }
    }
}

fn binomial(draws: u64, odds: f64) -> Exact<Listed> {
    let n = draws as f64;
    let mode = ((n + 1.0) * odds / (1.0 + odds)).floor().min(n);
    Listed::about_mode(mode, |hits| (n - hits) / (hits + 1.0) * odds)
}
