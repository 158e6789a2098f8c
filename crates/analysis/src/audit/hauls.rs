//! Views of a log whose entries are whole drops.

use super::Drawn;
use super::classes::{Classes, Sees};
use super::view::{Focus, Outcomes, View};
use crate::audit::log::{Haul, merged};
use crate::solver::chain::{Chain, Exact, Fold, TooBig};
use fairdraw::{Amount, Gift};
use indexmap::IndexSet;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Up to this many amounts are each counted alone. More are put into so many ranges.
const MAX_AMOUNTS: usize = 12;
const RANGES: f64 = 8.0;
/// How many times more it costs to add a thing to a list than to a sum.
const LISTING_COST: usize = 40;

/// A chain whose outcomes are places in a list of hauls.
pub struct HaulChain {
    chain: Arc<Chain>,
    hauls: IndexSet<Haul>,
}

/// Each quantity that a gift can come to, with its chance.
fn quantities(Amount { factor, range }: Amount) -> impl Iterator<Item = (u64, f64)> {
    let (least, most) = range.unwrap_or((1, 1));
    (least..=most).map(move |times| (factor * times, 1.0 / (most - least + 1) as f64))
}

fn ways(Amount { range, .. }: Amount) -> usize {
    range.map_or(1, |(least, most)| usize::try_from(most - least + 1).unwrap_or(usize::MAX))
}

/// Adds up the things with label 1.
struct Sum {
    counts_things: bool,
}

impl Fold for Sum {
    type Memory = u64;

    fn ways(&self, gift: Gift) -> usize {
        if gift.label == 1 && self.counts_things { ways(gift.amount) } else { 1 }
    }

    fn add(&self, sum: u64, gift: Gift, mut next: impl FnMut(u64, f64)) {
        if gift.label != 1 || gift.amount.factor == 0 {
            next(sum, 1.0);
        } else if self.counts_things {
            quantities(gift.amount).for_each(|(quantity, chance)| next(sum + quantity, chance));
        } else {
            next(1, 1.0);
        }
    }

    fn label(&self, sum: u64) -> Exact<u32> {
        sum.try_into().map_err(|_| TooBig)
    }
}

/// Lists the things. A haul's place stands for it, and the first is empty.
struct Listing {
    counts_things: bool,
    partial: RefCell<IndexSet<Haul>>,
    whole: RefCell<IndexSet<Haul>>,
}

impl Fold for Listing {
    type Memory = usize;

    fn ways(&self, gift: Gift) -> usize {
        ways(gift.amount).saturating_mul(LISTING_COST)
    }

    fn add(&self, place: usize, gift: Gift, mut next: impl FnMut(usize, f64)) {
        let Some(class) = gift.label.checked_sub(1) else { return next(place, 1.0) };
        let mut partial = self.partial.borrow_mut();
        for (quantity, chance) in quantities(gift.amount) {
            let haul =
                merged(&[&partial[place][..], &[(class, quantity)]].concat(), self.counts_things);
            next(partial.insert_full(haul).0, chance);
        }
    }

    fn label(&self, place: usize) -> Exact<u32> {
        Ok(self.whole.borrow_mut().insert_full(self.partial.borrow()[place].clone()).0 as u32)
    }
}

impl Classes<'_> {
    /// The log's hauls, by class.
    pub fn hauls(&self) -> impl Iterator<Item = Haul> {
        self.log.hauls().map(|haul| {
            let things =
                haul.iter().map(|&(value, amount)| (self.of_value[value as usize], amount));
            merged(&Vec::from_iter(things), self.log.counts_things)
        })
    }

    /// The long-run chance of each outcome that can come at all.
    fn shares(&self, chain: &Chain) -> Exact<BTreeMap<u32, f64>> {
        let long_run = chain.long_run()?;
        let mut shares = BTreeMap::new();
        for (from, edge) in chain.graph.edges() {
            *shares.entry(edge.label / self.settings()).or_default() +=
                long_run.shares[from as usize] * edge.chance;
        }
        Ok(shares)
    }

    /// Each different drop is an outcome.
    pub fn view_of_hauls(&self) -> Exact<View> {
        let key = self.key(self.labelling(), self.sees());
        let listed = self.caches().haul_chains.get(key.clone(), || {
            let partial = IndexSet::from([Haul::new()]).into();
            let fold = Listing {
                counts_things: self.log.counts_things,
                partial,
                whole: RefCell::default(),
            };
            let chain = self.entries(&key, &fold)?.into();
            Ok(Arc::new(HaulChain { chain, hauls: fold.whole.into_inner() }))
        })?;

        // Those that the rule cannot give come last, and have no edge.
        let mut hauls = listed.hauls.clone();
        let of_entry = self.hauls().map(|haul| hauls.insert_full(haul).0 as u32).collect();
        let named = |&(class, amount): &(u32, u64)| (self.name(class as usize).into(), amount);
        let names =
            hauls.iter().map(|haul| Drawn::Haul(haul.iter().map(named).collect())).collect();
        let mut shares = Vec::from_iter(self.shares(&listed.chain)?);
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let commonest = shares.into_iter().map(|(haul, _)| haul as usize).collect();
        let outcomes = Outcomes::even(of_entry, names, commonest, Focus::All);
        Ok(View::new(listed.chain.clone(), self.settings(), outcomes))
    }

    /// How much of one class each drop has; or if that is too big to follow, whether it has any.
    pub fn view_of_amounts(&self, class: usize) -> Exact<View> {
        let mut sees = self.sees();
        let mut chain = self.sums(class, sees);
        if chain.is_err() && sees == Sees::Amounts {
            sees = Sees::Presence;
            chain = self.sums(class, sees);
        }
        let chain = chain?;
        let shares = self.shares(&chain)?;
        let ranges = ranges(&shares);
        let outcome = |amount: u32| ranges.partition_point(|range| range.most < amount) as u32;

        let most = if sees == Sees::Amounts { u64::MAX } else { 1 };
        let of_haul = |haul: &Haul| {
            let own =
                haul.iter().filter(|&&(value, _)| self.of_value[value as usize] as usize == class);
            let amount = u32::try_from(own.map(|&(_, amount)| amount).sum::<u64>().min(most)).ok();
            amount.filter(|amount| shares.contains_key(amount)).map_or(ranges.len() as u32, outcome)
        };
        let of_entry: Vec<u32> = self.log.hauls().map(of_haul).collect();
        let item = self.name(class);
        let name = |range: &Range| match (range.least, range.most) {
            (0, _) => Drawn::Without(item.into()),
            _ if sees == Sees::Presence => Drawn::Item(item.into()),
            (least, most) => Drawn::Amount { item: item.into(), least, most },
        };
        let mut names = Vec::from_iter(ranges.iter().map(name));
        if of_entry.contains(&(ranges.len() as u32)) {
            names.push(Drawn::OtherAmount(item.into()));
        }
        let focus = match sees == self.sees() {
            true => Focus::Amount { class, means: ranges.iter().map(|range| range.mean).collect() },
            false => Focus::Presence { class },
        };
        let commonest = (0..names.len()).collect();
        let chain = self.relabelled(&chain, outcome).into();
        Ok(View::new(chain, self.settings(), Outcomes::even(of_entry, names, commonest, focus)))
    }

    /// The chain whose outcome is how much of one class a drop has.
    fn sums(&self, class: usize, sees: Sees) -> Exact<Arc<Chain>> {
        let key = self.key(self.labelling_of(class), sees);
        let fold = Sum { counts_things: sees == Sees::Amounts };
        self.caches().chains.get(key.clone(), || self.entries(&key, &fold).map(Arc::new))
    }
}

/// Amounts that are counted together.
struct Range {
    least: u32,
    most: u32,
    mean: f64,
}

/// 0 stands alone. Many others are cut into ranges of about equal chance.
fn ranges(shares: &BTreeMap<u32, f64>) -> Vec<Range> {
    let some: f64 = shares.range(1..).map(|(_, share)| share).sum();
    let enough =
        if shares.len() > MAX_AMOUNTS { (some / RANGES).max(f64::MIN_POSITIVE) } else { 0.0 };
    let mut ranges = Vec::new();
    let mut open: Vec<(u32, f64)> = Vec::new();
    let mut chance = 0.0;
    for (place, (&amount, &share)) in shares.iter().enumerate() {
        open.push((amount, share));
        chance += share;
        if amount == 0 || chance >= enough || place + 1 == shares.len() {
            let total: f64 = open.iter().map(|&(amount, share)| f64::from(amount) * share).sum();
            let mean = if chance > 0.0 { total / chance } else { amount.into() };
            ranges.push(Range { least: open[0].0, most: amount, mean });
            open.clear();
            chance = 0.0;
        }
    }
    ranges
}
