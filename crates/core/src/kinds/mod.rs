//! The built-in rules: one file for each `kind` of a spec.

mod automaton;
mod bag;
mod history;
mod markov;
mod pity;
mod prd;
mod recency;
mod recent;
mod rules;
mod sequence;
mod weighted;

/// Hands the list of kinds to a macro: each one's name in specs, which is also its file's, and its type.
#[doc(hidden)]
#[macro_export]
macro_rules! list_kinds {
    ($declare:ident) => {
        $declare! {
            weighted: Weighted,
            bag: Bag,
            history: History,
            recency: Recency,
            markov: Markov,
            pity: Pity,
            prd: Prd,
            rules: Rules,
            sequence: Sequence
        }
    };
}

macro_rules! export {
    ($($file:ident: $kind:ident),*) => { $(pub use $file::*;)* };
}
list_kinds!(export);
#[doc(hidden)]
pub use recent::Recent;

use crate::Error;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

/// Where each of `wanted`, the value of `key`, stands among `items`.
fn positions<T: Ord + Debug>(items: &[T], wanted: &[T], key: &str) -> Result<Vec<u32>, Error> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let known: BTreeMap<&T, u32> = items.iter().zip(0..).collect();
    let position = |(place, item): (usize, &T)| {
        let unknown = || Error::at(place, format!("{item:?} is not an item of this table"));
        known.get(item).copied().ok_or_else(|| unknown().under(key))
    };
    wanted.iter().enumerate().map(position).collect()
}

/// For each item, whether `first` lets it be the very first draw.
fn may_be_first<T: Ord + Debug>(items: &[T], first: &[T]) -> Result<Vec<bool>, Error> {
    let mut allowed = vec![first.is_empty(); items.len()];
    for entry in positions(items, first, "first")? {
        allowed[entry as usize] = true;
    }
    Ok(allowed)
}

fn nothing_comes_first() -> Error {
    Error::at("first", "none of these items can come first; list one that can")
}
