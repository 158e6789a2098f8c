//! Controlled randomness for games.
//!
//! ```
//! use fairdraw::{Bag, Randomizer};
//!
//! #[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
//! enum Enemy { Grunt, Archer, Mage }
//!
//! let bag = Bag::new([(Enemy::Grunt, 5), (Enemy::Archer, 3), (Enemy::Mage, 2)])?;
//! let mut enemies = Randomizer::new(bag, 42);
//! println!("{:?}", enemies.draw());
//! # Ok::<(), fairdraw::Error>(())
//! ```
//!
//! A rule is a [`Step`]: it takes all its luck from [`Dice`]. A [`Randomizer`] plays it with seeded
//! dice, and the `fairdraw-analysis` crate explores it with dice that take every branch.
//! Constructors check everything, so a draw cannot fail. A draw never allocates.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod catalog;
mod custom;
pub mod dice;
mod digest;
mod drops;
mod error;
mod kinds;
mod lumped;
mod named;
pub mod presets;
mod randomizer;
mod ratio;
mod save;
mod seed;
mod setting;
pub mod spawner;
mod step;
mod table;
mod tree;

pub use catalog::{Catalog, Listing};
pub use custom::{Counted, Custom};
pub use dice::Dice;
pub use drops::{Count, DropRule, Guarantee, Keep, Roll};
pub use error::{Error, ErrorKind};
pub use kinds::*;
pub use named::Named;
pub use rand_core;
pub use randomizer::Randomizer;
pub use ratio::Ratio;
pub use save::{Change, ChangeKind, Definition, Renames, Save, Saveable, Stored};
pub use seed::{Generator, Seed};
pub use setting::Setting;
pub use step::Step;
pub use table::Table;
pub use tree::{MAIN, Tree, TreeBuilder};

// What fairdraw's other crates build on. It can change in any release.
#[doc(hidden)]
pub mod chance;
#[doc(hidden)]
pub mod reduce;
#[doc(hidden)]
pub use table::TableState;
#[doc(hidden)]
pub use {
    drops::{Amount, Cursor, Gift, LinkedDrop, LinkedRoll},
    tree::{Link, MAX_QUANTITY, MAX_ROLLS, Node, Variants},
};
