//! The draws until each member of a set has come.

use super::{Distribution, Passage, Shared, Split};
use crate::solver::chain::{Exact, Graph, TooBig};
use crate::solver::model::Labelling;
use crate::{Budget, Model, Shortcut};
use fairdraw::reduce::Memory;
use fairdraw::{Step, Table};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Up to this many members, a label has a bit for each.
const BIT_MEMBERS: usize = 31;
/// The most members whose every subset is followed.
const SUBSET_MEMBERS: usize = 18;
/// Beyond the bits, a label holds an item's number up to here, and a bit for each table above.
const ITEM_BITS: u32 = 23;

/// What a collection is made of, and how labels show it.
#[derive(Clone, Debug)]
pub struct Members {
    pub labelling: Labelling,
    items: usize,
}

impl Members {
    pub fn len(&self) -> usize {
        self.labelling.len()
    }

    /// The members that a roll with this label brings.
    pub fn brought(&self, label: u32) -> impl Iterator<Item = usize> + use<> {
        let (item, bits, first) = if self.len() <= BIT_MEMBERS {
            (None, label, 0)
        } else {
            ((label as usize % (1 << ITEM_BITS)).checked_sub(1), label >> ITEM_BITS, self.items)
        };
        item.into_iter().chain(crate::solver::sampled::set_bits(bits).map(move |bit| first + bit))
    }
}

impl Model {
    /// `None` stands for every item that can come.
    pub(crate) fn members(&self, set: Option<&[usize]>) -> Exact<Members> {
        let count = self.names.items().len();
        let mut names = Vec::from(set.unwrap_or_default());
        for item in (0..count).filter(|_| set.is_none()) {
            if self.can_come(item)? {
                names.push(item);
            }
        }
        let items = names.partition_point(|&name| name < count);
        let label = |member: usize| match member.checked_sub(items) {
            _ if names.len() <= BIT_MEMBERS => Some(1 << member),
            None => Some(member as u32 + 1),
            Some(table) => 1u32.checked_shl(ITEM_BITS + table as u32),
        };
        let labelling =
            names.iter().enumerate().map(|(member, &name)| Some((name, label(member)?)));
        Ok(Members { labelling: labelling.collect::<Option<_>>().ok_or(TooBig)?, items })
    }

    pub(super) fn collect(&self, set: Option<&[usize]>) -> Shared {
        let members = self.members(set)?;
        if let Some(coupons) = self.coupons(&members) {
            return match coupons.passage(&self.budget) {
                Ok(passage) => Ok(Arc::new(passage)),
                Err(TooBig) if coupons.bagful.is_none() && members.len() > 1 => {
                    Ok(Arc::new(coupons))
                }
                Err(TooBig) => Err(TooBig),
            };
        }
        if members.len() > SUBSET_MEMBERS {
            return Err(TooBig);
        }
        let all = (1 << members.len()) - 1;
        let watcher = |seen: u32, label: u32| Some(seen | label).filter(|&seen| seen != all);
        Ok(Arc::new(Passage::watch(&*self.chain(&members.labelling)?, &[(0, 1.0)], 0, watcher)?))
    }

    /// For independent draws and full shuffled bags, where an item not yet seen keeps its weight.
    fn coupons(&self, members: &Members) -> Option<Coupons> {
        if members.items < members.len()
            || self.drop.is_some()
            || !self.budget.takes(Shortcut::Coupons)
        {
            return None;
        }
        let bagful = match self.hints.memory? {
            Memory::Draws(0) => None,
            _ => {
                let lumped = self.source.lumped(&self.labels(&self.identity()))?;
                let [table @ Table::Bag(bag)] = &lumped.tables[..] else { return None };
                if !bag.is_shuffle() || lumped.start[0] != table.start() {
                    return None;
                }
                Some(bag.bagful())
            }
        };
        let mut sizes = BTreeMap::new();
        let mut rest = 0.0;
        for (item, chance) in self.source.odds().into_iter().enumerate() {
            if members.labelling.binary_search_by_key(&item, |&(name, _)| name).is_ok() {
                *sizes.entry(chance.to_bits()).or_insert(0) += 1;
            } else {
                rest += chance;
            }
        }
        let groups: Vec<(f64, u32)> =
            sizes.into_iter().map(|(chance, size)| (f64::from_bits(chance), size)).collect();
        let has_faint_member = groups.iter().any(|&(chance, _)| chance <= 1e-100);
        (!has_faint_member).then_some(Coupons { groups, rest, bagful })
    }
}

/// Members in groups with the same chance, of which only the number still missing matters.
struct Coupons {
    groups: Vec<(f64, u32)>,
    /// The chance of anything else.
    rest: f64,
    bagful: Option<u64>,
}

impl Coupons {
    fn passage(&self, budget: &Budget) -> Exact<Passage> {
        let max_states = budget.part(0.3).states();
        let states: f64 = self.groups.iter().map(|&(_, size)| f64::from(size + 1)).product();
        if states > max_states as f64 {
            return Err(TooBig);
        }
        let full: Vec<u32> = self.groups.iter().map(|&(_, size)| size).collect();
        let (graph, _) = Graph::explore([(full, 0)], max_states, budget, |state, edges| {
            self.next_draws(state, edges);
            Ok(())
        })?;
        Ok(Passage::new(graph, &[1.0], budget))
    }

    /// Lists where one more draw can lead. `None` completes the collection.
    fn next_draws(&self, (missing, drawn): &Missing, edges: &mut Vec<(Option<Missing>, u32, f64)>) {
        // In a bag, weights are counts, and what has been drawn is gone.
        let weight = |share: f64| self.bagful.map_or(share, |size| (share * size as f64).round());
        let left = weight(1.0) - *drawn as f64;
        let drawn_after = drawn + u64::from(self.bagful.is_some());
        let mut seen = 0.0;
        for (group, &(chance, size)) in self.groups.iter().enumerate() {
            seen += weight(chance) * f64::from(size - missing[group]);
            if missing[group] > 0 {
                let mut fewer = missing.clone();
                fewer[group] -= 1;
                let next = fewer.iter().any(|&count| count > 0).then_some((fewer, drawn_after));
                edges.push((next, 0, weight(chance) * f64::from(missing[group]) / left));
            }
        }
        let useless = weight(self.rest) + seen - *drawn as f64;
        if useless > 0.0 {
            edges.push((Some((missing.clone(), drawn_after)), 0, useless / left));
        }
    }
}

/// How many of each group are missing, and how many draws a bag has given.
type Missing = (Vec<u32>, u64);

/// For many different chances.
impl Distribution for Coupons {
    /// With draws at random times, members come independently: the chance of not being done by time
    /// t is S(t) = 1 - Π(1 - e^(-pt)). Then E[T] = ∫S and E[T(T + 1)] = 2∫tS. In u = ln t these are
    /// smooth and fall off fast, so the trapezoid rule is right to rounding.
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        const STEP: f64 = 1.0 / 32.0;
        let end = (100.0 / self.groups[0].0).ln();
        let mut first = 0.0;
        let mut second = 0.0;
        for t in
            (0..).map(|step| f64::from(step) * STEP - 32.0).take_while(|&u| u < end).map(f64::exp)
        {
            let done: f64 = self
                .groups
                .iter()
                .map(|&(p, size)| f64::from(size) * (-(-p * t).exp()).ln_1p())
                .sum();
            first -= done.exp_m1() * t * STEP;
            second -= 2.0 * done.exp_m1() * t * t * STEP;
        }
        Ok((first, (second - first - first * first).sqrt()))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        Ok(Some((self.groups.iter().map(|&(_, size)| f64::from(size)).sum(), f64::INFINITY)))
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        Ok(true)
    }

    fn split(&self, _: i64) -> Exact<Split> {
        Err(TooBig)
    }

    fn quantile(&self, _: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        Err(TooBig)
    }
}
