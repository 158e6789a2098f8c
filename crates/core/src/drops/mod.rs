//! Rewards made of several rolls: how they are defined, and the one rule that makes them.

mod count;
mod dice;
mod menu;
mod rule;
mod unique;

pub use count::Count;
pub use dice::Keep;
pub(crate) use menu::{MAX_WAYS, Menu, Outcomes, Thing};
pub use rule::{Amount, Cursor, Drops, Gift, LinkedDrop, LinkedRoll};
pub(crate) use rule::{LinkedGuarantee, Play, Tables};
pub(crate) use unique::Unique;

use crate::{Named, Ratio};
use alloc::string::String;
use alloc::vec::Vec;

/// Several rolls that make one reward.
///
/// ```
/// use fairdraw::{Count, DropRule, Randomizer, Ratio, Roll, Tree, Weighted};
///
/// let wolf = DropRule::new("wolf", [
///     Roll { quantity: Count::dice(2, 6)?.plus(3), ..Roll::of("gold") },
///     Roll { chance: Ratio::new(2, 5), ..Roll::of("hide") },
///     Roll { times: Count::from(0..=2), unique: true, ..Roll::of("gear") },
/// ]);
/// let gear = Weighted::new([("collar", 7), ("helm", 3)])?;
/// let mut loot = Randomizer::new(Tree::builder().table("gear", gear).drop(wolf).build()?, 7);
///
/// let reward: Vec<_> = loot.roll("wolf").unwrap().collect();
/// assert!(matches!(reward[..], [(&"gold", 5..=15), ..]));
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// Rolling one allocates nothing, unless drops nest over 3 deep or a `unique` roll or a `hand`
/// takes over 16 things.
#[derive(Clone, Debug)]
pub struct DropRule<T> {
    /// What the game calls it.
    pub name: String,
    /// Made in this order.
    pub rolls: Vec<Roll<T>>,
    /// Multiplies an item's quantity, whichever roll gives it. It is picked anew each time.
    pub quantities: Vec<(T, Count)>,
}

/// One line of a drop.
#[derive(Clone, Debug)]
pub struct Roll<T> {
    /// What errors call it.
    pub name: String,
    /// The item or table that it gives. [`MAIN`](crate::MAIN) is the top table, unless a table
    /// lists an item of that name.
    pub item: T,
    /// The chance that it is made at all. Over 100% counts as 100%.
    pub chance: Ratio,
    /// How many times it is then made.
    pub times: Count,
    /// Multiplies all that one time gives. It is picked anew each time, and 0 gives nothing.
    pub quantity: Count,
    /// No item but the blank comes twice. Those that came count as 0 in their weighted tables.
    pub unique: bool,
    /// If its bag runs out partway, the new bagful lacks what this roll has taken.
    pub hand: bool,
    /// What its last time makes sure of.
    pub guarantee: Option<Guarantee<T>>,
}

/// If no earlier time of a roll gave any of `of`, the last is made from `from` instead.
#[derive(Clone, Debug)]
pub struct Guarantee<T> {
    /// Items and tables.
    pub of: Vec<T>,
    /// An item or a table.
    pub from: T,
}

impl<T> DropRule<T> {
    /// With no `quantities`.
    pub fn new(name: impl Into<String>, rolls: impl IntoIterator<Item = Roll<T>>) -> Self {
        Self { name: name.into(), rolls: rolls.into_iter().collect(), quantities: Vec::new() }
    }

    /// The items and tables that it rolls.
    pub(crate) fn rolled(&self) -> Vec<&T> {
        let mut names = Vec::new();
        for roll in &self.rolls {
            names.push(&roll.item);
            names.extend(roll.guarantee.as_ref().map(|guarantee| &guarantee.from));
        }
        names
    }
}

impl<T: Named> Roll<T> {
    /// One of an item, or one draw from a table, every time.
    pub fn of(item: T) -> Self {
        Self {
            name: item.name(),
            item,
            chance: Ratio::ONE,
            times: Count::ONE,
            quantity: Count::ONE,
            unique: false,
            hand: false,
            guarantee: None,
        }
    }
}
