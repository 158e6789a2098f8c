use super::Hex;
use crate::digest::Digest;
use crate::{Error, MAIN, Setting, Step};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use serde::{Deserialize, Serialize};

/// Each table's saved state, under its name.
pub type Tables = BTreeMap<String, SavedTable>;

/// One table's part of a [`Save`](crate::Save).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTable {
    pub(crate) kind: String,
    /// Of the table's definition. While it matches, `layout` is valid and the draws are the same.
    fingerprint: Hex<8>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) counters: BTreeMap<String, i64>,
    /// The latest draws, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) recent: Vec<Option<String>>,
    /// Whether the very first draw, where that is special, is still to come.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub(crate) fresh: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) layout: Vec<u32>,
}

/// A rule whose state can be saved: any built-in one whose items can be shown as text.
pub trait Saveable: Step {
    /// The state of each table.
    fn save_tables(&self, state: &Self::State) -> Tables;

    /// The state that those describe. Adds to `changes` whatever no longer applies.
    fn load_tables(&self, saved: &Tables, changes: &mut Vec<String>) -> Result<Self::State, Error>;

    /// The inputs and exclusions that the rule was built for.
    fn setting(&self) -> Setting {
        Setting::default()
    }
}

/// A mechanism's own part in saving.
pub trait Persist: Step<Item: Display> {
    fn kind(&self) -> &'static str;
    /// Adds the definition, apart from the kind and the items' names.
    fn fingerprint(&self, digest: &mut Digest);
    fn save(&self, state: &Self::State, saved: &mut SavedTable);
    /// Gives a valid state, whatever `saved` holds.
    fn load(&self, saved: &SavedTable, changes: &mut Vec<String>) -> Result<Self::State, Error>;
}

impl<M: Persist> Saveable for M {
    fn save_tables(&self, state: &Self::State) -> Tables {
        [(MAIN.into(), save_table(self, fingerprint(self), state))].into()
    }

    fn load_tables(&self, saved: &Tables, changes: &mut Vec<String>) -> Result<Self::State, Error> {
        load_table(self, fingerprint(self), MAIN, saved, changes)
    }
}

pub fn fingerprint(rule: &impl Persist) -> u64 {
    let mut digest = Digest::default();
    digest.text(rule.kind()).number(rule.items().len() as u64);
    for item in rule.items() {
        digest.text(item);
    }
    rule.fingerprint(&mut digest);
    digest.short()
}

pub fn save_table<M: Persist>(rule: &M, fingerprint: u64, state: &M::State) -> SavedTable {
    let (kind, fingerprint) = (rule.kind().into(), fingerprint.into());
    let mut saved = SavedTable { kind, fingerprint, ..SavedTable::default() };
    rule.save(state, &mut saved);
    saved
}

pub fn load_table<M: Persist>(
    rule: &M,
    fingerprint: u64,
    name: &str,
    tables: &Tables,
    changes: &mut Vec<String>,
) -> Result<M::State, Error> {
    let Some(saved) = tables.get(name) else {
        changes.push(format!("table {name:?} is new, so it starts afresh"));
        return Ok(rule.start());
    };
    let in_table = |error: Error| error.under(name).under("tables");
    if saved.kind != rule.kind() {
        let (was, is) = (&saved.kind, rule.kind());
        if name == MAIN {
            return Err(Error::new(format!(
                "this save is of kind {was:?}, but the spec is {is:?}"
            )));
        }
        changes.push(format!("table {name:?} was {was:?} and is now {is:?}, so it starts afresh"));
        return Ok(rule.start());
    }
    let mut details = Vec::new();
    if saved.fingerprint == fingerprint.into() {
        return rule.load(saved, &mut details).map_err(in_table);
    }
    let by_name = SavedTable { layout: Vec::new(), ..saved.clone() };
    let state = rule.load(&by_name, &mut details).map_err(in_table)?;
    changes.push(format!("table {name:?} has changed, so its state is carried over by name"));
    changes.extend(details.iter().map(|detail| format!("in table {name:?}, {detail}")));
    Ok(state)
}

/// The state of `new` that is closest to a state of `old`.
pub fn carry_over<M: Persist>(old: &M, state: &M::State, new: &M) -> M::State {
    let mut saved = SavedTable::default();
    old.save(state, &mut saved);
    saved.layout.clear();
    let carried = (old.kind() == new.kind()).then(|| new.load(&saved, &mut Vec::new()).ok());
    carried.flatten().unwrap_or_else(|| new.start())
}

pub fn entries_by_name(items: &[impl Display]) -> BTreeMap<String, u32> {
    items.iter().map(ToString::to_string).zip(0..).collect()
}

impl SavedTable {
    /// The saved counter for each of `names`. Notes the names that are only on one side.
    pub(crate) fn values(
        &self,
        names: &[impl Display],
        changes: &mut Vec<String>,
    ) -> Vec<Option<i64>> {
        let value = |name: String| {
            let value = self.counters.get(&name).copied();
            changes.extend(value.is_none().then(|| format!("{name:?} is new")));
            value
        };
        let values: Vec<_> = names.iter().map(ToString::to_string).map(value).collect();
        if values.iter().flatten().count() < self.counters.len() {
            let kept: BTreeSet<String> = names.iter().map(ToString::to_string).collect();
            let gone = self.counters.keys().filter(|&name| !kept.contains(name));
            changes.extend(gone.map(|name| format!("{name:?} is gone")));
        }
        values
    }

    /// As `values`, for counters that start at 0 and only go up.
    pub(crate) fn counts(&self, names: &[impl Display], changes: &mut Vec<String>) -> Vec<u64> {
        let count = |value: Option<i64>| value.unwrap_or(0).clamp(0, 1 << 53).cast_unsigned();
        self.values(names, changes).into_iter().map(count).collect()
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.bytes(self.kind.as_bytes()).number(u64::from_be_bytes(self.fingerprint.0));
        digest.named_numbers(&self.counters).number(self.recent.len() as u64);
        for name in &self.recent {
            match name {
                Some(name) => digest.bytes(name.as_bytes()),
                None => digest.number(u64::MAX),
            };
        }
        digest.number(self.fresh.into()).numbers(self.layout.iter().map(|&slot| slot.into()));
    }
}
