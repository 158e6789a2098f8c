use super::{Link, Tree};
use crate::digest::Digest;
use crate::{Dice, Error, Named, Randomizer};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use rand_core::Rng;

const MAX_ROLLS: u64 = 10_000;
const MAX_QUANTITY: u64 = 1_000_000_000_000;

/// Several draws that make one reward.
///
/// ```
/// use fairdraw::{DropRule, Randomizer, Tree, Weighted};
///
/// let boss = DropRule {
///     name: "boss".into(),
///     rolls: vec![("gear", 3), ("gold", 1)],
///     quantities: vec![("gold", 50..=120)],
/// };
/// let gear = Weighted::new([("sword", 1), ("junk", 9)])?;
/// let mut loot = Randomizer::new(Tree::builder().table("gear", gear).drop(boss).build()?, 7);
///
/// let reward: Vec<_> = loot.roll("boss").unwrap().collect();
/// assert!(matches!(reward[..], [_, _, _, (&"gold", 50..=120)]));
/// # Ok::<(), fairdraw::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DropRule<T> {
    /// What the game calls it.
    pub name: String,
    /// Tables or items, and how many times each is rolled, in order. [`MAIN`](crate::MAIN) is the
    /// top table, unless a table lists an item of that name.
    pub rolls: Vec<(T, u64)>,
    /// How many of an item come each time it is rolled, uniformly. One, for items not listed.
    pub quantities: Vec<(T, RangeInclusive<u64>)>,
}

/// A [`DropRule`] with its names looked up in a tree.
#[derive(Clone, Debug)]
pub struct LinkedDrop {
    /// What the game calls it.
    pub name: String,
    /// Where each roll begins, and how many times it is made.
    pub rolls: Vec<(Link, u64)>,
    /// By position in the tree's items.
    pub quantities: BTreeMap<usize, RangeInclusive<u64>>,
    pub(super) fingerprint: u64,
}

impl<T: Named> DropRule<T> {
    pub(super) fn link(&self, link: impl Fn(&T) -> Option<Link>) -> Result<LinkedDrop, Error> {
        let fault = |error: Error| error.under(&self.name).under("drops");
        let total = self.rolls.iter().fold(0u64, |total, (_, times)| total.saturating_add(*times));
        if !(1..=MAX_ROLLS).contains(&total) {
            return Err(fault(Error::at("rolls", format!("a drop has 1 to {MAX_ROLLS} rolls"))));
        }
        let quantity = |(name, range): &(T, RangeInclusive<u64>)| {
            let problem = match link(name) {
                _ if range.is_empty() || *range.start() == 0 || *range.end() > MAX_QUANTITY => {
                    "write [least, most], from 1 to 10^12"
                }
                Some(Link::Item(item)) => return Ok((item as usize, range.clone())),
                Some(Link::Table(_)) => "this is a table; give quantities to its items",
                None => "there is no such item",
            };
            Err(fault(Error::at(name.name(), problem).under("quantities")))
        };
        let rolled = self.rolls.iter().filter(|(_, times)| *times > 0);
        Ok(LinkedDrop {
            name: self.name.clone(),
            rolls: rolled.filter_map(|(name, times)| Some((link(name)?, *times))).collect(),
            quantities: self.quantities.iter().map(quantity).collect::<Result<_, _>>()?,
            fingerprint: self.fingerprint(),
        })
    }

    fn fingerprint(&self) -> u64 {
        let mut digest = Digest::default();
        digest.number(self.rolls.len() as u64);
        for (name, times) in &self.rolls {
            digest.text(name.name()).number(*times);
        }
        for (name, range) in &self.quantities {
            digest.text(name.name()).number(*range.start()).number(*range.end());
        }
        digest.short()
    }
}

impl<T> Tree<T> {
    /// The drops.
    #[doc(hidden)]
    pub fn drops(&self) -> &[LinkedDrop] {
        &self.details.drops
    }
}

impl<T, R: Rng> Randomizer<Tree<T>, R> {
    /// Rolls a drop: each item with its quantity, one roll at a time as the iterator is read.
    /// `None` if no drop has this name.
    pub fn roll(&mut self, drop: &str) -> Option<impl Iterator<Item = (&T, u64)>> {
        self.note_draw();
        let tree = &*self.rule;
        let rolls = roll(tree, drop, &mut self.state, &mut self.dice)?;
        Some(rolls.map(|(item, quantity)| (&tree.items[item], quantity)))
    }

    /// As [`roll`](Self::roll), with each item's position in [`items`](Self::items).
    pub fn roll_indices(&mut self, drop: &str) -> Option<impl Iterator<Item = (usize, u64)>> {
        self.note_draw();
        roll(&self.rule, drop, &mut self.state, &mut self.dice)
    }
}

fn roll<T>(
    tree: &Tree<T>,
    name: &str,
    states: &mut [crate::TableState],
    dice: &mut impl Dice,
) -> Option<impl Iterator<Item = (usize, u64)>> {
    let drop = tree.drops().iter().find(|drop| drop.name == name)?;
    let links = drop.rolls.iter().flat_map(|&(link, times)| (0..times).map(move |_| link));
    Some(links.map(move |link| {
        let item = tree.follow(link, states, dice);
        let quantity = |range: &RangeInclusive<u64>| {
            range.start() + dice.below(range.end() - range.start() + 1)
        };
        (item, drop.quantities.get(&item).map_or(1, quantity))
    }))
}
