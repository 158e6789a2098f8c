//! Puts saved tables into a rule's tables, which may have been edited since.

use super::ChangeKind::{Added, Edited, Moved, Removed, Renamed, Restored, Retired};
use super::pairing::{Held, pair};
use super::progress::{Progress, Sort, Unmatched};
use super::renames::Aliases;
use super::saveable::NamedTable;
use super::{Carried, Change, Persist, Renames, SavedTable, Tables};
use crate::{Error, MAIN};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub struct Loader<'a> {
    pub(super) aliases: Aliases<'a>,
    pub(super) carried: Carried,
    pub(super) changes: Vec<Change>,
    unmatched: Unmatched,
    /// Whether any name has tied the save to the rule.
    is_related: bool,
    /// The kind of the rule's top table if it found no state, and of the save's if it found no place.
    new_top: Option<&'static str>,
    old_top: Option<String>,
}

impl<'a> Loader<'a> {
    pub fn new(renames: &'a Renames, mut carried: Carried) -> Self {
        Self {
            aliases: Aliases { renames, followed: core::mem::take(&mut carried.was) },
            carried,
            changes: Vec::new(),
            unmatched: Unmatched::default(),
            is_related: false,
            new_top: None,
            old_top: None,
        }
    }

    /// A state for each of `tables`.
    pub fn load<M: Persist>(
        &mut self,
        tables: &[NamedTable<M>],
        saved: Tables,
    ) -> Result<Vec<M::State>, Error> {
        self.is_related = saved.is_empty();
        let carried = core::mem::take(&mut self.carried.tables);
        let (paired, left_over) = pair(tables, saved, carried, &self.aliases);
        let mut states = Vec::with_capacity(tables.len());
        for (table, held) in tables.iter().zip(paired) {
            let state = match held {
                Some(held) => self.resume(table, held),
                None => Ok(self.start(table)),
            };
            states.push(state.map_err(|error| error.under(table.name).under("tables"))?);
        }
        left_over.into_iter().for_each(|held| self.leave(held));
        Ok(states)
    }

    /// Refuses a save that is another spec's, or whose progress may only have been renamed.
    pub fn check(&self) -> Result<(), Error> {
        if let (Some(was), Some(is)) = (&self.old_top, self.new_top) {
            return Err(Error::new(format!(
                "this save is of kind {was:?}, but the spec is {is:?}. If its top table is now a \
                 nested one, add catalog.NAME.was = [{MAIN:?}] to the spec. To let it go, add \
                 retired = [{MAIN:?}]"
            )));
        }
        self.unmatched.check()?;
        if !self.is_related {
            return Err(Error::new(
                "this save is from another spec: none of its names is in this one. If they were \
                 renamed, add catalog.NEW.was = [\"OLD\"] to the spec. To let them go, list them \
                 under retired",
            ));
        }
        Ok(())
    }

    /// What the player carries from here on, and what has changed.
    pub fn finish(self) -> (Carried, Vec<Change>) {
        let mut carried = Carried { was: self.aliases.followed, ..self.carried };
        carried.tables.sort_by(|(a, x), (b, y)| (a, &x.kind).cmp(&(b, &y.kind)));
        (carried, self.changes)
    }

    fn is_retired(&self, name: &str) -> bool {
        self.aliases.renames.retired.contains(name)
    }

    fn start<M: Persist>(&mut self, table: &NamedTable<M>) -> M::State {
        if table.name == MAIN {
            self.new_top = Some(table.rule.kind());
        }
        self.changes.push(Change::of_table(table.name, Added, "is new, so it starts afresh"));
        self.note_starting(table, &BTreeMap::new());
        table.rule.start()
    }

    fn resume<M: Persist>(&mut self, table: &NamedTable<M>, held: Held) -> Result<M::State, Error> {
        if held.name != table.name {
            self.aliases.follow(&held.name, table.name);
            let text = format!("goes on from {:?}", held.name);
            self.changes.push(Change::of_table(table.name, Renamed, text));
        }
        let Some(live) = held.live.as_ref().filter(|live| live.was_made_under(table.fingerprint))
        else {
            return self.adapt(table, held);
        };
        self.is_related = true;
        self.carried.tables.extend(held.carried.map(|carried| (table.name.into(), carried)));
        table.rule.load(live, &mut Vec::new())
    }

    /// Resumes a table that is not as it was when it was last in play.
    fn adapt<M: Persist>(&mut self, table: &NamedTable<M>, held: Held) -> Result<M::State, Error> {
        let whole = held.fullest().clone();
        let mut source = whole.clone();
        let mut live = held.live.unwrap_or_default();
        let pairs = self.aliases.pairs(|name| whole.mentions(name), || table.names());
        source.rename(&pairs);
        live.rename(&pairs);

        let mut details: Vec<Change> = pairs
            .iter()
            .map(|(old, new)| Change::of(new, Renamed, format!("goes on from {old:?}")))
            .collect();
        let is_exact = source.was_made_under(table.fingerprint);
        if !is_exact {
            source.layout.clear();
        }
        let state = table.rule.load(&source, &mut details)?;
        let now = table.save(&state);

        self.changes.push(match is_exact {
            true => {
                Change::of_table(table.name, Restored, "is as it once was, and so is its state")
            }
            false => Change::of_table(
                table.name,
                Edited,
                "has changed, so its state is carried over by name",
            ),
        });
        self.changes.extend(details.into_iter().map(|change| change.in_table(table.name)));
        self.compare_counters(table.name, &live, &source, &now);
        self.note_starting(table, &source.counters);
        self.is_related |= source.counters.is_empty()
            || source.counters.keys().any(|name| now.counters.contains_key(name));
        source.layout = whole.layout;
        if !now.holds(&source) {
            self.carried.tables.push((table.name.into(), source));
        }
        Ok(state)
    }

    /// `live` was in play before, `source` was loaded, and `now` came of it.
    fn compare_counters(
        &mut self,
        table: &str,
        live: &SavedTable,
        source: &SavedTable,
        now: &SavedTable,
    ) {
        for (name, &value) in &now.counters {
            let offered = source.counters.get(name);
            let change = match live.counters.get(name) {
                Some(&was) if was == value => continue,
                _ if offered == Some(&value) => {
                    Change::of(name, Restored, format!("is back at {value}"))
                }
                None if offered.is_none() => Change::of(name, Added, "is new"),
                was => {
                    let was = *was.or(offered).unwrap_or(&0);
                    let text = format!("cannot be {was}, so it is {value}");
                    Change::of(name, Moved, text).losing(was.abs_diff(value))
                }
            };
            self.changes.push(change.in_table(table));
        }
        for (name, &value) in &live.counters {
            if !now.counters.contains_key(name) {
                self.leave_counter(table, &live.kind, name, value);
            }
        }
    }

    /// Carries along a table that has no place.
    fn leave(&mut self, held: Held) {
        if let Some(live) = &held.live {
            let is_retired = self.is_retired(&held.name);
            self.is_related |= is_retired;
            if held.name == MAIN && !is_retired {
                self.old_top = Some(live.kind.clone());
            }
            let kind = if is_retired { Retired } else { Removed };
            let text = format!("of kind {:?} is no longer in the spec", live.kind);
            self.changes.push(Change::of_table(&held.name, kind, text));
            for (name, &value) in live
                .counters
                .iter()
                .filter(|&(_, &value)| value != 0 || Sort::of(&live.kind).is_some())
            {
                self.leave_counter(&held.name, &live.kind, name, value);
            }
        }
        let table = held.carried.or(held.live).expect("something is held");
        self.carried.tables.push((held.name, table));
    }

    fn leave_counter(&mut self, table: &str, kind: &str, name: &str, value: i64) {
        let is_retired = self.is_retired(name) || self.is_retired(table);
        self.is_related |= is_retired;
        if let Some(sort) = Sort::of(kind).filter(|_| !is_retired) {
            let progress = Progress { sort, table: table.into(), name: name.into(), value };
            self.unmatched.left_behind.push(progress);
        }
        let (kind, how) = if is_retired { (Retired, "retired") } else { (Removed, "gone") };
        let change =
            Change::of(name, kind, format!("is {how}, so its count of {value} is set aside"));
        self.changes.push(change.losing(value.unsigned_abs()).in_table(table));
    }

    /// Notes the progress of `table` that is not among the counters `found` for it.
    fn note_starting<M: Persist>(&mut self, table: &NamedTable<M>, found: &BTreeMap<String, i64>) {
        let Some(sort) = Sort::of(table.rule.kind()) else { return };
        for (name, value) in table.rule.progress() {
            if !found.contains_key(&name) {
                self.unmatched.starting.push(Progress {
                    sort,
                    table: table.name.into(),
                    name,
                    value,
                });
            }
        }
    }
}
