//! Long-run rates. Each table's own draws ignore how often it is drawn from, so the rates of
//! nested tables are worked out one table at a time, and multiplied.

use super::no_repeats::rates_without_repeats;
use super::windows::rates_with_rerolls;
use crate::solver::chain::{Chain, Exact, TooBig, explore};
use crate::{Budget, Model, Shortcut};
use fairdraw::chance::{NEARLY_SURE, both, share_of};
use fairdraw::reduce::{Hints, Lumped, Target};
use fairdraw::{Step, Table, TableState};
use fairdraw_spec::question::Set;
use std::collections::BTreeMap;

/// The most symmetry classes that get a chain each.
pub const MAX_SYMMETRY_CLASSES: usize = 300;
/// With symmetry classes this big on average, a history's chains are smaller than its windows.
const CLASS_WORTH_A_CHAIN: usize = 3;

/// One value for each item, or for each entry of a table.
#[derive(Clone, Debug)]
pub struct Rates {
    pub rates: Vec<f64>,
    /// Whether it can come at all, if only as a game starts. For nested tables, it only may.
    pub possible: Vec<bool>,
}

impl Rates {
    fn of_chain(chain: &Chain, labels: usize) -> Exact<Self> {
        let mut possible = vec![false; labels];
        for (_, edge) in chain.graph.edges() {
            possible[edge.label as usize] = true;
        }
        Ok(Self { rates: chain.rates(labels)?, possible }.summing_to_one())
    }

    /// Where nothing comes only as a game starts.
    fn steady(rates: Vec<f64>) -> Self {
        Self { possible: rates.iter().map(|&rate| rate > 0.0).collect(), rates }
    }

    /// Where one of them always comes, its rate is 1. Otherwise none is.
    fn summing_to_one(mut self) -> Self {
        let total: f64 = self.rates.iter().sum();
        let is_shared = self.rates.iter().filter(|&&rate| rate > 0.0).count() > 1;
        for rate in self.rates.iter_mut().filter(|rate| **rate > 0.5) {
            *rate = if is_shared { (*rate / total).min(NEARLY_SURE) } else { 1.0 };
        }
        self
    }

    /// From one chain for each symmetry class, in which its first member has label 1.
    fn by_symmetry(
        sets: &[Vec<usize>],
        mut chain: impl FnMut(usize) -> Exact<Self>,
    ) -> Exact<Self> {
        if sets.len() > MAX_SYMMETRY_CLASSES {
            return Err(TooBig);
        }
        let mut all = Self::none(sets.iter().map(Vec::len).sum());
        for set in sets {
            let first = chain(set[0])?;
            for &item in set {
                all.rates[item] = first.rates[1];
                all.possible[item] = first.possible[1];
            }
        }
        Ok(all)
    }

    fn none(size: usize) -> Self {
        Self { rates: vec![0.0; size], possible: vec![false; size] }
    }
}

/// The rates that follow from what a table knows of itself.
pub fn rates_by_formula(hints: &Hints, budget: &Budget) -> Option<Vec<f64>> {
    match hints.never_within {
        Some(window) => rates_without_repeats(hints.shares.as_ref()?, window, budget),
        None => hints.rates.clone(),
    }
}

/// The rates of one table's entries.
pub fn table_rates<T>(table: &Table<T>, state: &TableState, budget: &Budget) -> Exact<Rates> {
    let hints = table.hints(state);
    if budget.takes(Shortcut::Formulas)
        && let Some(rates) = rates_by_formula(&hints, budget)
    {
        return Ok(Rates::steady(rates).summing_to_one());
    }
    let entries = table.items().len();
    let symmetry = hints.symmetry.as_ref().filter(|_| budget.takes(Shortcut::Symmetry));
    let mut sets = BTreeMap::<u32, Vec<usize>>::new();
    for entry in 0..entries {
        let set = symmetry.map_or(entry as u32, |symmetry| symmetry[entry]);
        sets.entry(set).or_default().push(entry);
    }
    let solve = |labels: Vec<u32>, count: usize| {
        let lumped = Lumped::of_table(table, state, &budget.labels(labels));
        Rates::of_chain(&explore(&lumped, budget.states(), budget)?, count)
    };
    if sets.len() == 1 {
        Ok(Rates { rates: vec![1.0 / entries as f64; entries], possible: vec![true; entries] })
    } else if sets.len() * CLASS_WORTH_A_CHAIN > entries
        && let Some(rates) = rates_with_rerolls(&hints, budget)
    {
        Ok(Rates::steady(rates).summing_to_one())
    } else if sets.len() == entries {
        solve((0..entries as u32).collect(), entries)
    } else {
        Rates::by_symmetry(&Vec::from_iter(sets.into_values()), |first| {
            solve((0..entries).map(|entry| u32::from(entry == first)).collect(), 2)
        })
    }
}

/// The rate of each label below `labels`, by following the flow down the tables.
fn flow(model: &Model, lumped: &Lumped, labels: usize) -> Exact<Rates> {
    let budget = &model.budget;
    if !budget.takes(Shortcut::TableByTable) {
        return Rates::of_chain(&explore(lumped, budget.states(), budget)?, labels);
    }
    let mut all = Rates::none(labels);
    // What arrives at each table, by the label gathered on the way.
    let mut arriving = vec![BTreeMap::<u32, f64>::new(); lumped.tables.len()];
    let mut send = |arriving: &mut [BTreeMap<u32, f64>], to: Target, label: u32, rate: f64| {
        let label = (lumped.combine)(label, to.label);
        match to.table() {
            Some(table) => *arriving[table].entry(label).or_default() += rate,
            None => {
                all.rates[label as usize] += rate;
                all.possible[label as usize] = true;
            }
        }
    };
    send(&mut arriving, lumped.root, 0, 1.0);
    for (number, (table, state)) in lumped.tables.iter().zip(&lumped.start).enumerate().rev() {
        let mut arrivals = std::mem::take(&mut arriving[number]).into_iter();
        let Some((label, visits)) = arrivals.next() else { continue };
        if arrivals.next().is_some() {
            // The way into a table and its draw can be in step, so they may not be multiplied.
            return Err(TooBig);
        }
        let Rates { rates, possible } =
            match model.node_rates(lumped.sources[number], table.items().len()) {
                Some(rates) => rates?,
                None => table_rates(table, state, budget)?,
            };
        for entry in (0..rates.len()).filter(|&entry| possible[entry]) {
            send(&mut arriving, table.items()[entry], label, both(visits, rates[entry]));
        }
    }
    Ok(all.summing_to_one())
}

impl Model {
    /// The rates of one of a spec's tables, which many questions share. `None` unless it has just
    /// so many `entries`, since one that has been lumped into fewer is quicker to solve by itself.
    pub(crate) fn node_rates(&self, node: usize, entries: usize) -> Option<Exact<Rates>> {
        let player = self.player.as_ref()?;
        let table = &player.rule().nodes()[node].table;
        let solve = || table_rates(table, &player.state()[node], &self.budget);
        (table.items().len() == entries).then(|| self.exact.node_rates.get(node, solve))
    }

    /// The rate of every item.
    pub(crate) fn rates(&self) -> Exact<&Rates> {
        let items = self.names.items().len();
        let by_symmetry = || {
            Rates::by_symmetry(&self.symmetry, |item| {
                Rates::of_chain(&*self.events(&[&item.into()])?, 2)
            })
        };
        let rates = self.exact.rates.get_or_init(|| {
            if let Some(yields) = self.yields() {
                return Ok(Rates::steady((0..items).map(|item| yields.rate(item)).collect()));
            }
            if self.drop.is_some() {
                return by_symmetry();
            }
            match self.source.lumped(&self.labels(&self.identity())) {
                Some(lumped) => flow(self, &lumped, items),
                None => Rates::of_chain(&*self.chain(&self.identity())?, items),
            }
        });
        rates.as_ref().map_err(|&big| big)
    }

    pub(super) fn rate(&self, set: &Set) -> Exact<f64> {
        self.exact.set_rates.get(set.clone(), || self.find_rate(set))
    }

    fn find_rate(&self, set: &Set) -> Exact<f64> {
        let rates = if self.drop.is_none()
            && let Some(lumped) =
                self.plain_labelling(set).and_then(|labelling| self.lumped(&labelling))
            && let Ok(flow) = flow(self, &lumped, 2)
        {
            flow.rates
        } else {
            self.events(&[set])?.rates(2)?
        };
        Ok(share_of(rates[1], rates[0]))
    }
}
