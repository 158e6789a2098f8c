//! Which of a save's tables each of a rule's tables goes on from.

use super::renames::Aliases;
use super::saveable::NamedTable;
use super::{Persist, SavedTable, Tables};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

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

/// What is held and not yet claimed, by name and kind. Only tables of one kind are paired.
struct Pool(BTreeMap<(String, String), Held>);

impl Pool {
    fn new(live: Tables, carried: Vec<(String, SavedTable)>) -> Self {
        let mut pool = BTreeMap::new();
        for (name, table) in live {
            let key = (name.clone(), table.kind.clone());
            pool.insert(key, Held { name, live: Some(table), carried: None });
        }
        for (name, table) in carried {
            let key = (name.clone(), table.kind.clone());
            pool.entry(key).or_insert(Held { name, ..Held::default() }).carried = Some(table);
        }
        Self(pool)
    }

    fn live<M: Persist>(&self, name: &str, table: &NamedTable<M>) -> Option<&SavedTable> {
        self.0.get(&(name.into(), table.rule.kind().into()))?.live.as_ref()
    }

    /// Takes what is held as `name`. Anything under the table's own name moves to that one, so
    /// that the way back finds it.
    fn claim<M: Persist>(&mut self, name: &str, table: &NamedTable<M>) -> Option<Held> {
        let key = |name: &str| (name.into(), table.rule.kind().into());
        let held = self.0.remove(&key(name))?;
        if let Some(displaced) = self.0.remove(&key(table.name)) {
            self.0.insert(key(name), Held { name: name.into(), ..displaced });
        }
        Some(held)
    }

    /// Of the `names` that were in play, takes the first that has the most in common with `table`.
    fn claim_live<M: Persist>(&mut self, names: &[String], table: &NamedTable<M>) -> Option<Held> {
        let live: Vec<_> =
            names.iter().filter_map(|name| Some((name, self.live(name, table)?))).collect();
        let wanted = if live.len() > 1 { table.names() } else { BTreeSet::new() };
        let shared = |saved: &SavedTable| wanted.iter().filter(|name| saved.mentions(name)).count();
        let (name, _) = live.into_iter().min_by_key(|(_, saved)| Reverse(shared(saved)))?;
        self.claim(name, table)
    }
}

/// What is held for each of `tables`, and what is left over. What was in play comes before what
/// was only carried.
pub fn pair<M: Persist>(
    tables: &[NamedTable<M>],
    live: Tables,
    carried: Vec<(String, SavedTable)>,
    aliases: &Aliases,
) -> (Vec<Option<Held>>, Vec<Held>) {
    let mut pool = Pool::new(live, carried);
    let current: BTreeSet<&str> = tables.iter().map(|table| table.name).collect();
    let names_of = |table: &NamedTable<M>| -> Vec<String> {
        [table.name.into()].into_iter().chain(aliases.of(table.name)).collect()
    };
    let mut paired: Vec<Option<Held>> = tables.iter().map(|_| None).collect();
    // A former name is claimed first, since another table may have taken it over, as with `main`.
    for (table, held) in tables.iter().zip(&mut paired) {
        let former = aliases.renames.former(table.name);
        if !former.is_empty() && pool.live(table.name, table).is_none() {
            *held = pool.claim_live(former, table);
        }
    }
    for (table, held) in tables.iter().zip(&mut paired).filter(|(_, held)| held.is_none()) {
        let mut names = names_of(table);
        // A later name can outrank its own, after a rollback. A former one has had its turn.
        let former = aliases.renames.former(table.name);
        names.retain(|name| {
            name == table.name || !(current.contains(name.as_str()) || former.contains(name))
        });
        *held = pool.claim_live(&names, table).or_else(|| pool.claim(table.name, table));
    }
    for (table, held) in tables.iter().zip(&mut paired).filter(|(_, held)| held.is_none()) {
        *held = names_of(table).iter().find_map(|name| pool.claim(name, table));
    }
    (paired, pool.0.into_values().collect())
}
