//! Playing a tree's drops.

use super::{Link, Tree};
use crate::drops::{Cursor, LinkedDrop, Menu, Outcomes, Play, Thing};
use crate::{Dice, Randomizer, TableState};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::{iter, slice};
use rand_core::Rng;

/// One of the game's own drops, ready to be rolled.
#[derive(Debug)]
pub(super) struct Playable {
    name: String,
    /// Among all of the tree's drops.
    number: u32,
    parts: Vec<Part<Menu>>,
}

/// A roll, as [`Play`] has it, or several that share a menu.
#[derive(Debug)]
enum Part<M> {
    Listed(M),
    Draws(Link, u64),
    Steps(u32),
}

impl<T> Tree<T> {
    /// The drop of this name, among [`drops`](Self::drops).
    #[doc(hidden)]
    pub fn drop_named(&self, name: &str) -> Option<&LinkedDrop> {
        self.playable(name).map(|playable| self.drop(playable.number))
    }

    #[inline(always)]
    fn playable(&self, name: &str) -> Option<&Playable> {
        let all = &self.details.playable;
        all.binary_search_by(|drop| drop.name.as_str().cmp(name)).ok().map(|place| &all[place])
    }

    /// One bare draw of a drop, unless it gives nothing.
    #[inline(always)]
    fn draw_for(
        &self,
        drop: u32,
        from: Link,
        states: &mut [TableState],
        dice: &mut impl Dice,
    ) -> Option<Thing> {
        let item = self.follow(from, states, dice);
        if Some(item) == self.blank() {
            return None;
        }
        let quantity =
            self.drop(drop).quantities.get(&(item as u32)).map_or(1, |count| count.pick(dice));
        (quantity > 0).then_some((item, quantity))
    }

    /// In name order.
    pub(super) fn playable_drops(&self) -> Vec<Playable> {
        // The tables that a menu reaches have no state.
        let mut states = vec![TableState::Weighted(()); self.nodes.len()];
        let mut all = Vec::new();
        for (drop, number) in self.drops().iter().zip(self.details.inner_drops as u32..) {
            let parts = self.parts(number, &mut states).into_iter().map(|part| match part {
                Part::Listed(outcomes) => Part::Listed(outcomes.into()),
                Part::Draws(from, times) => Part::Draws(from, times),
                Part::Steps(roll) => Part::Steps(roll),
            });
            all.push(Playable { name: drop.name.clone(), number, parts: parts.collect() });
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    fn parts(&self, drop: u32, states: &mut [TableState]) -> Vec<Part<Outcomes>> {
        let mut parts = Vec::new();
        for (roll, place) in self.drop(drop).rolls.iter().zip(0..) {
            let part = match roll.play {
                Play::Steps => Part::Steps(place),
                Play::Draws => Part::Draws(roll.target.next, roll.times.most()),
                Play::Listed => {
                    Outcomes::new(&self.details.drops, self, &Cursor::new(drop, place), states)
                        .map_or(Part::Steps(place), Part::Listed)
                }
            };
            if let (Some(Part::Listed(earlier)), Part::Listed(own)) = (parts.last_mut(), &part)
                && let Some(both) = Outcomes::followed_by(earlier, own)
            {
                *earlier = both;
            } else {
                parts.push(part);
            }
        }
        parts
    }
}

impl<T, R: Rng> Randomizer<Tree<T>, R> {
    /// Rolls a drop: each item with its quantity, one roll at a time as the iterator is read. The
    /// blank is left out. `None` if no drop has this name.
    #[inline]
    #[must_use = "the rolls are made as the iterator is read"]
    pub fn roll(&mut self, drop: &str) -> Option<impl Iterator<Item = (&T, u64)>> {
        self.dice.has_drawn = true;
        let tree = &*self.rule;
        let rolls = Rolling::new(tree, drop, &mut self.state, &mut self.dice)?;
        Some(rolls.map(|(item, quantity)| (&tree.items[item], quantity)))
    }

    /// Makes the whole drop at once, and adds what it gives to `out`, as
    /// [`roll_indices`](Self::roll_indices) would. It is the fastest way. False if no drop has this name.
    #[inline]
    pub fn roll_into(&mut self, drop: &str, out: &mut Vec<(usize, u64)>) -> bool {
        self.dice.has_drawn = true;
        let Self { rule: tree, state: states, dice, .. } = self;
        let Some(Playable { number, parts, .. }) = tree.playable(drop) else { return false };
        for part in parts {
            match *part {
                Part::Listed(ref menu) => menu.pick_into(dice, out),
                Part::Draws(from, times) => {
                    out.extend(
                        (0..times).filter_map(|_| tree.draw_for(*number, from, states, dice)),
                    );
                }
                Part::Steps(roll) => {
                    let mut cursor = Some(Cursor::new(*number, roll));
                    out.extend(iter::from_fn(|| {
                        tree.details.drops.next_thing(&**tree, &mut cursor, states, dice)
                    }));
                }
            }
        }
        true
    }

    /// As [`roll`](Self::roll), with each item's position in [`items`](Self::items).
    #[inline]
    #[must_use = "the rolls are made as the iterator is read"]
    pub fn roll_indices(&mut self, drop: &str) -> Option<impl Iterator<Item = (usize, u64)>> {
        self.dice.has_drawn = true;
        Rolling::new(&self.rule, drop, &mut self.state, &mut self.dice)
    }
}

/// One drop being played.
struct Rolling<'a, T, D> {
    tree: &'a Tree<T>,
    drop: u32,
    states: &'a mut [TableState],
    dice: &'a mut D,
    parts: slice::Iter<'a, Part<Menu>>,
    /// What is left of the part under way, which is one of these three.
    listed: slice::Iter<'a, Thing>,
    draws: (Link, u64),
    cursor: Option<Cursor>,
}

impl<'a, T, D: Dice> Rolling<'a, T, D> {
    #[inline(always)]
    fn new(
        tree: &'a Tree<T>,
        name: &str,
        states: &'a mut [TableState],
        dice: &'a mut D,
    ) -> Option<Self> {
        let Playable { number, parts, .. } = tree.playable(name)?;
        let draws = (tree.root, 0);
        Some(Self {
            tree,
            drop: *number,
            states,
            dice,
            parts: parts.iter(),
            listed: [].iter(),
            draws,
            cursor: None,
        })
    }

    #[inline(always)]
    fn next_of_part(&mut self) -> Option<Thing> {
        if let Some(&thing) = self.listed.next() {
            return Some(thing);
        }
        while let Some(left) = self.draws.1.checked_sub(1) {
            self.draws.1 = left;
            if let Some(thing) = self.tree.draw_for(self.drop, self.draws.0, self.states, self.dice)
            {
                return Some(thing);
            }
        }
        self.cursor.as_ref()?;
        self.tree.details.drops.next_thing(self.tree, &mut self.cursor, self.states, self.dice)
    }

    #[inline(always)]
    fn begin(&mut self, part: &'a Part<Menu>) {
        match *part {
            Part::Listed(ref menu) => self.listed = menu.pick(self.dice).iter(),
            Part::Draws(from, times) => self.draws = (from, times),
            Part::Steps(roll) => self.cursor = Some(Cursor::new(self.drop, roll)),
        }
    }
}

impl<T, D: Dice> Iterator for Rolling<'_, T, D> {
    type Item = Thing;

    #[inline(always)]
    fn next(&mut self) -> Option<Thing> {
        loop {
            if let Some(thing) = self.next_of_part() {
                return Some(thing);
            }
            let part = self.parts.next()?;
            self.begin(part);
        }
    }
}
