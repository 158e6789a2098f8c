//! What a rule and its tables do for a save.

use super::{Change, Renames, SavedTable, Sort, Tables};
use crate::digest::Digest;
use crate::{Error, MAIN, Named, Setting, Step};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

/// A rule whose state can be saved: any built-in one whose items are [`Named`], and any
/// [`Counted`](crate::Counted) step.
#[diagnostic::on_unimplemented(
    note = "a rule is saved if its items have `Display` or `fairdraw::Named`; your own step also needs `fairdraw::Counted`"
)]
pub trait Saveable: Step<Item: Named> {
    #[doc(hidden)]
    type Table: Persist;

    #[doc(hidden)]
    fn tables(&self) -> Vec<NamedTable<'_, Self::Table>>;

    /// One state for each table.
    #[doc(hidden)]
    fn split(state: &Self::State) -> &[<Self::Table as Step>::State];

    #[doc(hidden)]
    fn join(states: Vec<<Self::Table as Step>::State>) -> Self::State;

    /// Refuses a rule whose items a save could not tell apart.
    #[doc(hidden)]
    fn check_names(&self) -> Result<(), Error>;

    /// The inputs and exclusions that the rule was built for.
    #[doc(hidden)]
    fn setting(&self) -> Setting {
        Setting::default()
    }

    /// The same rule under the nearest setting to `wanted` that it can have.
    #[doc(hidden)]
    fn nearest(self: Arc<Self>, _wanted: &Setting) -> Arc<Self> {
        self
    }

    #[doc(hidden)]
    fn renames(&self) -> &Renames {
        Renames::NONE
    }

    #[doc(hidden)]
    fn drop_fingerprints(&self) -> Vec<(&str, u64)> {
        Vec::new()
    }
}

/// A mechanism's own part in saving.
#[diagnostic::on_unimplemented(
    note = "a rule is saved if its items have `Display` or `fairdraw::Named`; your own step also needs `fairdraw::Counted`"
)]
pub trait Persist: Step<Item: Named> {
    /// The sort of progress that its counters hold, if a player would miss them.
    const PROGRESS: Option<Sort> = None;

    /// Its name in specs.
    fn kind(&self) -> &'static str;

    /// Adds the definition, apart from the kind and the items' names.
    fn fingerprint(&self, digest: &mut Digest);

    /// Adds the part of the definition that a state depends on. Two tables that agree on that, and
    /// on their kind and items, can use each other's states as they are.
    fn state_shape(&self, digest: &mut Digest) {
        self.fingerprint(digest);
    }

    /// Whether every edit shows in the fingerprint. If not, each load is checked as an edit's is.
    fn is_fingerprint_whole(&self) -> bool {
        true
    }

    fn save(&self, state: &Self::State, saved: &mut SavedTable);

    /// Gives a valid state, whatever `saved` holds. `changes` gets what its counters would not show.
    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<Self::State, Error>;

    /// The counters that hold a player's progress, each with its value at the start.
    fn progress(&self) -> BTreeMap<String, i64> {
        BTreeMap::new()
    }

    /// The furthest from 0 that each counter of progress needs to go.
    fn furthest(&self) -> BTreeMap<String, i64> {
        BTreeMap::new()
    }

    /// Of the counters that a save carries, those to go on carrying now that draws have led to `state`.
    /// `now` is that state, saved.
    fn still_carried(
        &self,
        _state: &Self::State,
        now: &SavedTable,
        mut carried: BTreeMap<String, i64>,
    ) -> BTreeMap<String, i64> {
        carried.retain(|name, _| !now.counters.contains_key(name));
        carried
    }
}

/// One table of a rule.
pub struct NamedTable<'a, M> {
    pub name: &'a str,
    pub rule: &'a M,
    pub fingerprint: u64,
}

impl<M: Persist> NamedTable<'_, M> {
    pub(crate) fn save(&self, state: &M::State) -> SavedTable {
        let mut saved = SavedTable::new(self.rule.kind(), self.fingerprint);
        self.rule.save(state, &mut saved);
        saved
    }

    /// The state in `saved`, if this table is as it was when that was made.
    pub(crate) fn load_unchanged(&self, saved: &SavedTable) -> Result<Option<M::State>, Error> {
        if saved.kind != self.rule.kind() || !saved.was_made_under(self.fingerprint) {
            return Ok(None);
        }
        let state = self.rule.load(saved, &mut Vec::new())?;
        let is_unchanged = self.rule.is_fingerprint_whole() || self.save(&state).holds(saved);
        Ok(is_unchanged.then_some(state))
    }

    /// The names that its part of a save can hold: its entries and its counters.
    pub(crate) fn names(&self) -> BTreeSet<String> {
        let entries = self.rule.items().iter().map(Named::name);
        entries.chain(self.rule.progress().into_keys()).collect()
    }
}

impl<M: Persist> Saveable for M {
    type Table = M;

    fn tables(&self) -> Vec<NamedTable<'_, M>> {
        vec![NamedTable { name: MAIN, rule: self, fingerprint: fingerprint(self) }]
    }

    fn split(state: &M::State) -> &[M::State] {
        core::slice::from_ref(state)
    }

    fn join(mut states: Vec<M::State>) -> M::State {
        states.remove(0)
    }

    fn check_names(&self) -> Result<(), Error> {
        check_distinct(self.items())
    }
}

pub fn save_tables<S: Saveable>(rule: &S, state: &S::State) -> Tables {
    // Collecting a map sorts a list first, which is slower for so few.
    let mut tables = Tables::new();
    for (table, state) in rule.tables().into_iter().zip(S::split(state)) {
        tables.insert(table.name.into(), table.save(state));
    }
    tables
}

pub fn fingerprint(rule: &impl Persist) -> u64 {
    let mut digest = kind_and_items(rule);
    rule.fingerprint(&mut digest);
    digest.short()
}

/// A table's [`fingerprint`], and a like hash of the shape of its state.
pub fn fingerprint_and_shape(rule: &impl Persist) -> (u64, u64) {
    let mut whole = kind_and_items(rule);
    let mut shape = whole.clone();
    rule.fingerprint(&mut whole);
    rule.state_shape(&mut shape);
    (whole.short(), shape.short())
}

fn kind_and_items(rule: &impl Persist) -> Digest {
    let mut digest = Digest::default();
    digest.text(rule.kind()).number(rule.items().len() as u64);
    for item in rule.items() {
        digest.bytes(item.name().as_bytes());
    }
    digest
}

pub fn check_distinct<'a, T: Named + 'a>(
    items: impl IntoIterator<Item = &'a T>,
) -> Result<(), Error> {
    let mut names: Vec<String> = items.into_iter().map(T::name).collect();
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::new(format!(
            "two items both display as {:?}, so a save could not tell them apart",
            pair[0]
        ))),
        None => Ok(()),
    }
}

pub fn entries_by_name(items: &[impl Named]) -> BTreeMap<String, u32> {
    items.iter().map(Named::name).zip(0..).collect()
}
