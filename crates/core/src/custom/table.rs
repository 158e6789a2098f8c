use super::Counted;
use super::erased::{AnyState, AnyStep};
use crate::digest::Digest;
use crate::reduce::{Hints, Lump, Target};
use crate::save::{Change, Persist, SavedTable};
use crate::{Dice, Error, Named, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

/// A game's own step as a [`Table`]. Any [`Counted`] step converts into one with `into`.
#[derive(Clone)]
pub struct Custom<T> {
    items: Vec<T>,
    kind: &'static str,
    step: Arc<dyn AnyStep>,
}

impl<S> From<S> for Table<S::Item>
where
    S: Counted<Item: Clone, State: Send + Sync> + Send + Sync + 'static,
{
    fn from(step: S) -> Self {
        Self::Custom(Custom {
            items: step.items().to_vec(),
            kind: S::SAVED_AS,
            step: Arc::new(step),
        })
    }
}

impl<T: fmt::Debug> fmt::Debug for Custom<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Custom").field("items", &self.items).finish_non_exhaustive()
    }
}

impl<T> Step for Custom<T> {
    type Item = T;
    type State = AnyState;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> AnyState {
        self.step.any_start()
    }

    fn step(&self, state: &mut AnyState, dice: &mut impl Dice) -> usize {
        self.step.any_step(state, dice)
    }

    fn canonical(&self, state: &mut AnyState) {
        self.step.any_canonical(state);
    }

    fn hints(&self, state: &AnyState) -> Hints {
        self.step.any_hints(state)
    }
}

impl<T> Lump for Custom<T> {
    fn lump(&self, state: &AnyState, targets: &[Target]) -> (Table<Target>, TableState) {
        let lumped = Custom { items: targets.to_vec(), kind: self.kind, step: self.step.clone() };
        (lumped.into(), TableState::Custom(state.clone()))
    }
}

impl<T: Named> Persist for Custom<T> {
    fn kind(&self) -> &'static str {
        self.kind
    }

    fn fingerprint(&self, digest: &mut Digest) {
        self.step.any_fingerprint(digest);
    }

    fn save(&self, state: &AnyState, saved: &mut SavedTable) {
        self.step.any_save(state, saved);
    }

    fn load(&self, saved: &SavedTable, _: &mut Vec<Change>) -> Result<AnyState, Error> {
        self.step.any_load(saved)
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        let mut start = SavedTable::default();
        self.save(&self.start(), &mut start);
        start.counters
    }

    fn is_fingerprint_whole(&self) -> bool {
        false
    }
}
