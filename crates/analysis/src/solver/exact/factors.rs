//! Droughts, streaks and waits where a weighted table picks among tables that share nothing.
//!
//! Each branch has a chain of its own, and those are never multiplied out. Of n draws, a binomial
//! number go to one branch, and what it gives in those is independent of the rest. So the chance of
//! a quiet stretch of n draws is a binomial mix of the branches' quiet stretches.

use super::passage::NEGLIGIBLE;
use super::{Distribution, Passage, Split, least_where, moments_of};
use crate::solver::chain::{Chain, Exact, TooBig, explore};
use crate::{Budget, Model, Shortcut};
use fairdraw::{Step, Table};
use fairdraw_spec::question::Quantity;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// Branches are multiplied out, as usual, up to this share of the budget's states.
const SHARE_FOR_CHAIN: f64 = 0.003;
const FIRST_LENGTH: usize = 64;

/// By its number of draws, the chance of a stretch with no event: plain, opened by one, closed by
/// one, and both. The events are among the draws.
#[derive(Clone, Copy, Default)]
struct Quiet {
    plain: f64,
    opened: f64,
    closed: f64,
    both: f64,
}

struct Branch {
    share: f64,
    /// An event has label 1.
    chain: Chain,
}

pub struct Factors {
    branches: Vec<Branch>,
    /// From the start to the first event, rather than from one event to the next.
    is_wait: bool,
    /// The splits of the values from 0, as far as any has been needed.
    known: Mutex<Arc<[Split]>>,
    budget: Budget,
}

impl Model {
    /// `None` unless the branches' states are too many to multiply out.
    pub(super) fn factors(&self, quantity: &Quantity) -> Option<Factors> {
        let (Quantity::Drought(set) | Quantity::Wait(set, 1)) = quantity else { return None };
        if self.drop.is_some() || !self.budget.takes(Shortcut::Factors) {
            return None;
        }
        let lumped = self.lumped(&self.plain_labelling(set)?)?;
        let Table::Weighted(top) = &lumped.tables[lumped.root.table()?] else { return None };
        if top.items().iter().filter(|target| target.table().is_some()).count() < 2 {
            return None;
        }
        let budget = self.budget.part(1.0 / top.items().len() as f64);
        let mut used = BTreeSet::new();
        let mut branches = Vec::new();
        for (target, share) in
            top.items().iter().zip(top.odds(&())).filter(|&(_, share)| share > 0.0)
        {
            let branch = lumped.branch(*target);
            let mut tables = branch.tables.iter().zip(&branch.sources);
            if tables.any(|(table, source)| {
                !matches!(table, Table::Weighted(_)) && !used.insert(*source)
            }) {
                return None;
            }
            let chain =
                explore(&branch, budget.states(), &budget).ok().filter(|chain| !chain.cut)?;
            branches.push(Branch { share, chain });
        }
        let states: f64 = branches.iter().map(|branch| branch.chain.graph.len() as f64).product();
        let is_wait = matches!(quantity, Quantity::Wait(..));
        let keeps_coming = |branch: &Branch| {
            branch.chain.long_run().is_ok_and(|long_run| long_run.classes.len() == 1)
                && branch.chain.rates(2).is_ok_and(|rates| rates[1] > 1e-100)
        };
        let is_big = states > self.budget.part(SHARE_FOR_CHAIN).states() as f64;
        (is_big && branches.iter().any(keeps_coming)).then(|| Factors {
            branches,
            is_wait,
            known: Mutex::default(),
            budget: self.budget.clone(),
        })
    }
}

impl Branch {
    fn quiet(&self, is_wait: bool, longest: usize) -> Exact<Vec<Quiet>> {
        let chain = &self.chain;
        let mut plain = vec![0.0; chain.graph.len()];
        plain[0] = 1.0;
        if !is_wait {
            plain.clone_from(&chain.long_run()?.shares);
        }
        let total = |mass: &[f64]| mass.iter().sum::<f64>();
        let mut opened = vec![0.0; plain.len()];
        let mut quiet = vec![Quiet { plain: 1.0, ..Quiet::default() }];
        for draws in 1..=longest {
            let closed = chain.push(&plain, |label| label == 1);
            let both = total(&chain.push(&opened, |label| label == 1));
            let closed_chance = total(&closed);
            opened = if draws == 1 { closed } else { chain.push(&opened, |label| label == 0) };
            plain = chain.push(&plain, |label| label == 0);
            quiet.push(Quiet {
                plain: total(&plain),
                opened: total(&opened),
                closed: closed_chance,
                both,
            });
        }
        Ok(quiet)
    }

    /// The most quiet draws from the start, and between two events.
    fn longest_quiet(&self) -> Exact<(f64, Option<f64>)> {
        let wait = Passage::wait(&self.chain, 1)?.range()?.1 - 1.0;
        Ok((wait, Passage::drought(&self.chain)?.extremes()?.map(|(_, most)| most)))
    }
}

/// The stretches of two sources together, where each draw is from the second with chance `second`.
/// An event at an end belongs to one of them, and so takes one draw out of the binomial.
fn merged(one: &[Quiet], other: &[Quiet], [first, second]: [f64; 2]) -> Vec<Quiet> {
    let longest = one.len() - 1;
    let mut all = vec![Quiet::default(); one.len()];
    // The chances that 0, 1, 2 and so on of the free draws are from the second.
    let mut binomial = vec![1.0];
    for free in 0..=longest {
        for (j, &chance) in binomial.iter().enumerate().filter(|&(_, &chance)| chance > NEGLIGIBLE)
        {
            let i = free - j;
            all[free].plain += chance * one[i].plain * other[j].plain;
            if free + 1 > longest {
                continue;
            }
            let ends = |end: fn(&Quiet) -> f64| {
                first * end(&one[i + 1]) * other[j].plain
                    + second * one[i].plain * end(&other[j + 1])
            };
            all[free + 1].opened += chance * ends(|quiet| quiet.opened);
            all[free + 1].closed += chance * ends(|quiet| quiet.closed);
            if free + 2 > longest {
                continue;
            }
            let across =
                one[i + 1].opened * other[j + 1].closed + one[i + 1].closed * other[j + 1].opened;
            let within = first * first * one[i + 2].both * other[j].plain
                + second * second * one[i].plain * other[j + 2].both;
            all[free + 2].both += chance * (within + first * second * across);
        }
        binomial.push(0.0);
        for j in (0..binomial.len()).rev() {
            binomial[j] = binomial[j] * first
                + j.checked_sub(1).map_or(0.0, |fewer| binomial[fewer] * second);
        }
    }
    all
}

impl Factors {
    fn splits_up_to(&self, value: usize) -> Exact<Arc<[Split]>> {
        let known = || self.known.lock().expect("nothing panics while it is held");
        if known().len() > value {
            return Ok(known().clone());
        }
        let length = value.saturating_add(1).max(FIRST_LENGTH).max(2 * known().len());
        let edges: usize = self.branches.iter().map(|branch| branch.chain.graph.size()).sum();
        let cost = length.saturating_mul(self.branches.len()).saturating_add(4 * edges);
        self.budget.work().add(cost.saturating_mul(length))?;

        let mut share = self.branches[0].share;
        let mut quiet = self.branches[0].quiet(self.is_wait, length + 1)?;
        for branch in &self.branches[1..] {
            let shares = [share, branch.share].map(|own| own / (share + branch.share));
            quiet = merged(&quiet, &branch.quiet(self.is_wait, length + 1)?, shares);
            share += branch.share;
        }
        let rate = quiet[1].opened;
        let at_and_above = |value: usize| match self.is_wait {
            true => (quiet[value].closed, quiet[value].plain),
            false => (quiet[value + 2].both / rate, quiet[value + 2].opened / rate),
        };
        let mut below = 0.0;
        let split = |(at, above)| {
            let split = Split { below, at, above };
            below += at;
            split
        };
        let splits: Arc<[Split]> = (0..length).map(at_and_above).map(split).collect();
        *known() = splits.clone();
        Ok(splits)
    }
}

impl Distribution for Factors {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let mut splits = self.splits_up_to(0)?;
        while splits[splits.len() - 1].above > 1e-25 {
            splits = self.splits_up_to(splits.len())?;
        }
        Ok(moments_of((0..).zip(&*splits).map(|(value, split)| (f64::from(value), split.at))))
    }

    /// The draws of different branches can come in any order.
    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        let longest = self.branches.iter().map(Branch::longest_quiet).collect::<Exact<Vec<_>>>()?;
        let soonest = |branch: &Branch| Ok(Passage::wait(&branch.chain, 1)?.range()?.0);
        let soonest = self.branches.iter().map(soonest).collect::<Exact<Vec<f64>>>()?;
        if self.is_wait {
            let most = 1.0 + longest.iter().map(|&(wait, _)| wait).sum::<f64>();
            return Ok(Some((soonest.into_iter().fold(f64::INFINITY, f64::min), most)));
        }
        // A branch may be quiet for longer as a game starts, but not the one that opens the drought.
        let any = |&(wait, drought): &(f64, Option<f64>)| drought.map_or(wait, |own| own.max(wait));
        let opened_by = |opener: usize| {
            let others = longest.iter().enumerate().filter(|&(other, _)| other != opener);
            Some(longest[opener].1? + others.map(|(_, other)| any(other)).sum::<f64>())
        };
        let most = (0..longest.len()).filter_map(opened_by).reduce(f64::max).ok_or(TooBig)?;
        if soonest.iter().filter(|wait| wait.is_finite()).count() < 2 {
            return Err(TooBig);
        }
        Ok(Some((0.0, most)))
    }

    /// Those may be of a start-up, which its chances leave out.
    fn range(&self) -> Exact<(f64, f64)> {
        self.extremes()?.filter(|_| self.is_wait).ok_or(TooBig)
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        Err(TooBig)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let Ok(value) = usize::try_from(value) else {
            return Ok(Split { below: 0.0, at: 0.0, above: 1.0 });
        };
        Ok(self.splits_up_to(value)?[value])
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        least_where(1 << 53, |value| {
            self.split(value as i64).map(|split| reached(split.below + split.at, split.above))
        })
    }
}
