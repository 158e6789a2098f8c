//! Which of a save's tables each of a rule's tables goes on from.

use super::renames::Aliases;
use super::saveable::NamedTable;
use super::{Persist, SavedTable, Tables};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// What a save holds for one table.
#[derive(Default)]
pub struct Held {
    /// Its name in the save.
    pub name: String,
    /// Its state in play, if it was in play.
    pub live: Option<SavedTable>,
    /// What was carried for it, if anything.
    pub carried: Option<SavedTable>,
}

impl Held {
    /// The form that has the most.
    pub fn fullest(&self) -> &SavedTable {
        self.carried.as_ref().or(self.live.as_ref()).expect("something is held")
    }
}

/// What is held for each of `tables`, and what is left over. Only tables of one kind are paired.
pub fn pair<M: Persist>(
    tables: &[NamedTable<M>],
    live: Tables,
    carried: Vec<(String, SavedTable)>,
    aliases: &Aliases,
) -> (Vec<Option<Held>>, Vec<Held>) {
    let mut pool = BTreeMap::<(String, String), Held>::new();
    for (name, table) in live {
        let key = (name.clone(), table.kind.clone());
        pool.insert(key, Held { name, live: Some(table), carried: None });
    }
    for (name, table) in carried {
        let key = (name.clone(), table.kind.clone());
        pool.entry(key).or_insert(Held { name, ..Held::default() }).carried = Some(table);
    }

    let key = |name: &str, table: &NamedTable<M>| (name.into(), table.rule.kind().into());
    let mut paired: Vec<Option<Held>> = tables.iter().map(|_| None).collect();
    // A former name is claimed first, since another table may have taken it over, as with `main`.
    for (table, held) in tables.iter().zip(&mut paired) {
        let former = aliases.renames.former(table.name);
        if !former.is_empty() && !pool.contains_key(&key(table.name, table)) {
            *held = former.iter().find_map(|name| pool.remove(&key(name, table)));
        }
    }
    for (table, held) in tables.iter().zip(&mut paired).filter(|(_, held)| held.is_none()) {
        *held = pool.remove(&key(table.name, table));
    }
    for (table, held) in tables.iter().zip(&mut paired).filter(|(_, held)| held.is_none()) {
        *held = aliases.of(table.name).iter().find_map(|name| pool.remove(&key(name, table)));
    }
    (paired, pool.into_values().collect())
}
