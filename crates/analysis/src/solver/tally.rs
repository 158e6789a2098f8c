//! What a question counts in each draw or drop, and how labels show it.
//!
//! Each list of names gets one bit of a label. A set is then a test on the bits that a draw or a
//! whole drop has gathered.

use super::chain::{Chain, Exact, Fold, TooBig};
use super::model::{Labelling, Lens, Sight};
use crate::Model;
use fairdraw::{Amount, Gift};
use fairdraw_spec::question::{Collection, Set};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const LABEL_BITS: usize = 32;
/// Where the bits do not suffice, single items are numbered instead, in this many of them.
const NUMBER_BITS: usize = 23;

/// Some sets, each counted up to a cap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tally {
    pub labelling: Labelling,
    caps: Vec<u64>,
    /// Each with its counter.
    tests: Vec<(usize, Test)>,
    /// For each number from 1, the counters of its item.
    numbered: Vec<Vec<usize>>,
    is_of_drops: bool,
}

/// A set, in bits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Test {
    any: u32,
    /// For a drop's blank: the bit that every other item has.
    unless: u32,
    joints: Vec<Vec<Test>>,
}

impl Test {
    fn holds(&self, labels: u32) -> bool {
        labels & self.any != 0 || self.holds_as_a_whole(labels)
    }

    /// Whether it holds by more than any one thing given.
    fn holds_as_a_whole(&self, labels: u32) -> bool {
        self.unless & !labels != 0
            || self.joints.iter().any(|all| all.iter().all(|test| test.holds(labels)))
    }
}

/// Hands out the bits.
struct Labeller<'a> {
    model: &'a Model,
    labels: BTreeMap<usize, u32>,
    next_bit: usize,
    anything: Option<u32>,
}

impl Labeller<'_> {
    fn bit(&mut self, names: impl Iterator<Item = usize>) -> Exact<u32> {
        let bit = 1u32.checked_shl(self.next_bit as u32).ok_or(TooBig)?;
        self.next_bit += 1;
        for name in names {
            *self.labels.entry(name).or_default() |= bit;
        }
        Ok(bit)
    }

    fn test(&mut self, set: &Set) -> Exact<Test> {
        let blank = self.model.dropped_blank();
        let is_given = |name: &usize| Some(*name) != blank;
        let mut test = Test::default();
        if set.names.iter().any(is_given) {
            test.any = self.bit(set.names.iter().copied().filter(is_given))?;
        }
        if !set.names.iter().all(is_given) {
            if self.anything.is_none() {
                self.anything = Some(self.bit((0..self.model.item_count()).filter(is_given))?);
            }
            test.unless = self.anything.unwrap_or(0);
        }
        for joint in &set.joints {
            test.joints.push(joint.iter().map(|set| self.test(set)).collect::<Exact<_>>()?);
        }
        Ok(test)
    }
}

/// What a [`Tally`] has counted so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Haul {
    found: Vec<u64>,
    /// How many counters have reached their caps.
    full: usize,
    /// Those of the drop under way that a test of the whole needs.
    labels: u32,
}

impl Tally {
    pub fn new(model: &Model, sets: &[(&Set, u64)]) -> Exact<Self> {
        let parts: usize = sets.iter().map(|(set, _)| set.parts()).sum();
        let numbers_items = parts + usize::from(model.dropped_blank().is_some()) > LABEL_BITS;
        let next_bit = if numbers_items { NUMBER_BITS } else { 0 };
        let mut labeller = Labeller { model, labels: BTreeMap::new(), next_bit, anything: None };
        let is_numbered = |name: &usize| {
            numbers_items && *name < model.item_count() && Some(*name) != model.dropped_blank()
        };
        let mut tests = Vec::new();
        let mut by_item = BTreeMap::<usize, Vec<usize>>::new();
        for (counter, (set, _)) in sets.iter().enumerate() {
            match set.single().filter(is_numbered) {
                Some(item) => by_item.entry(item).or_default().push(counter),
                None => tests.push((counter, labeller.test(set)?)),
            }
        }
        if by_item.len() >= 1 << NUMBER_BITS {
            return Err(TooBig);
        }
        for (&item, number) in by_item.keys().zip(1..) {
            *labeller.labels.entry(item).or_default() |= number;
        }
        Ok(Self {
            labelling: labeller.labels.into_iter().collect(),
            caps: sets.iter().map(|&(_, cap)| cap).collect(),
            tests,
            numbered: by_item.into_values().collect(),
            is_of_drops: model.drop.is_some(),
        })
    }

    /// Tells only whether a draw or a drop holds each of `sets`, which a question has few of.
    pub fn events(model: &Model, sets: &[&Set]) -> Self {
        let sets = Vec::from_iter(sets.iter().map(|&set| (set, 1)));
        Self::new(model, &sets).expect("a question's sets fit in a label")
    }

    /// Counts label 1 once.
    pub fn of_label_one() -> Self {
        let tests = vec![(0, Test { any: 1, ..Test::default() })];
        Self {
            labelling: Labelling::new(),
            caps: vec![1],
            tests,
            numbered: Vec::new(),
            is_of_drops: false,
        }
    }

    /// The same labels, with only some of the sets counted.
    pub fn only(&self, counters: Range<usize>) -> Self {
        let cap =
            |(counter, &cap): (usize, &u64)| if counters.contains(&counter) { cap } else { 0 };
        Self { caps: self.caps.iter().enumerate().map(cap).collect(), ..self.clone() }
    }

    pub fn lens(&self) -> Lens {
        let counts = self.is_of_drops && self.caps.iter().any(|&cap| cap > 1);
        Lens {
            labelling: self.labelling.clone(),
            sight: if counts { Sight::Amounts } else { Sight::Presence },
        }
    }

    /// Whether each set is just its own bit.
    pub fn is_plain(&self) -> bool {
        self.numbered.is_empty()
            && self.tests.iter().all(|(_, test)| test.unless == 0 && test.joints.is_empty())
    }

    /// The number of different hauls.
    pub fn combinations(&self) -> f64 {
        self.caps.iter().map(|&cap| cap as f64 + 1.0).product()
    }

    /// For [`events`](Self::events): a bit for each set that a unit with these labels holds.
    #[inline]
    pub fn held(&self, labels: u32) -> u32 {
        self.tests
            .iter()
            .fold(0, |held, (counter, test)| held | u32::from(test.holds(labels)) << counter)
    }

    /// The counters that a thing with this label adds its quantity to.
    fn fed_by(&self, label: u32) -> impl Iterator<Item = usize> {
        let number = (label as usize % (1 << NUMBER_BITS)).wrapping_sub(1);
        let is_fed = move |test: &Test| {
            if self.is_of_drops { label & test.any != 0 } else { test.holds(label) }
        };
        let tested =
            self.tests.iter().filter(move |(_, test)| is_fed(test)).map(|&(counter, _)| counter);
        self.numbered.get(number).into_iter().flatten().copied().chain(tested)
    }

    /// The counters that a drop with these labels adds 1 to as it ends.
    fn completed_by(&self, labels: u32) -> impl Iterator<Item = usize> {
        let tests = self
            .tests
            .iter()
            .filter(move |(_, test)| self.is_of_drops && test.holds_as_a_whole(labels));
        tests.map(|&(counter, _)| counter)
    }

    /// The part of a label that is needed at the end of its drop.
    fn lasting(&self, label: u32) -> u32 {
        let is_whole = |(_, test): &(usize, Test)| test.unless != 0 || !test.joints.is_empty();
        if self.is_of_drops && self.tests.iter().any(is_whole) { label } else { 0 }
    }

    fn raise(&self, haul: &mut Haul, counter: usize, amount: u64) {
        haul.found.resize(self.caps.len(), 0);
        let found = &mut haul.found[counter];
        let missing = self.caps[counter] - *found;
        *found += amount.min(missing);
        haul.full += usize::from((1..=amount).contains(&missing));
    }

    /// Counts one thing.
    pub fn add(&self, haul: &mut Haul, label: u32, amount: u64) {
        if label != 0 {
            haul.labels |= self.lasting(label);
            for counter in self.fed_by(label) {
                self.raise(haul, counter, amount);
            }
        }
    }

    /// Counts the end of a draw or a drop.
    pub fn end(&self, haul: &mut Haul) {
        for counter in self.completed_by(std::mem::take(&mut haul.labels)) {
            self.raise(haul, counter, 1);
        }
    }

    /// How many counters have a cap to reach.
    pub fn goals(&self) -> usize {
        self.caps.iter().filter(|&&cap| cap > 0).count()
    }

    /// A haul's *code* has one digit for each counter. This is the code of what two hauls come to.
    pub fn sum(&self, mut first: u64, mut second: u64) -> u64 {
        let mut code = 0;
        let mut place = 1;
        for &cap in &self.caps {
            code += place * cap.min(first % (cap + 1) + second % (cap + 1));
            first /= cap + 1;
            second /= cap + 1;
            place *= cap + 1;
        }
        code
    }

    /// The code of `amount` in each of `counters`.
    fn code(&self, counters: impl Iterator<Item = usize>, amount: u64) -> u64 {
        let place =
            |counter: usize| self.caps[..counter].iter().map(|cap| cap + 1).product::<u64>();
        counters.map(|counter| place(counter) * amount.min(self.caps[counter])).sum()
    }

    /// The values of a gift's range that stay below every cap. The rest come to the same.
    fn told_apart(&self, gift: Gift) -> Range<u64> {
        let (least, most) = gift.amount.range.unwrap_or((1, 1));
        let cap = self.fed_by(gift.label).map(|counter| self.caps[counter]).fold(0, u64::max);
        least..cap.div_ceil(gift.amount.factor.max(1)).clamp(least, most)
    }
}

impl Haul {
    pub fn full(&self) -> usize {
        self.full
    }

    /// The first counter.
    pub fn first(&self) -> u64 {
        self.found.first().copied().unwrap_or(0)
    }
}

/// A drop's label is the code of its haul.
impl Fold for Tally {
    /// The code, and the labels that last.
    type Memory = (u64, u32);

    fn ways(&self, gift: Gift) -> usize {
        let apart = self.told_apart(gift);
        usize::try_from(apart.end - apart.start + 1).unwrap_or(usize::MAX)
    }

    fn add(
        &self,
        (code, labels): Self::Memory,
        gift: Gift,
        mut next: impl FnMut(Self::Memory, f64),
    ) {
        let Amount { factor, range } = gift.amount;
        let (least, most) = range.unwrap_or((1, 1));
        let labels = labels | self.lasting(gift.label);
        let with = |times: u64| {
            (self.sum(code, self.code(self.fed_by(gift.label), factor * times)), labels)
        };
        let share = |values: u64| values as f64 / (most - least + 1) as f64;
        let apart = self.told_apart(gift);
        next(with(apart.end), share(most - apart.end + 1));
        for times in apart {
            next(with(times), share(1));
        }
    }

    fn label(&self, (code, labels): Self::Memory) -> Exact<u32> {
        self.sum(code, self.code(self.completed_by(labels), 1)).try_into().map_err(|_| TooBig)
    }
}

impl Model {
    /// The blank, where the unit is a drop and so leaves it out.
    pub(crate) fn dropped_blank(&self) -> Option<usize> {
        self.drop.as_ref().and(self.names.blank())
    }

    /// The members of a collection, each with how many of it. `all` is every item that can come.
    pub(crate) fn members(&self, collection: &Collection) -> Exact<Vec<(Set, u64)>> {
        if let Some(members) = &collection.members {
            return Ok(members.clone());
        }
        let mut members = Vec::new();
        // Each item may need a chain of its own, where playing shows at once that it comes.
        let allowance = self.budget.allowance();
        for item in (0..self.item_count()).filter(|&item| Some(item) != self.names.blank()) {
            if (!allowance.is_left() && self.has_been_seen(item)) || self.can_come(item)? {
                members.push((item.into(), 1));
            }
        }
        Ok(members)
    }

    /// The chain of whole draws or drops, in which each label is the code of a haul. With caps of 1,
    /// that has a bit for each set.
    pub(crate) fn tallied(&self, tally: &Tally) -> Exact<Arc<Chain>> {
        let lens = tally.lens();
        let is_bits =
            tally.caps.iter().all(|&cap| cap == 1) || (!tally.is_of_drops && tally.caps.len() == 1);
        if is_bits && tally.is_plain() {
            return self.chain(&lens.labelling);
        }
        if tally.combinations() > 2f64.powi(62) {
            return Err(TooBig);
        }
        self.tallied_chains.get(tally.clone(), || self.steps(&lens)?.folded(tally).map(Arc::new))
    }

    /// The chain in which a draw or a drop has a bit for each of `sets` that it holds.
    pub(crate) fn events(&self, sets: &[&Set]) -> Exact<Arc<Chain>> {
        self.tallied(&Tally::events(self, sets))
    }
}
