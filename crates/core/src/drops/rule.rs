//! The rule of a drop, which is both played and explored. One step makes one time of one roll, and
//! a [`Cursor`] remembers where the drop has got to.

use super::count::Form;
use super::{Count, Thing, Unique};
use crate::reduce::Target;
use crate::{Dice, Link, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use smallvec::SmallVec;

/// The drops of a tree, or of a lumped rule, with their names looked up.
#[derive(Clone, Debug, Default)]
pub struct Drops {
    /// What a [`Link::Drop`] points into.
    pub all: Vec<LinkedDrop>,
    /// The quantities of tables' entries, which a [`Target`] points into.
    pub(crate) quantities: Vec<Count>,
    /// The item that stands for no reward.
    pub(crate) blank: Option<u32>,
}

/// A [`DropRule`](super::DropRule) with its names looked up.
#[derive(Clone, Debug, Default)]
pub struct LinkedDrop {
    /// What the game calls it.
    pub name: String,
    /// At least one.
    pub rolls: Vec<LinkedRoll>,
    /// The most times that it rolls, with those of the drops inside it.
    pub most_rolls: u64,
    /// Whether it always gives that many things, each one whole draw.
    pub is_fixed: bool,
    /// By position in the tree's items.
    pub quantities: BTreeMap<u32, Count>,
    pub(crate) fingerprint: u64,
}

/// A [`Roll`](super::Roll) with its names looked up.
#[derive(Clone, Debug)]
pub struct LinkedRoll {
    /// Where each time begins.
    pub target: Target,
    /// It is 0 where the roll's chance fails.
    pub times: Count,
    /// Unless it is always 1.
    pub quantity: Option<Count>,
    pub(crate) unique: Option<Unique>,
    pub(crate) hand: bool,
    pub(crate) guarantee: Option<LinkedGuarantee>,
    pub(crate) play: Play,
}

/// How a roll of one of the game's own drops is played. Each way gives the odds of [`Drops::step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    Steps,
    /// A fixed number of bare draws, which take just the luck that steps would.
    Draws,
    /// From a [`Menu`](super::Menu).
    Listed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkedGuarantee {
    /// The bit of a target's `guarantees` that meets it.
    pub bit: u64,
    pub from: Target,
}

/// The tables that a drop draws from.
pub(crate) trait Tables {
    type Item;

    fn table(&self, number: usize) -> &Table<Self::Item>;
    fn target(&self, number: usize, entry: usize) -> Target;
    fn combine(&self, outer: u32, inner: u32) -> u32;
}

/// What one step of a drop gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gift {
    /// A position in the tree's items.
    pub item: u32,
    /// The labels of the item, and of the tables that it came through.
    pub label: u32,
    /// How many.
    pub amount: Amount,
    /// Whether the drop is now over.
    pub ends: bool,
}

/// A quantity whose last uniform factor is still to be picked, so that a wide range costs the
/// analysis nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Amount {
    /// What is known of it. If this is 0, nothing is given.
    pub factor: u64,
    /// The least and the most that it is multiplied by, from 1 up.
    pub range: Option<(u64, u64)>,
}

impl Gift {
    /// From a roll that was not made, or that gave the blank.
    pub const NOTHING: Self = Self { item: 0, label: 0, amount: Amount::of(0), ends: false };

    /// A plain draw.
    pub const fn draw(label: u32) -> Self {
        Self { item: 0, label, amount: Amount::of(1), ends: true }
    }
}

impl Amount {
    /// Just so many.
    pub const fn of(factor: u64) -> Self {
        Self { factor, range: None }
    }

    /// Picks what is left to pick.
    #[inline(always)]
    pub fn settle(self, dice: &mut impl Dice) -> u64 {
        match self.range {
            Some((least, most)) => self.factor * (least + dice.below(most - least + 1)),
            None => self.factor,
        }
    }

    #[inline(always)]
    fn multiply(&mut self, count: &Count, dice: &mut impl Dice) {
        match count.0 {
            Form::Range(least @ 1.., most) => {
                *self = Self { factor: self.settle(dice), range: Some((least, most)) };
            }
            _ => self.factor *= count.pick(dice),
        }
    }
}

/// Where a drop has got to. Once it is over, this is back at its start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cursor {
    frame: Frame,
    /// The drops that this one is inside, outermost first.
    outer: SmallVec<Frame, 3>,
    /// The items that a unique roll has given, and the entries that each hand holds.
    taken: SmallVec<u32, 16>,
}

/// One drop being made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Frame {
    drop: u32,
    roll: u32,
    /// The times still to make. It is 0 before a roll begins.
    left: u32,
    /// Where the roll's part of the cursor's `taken` begins.
    taken_from: u32,
    is_guarantee_met: bool,
    /// What was gathered on the way into this drop.
    factor: u64,
    label: u32,
    guarantees: u64,
}

/// What one time gathers on its way down the tables.
struct Way {
    amount: Amount,
    label: u32,
    guarantees: u64,
}

impl Frame {
    #[inline(always)]
    fn new(drop: u32, factor: u64, label: u32, guarantees: u64, taken_from: usize) -> Self {
        let taken_from = taken_from as u32;
        Self {
            drop,
            roll: 0,
            left: 0,
            taken_from,
            is_guarantee_met: false,
            factor,
            label,
            guarantees,
        }
    }
}

impl Cursor {
    /// At the start of one of a drop's rolls.
    #[inline(always)]
    pub(crate) fn new(drop: u32, roll: u32) -> Self {
        Self {
            frame: Frame { roll, ..Frame::new(drop, 1, 0, 0, 0) },
            outer: SmallVec::new(),
            taken: SmallVec::new(),
        }
    }

    /// What the roll under way has taken, and whether those are items rather than a bag's entries.
    pub(crate) fn taken(&mut self, drops: &Drops) -> (&mut [u32], bool) {
        let is_unique = drops.roll(&self.frame).unique.is_some();
        (&mut self.taken[self.frame.taken_from as usize..], is_unique)
    }
}

impl LinkedRoll {
    pub(crate) fn plain(target: Target) -> Self {
        Self {
            target,
            times: Count::ONE,
            quantity: None,
            unique: None,
            hand: false,
            guarantee: None,
            play: Play::Steps,
        }
    }

    /// Where its last time begins, if its guarantee has not been met by then.
    pub fn upgrade(&self) -> Option<Target> {
        self.guarantee.map(|guarantee| guarantee.from)
    }

    /// Wherever a time can begin.
    pub fn targets(&self) -> impl Iterator<Item = Target> + use<> {
        [self.target].into_iter().chain(self.upgrade())
    }

    /// Whether it steers round the items that have come.
    pub fn is_unique(&self) -> bool {
        self.unique.is_some()
    }

    /// Whether each time is a plain draw, whatever the times before it gave.
    pub fn is_plain(&self) -> bool {
        self.unique.is_none() && !self.hand && self.guarantee.is_none()
    }

    /// Whether `unique` is all that keeps it from being plain.
    pub fn is_only_unique(&self) -> bool {
        self.unique.is_some() && !self.hand && self.guarantee.is_none()
    }
}

impl Drops {
    #[inline(always)]
    fn roll(&self, frame: &Frame) -> &LinkedRoll {
        &self.all[frame.drop as usize].rolls[frame.roll as usize]
    }

    /// Makes the next time of the next roll.
    #[inline(always)]
    pub(crate) fn step(
        &self,
        tables: &impl Tables,
        cursor: &mut Cursor,
        states: &mut [TableState],
        dice: &mut impl Dice,
    ) -> Gift {
        let roll = self.roll(&cursor.frame);
        if cursor.frame.left == 0 {
            cursor.frame.left = roll.times.pick(dice) as u32;
        }
        let mut gift = Gift::NOTHING;
        if let Some(target) = Self::begin_time(roll, cursor) {
            let Frame { label, guarantees, .. } = cursor.frame;
            let mut way = Way { amount: Amount::of(1), label, guarantees };
            if let Some(quantity) = &roll.quantity {
                way.amount.multiply(quantity, dice);
            }
            match self.follow(tables, roll, target, &mut way, cursor, states, dice) {
                Link::Item(item) => gift = self.give(roll, item, way, cursor, dice),
                Link::Drop(inner) => {
                    let factor = way.amount.settle(dice);
                    let frame =
                        Frame::new(inner, factor, way.label, way.guarantees, cursor.taken.len());
                    cursor.outer.push(core::mem::replace(&mut cursor.frame, frame));
                    return gift;
                }
                Link::Table(_) => unreachable!("a table is drawn from"),
            }
        }
        Gift { ends: self.move_on(cursor), ..gift }
    }

    /// The next thing that the roll under way gives. The cursor is gone once that roll is over.
    #[inline(never)]
    pub(crate) fn next_thing(
        &self,
        tables: &impl Tables,
        cursor: &mut Option<Cursor>,
        states: &mut [TableState],
        dice: &mut impl Dice,
    ) -> Option<Thing> {
        while let Some(place) = cursor {
            let Gift { item, amount, .. } = self.step(tables, place, states, dice);
            if place.frame.left == 0 && place.outer.is_empty() {
                *cursor = None;
            }
            if amount.factor > 0 {
                return Some((item as usize, amount.settle(dice)));
            }
        }
        None
    }

    /// Counts one time off, and gives where it begins, unless there is nothing more to give.
    #[inline(always)]
    fn begin_time(roll: &LinkedRoll, cursor: &mut Cursor) -> Option<Target> {
        let Cursor { frame, taken, .. } = cursor;
        let is_spent = |target: Target| {
            let taken = || &taken[frame.taken_from as usize..];
            roll.unique.as_ref().is_some_and(|unique| !unique.is_open(target.next, taken()))
        };
        let left = frame.left.checked_sub(1)?;
        let left = if is_spent(roll.target) { 0 } else { left };
        let target = match &roll.guarantee {
            Some(guarantee) if left == 0 && !frame.is_guarantee_met => guarantee.from,
            _ => roll.target,
        };
        let target = (!is_spent(target)).then_some(target);
        frame.left = left;
        target
    }

    /// Goes down the tables, as far as an item or a drop.
    #[inline(always)]
    #[expect(
        clippy::too_many_arguments,
        reason = "it is one part of `step`, and needs all of that"
    )]
    fn follow(
        &self,
        tables: &impl Tables,
        roll: &LinkedRoll,
        mut target: Target,
        way: &mut Way,
        cursor: &mut Cursor,
        states: &mut [TableState],
        dice: &mut impl Dice,
    ) -> Link {
        loop {
            way.label = tables.combine(way.label, target.label);
            way.guarantees |= target.guarantees;
            if let Some(quantity) = target.quantity {
                way.amount.multiply(&self.quantities[quantity as usize], dice);
            }
            let Some(number) = target.table() else { return target.next };
            let taken_from = cursor.frame.taken_from as usize;
            let entry = match (tables.table(number), &mut states[number], &roll.unique) {
                (Table::Weighted(table), _, Some(unique)) => {
                    let taken = &cursor.taken[taken_from..];
                    let is_open = |entry| unique.is_open(tables.target(number, entry).next, taken);
                    dice.choose_among(table.weights(), &is_open)
                }
                (Table::Bag(bag), TableState::Bag(state), _)
                    if roll.hand && target.next == roll.target.next =>
                {
                    let entry = bag.step(state, dice);
                    cursor.taken.push(entry as u32);
                    if cursor.frame.left > 0 {
                        bag.withhold_from_refill(state, &cursor.taken[taken_from..]);
                    }
                    entry
                }
                (table, state, _) => table.step(state, dice),
            };
            target = tables.target(number, entry);
        }
    }

    /// Applies the drops' own quantities to an item, and notes that it came.
    #[inline(always)]
    fn give(
        &self,
        roll: &LinkedRoll,
        item: u32,
        Way { mut amount, label, guarantees }: Way,
        cursor: &mut Cursor,
        dice: &mut impl Dice,
    ) -> Gift {
        if self.blank == Some(item) {
            return Gift::NOTHING;
        }
        if roll.unique.is_some() {
            cursor.taken.push(item);
        }
        // From the inside out, so that a drop's guarantees do not depend on what multiplies it.
        for frame in [&mut cursor.frame].into_iter().chain(cursor.outer.iter_mut().rev()) {
            if let Some(quantity) = self.all[frame.drop as usize].quantities.get(&item) {
                amount.multiply(quantity, dice);
            }
            let bit = self.roll(frame).guarantee.map_or(0, |guarantee| guarantee.bit);
            frame.is_guarantee_met |= guarantees & bit != 0 && amount.factor > 0;
            amount.factor *= frame.factor;
        }
        if amount.factor == 0 {
            return Gift::NOTHING;
        }
        Gift { item, label, amount, ends: false }
    }

    /// Leaves each roll and inner drop that is finished. Returns whether the whole drop is.
    #[inline(always)]
    fn move_on(&self, cursor: &mut Cursor) -> bool {
        while cursor.frame.left == 0 {
            let frame = &mut cursor.frame;
            cursor.taken.truncate(frame.taken_from as usize);
            frame.is_guarantee_met = false;
            frame.roll += 1;
            if (frame.roll as usize) < self.all[frame.drop as usize].rolls.len() {
                break;
            }
            frame.roll = 0;
            match cursor.outer.pop() {
                Some(outer) => *frame = outer,
                None => return true,
            }
        }
        false
    }
}
