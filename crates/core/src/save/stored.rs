//! A randomizer as a field of the game's own serde struct.

use super::{Change, Save, Saveable};
use crate::{Randomizer, Seed};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Tells a [`Stored`] randomizer its rule. Implement it on the items' enum, or on a type of its own.
pub trait Definition {
    /// The rule's type.
    type Rule: Saveable;

    /// The rule as the game has it today. This is called for each new or loaded randomizer, so keep
    /// a big rule in a `LazyLock`.
    fn rule() -> Arc<Self::Rule>;
}

/// A [`Randomizer`] that serde can both write and read. It is written as its [`Save`], and read
/// into today's rule, so a patch of the game reaches old saves.
///
/// ```
/// use fairdraw::{Bag, Definition, Named, Stored};
/// use serde::{Deserialize, Serialize};
/// use std::sync::Arc;
///
/// #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
/// enum Enemy { Grunt, Mage }
/// impl Named for Enemy {}
///
/// impl Definition for Enemy {
///     type Rule = Bag<Enemy>;
///
///     fn rule() -> Arc<Bag<Enemy>> {
///         Bag::new([(Enemy::Grunt, 5), (Enemy::Mage, 2)]).unwrap().into()
///     }
/// }
///
/// #[derive(Serialize, Deserialize)]
/// struct Game { gold: u32, enemies: Stored<Enemy> }
///
/// let mut game = Game { gold: 10, enemies: Stored::new(42) };
/// let mut loaded: Game = serde_json::from_str(&serde_json::to_string(&game)?)?;
/// assert_eq!(loaded.enemies.draw(), game.enemies.draw());
/// assert!(loaded.enemies.changes().is_empty());
/// # Ok::<(), serde_json::Error>(())
/// ```
pub struct Stored<D: Definition> {
    randomizer: Randomizer<D::Rule>,
    changes: Vec<Change>,
}

impl<D: Definition> Stored<D> {
    /// Plays the rule from its start.
    pub fn new(seed: impl Into<Seed>) -> Self {
        Self { randomizer: Randomizer::shared(D::rule(), seed), changes: Vec::new() }
    }

    /// How the save that it was read from did not fit today's rule.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

impl<D: Definition> Deref for Stored<D> {
    type Target = Randomizer<D::Rule>;

    fn deref(&self) -> &Self::Target {
        &self.randomizer
    }
}

impl<D: Definition> DerefMut for Stored<D> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.randomizer
    }
}

impl<D: Definition> Clone for Stored<D> {
    fn clone(&self) -> Self {
        Self { randomizer: self.randomizer.clone(), changes: self.changes.clone() }
    }
}

impl<D: Definition> fmt::Debug for Stored<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stored").field("counters", &self.counters()).finish_non_exhaustive()
    }
}

impl<D: Definition> Serialize for Stored<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

impl<'de, D: Definition> Deserialize<'de> for Stored<D> {
    fn deserialize<I: Deserializer<'de>>(deserializer: I) -> Result<Self, I::Error> {
        let save = Save::deserialize(deserializer)?;
        let (randomizer, changes) =
            Randomizer::from_save(D::rule(), &save).map_err(de::Error::custom)?;
        Ok(Self { randomizer, changes })
    }
}
