//! Whether a load would cost a player progress that a rename could have kept.

use crate::Error;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Progress can only be mistaken for progress of the same sort.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Misses,
    Counter,
}

impl Sort {
    /// The sort of progress that the counters of a kind of table hold, if any.
    pub fn of(kind: &str) -> Option<Self> {
        match kind {
            "pity" | "prd" => Some(Self::Misses),
            "rules" => Some(Self::Counter),
            _ => None,
        }
    }
}

/// One counter of one table.
pub struct Progress {
    pub sort: Sort,
    pub table: String,
    pub name: String,
    pub value: i64,
}

/// The counters that found no partner on the other side.
#[derive(Default)]
pub struct Unmatched {
    pub left_behind: Vec<Progress>,
    pub starting: Vec<Progress>,
}

impl Unmatched {
    /// Refuses to leave progress behind while other progress of its sort starts from nothing.
    pub fn check(&self) -> Result<(), Error> {
        let pairs = self.left_behind.iter().flat_map(|old| {
            let rivals =
                self.starting.iter().filter(|n| n.sort == old.sort && n.value != old.value);
            rivals.map(move |new| (old, new))
        });
        // The likeliest rename is the one that keeps the most.
        let likeness = |(old, new): &(&Progress, &Progress)| {
            (old.table == new.table, old.name == new.name, old.value.unsigned_abs())
        };
        match pairs.max_by_key(likeness) {
            Some((old, new)) => Err(refusal(old, new)),
            None => Ok(()),
        }
    }
}

fn refusal(old: &Progress, new: &Progress) -> Error {
    let renames: Vec<String> = [(&old.table, &new.table), (&old.name, &new.name)]
        .into_iter()
        .filter(|(was, is)| was != is)
        .map(|(was, is)| format!("catalog.{is:?}.was = [{was:?}]"))
        .collect();
    let keep = match renames[..] {
        [] => "To keep it, keep the table's kind".into(),
        _ => format!("If that is a rename, add {} to the spec", renames.join(" and ")),
    };
    let retire = if old.name == new.name { &old.table } else { &old.name };
    Error::new(format!(
        "this save has {:?} at {} in table {:?}, which the spec has no place for, while {:?} in \
         table {:?} would start afresh. {keep}. To let it go, add retired = [{retire:?}]",
        old.name, old.value, old.table, new.name, new.table
    ))
}
