//! What a player keeps that the rule has no place for, so that going back to another rule restores it.

use super::renames::{Aliases, NameLists};
use super::{Change, ChangeKind, Persist, Saveable, SavedTable};
use crate::digest::Digest;
use crate::{Named, Randomizer, Setting};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Carried {
    /// Tables that are gone, and the fuller form of those that could not take all of their state.
    pub(super) tables: Vec<(String, SavedTable)>,
    /// Inputs and exclusions that could not be set.
    pub(super) setting: Setting,
    /// The former names of what has been renamed.
    pub(super) was: NameLists,
}

impl Carried {
    /// Most players carry nothing, and pay one word for it.
    pub(crate) fn boxed(self) -> Option<Box<Self>> {
        (!self.is_empty()).then(|| Box::new(self))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tables.is_empty() && self.setting.is_empty() && self.was.is_empty()
    }

    /// Forgets all that draws have led to, as a reset does.
    pub(crate) fn forget_tables(&mut self) {
        self.tables.clear();
    }

    /// Draws supersede a table's fuller form, except for the counters that it has no place for.
    fn catch_up<S: Saveable>(&mut self, rule: &S, state: &S::State) {
        if self.tables.is_empty() {
            return;
        }
        let tables = rule.tables();
        self.tables.retain_mut(|(name, fuller)| {
            let mut live = tables.iter().zip(S::split(state));
            let Some((table, state)) =
                live.find(|(table, _)| table.name == name && table.rule.kind() == fuller.kind)
            else {
                return true;
            };
            let earlier = core::mem::replace(fuller, table.save(state));
            let kept = table.rule.still_carried(state, fuller, earlier.counters);
            let is_needed = !kept.is_empty();
            fuller.counters.extend(kept);
            is_needed
        });
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.number(self.tables.len() as u64);
        for (name, table) in &self.tables {
            table.digest(digest.text(name));
        }
        digest.setting(&self.setting);
        for (name, former) in &self.was {
            former.iter().fold(digest.text(name).number(former.len() as u64), Digest::text);
        }
    }
}

/// The setting that was in play and the one that was carried, in the names of `rule`.
pub(super) fn renamed<S: Saveable>(
    [live, carried]: [&Setting; 2],
    rule: &S,
    aliases: &mut Aliases,
) -> [Setting; 2] {
    let inputs = aliases.pairs(
        |name| live.inputs.contains_key(name),
        |name| carried.inputs.contains_key(name),
        || rule.setting().inputs.into_keys().collect(),
    );
    let items = aliases.pairs(
        |name| live.excluded.contains(name),
        |name| carried.excluded.contains(name),
        || rule.items().iter().chain(rule.groups()).map(Named::name).collect(),
    );
    let input = inputs.exchanger();
    let item = items.exchanger();
    [live, carried].map(|saved| Setting {
        inputs: saved.inputs.iter().map(|(name, &value)| (input(name), value)).collect(),
        excluded: saved.excluded.iter().map(&item).collect(),
    })
}

/// The parts of `wanted` that `given` lacks.
pub(super) fn unmet(mut wanted: Setting, given: &Setting) -> Setting {
    wanted.inputs.retain(|name, value| given.inputs.get(name) != Some(value));
    wanted.excluded.retain(|name| !given.excluded.contains(name));
    wanted
}

/// How a player's setting has changed.
pub(super) fn setting_changes(before: &Setting, after: &Setting) -> Vec<Change> {
    let mut changes = Vec::new();
    for (name, was) in &before.inputs {
        let change = match after.inputs.get(name) {
            Some(now) if now == was => continue,
            Some(now) => Change::of(name, ChangeKind::Moved, format!("was {was} and is now {now}")),
            None => Change::of(name, ChangeKind::Removed, "is gone"),
        };
        changes.push(change.called("input"));
    }
    for name in before.excluded.difference(&after.excluded) {
        changes.push(Change::of(name, ChangeKind::Removed, "can no longer be excluded"));
    }
    for name in after.excluded.difference(&before.excluded) {
        changes.push(Change::of(name, ChangeKind::Restored, "is excluded again"));
    }
    changes
}

impl<S: Saveable, R> Randomizer<S, R> {
    /// What the player carries now.
    pub(crate) fn carried(&self) -> Carried {
        let mut carried = self.carried.as_deref().cloned().unwrap_or_default();
        if self.dice.has_drawn {
            carried.catch_up(&*self.rule, &self.state);
        }
        carried
    }

    /// Stops carrying the saved value of an input or an exclusion, once the game has set it anew.
    pub(crate) fn supersede(&mut self, name: &str) {
        if let Some(carried) = &mut self.carried {
            carried.setting.inputs.remove(name);
            carried.setting.excluded.remove(name);
        }
    }
}
