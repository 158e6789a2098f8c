//! Whether a load would cost a player progress that a rename could have kept.

use crate::{Error, MAIN};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Progress can only be mistaken for progress of the same sort.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// Tries since a prize last came.
    Misses,
    /// A counter that a spec declares.
    Counter,
}

/// A counter that found no partner on the other side.
pub struct Counter {
    pub table: String,
    /// Whether its table found no partner either.
    pub is_whole_table: bool,
    pub name: String,
    pub value: i64,
}

/// The progress that only the save has, and that only the rule has.
#[derive(Default)]
pub struct Unmatched {
    pub left_behind: Vec<(Sort, Counter)>,
    pub starting: Vec<(Sort, Counter)>,
}

impl Unmatched {
    /// Refuses to leave progress behind while other progress of its sort starts from nothing.
    pub fn check(&self) -> Result<(), Error> {
        let pairs = self.left_behind.iter().flat_map(|(sort, old)| {
            let rivals = self
                .starting
                .iter()
                .filter(move |(own, new)| own == sort && new.value != old.value);
            rivals.map(move |(_, new)| (old, new))
        });
        // The likeliest rename is the one that keeps the most.
        let likeness = |(old, new): &(&Counter, &Counter)| {
            (old.table == new.table, old.name == new.name, old.value.unsigned_abs())
        };
        match pairs.max_by_key(likeness) {
            Some((old, new)) => Err(refusal(old, new)),
            None => Ok(()),
        }
    }
}

fn refusal(old: &Counter, new: &Counter) -> Error {
    let renames: Vec<String> = [(&old.table, &new.table), (&old.name, &new.name)]
        .into_iter()
        .filter(|(was, is)| was != is)
        .map(|(was, is)| format!("catalog.{is:?}.was = [{was:?}]"))
        .collect();
    let involves_top = old.table == MAIN || new.table == MAIN;
    let keep = if old.table == new.table && old.is_whole_table {
        "To keep it, keep the table's kind".into()
    } else if old.table != new.table && !involves_top && !(old.is_whole_table && new.is_whole_table)
    {
        "To keep it, leave it in its table".into()
    } else {
        format!("If that is a rename, add {} to the spec", renames.join(" and "))
    };
    let retire = if old.is_whole_table { &old.table } else { &old.name };
    Error::new(format!(
        "this save has {:?} at {} in table {:?}, which the spec has no place for, while {:?} in \
         table {:?} would start afresh. {keep}. To let it go, add retired = [{retire:?}]",
        old.name, old.value, old.table, new.name, new.table
    ))
}
