//! What a drop gives of every name at once, where its tables are all weighted and its rolls plain
//! or [unique](super::clocks).
//!
//! Every time of a plain roll is then independent, so one pass from the items upward is enough. A
//! table mixes its entries; t times miss with chance miss^t; and a drop misses if all its rolls do.
//! The chances of a hit and of a miss are both carried, so neither comes from a subtraction.

use super::clocks::first_picks;
use crate::solver::chain::{Chain, Edge, Graph};
use crate::{Answer, Budget, Model, Shortcut};
use fairdraw::chance::{FAINTEST, both, share_of};
use fairdraw::{Count, Link, LinkedRoll, Step, Table, Tree};
use fairdraw_spec::Names;
use fairdraw_spec::question::{Quantity, Question, Set, Statistic};
use std::collections::BTreeMap;

/// Stands among the names for anything but the blank.
const ANYTHING: usize = usize::MAX;
/// The steps that carrying one name up one level takes.
const NAME_COST: usize = 20;

/// A race with a rarer item than this would run too long.
const FAINT_SHARE: f64 = 1e-30;

/// What something gives of one name. The amounts are right only for items.
#[derive(Clone, Copy, Debug)]
struct Yield {
    hit: f64,
    miss: f64,
    mean: f64,
    /// The least amount other than 0, and the most.
    fewest: f64,
    most: f64,
}

impl Yield {
    const NONE: Self = Self { hit: 0.0, miss: 1.0, mean: 0.0, fewest: f64::INFINITY, most: 0.0 };
    const ONE: Self = Self { hit: 1.0, miss: 0.0, mean: 1.0, fewest: 1.0, most: 1.0 };

    /// The least amount.
    fn least(self) -> f64 {
        if self.miss > 0.0 { 0.0 } else { self.fewest }
    }

    /// Together with something independent.
    fn and(self, other: Self) -> Self {
        let least = self.least() + other.least();
        Self {
            hit: self.hit + both(self.miss, other.hit),
            miss: both(self.miss, other.miss),
            mean: self.mean + other.mean,
            fewest: if least > 0.0 { least } else { self.fewest.min(other.fewest) },
            most: self.most + other.most,
        }
    }

    fn repeated(self, times: u64) -> Self {
        if times <= 1 {
            return if times == 0 { Self::NONE } else { self };
        }
        let times = times as f64;
        let log_miss = times * if self.hit < 0.5 { (-self.hit).ln_1p() } else { self.miss.ln() };
        Self {
            hit: -log_miss.exp_m1(),
            miss: if self.miss > 0.0 { log_miss.exp().max(FAINTEST) } else { 0.0 },
            mean: self.mean * times,
            fewest: if self.miss > 0.0 { self.fewest } else { self.fewest * times },
            most: self.most * times,
        }
    }

    /// One of several cases, each with its chance.
    fn mixed(cases: impl Iterator<Item = (f64, Self)>) -> Self {
        let mut mix = Self { miss: 0.0, ..Self::NONE };
        for (chance, case) in cases.filter(|&(chance, _)| chance > 0.0) {
            mix.hit += both(chance, case.hit);
            mix.miss += both(chance, case.miss);
            mix.mean += both(chance, case.mean);
            mix.fewest = mix.fewest.min(case.fewest);
            mix.most = mix.most.max(case.most);
        }
        mix
    }

    fn multiplied(self, quantity: &Count) -> Self {
        let (none, some) = quantity.none_or_some();
        if some == 0.0 {
            return Self::NONE;
        }
        Self {
            hit: both(some, self.hit),
            miss: none + both(some, self.miss),
            mean: both(self.mean, quantity.mean()),
            fewest: self.fewest * quantity.least_positive() as f64,
            most: self.most * *quantity.range().end() as f64,
        }
    }
}

/// By position among the names. Those that are missing never come.
type ByName = BTreeMap<usize, Yield>;

/// What one drop gives.
pub struct Yields {
    by_name: ByName,
    blank: Option<usize>,
}

impl Yields {
    fn of(tree: &Tree<String>, drop: usize, budget: &Budget) -> Option<Self> {
        let root = tree.drop_link(drop);
        let mut pass = Pass { tree, known: BTreeMap::new() };
        let mut work = budget.work();
        for link in tree.below(root).into_iter().rev() {
            let mut given = match link {
                Link::Table(node) => pass.table(node as usize)?,
                Link::Drop(drop) => pass.drop(drop, budget)?,
                Link::Item(_) => continue,
            };
            work.add(NAME_COST * given.len()).ok()?;
            given.extend(tree.name_position(link).zip(given.get(&ANYTHING).copied()));
            pass.known.insert(link, given);
        }
        Some(Self { by_name: pass.known.remove(&root)?, blank: tree.blank() })
    }

    fn get(&self, name: usize) -> Yield {
        self.by_name.get(&name).copied().unwrap_or(Yield::NONE)
    }

    /// The chances that a drop holds a name, and that it does not.
    fn chances(&self, name: usize) -> (f64, f64) {
        let is_blank = Some(name) == self.blank;
        let Yield { hit, miss, .. } = self.get(if is_blank { ANYTHING } else { name });
        if is_blank { (miss, hit) } else { (hit, miss) }
    }

    pub fn rate(&self, name: usize) -> f64 {
        let (holds, lacks) = self.chances(name);
        share_of(holds, lacks)
    }

    /// The least of an item in a drop that has any.
    pub fn fewest(&self, item: usize) -> f64 {
        self.get(item).fewest
    }

    /// `None` for a question that takes more than this.
    pub(super) fn answer(&self, question: &Question, names: &Names) -> Option<f64> {
        let is_given = |&name: &usize| name < names.items().len() && Some(name) != self.blank;
        match question {
            Question::Rate(set, after) if after.is_empty() => Some(self.rate(set.single()?)),
            Question::Of(statistic, Quantity::Amount(set)) => {
                let item = self.get(set.single().filter(is_given)?);
                match statistic {
                    Statistic::Mean => Some(item.mean),
                    Statistic::Min => Some(item.least()),
                    Statistic::Max => Some(item.most),
                    _ => None,
                }
            }
            Question::Of(Statistic::Mean, Quantity::Worth(None)) => {
                let mut worth = 0.0;
                for name in (0..names.all().len()).filter(|&name| Some(name) != self.blank) {
                    let Some(value) = names.value(name).map(|value| value.to_f64()) else {
                        continue;
                    };
                    // A table's value depends on the way taken, and losses cancel gains.
                    if !is_given(&name) || value < 0.0 {
                        return None;
                    }
                    worth += both(value, self.get(name).mean);
                }
                Some(worth)
            }
            _ => None,
        }
    }
}

struct Pass<'a> {
    tree: &'a Tree<String>,
    /// For each table and drop so far.
    known: BTreeMap<Link, ByName>,
}

impl Pass<'_> {
    /// What one time or one entry gives.
    fn given(&self, link: Link, quantity: Option<&Count>) -> Vec<(usize, Yield)> {
        let mut given = match link {
            Link::Item(item) if self.tree.blank() == Some(item as usize) => Vec::new(),
            Link::Item(item) => vec![(item as usize, Yield::ONE), (ANYTHING, Yield::ONE)],
            _ => self.known[&link].iter().map(|(&name, &each)| (name, each)).collect(),
        };
        if let Some(quantity) = quantity {
            given.iter_mut().for_each(|(_, each)| *each = each.multiplied(quantity));
        }
        given
    }

    fn table(&self, number: usize) -> Option<ByName> {
        let node = &self.tree.nodes()[number];
        let Table::Weighted(table) = &node.table else { return None };
        let shares = table.odds(&());
        let possible = || shares.iter().enumerate().filter(|&(_, &share)| share > 0.0);
        let mut cases = BTreeMap::<usize, Vec<(usize, Yield)>>::new();
        for (entry, _) in possible() {
            for (name, each) in self.given(node.links[entry], self.tree.quantity(number, entry)) {
                cases.entry(name).or_default().push((entry, each));
            }
        }
        let mix = |(name, cases): (usize, Vec<(usize, Yield)>)| {
            let own: f64 = cases.iter().map(|&(entry, _)| shares[entry]).sum();
            let is_other = |entry| cases.binary_search_by_key(&entry, |case| case.0).is_err();
            let others =
                || possible().filter(|&(entry, _)| is_other(entry)).map(|(_, share)| share);
            let rest = if own < 0.9 { 1.0 - own } else { others().sum() };
            let cases = cases.iter().map(|&(entry, each)| (shares[entry], each));
            (name, Yield::mixed(cases.chain([(rest, Yield::NONE)])))
        };
        Some(cases.into_iter().map(mix).collect())
    }

    /// What a unique roll gives of each item, if it picks from one table of bare items. Whether it
    /// gives anything is the same as for a plain roll.
    fn unique(&self, roll: &LinkedRoll, budget: &Budget) -> Option<ByName> {
        let number = roll.target.table()?;
        let node = &self.tree.nodes()[number];
        let Table::Weighted(table) = &node.table else { return None };
        let gives_some = roll.quantity.as_ref().is_none_or(|count| *count.range().start() > 0);
        if !roll.is_only_unique() || !gives_some || !budget.takes(Shortcut::Clocks) {
            return None;
        }
        let mut shares = BTreeMap::<usize, f64>::new();
        for (entry, share) in
            table.odds(&()).into_iter().enumerate().filter(|&(_, share)| share > 0.0)
        {
            let Link::Item(item) = node.links[entry] else { return None };
            if node.has_quantity(entry) || share < FAINT_SHARE {
                return None;
            }
            *shares.entry(item as usize).or_default() += share;
        }
        let blank = self.tree.blank().and_then(|blank| shares.remove(&blank)).unwrap_or(0.0);
        let (items, shares): (Vec<usize>, Vec<f64>) = shares.into_iter().unzip();

        let races = roll.times.chances().iter().filter(|&&(times, _)| times > 0).count();
        let budget = budget.part(1.0 / races.max(1) as f64);
        let one = roll.quantity.as_ref().map_or(Yield::ONE, |count| Yield::ONE.multiplied(count));
        let mut cases = vec![Vec::new(); items.len()];
        for (times, chance) in roll.times.chances() {
            let sides = first_picks(&shares, blank, times.try_into().ok()?, &budget)?;
            for (cases, [hit, miss]) in cases.iter_mut().zip(sides) {
                cases.extend([(both(chance, hit), one), (both(chance, miss), Yield::NONE)]);
            }
        }
        Some(
            items
                .into_iter()
                .zip(cases.into_iter().map(|cases| Yield::mixed(cases.into_iter())))
                .collect(),
        )
    }

    fn drop(&self, number: u32, budget: &Budget) -> Option<ByName> {
        let drop = self.tree.drop(number);
        let mut all = ByName::new();
        for roll in &drop.rolls {
            let times = roll.times.chances();
            let unique = if roll.is_plain() { ByName::new() } else { self.unique(roll, budget)? };
            let given = self.given(roll.target.next, roll.quantity.as_ref());
            budget.afford(NAME_COST * times.len() * given.len()).ok()?;
            for (name, once) in given {
                let cases = times.iter().map(|&(times, chance)| (chance, once.repeated(times)));
                let own = unique.get(&name).copied().unwrap_or_else(|| Yield::mixed(cases));
                let total = all.entry(name).or_insert(Yield::NONE);
                *total = total.and(own);
            }
        }
        for (&item, quantity) in &drop.quantities {
            // One that is picked anew for each thing can be applied to their sum only if it is never 0.
            if *quantity.range().start() == 0 {
                return None;
            }
            all.entry(item as usize).and_modify(|total| *total = total.multiplied(quantity));
        }
        Some(all)
    }
}

impl Model {
    /// `None` unless the unit is a drop with no memory.
    pub(crate) fn yields(&self) -> Option<&Yields> {
        let (drop, _) = self.drop.as_ref().filter(|_| self.budget.takes(Shortcut::Yields))?;
        let tree = self.player.as_ref()?.rule();
        self.exact.yields.get_or_init(|| Yields::of(tree, *drop, &self.budget)).as_ref()
    }

    /// The share of drops that give anything at all.
    pub(crate) fn rate_of_anything(&self) -> Answer {
        if let Some(yields) = self.yields() {
            return Answer::exact(yields.rate(ANYTHING));
        }
        let rewards = (0..self.item_count()).filter(|&item| Some(item) != self.names.blank());
        self.answer(&Question::Rate(Set::any_of(rewards), Vec::new()))
    }

    /// The chain of such a drop, if the labelling marks just one name.
    pub(crate) fn independent_chain(&self, labelling: &[(usize, u32)]) -> Option<Chain> {
        let &[(name, label)] = labelling else { return None };
        let yields = self.yields().filter(|yields| Some(name) != yields.blank)?;
        let (holds, lacks) = yields.chances(name);
        let edges =
            [(0, lacks), (label, holds)].map(|(label, chance)| Edge { to: 0, label, chance });
        let mut graph = Graph::default();
        graph.push_row(edges.into_iter().filter(|edge| edge.chance > 0.0));
        Some(Chain::new(graph, false, &self.budget))
    }
}
