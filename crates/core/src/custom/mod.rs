//! A game's own [`Step`], in saves and among nested tables.

mod erased;
mod table;

pub use table::Custom;

use crate::digest::Digest;
use crate::save::{Change, Persist, SavedTable};
use crate::{Error, Named, Step};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The kind that saves give a game's own step.
pub(crate) const KIND: &str = "custom";

/// A step whose state can be written as named counters. That is all it needs to be saved, to have
/// its counters read and set, to follow renames, and to be one of the tables of a [`Tree`](crate::Tree).
///
/// ```
/// use fairdraw::{Counted, Dice, Randomizer, Step, Tree, Weighted};
///
/// /// Every third chest holds a key, at the latest.
/// struct Chests;
///
/// impl Step for Chests {
///     type Item = &'static str;
///     type State = i64;
///
///     fn items(&self) -> &[&'static str] { &["key", "dust"] }
///     fn start(&self) -> i64 { 0 }
///     fn step(&self, misses: &mut i64, dice: &mut impl Dice) -> usize {
///         let is_key = *misses == 2 || dice.chance(1, 10);
///         *misses = if is_key { 0 } else { *misses + 1 };
///         usize::from(!is_key)
///     }
/// }
///
/// impl Counted for Chests {
///     fn counters(&self, &misses: &i64) -> Vec<(String, i64)> {
///         vec![("misses".into(), misses)]
///     }
///
///     fn state(&self, counters: &[i64]) -> Option<i64> {
///         Some(counters[0].clamp(0, 2))
///     }
/// }
///
/// let room = Weighted::new([("chest", 1), ("trap", 1)])?;
/// let mut rooms = Randomizer::new(Tree::new(room, [("chest", Chests.into())])?, 7);
/// rooms.set_counter("chest", "misses", 2)?;
///
/// let (loaded, _) = Randomizer::from_save(rooms.rule().clone(), &rooms.save())?;
/// assert_eq!(loaded.items(), ["trap", "key", "dust"]);
/// assert_eq!(loaded.odds(), [0.5, 0.5, 0.0]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
pub trait Counted: Step<Item: Named> {
    /// The kind that saves give it, where it stands in for a built-in one.
    #[doc(hidden)]
    const SAVED_AS: &'static str = KIND;

    /// The state, as counters within ±2^53. Every state has the same names, in the same order.
    fn counters(&self, state: &Self::State) -> Vec<(String, i64)>;

    /// The state with these counters, which are in that order, or the nearest one. They may come
    /// from an older form of the rule, and one that the save lacks has its starting value. `None`
    /// refuses the save.
    fn state(&self, counters: &[i64]) -> Option<Self::State>;
}

impl<S: Counted> Persist for S {
    fn kind(&self) -> &'static str {
        S::SAVED_AS
    }

    /// The step's code cannot be read, so only its counters' names tell one form from another.
    fn fingerprint(&self, digest: &mut Digest) {
        for name in self.progress().keys() {
            digest.text(name);
        }
    }

    fn save(&self, state: &S::State, saved: &mut SavedTable) {
        saved.counters = self.counters(state).into_iter().collect();
        if saved.counters.keys().ne(self.progress().keys()) {
            saved.fault = Some(
                "a step's counters must have the same names in every state, or a save would lose \
                 some; for one that may be absent, use a value such as -1",
            );
        }
    }

    fn load(&self, saved: &SavedTable, _: &mut Vec<Change>) -> Result<S::State, Error> {
        let value = |(name, start): (String, i64)| *saved.counters.get(&name).unwrap_or(&start);
        let values: Vec<i64> = self.counters(&self.start()).into_iter().map(value).collect();
        self.state(&values).ok_or_else(|| {
            Error::new(format!("this rule has no state with the counters {:?}", saved.counters))
        })
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        self.counters(&self.start()).into_iter().collect()
    }

    fn is_fingerprint_whole(&self) -> bool {
        false
    }
}
