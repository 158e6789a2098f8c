//! What follows what: rates after some draws, and repeats.

use super::rates::MAX_SYMMETRY_CLASSES;
use crate::solver::chain::{Chain, Edge, Exact, FAINT, TooBig};
use crate::solver::tally::Tally;
use crate::{Model, Shortcut};
use fairdraw::chance::{both, share_of};
use fairdraw::reduce::Memory;
use fairdraw_spec::question::Set;
use std::collections::BTreeSet;

impl Model {
    pub(super) fn rate_after(&self, set: &Set, after: &[Option<Set>]) -> Exact<Option<f64>> {
        let in_a_shuffle = self.after_in_a_shuffle(set, after);
        if let Some([hits, misses]) = in_a_shuffle.or_else(|| self.after_among_items(set, after)) {
            return conditional(hits, misses);
        }
        let (sets, masks, alike) = self.after_plan(set, after);
        let chain = self.events(&sets)?;
        let mut mass = chain.long_run()?.shares.clone();
        for mask in masks {
            mass = chain.push(&mass, |label| label & mask == mask);
        }
        let is_hit = |label: u32| if alike.is_some() { label == 0 } else { label & 1 == 1 };
        let [misses, hits] = [false, true]
            .map(|hit| chain.push(&mass, |label| is_hit(label) == hit).iter().sum::<f64>());
        Ok(conditional(hits, misses)?.map(|rate| both(rate, 1.0 / alike.unwrap_or(1) as f64)))
    }

    /// The chances of the past and a hit, and of the past and a miss, where the sets are apart.
    fn after_in_a_shuffle(&self, set: &Set, after: &[Option<Set>]) -> Option<[f64; 2]> {
        let (sets, masks) = Self::after_bits(set, after);
        let tally = Tally::events(self, &sets);
        let is_apart =
            |&(name, label): &(usize, u32)| label.is_power_of_two() && name < self.item_count();
        if !tally.is_plain() || !tally.labelling.iter().all(is_apart) {
            return None;
        }
        let past: Vec<Option<u32>> = masks.iter().map(|&mask| (mask > 0).then_some(mask)).collect();
        self.shuffle(&tally.labelling)?.after(&past)
    }

    /// The same from the chain of the items themselves, which a whole table of such rates shares.
    fn after_among_items(&self, set: &Set, after: &[Option<Set>]) -> Option<[f64; 2]> {
        let items = self.item_count();
        let is_of_items = |set: &Set| set.joints.is_empty() && set.names.iter().all(|&n| n < items);
        let is_of_draws =
            self.drop.is_none() && after.iter().flatten().chain([set]).all(is_of_items);
        if !is_of_draws || self.has_symmetry() || !self.budget.takes(Shortcut::SmallChain) {
            return None;
        }
        let chain = self.middling_chain()?;
        let shares = &chain.long_run().ok()?.shares;
        let sequels = self.exact.sequels.get(after.into(), || {
            let mut mass = shares.clone();
            for past in after {
                let passes = |item: u32| {
                    past.as_ref().is_none_or(|past| past.names.contains(&(item as usize)))
                };
                mass = chain.push(&mass, passes);
            }
            chain.label_chances(&mass, items).into()
        });
        let mut chances = [0.0; 2];
        for (item, chance) in sequels.iter().enumerate() {
            chances[usize::from(!set.names.contains(&item))] += chance;
        }
        Some(chances)
    }

    /// As `after_bits`. Where all items are symmetric, those not named in `after` share what is left
    /// equally, so `set` needs no bit of its own; their number is then given too.
    fn after_plan<'a>(
        &self,
        set: &'a Set,
        after: &'a [Option<Set>],
    ) -> (Vec<&'a Set>, Vec<u32>, Option<usize>) {
        let named: BTreeSet<usize> =
            after.iter().flatten().flat_map(|set| &set.names).copied().collect();
        let items = self.names.items().len();
        let (mut sets, masks) = Self::after_bits(set, after);
        let has_joints = after.iter().flatten().any(|set| !set.joints.is_empty());
        let is_another = set.single().is_some_and(|item| item < items && !named.contains(&item));
        let are_items = named.last() < Some(&items) && !has_joints && is_another;
        if self.symmetry.len() > 1 || self.drop.is_some() || !are_items {
            return (sets, masks, None);
        }
        sets.remove(0);
        (sets, masks.iter().map(|mask| mask >> 1).collect(), Some(items - named.len()))
    }

    /// The distinct sets of a `rate(set after ...)`, `set` first, and the bits that each past draw needs.
    pub(crate) fn after_bits<'a>(
        set: &'a Set,
        after: &'a [Option<Set>],
    ) -> (Vec<&'a Set>, Vec<u32>) {
        let mut sets = indexmap::IndexSet::from([set]);
        let masks = after
            .iter()
            .map(|past| past.as_ref().map_or(0, |past| 1 << sets.insert_full(past).0))
            .collect();
        (sets.into_iter().collect(), masks)
    }

    pub(super) fn repeat(&self) -> Exact<f64> {
        if self.hints.memory == Some(Memory::Draws(0)) && self.budget.takes(Shortcut::Independence)
        {
            let mut same = 0.0;
            let mut different = 0.0;
            let mut before = 0.0;
            for &rate in &self.rates()?.rates {
                same += both(rate, rate);
                different += 2.0 * both(rate, before);
                before += rate;
            }
            return Ok(share_of(same, different));
        }
        if let Some(bag) = self.shuffle(&self.identity()) {
            return Ok(bag.repeat());
        }
        if self.small_chain().is_some() || self.symmetry.len() > MAX_SYMMETRY_CLASSES {
            let [same, different] = pairs(&*self.chain(&self.identity())?, |_| true)?;
            return Ok(share_of(same, different));
        }
        let allowance = self.budget.allowance();
        let mut same = 0.0;
        let mut different = 0.0;
        for set in &self.symmetry {
            if !allowance.is_left() {
                return Err(TooBig);
            }
            let [again, other] = pairs(&*self.chain(&[(set[0], 1)])?, |label| label == 1)?;
            same += again * set.len() as f64;
            different += other * set.len() as f64;
        }
        Ok(share_of(same, different))
    }
}

/// The share of hits after some past, given the long-run chances of that past and a hit, or a miss.
fn conditional(hits: f64, misses: f64) -> Exact<Option<f64>> {
    let past = hits + misses;
    // A part that is possible and has lost digits would show beside a past this rare.
    let has_lost_digits =
        past < 1e-9 && [hits, misses].iter().any(|&part| part > 0.0 && part < FAINT);
    if has_lost_digits {
        return Err(TooBig);
    }
    Ok((past > 0.0).then(|| share_of(hits, misses)))
}

/// The long-run chances that a draw's label is `wanted`, and that the next has the same, or another.
fn pairs(chain: &Chain, wanted: impl Fn(u32) -> bool) -> Exact<[f64; 2]> {
    let shares = &chain.long_run()?.shares;
    let mut chances = [0.0; 2];
    for (from, edge) in chain.graph.edges().filter(|(_, edge)| wanted(edge.label)) {
        let row = chain.graph.row(edge.to);
        let start = row.partition_point(|next| next.label < edge.label);
        let end = row.partition_point(|next| next.label <= edge.label);
        let here = both(shares[from as usize], edge.chance);
        let total = |edges: &[Edge]| edges.iter().map(|next| next.chance).sum::<f64>();
        let same = total(&row[start..end]);
        // The others are added up only where subtracting would lose digits.
        let other = if same < 0.5 { 1.0 - same } else { total(&row[..start]) + total(&row[end..]) };
        chances[0] += both(here, same);
        chances[1] += both(here, other);
    }
    Ok(chances)
}
