//! Puts saved tables into a rule's tables, which may have been edited since.

use super::ChangeKind::{Added, Edited, Moved, Removed, Renamed, Restored, Retired};
use super::pairing::{Held, pair};
use super::progress::{Counter, Unmatched};
use super::renames::Aliases;
use super::saveable::NamedTable;
use super::{Carried, Change, Persist, Renames, Saveable, SavedTable, Tables, carried};
use crate::table::progress_of;
use crate::{Error, MAIN, Setting};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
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

    /// The form of `base` to play, as `rule_for` has it for the `saved` setting and any that is carried.
    pub fn settle<S: Saveable>(
        &mut self,
        base: &S,
        saved: &Setting,
        rule_for: impl FnOnce(&Setting) -> Arc<S>,
    ) -> Arc<S> {
        let [before, set_aside] =
            carried::renamed([saved, &self.carried.setting], base, &mut self.aliases);
        let mut wanted = before.clone();
        wanted.extend(&set_aside);
        let rule = rule_for(&wanted);
        let setting = rule.setting();
        self.changes = carried::setting_changes(&before, &setting);
        self.carried.setting = carried::unmet(wanted, &setting);
        rule
    }

    /// A state for each of `tables`.
    pub fn load<M: Persist>(
        &mut self,
        tables: &[NamedTable<M>],
        saved: &Tables,
    ) -> Result<Vec<M::State>, Error> {
        if self.carried.tables.is_empty()
            && let Some(states) = load_unchanged(tables, saved)
        {
            self.is_related = true;
            return Ok(states);
        }
        self.is_related = saved.values().all(SavedTable::is_stateless);
        let carried = core::mem::take(&mut self.carried.tables);
        let (paired, left_over) = pair(tables, saved.clone(), carried, &self.aliases);
        let mut states = Vec::with_capacity(tables.len());
        for (table, held) in tables.iter().zip(paired) {
            let state = match held {
                Some(held) => self.resume(table, held),
                None => Ok(self.start(table)),
            };
            states.push(state.map_err(|error| error.under(table.name).under("tables"))?);
        }
        for held in left_over {
            self.leave(held);
        }
        Ok(states)
    }

    /// Refuses a save that is another spec's, or whose progress may only have been renamed.
    pub fn check(&self) -> Result<(), Error> {
        self.unmatched.check()?;
        if let (Some(was), Some(is)) = (&self.old_top, self.new_top) {
            return Err(Error::new(format!(
                "this save is of kind {was:?}, but the spec is {is:?}. If its top table is now a \
                 nested one, add catalog.NAME.was = [{MAIN:?}] to the spec. To let it go, add \
                 retired = [{MAIN:?}]"
            )));
        }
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
        self.note_starting(table, None);
        table.rule.start()
    }

    fn resume<M: Persist>(&mut self, table: &NamedTable<M>, held: Held) -> Result<M::State, Error> {
        if held.name != table.name {
            self.aliases.follow(&held.name, table.name);
            let text = format!("goes on from {:?}", held.name);
            self.changes.push(Change::of_table(table.name, Renamed, text));
        }
        let unchanged = match &held.live {
            // Where an edit may not show, what was carried is tried again, as it may fit by now.
            Some(live) if table.rule.is_fingerprint_whole() || held.fullest().holds(live) => {
                table.load_unchanged(live)?
            }
            _ => None,
        };
        let Some(state) = unchanged else { return self.adapt(table, held) };
        self.is_related = true;
        self.carried.tables.extend(held.carried.map(|carried| (table.name.into(), carried)));
        Ok(state)
    }

    /// Resumes a table that is not as it was when it was last in play.
    fn adapt<M: Persist>(&mut self, table: &NamedTable<M>, held: Held) -> Result<M::State, Error> {
        let whole = held.fullest().clone();
        let mut source = whole.clone();
        let mut live = held.live.unwrap_or_default();
        let pairs = self.aliases.pairs(
            |name| live.mentions(name),
            |name| whole.mentions(name),
            || table.names(),
        );
        source.rename(&pairs);
        live.rename(&pairs);

        let mut details: Vec<Change> = pairs
            .0
            .iter()
            .map(|(old, new)| Change::of(new, Renamed, format!("goes on from {old:?}")))
            .collect();
        let is_as_it_was = source.was_made_under(table.fingerprint);
        if !is_as_it_was {
            source.layout.clear();
        }
        let state = table.rule.load(&source, &mut details)?;
        let now = table.save(&state);

        self.changes.push(if is_as_it_was && table.rule.is_fingerprint_whole() {
            Change::of_table(table.name, Restored, "is as it once was, and so is its state")
        } else {
            Change::of_table(
                table.name,
                Edited,
                "has changed, so its state is carried over by name",
            )
        });
        self.changes.extend(details.into_iter().map(|change| change.in_table(table.name)));
        self.compare_counters(table.name, &live, &source, &now);
        self.note_starting(table, Some(&source));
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
                let counter = Counter {
                    table: table.into(),
                    is_whole_table: false,
                    name: name.clone(),
                    value,
                };
                self.leave_counter(&live.kind, counter);
            }
        }
    }

    /// Carries along a table that has no place.
    fn leave(&mut self, held: Held) {
        if let Some(live) = &held.live {
            let is_retired = self.is_retired(&held.name);
            self.is_related |= is_retired;
            if held.name == MAIN && !is_retired && !live.is_stateless() {
                self.old_top = Some(live.kind.clone());
            }
            let kind = if is_retired { Retired } else { Removed };
            let text = format!("of kind {:?} is no longer in the spec", live.kind);
            self.changes.push(Change::of_table(&held.name, kind, text));
            let is_progress = progress_of(&live.kind).is_some();
            for (name, &value) in &live.counters {
                if value == 0 && !is_progress {
                    continue;
                }
                let counter = Counter {
                    table: held.name.clone(),
                    is_whole_table: true,
                    name: name.clone(),
                    value,
                };
                self.leave_counter(&live.kind, counter);
            }
        }
        let table = held.carried.or(held.live).expect("something is held");
        self.carried.tables.push((held.name, table));
    }

    fn leave_counter(&mut self, kind: &str, counter: Counter) {
        let is_retired = self.is_retired(&counter.name)
            || (counter.is_whole_table && self.is_retired(&counter.table));
        self.is_related |= is_retired;
        let (change, how) = if is_retired { (Retired, "retired") } else { (Removed, "gone") };
        let text = match counter.value {
            0 => format!("is {how}"),
            value => format!("is {how}, so its count of {value} is set aside"),
        };
        let change = Change::of(&counter.name, change, text).losing(counter.value.unsigned_abs());
        self.changes.push(change.in_table(&counter.table));
        if let Some(sort) = progress_of(kind).filter(|_| !is_retired) {
            self.unmatched.left_behind.push((sort, counter));
        }
    }

    /// Notes the progress of `table` that is not in what was `found` for it.
    fn note_starting<M: Persist>(&mut self, table: &NamedTable<M>, found: Option<&SavedTable>) {
        let Some(sort) = progress_of(table.rule.kind()) else { return };
        for (name, value) in table.rule.progress() {
            if found.is_none_or(|found| !found.counters.contains_key(&name)) {
                let is_whole_table = found.is_none();
                let counter = Counter { table: table.name.into(), is_whole_table, name, value };
                self.unmatched.starting.push((sort, counter));
            }
        }
    }
}

/// The states, if the save was made under just these tables, as nearly all are.
fn load_unchanged<M: Persist>(tables: &[NamedTable<M>], saved: &Tables) -> Option<Vec<M::State>> {
    if tables.len() != saved.len() {
        return None;
    }
    let mut states = Vec::with_capacity(tables.len());
    for table in tables {
        states.push(table.load_unchanged(saved.get(table.name)?).ok()??);
    }
    Some(states)
}
