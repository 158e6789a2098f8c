use crate::custom::{self, Custom};
use crate::digest::Digest;
use crate::kinds::*;
use crate::presets::Console;
use crate::reduce::{Hints, Labels, Lump, Lumped, Target};
use crate::save::{Change, Persist, SavedTable, Sort};
use crate::{Dice, Error, Named, Step};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// Declares the two enums, and passes every call on to the mechanism inside.
macro_rules! tables {
    ($($kind:ident),*) => {
        /// Any kind of table. Each converts into this with `into`.
        #[derive(Clone, Debug)]
        #[repr(u8)]
        pub enum Table<T> {
            $(#[doc = concat!("A [`", stringify!($kind), "`].")] $kind($kind<T>)),*
        }

        /// The state of a [`Table`].
        #[derive(Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum TableState {
            $(#[doc = concat!("Of a [`", stringify!($kind), "`].")] $kind(<$kind<()> as Step>::State)),*
        }

        impl Clone for TableState {
            fn clone(&self) -> Self {
                match self {
                    $(Self::$kind(state) => Self::$kind(Clone::clone(state))),*
                }
            }

            /// Exploring copies a state for every branch, so its memory is used again.
            fn clone_from(&mut self, source: &Self) {
                match (self, source) {
                    $((Self::$kind(own), Self::$kind(state)) => own.clone_from(state),)*
                    (own, _) => *own = source.clone(),
                }
            }
        }

        $(impl<T> From<$kind<T>> for Table<T> {
            fn from(rule: $kind<T>) -> Self {
                Self::$kind(rule)
            }
        })*

        macro_rules! with_rule {
            ($table:expr, |$rule:ident, $wrap:pat_param| $body:expr) => {
                match $table {
                    $(Table::$kind($rule) => {
                        let $wrap = TableState::$kind;
                        $body
                    })*
                }
            };
        }

        macro_rules! with_state {
            ($table:expr, $states:expr, |$rule:ident, $state:ident| $body:expr) => {
                match ($table, $states) {
                    $((Table::$kind($rule), TableState::$kind($state)) => $body,)*
                    _ => unreachable!("a state belongs to the table that made it"),
                }
            };
        }
    };
}

/// The consoles' rules and a game's own steps are tables too, though no `kind` of a spec names them.
macro_rules! declare {
    ($($file:ident: $kind:ident),*) => {
        tables!($($kind,)* Console, Custom);

        /// The sort of progress that a saved table of some kind holds, if any.
        pub(crate) fn progress_of(kind: &str) -> Option<Sort> {
            match kind {
                $(stringify!($file) => $kind::<String>::PROGRESS,)*
                custom::KIND => Some(Sort::Counter),
                _ => None,
            }
        }
    };
}
crate::list_kinds!(declare);

impl<T> Table<T> {
    #[inline(never)]
    pub(crate) fn step_any(&self, state: &mut TableState, dice: &mut impl Dice) -> usize {
        with_state!(self, state, |rule, state| rule.step(state, dice))
    }
}

impl<T> Step for Table<T> {
    type Item = T;
    type State = TableState;

    #[inline]
    fn items(&self) -> &[T] {
        with_rule!(self, |rule, _| rule.items())
    }

    #[expect(clippy::unit_arg, reason = "weighted tables have no state")]
    fn start(&self) -> TableState {
        with_rule!(self, |rule, wrap| wrap(rule.start()))
    }

    /// The two commonest kinds are stepped in line, and the rest by a call, which keeps this small.
    #[inline(always)]
    fn step(&self, state: &mut TableState, dice: &mut impl Dice) -> usize {
        if let TableState::Bag(bag) = state
            && let Some(entry) = bag.take_in_hand(dice)
        {
            return entry;
        }
        match (self, state) {
            (Self::Weighted(rule), _) => rule.step(&mut (), dice),
            (Self::Bag(rule), TableState::Bag(state)) => rule.step_by_rule(state, dice),
            (_, state) => self.step_any(state, dice),
        }
    }

    #[inline]
    fn fill<O>(
        &self,
        state: &mut TableState,
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        with_state!(self, state, |rule, state| rule.fill(state, dice, out, convert));
    }

    fn odds(&self, state: &TableState) -> Vec<f64> {
        with_state!(self, state, |rule, state| rule.odds(state))
    }

    fn canonical(&self, state: &mut TableState) {
        with_state!(self, state, |rule, state| rule.canonical(state));
    }

    fn lumped(&self, state: &TableState, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, state: &TableState) -> Hints {
        with_state!(self, state, |rule, state| rule.hints(state))
    }
}

impl<T> Lump for Table<T> {
    fn lump(&self, state: &TableState, targets: &[Target]) -> (Table<Target>, TableState) {
        with_state!(self, state, |rule, state| rule.lump(state, targets))
    }
}

impl<T: Named> Persist for Table<T> {
    fn kind(&self) -> &'static str {
        with_rule!(self, |rule, _| rule.kind())
    }

    fn fingerprint(&self, digest: &mut Digest) {
        with_rule!(self, |rule, _| rule.fingerprint(digest));
    }

    fn state_shape(&self, digest: &mut Digest) {
        with_rule!(self, |rule, _| rule.state_shape(digest));
    }

    fn is_fingerprint_whole(&self) -> bool {
        with_rule!(self, |rule, _| rule.is_fingerprint_whole())
    }

    fn save(&self, state: &TableState, saved: &mut SavedTable) {
        with_state!(self, state, |rule, state| rule.save(state, saved));
    }

    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<TableState, Error> {
        with_rule!(self, |rule, wrap| rule.load(saved, changes).map(wrap))
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        with_rule!(self, |rule, _| rule.progress())
    }

    fn furthest(&self) -> BTreeMap<String, i64> {
        with_rule!(self, |rule, _| rule.furthest())
    }

    fn still_carried(
        &self,
        state: &TableState,
        now: &SavedTable,
        carried: BTreeMap<String, i64>,
    ) -> BTreeMap<String, i64> {
        with_state!(self, state, |rule, state| rule.still_carried(state, now, carried))
    }
}
