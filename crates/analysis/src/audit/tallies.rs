//! Logs with no order: each amount is held against the chances of every amount that could have come.

use super::cells::{Cell, overall};
use super::classes::Classes;
use super::findings::{Findings, observed};
use super::spread::Spread;
use super::{Event, Finding, Test};
use crate::Model;
use crate::audit::log::Tally;
use crate::solver::chain::{Chain, Exact, TooBig, Union};
use fairdraw::reduce::Memory;
use std::sync::Arc;

/// The share of the false alarms that goes to single runs, where there are several.
const RUNS_SHARE: f64 = 0.15;

/// An amount, and the chance of one so far out on its side.
#[derive(Clone, Copy)]
struct Judged {
    cell: Cell,
    tail: f64,
}

/// One class's amount in all, and in each tally that speaks of it.
struct Amounts {
    total: Judged,
    by_tally: Vec<(usize, Judged)>,
}

pub struct Tallies<'a> {
    classes: &'a Classes<'a>,
    later_models: Vec<Model>,
}

impl<'a> Tallies<'a> {
    pub fn new(classes: &'a Classes) -> Self {
        Self { classes, later_models: classes.later_models() }
    }

    /// By setting.
    pub fn models(&self) -> Vec<&Model> {
        [self.classes.model()].into_iter().chain(&self.later_models).collect()
    }

    /// For each class, its amount in each tally that speaks of it.
    pub fn amounts(&self) -> Vec<Vec<(usize, u64)>> {
        let log = self.classes.log;
        let zeros =
            Vec::from_iter((0..log.runs()).filter(|_| !log.is_partial).map(|tally| (tally, 0)));
        let mut amounts = vec![zeros; self.classes.len()];
        for (place, tally) in log.tallies.iter().enumerate() {
            for (&value, &amount) in &tally.amounts {
                let own = &mut amounts[self.classes.of_value[value as usize] as usize];
                if log.is_partial { own.push((place, amount)) } else { own[place].1 += amount }
            }
        }
        amounts
    }

    /// Where each draw is independent: by setting, the chance of label 0 and then of each class.
    fn chances(&self) -> Exact<Vec<Vec<f64>>> {
        let classes = self.classes;
        let chances = |model: &Model| {
            if model.hints.memory != Some(Memory::Draws(0)) {
                return Err(TooBig);
            }
            classes
                .steps(model, classes.labels(&classes.labelling(), false))?
                .rates(classes.len() + 1)
        };
        self.models().into_iter().map(chances).collect()
    }

    /// Of the draws in any one order. It is known only where they are independent.
    pub fn log_likelihood(&self) -> Exact<f64> {
        let chances = self.chances()?;
        let term =
            |amount: u64, chance: f64| if amount == 0 { 0.0 } else { amount as f64 * chance.ln() };
        let of_tally = |tally: &Tally| {
            let chance = |value: u32| {
                chances[tally.setting][self.classes.of_value[value as usize] as usize + 1]
            };
            let listed: f64 =
                tally.amounts.iter().map(|(&value, &amount)| term(amount, chance(value))).sum();
            let others = 1.0 - tally.amounts.keys().map(|&value| chance(value)).sum::<f64>();
            listed + term(tally.tries.saturating_sub(tally.amounts.values().sum()), others.max(0.0))
        };
        Ok(self.classes.log.tallies.iter().map(of_tally).sum())
    }

    /// With `fresh`, each tally starts where the rule does.
    pub fn findings(&self, fresh: bool) -> Exact<Findings> {
        let listed = self.amounts();
        let chances = self.chances();
        let allowance = self.classes.model().budget.allowance();
        let mut amounts = Vec::new();
        for (class, listed) in listed.iter().enumerate() {
            amounts.push(match &chances {
                Ok(chances) => self.of_independent(listed, |setting| chances[setting][class + 1]),
                Err(TooBig) if allowance.is_left() => self.of_chains(class, listed, fresh)?,
                Err(TooBig) => return Err(TooBig),
            });
        }
        Ok(self.tested(&amounts, chances.is_ok() && !self.classes.log.is_partial))
    }

    fn of_independent(&self, listed: &[(usize, u64)], chance: impl Fn(usize) -> f64) -> Amounts {
        let judged = |cell: Cell| {
            let is_certain = (cell.observed - cell.expected).abs() < 0.5;
            Judged { cell, tail: if cell.is_random() { cell.tail() } else { is_certain.into() } }
        };
        let mut total = Cell::default();
        let mut by_tally = Vec::new();
        for &(place, amount) in listed {
            let tally = &self.classes.log.tallies[place];
            let trials = tally.tries as f64;
            let chance = chance(tally.setting);
            let cell = Cell {
                trials,
                observed: amount as f64,
                expected: trials * chance,
                variance: trials * chance * (1.0 - chance),
            };
            total.add(&cell);
            by_tally.push((place, judged(cell)));
        }
        Amounts { total: judged(total), by_tally }
    }

    /// A tally may have begun where the rule does or at any moment, so each side gets the kinder of the two.
    fn of_chains(&self, class: usize, listed: &[(usize, u64)], fresh: bool) -> Exact<Amounts> {
        let Self { classes, .. } = self;
        let chains = self.models().into_iter().map(|model| self.chain(model, class));
        let chains: Vec<Arc<Chain>> = chains.collect::<Exact<_>>()?;
        let has_memory =
            chains.iter().any(|chain| chain.beginnings().iter().skip(1).any(|&begins| begins));
        let starts: &[bool] = if fresh || !has_memory { &[true] } else { &[false, true] };
        let budget = &classes.model().budget;
        let allowance = budget.allowance();
        let key = classes.key(classes.labelling_of(class), classes.sees());

        let mut totals = vec![Spread::of(&[(0, 1.0)])?; starts.len()];
        let mut by_tally = Vec::new();
        let (mut all_tries, mut all_amounts) = (0, 0u64);
        for &(place, amount) in listed {
            let Tally { setting, tries, .. } = classes.log.tallies[place];
            let spread = |&fresh: &bool| {
                let key = (key.clone(), setting, tries, fresh);
                classes.caches().spreads.get(key, || Spread::after(&chains[setting], tries, fresh))
            };
            let spreads: Vec<Spread> = starts.iter().map(spread).collect::<Exact<_>>()?;
            for (total, spread) in totals.iter_mut().zip(&spreads) {
                *total = total.plus(spread, budget)?;
            }
            by_tally.push((place, judge(&spreads, amount, tries)));
            all_tries += tries;
            all_amounts = all_amounts.saturating_add(amount);
            if !allowance.is_left() {
                return Err(TooBig);
            }
        }
        Ok(Amounts { total: judge(&totals, all_amounts, all_tries), by_tally })
    }

    /// The chain in which an odd label adds to a class's amount.
    fn chain(&self, model: &Model, class: usize) -> Exact<Arc<Chain>> {
        let counts = self.classes.log.counts_things;
        let steps = self
            .classes
            .steps(model, self.classes.labels(&self.classes.labelling_of(class), counts))?;
        Ok(if counts || model.drop.is_none() { steps } else { steps.folded(&Union)? }.into())
    }

    /// `is_one_row` says that the amounts are those of independent draws, and total the tries.
    fn tested(&self, amounts: &[Amounts], is_one_row: bool) -> Findings {
        let Self { classes, .. } = self;
        let log = classes.log;
        let event = |class: usize, run: Option<usize>| match (
            classes.total(class),
            run.map(|run| log.run_name(run).into()),
        ) {
            (Event::Total { item }, Some(run)) => Event::TotalInRun { item, run },
            (Event::Draw { item, .. }, Some(run)) => Event::InRun { item, run },
            (total, _) => total,
        };
        let cells = Vec::from_iter(amounts.iter().map(|amounts| amounts.total.cell));
        // Of two, each count mirrors the other, so only the rarer is tested.
        let mirror = (is_one_row && cells.len() == 2)
            .then(|| usize::from(cells[0].expected < cells[1].expected));
        let tested = || amounts.iter().enumerate().filter(|&(class, _)| Some(class) != mirror);

        let rates_share = if log.runs() > 1 { 1.0 - RUNS_SHARE } else { 1.0 };
        let mut tests = Vec::new();
        if let Some((p_value, class, Judged { cell, tail })) =
            furthest(tested().map(|(class, amounts)| (class, amounts.total)))
        {
            let pearson = is_one_row.then(|| overall(&cells, cells.len())).flatten();
            let p_value = pearson.map_or(p_value, |pearson| 2.0 * pearson.min(p_value));
            let tail = (tested().count() == 1).then_some(tail);
            let finding = Finding::Count { count: observed(event(class, None), &cell), tail };
            tests.push(Test::new("rates", p_value / rates_share, finding));
        }
        let singly = tested().flat_map(|(class, amounts)| {
            amounts.by_tally.iter().map(move |&(run, judged)| ((class, run), judged))
        });
        if let Some((p_value, (class, run), judged)) = furthest(singly).filter(|_| log.runs() > 1) {
            let finding = Finding::Count {
                count: observed(event(class, Some(run)), &judged.cell),
                tail: None,
            };
            tests.push(Test::new("runs", p_value / RUNS_SHARE, finding));
        }
        let rates =
            cells.iter().enumerate().map(|(class, cell)| observed(event(class, None), cell));
        Findings { tests, rates: rates.collect(), ..Findings::default() }
    }
}

/// The amount that is furthest out, with its p-value, which allows for how many there are.
fn furthest<K>(amounts: impl Iterator<Item = (K, Judged)>) -> Option<(f64, K, Judged)> {
    let amounts = Vec::from_iter(amounts);
    let random = amounts.iter().filter(|(_, judged)| judged.cell.is_random()).count().max(1);
    let distance = |judged: &Judged| {
        (judged.cell.observed - judged.cell.expected).abs() / judged.cell.variance.sqrt().max(1e-9)
    };
    let order = |a: &Judged, b: &Judged| {
        a.tail.total_cmp(&b.tail).then(distance(b).total_cmp(&distance(a)))
    };
    let (key, judged) = amounts.into_iter().min_by(|a, b| order(&a.1, &b.1))?;
    Some((2.0 * judged.tail * random as f64, key, judged))
}

/// What is expected comes from the first of `spreads`.
fn judge(spreads: &[Spread], amount: u64, tries: u64) -> Judged {
    let tail = |is_beyond: &dyn Fn(f64) -> bool| {
        let of_spread = |spread: &Spread| {
            spread.iter().filter(|&(own, _)| is_beyond(own)).map(|(_, chance)| chance).sum()
        };
        spreads.iter().map(of_spread).fold(0.0, f64::max)
    };
    let observed = amount as f64;
    let expected: f64 = spreads[0].iter().map(|(own, chance)| own * chance).sum();
    let variance = spreads[0].iter().map(|(own, chance)| (own - expected).powi(2) * chance).sum();
    Judged {
        cell: Cell { trials: tries as f64, observed, expected, variance },
        tail: tail(&|own| own <= observed).min(tail(&|own| own >= observed)).min(1.0),
    }
}
