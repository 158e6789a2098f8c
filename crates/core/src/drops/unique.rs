//! What a roll with no repeats has left to give.

use crate::Link;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// The tables that one unique roll could use up, each with all of the items that it leads to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unique {
    pub short_tables: BTreeMap<u32, Vec<u32>>,
}

impl Unique {
    /// Whether something can still come this way, once `taken` have.
    pub fn is_open(&self, link: Link, taken: &[u32]) -> bool {
        match link {
            Link::Item(item) => !taken.contains(&item),
            Link::Table(table) => match self.short_tables.get(&table) {
                Some(items) => items.iter().any(|item| !taken.contains(item)),
                None => true,
            },
            Link::Drop(_) => true,
        }
    }
}
