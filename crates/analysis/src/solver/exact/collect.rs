//! The draws until each member of a set has come.

use super::coupons::Coupons;
use super::{Passage, Shared};
use crate::solver::chain::{Exact, Graph, TooBig};
use crate::solver::tally::Tally;
use crate::{Budget, Model, Shortcut};
use fairdraw::reduce::Memory;
use fairdraw::{Step, Table};
use fairdraw_spec::question::Set;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most ways in which a collection can be part done, where each is followed.
const MAX_HAULS: f64 = 262_144.0;

/// Past this share of the budget, independent draws are collected by [`Coupons`].
const SHARE_FOR_CHAIN: f64 = 0.01;

impl Model {
    pub(super) fn collect(&self, members: &[(Set, u64)]) -> Shared {
        if let Some(coupons) = self.coupons(members) {
            return match coupons.passage(&self.budget) {
                Ok(passage) => Ok(Arc::new(passage)),
                Err(TooBig) if coupons.bagful.is_none() && members.len() > 1 => {
                    Ok(Arc::new(Coupons { groups: coupons.groups, budget: self.budget.clone() }))
                }
                Err(TooBig) => Err(TooBig),
            };
        }
        if let [(set, times)] = members {
            return self.wait(set, *times);
        }
        let tally =
            Tally::new(self, &Vec::from_iter(members.iter().map(|(set, times)| (set, *times))))?;
        if tally.combinations() > MAX_HAULS {
            return Err(TooBig);
        }
        let whole = tally.combinations() as u64 - 1;
        let is_bits = members.iter().all(|&(_, times)| times == 1);
        let watcher = |haul: u64, label: u32| {
            let haul =
                if is_bits { haul | u64::from(label) } else { tally.sum(haul, label.into()) };
            (haul != whole).then_some(haul)
        };
        Ok(Arc::new(Passage::watch(&*self.tallied(&tally)?, &[(0, 1.0)], 0, watcher)?))
    }

    /// For independent draws and full shuffled bags, where an item not yet seen keeps its weight.
    fn coupons(&self, members: &[(Set, u64)]) -> Option<Groups> {
        if self.drop.is_some() || members.is_empty() || !self.budget.takes(Shortcut::Coupons) {
            return None;
        }
        let one_item = |(set, times): &(Set, u64)| {
            set.single().filter(|&name| *times == 1 && name < self.item_count())
        };
        let items: BTreeSet<usize> = members.iter().map(one_item).collect::<Option<_>>()?;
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
            if items.contains(&item) {
                *sizes.entry(chance.to_bits()).or_insert(0) += 1;
            } else {
                rest += chance;
            }
        }
        let groups: Vec<(f64, u32)> =
            sizes.into_iter().map(|(chance, size)| (f64::from_bits(chance), size)).collect();
        let has_faint_member = groups.iter().any(|&(chance, _)| chance <= 1e-100);
        (!has_faint_member).then_some(Groups { groups, rest, bagful })
    }
}

/// Members in groups with the same chance, of which only the number still missing matters.
struct Groups {
    groups: Vec<(f64, u32)>,
    /// The chance of anything else.
    rest: f64,
    bagful: Option<u64>,
}

impl Groups {
    fn passage(&self, budget: &Budget) -> Exact<Passage> {
        let max_states =
            budget.part(if self.bagful.is_some() { 0.3 } else { SHARE_FOR_CHAIN }).states();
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
