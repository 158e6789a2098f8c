use super::automaton::Automaton;
use crate::digest::Digest;
use crate::reduce::{Labels, Lump, Lumped, Target, classes};
use crate::save::{Change, Persist, SavedTable, Sort};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

/// The most combinations of counter values.
#[doc(hidden)]
pub const MAX_STATES: usize = 250_000;
/// The largest counter that survives JSON in JavaScript.
#[doc(hidden)]
pub const MAX_COUNTER: i64 = 1 << 53;

/// A custom rule over whole-number counters. Each outcome has a chance, and sets the counters.
///
/// ```
/// use fairdraw::{Counters, Move, Randomizer, Ratio, Rules};
///
/// // A 30% chance is added up, and each full 100 is a hit.
/// let evasion = Rules::new(Counters::new([("charge", 0)]), ["hit", "miss"], |counters| {
///     let charge = counters[0] + 30;
///     let outcome = usize::from(charge < 100);
///     Ok(vec![Move { outcome, chance: Ratio::ONE, counters: vec![charge % 100] }])
/// })?;
/// let hits = Randomizer::new(evasion, 7).take(100).filter(|&draw| draw == "hit").count();
/// assert_eq!(hits, 30);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// The rule is run once over every state that can be reached, and checked there. A draw is then
/// a look-up, in constant time.
#[derive(Clone, Debug)]
pub struct Rules<T> {
    items: Vec<T>,
    names: Vec<String>,
    automaton: Arc<Automaton<Vec<i64>>>,
}

/// The counters of [`Rules`].
#[derive(Clone, Debug)]
pub struct Counters {
    /// Their names.
    pub names: Vec<String>,
    /// Their values at the start, and then any other values from which the rule must work.
    pub starts: Vec<Vec<i64>>,
}

/// One way that a draw of [`Rules`] can go.
#[derive(Clone, Debug)]
pub struct Move {
    /// A position in the list of outcomes.
    pub outcome: usize,
    /// How likely it is. One state's chances total 1.
    pub chance: Ratio,
    /// The counters afterwards.
    pub counters: Vec<i64>,
}

impl Counters {
    /// From pairs of a name and a starting value.
    pub fn new(counters: impl IntoIterator<Item = (impl Into<String>, i64)>) -> Self {
        let (names, start) = counters.into_iter().map(|(name, start)| (name.into(), start)).unzip();
        Self { names, starts: vec![start] }
    }
}

impl<T: Ord + Clone + Debug> Rules<T> {
    /// `outcomes` names the item of each outcome, and `moves` says what can follow given counters.
    pub fn new(
        counters: Counters,
        outcomes: impl IntoIterator<Item = T>,
        moves: impl FnMut(&[i64]) -> Result<Vec<Move>, Error>,
    ) -> Result<Self, Error> {
        Self::if_small(counters, outcomes, moves)?.ok_or_else(|| {
            let problem = format!(
                "the counters have over {MAX_STATES} combinations; cap them, as in min(n + 1, 100), \
                 or write the rule as a Step"
            );
            Error::at("counters", problem)
        })
    }

    /// As [`new`](Self::new), with `None` where there are too many states and no fault among the nearest.
    #[doc(hidden)]
    pub fn if_small(
        counters: Counters,
        outcomes: impl IntoIterator<Item = T>,
        mut moves: impl FnMut(&[i64]) -> Result<Vec<Move>, Error>,
    ) -> Result<Option<Self>, Error> {
        let Counters { names, starts } = counters;
        let (entry_of, items) = classes(outcomes);
        if starts.is_empty() {
            return Err(Error::at("counters", "there are no starting values"));
        }
        let automaton = Automaton::explore(starts, MAX_STATES, |values| {
            let moves = check_values(values, names.len())
                .and_then(|()| moves(values))
                .and_then(|moves| check_moves(moves, entry_of.len()))
                .map_err(|mut error| {
                    if !names.is_empty() {
                        error.message = format!("when {}, {}", list(&names, values), error.message);
                    }
                    error
                })?;
            let possible = moves.into_iter().filter(|step| step.chance > Ratio::ZERO);
            Ok(possible.map(|step| (step.chance, entry_of[step.outcome], step.counters)).collect())
        })?;
        Ok(automaton.map(|automaton| Self { items, names, automaton: Arc::new(automaton) }))
    }
}

fn check_values(values: &[i64], counters: usize) -> Result<(), Error> {
    if values.len() != counters {
        return Err(Error::at("counters", format!("there should be {counters} values")));
    }
    if values.iter().any(|value| !(-MAX_COUNTER..=MAX_COUNTER).contains(value)) {
        let problem = "the counters are still growing, past 2^53; cap them, as in min(n + 1, 100)";
        return Err(Error::at("counters", problem));
    }
    Ok(())
}

fn check_moves(moves: Vec<Move>, outcomes: usize) -> Result<Vec<Move>, Error> {
    for Move { outcome, chance, .. } in &moves {
        let place = |error: Error| error.under(outcome).under("outcomes");
        if *outcome >= outcomes {
            return Err(place(Error::new("there is no such outcome")));
        }
        chance.check_chance().map_err(|error| place(error.under("chance")))?;
    }
    let total: Ratio = moves.iter().map(|step| &step.chance).sum();
    if total != Ratio::ONE {
        let problem = format!("the chances total {}; make one of them \"rest\"", total.percent());
        return Err(Error::at("outcomes", problem));
    }
    Ok(moves)
}

fn list(names: &[String], values: &[i64]) -> String {
    let pairs = names.iter().zip(values).map(|(name, value)| format!("{name} = {value}"));
    pairs.collect::<Vec<_>>().join(", ")
}

impl<T> Rules<T> {
    /// The counters' names.
    pub fn counters(&self) -> &[String] {
        &self.names
    }

    /// Every combination of counter values that can be reached.
    #[doc(hidden)]
    pub fn reachable(&self) -> &[Vec<i64>] {
        &self.automaton.keys
    }
}

impl<T> Step for Rules<T> {
    type Item = T;
    type State = u32;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn step(&self, state: &mut u32, dice: &mut impl Dice) -> usize {
        self.automaton.step(state, dice)
    }

    fn lumped(&self, state: &u32, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }
}

impl<T> Lump for Rules<T> {
    fn lump(&self, state: &u32, targets: &[Target]) -> (Table<Target>, TableState) {
        let names = self.names.clone();
        let automaton = self.automaton.clone();
        (Rules { items: targets.to_vec(), names, automaton }.into(), TableState::Rules(*state))
    }
}

impl<T: Named> Persist for Rules<T> {
    const PROGRESS: Option<Sort> = Some(Sort::Counter);

    fn kind(&self) -> &'static str {
        "rules"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        self.automaton.fingerprint(digest);
        self.state_shape(digest);
    }

    fn state_shape(&self, digest: &mut Digest) {
        digest.text(self.names.join(" "));
        for values in self.reachable() {
            digest.numbers(values.iter().map(|value| value.cast_unsigned()));
        }
    }

    fn save(&self, &state: &u32, saved: &mut SavedTable) {
        let values = self.reachable()[state as usize].iter().copied();
        saved.counters = self.names.iter().cloned().zip(values).collect();
    }

    /// Takes the reachable state whose counters differ least, in sum, from those saved. Counters that
    /// the save lacks give way first.
    fn load(&self, saved: &SavedTable, _: &mut Vec<Change>) -> Result<u32, Error> {
        let found: Vec<Option<i64>> =
            self.names.iter().map(|name| saved.counters.get(name).copied()).collect();
        let start = &self.reachable()[0];
        let wanted: Vec<i64> =
            found.iter().zip(start).map(|(value, &start)| value.unwrap_or(start)).collect();
        if let Some(&state) = self.automaton.numbers.get(&wanted) {
            return Ok(state);
        }
        let distance = |&(values, _): &(&Vec<i64>, u32)| {
            let mut saved_then_new = [0u128; 2];
            for ((value, &wanted), found) in values.iter().zip(&wanted).zip(&found) {
                saved_then_new[usize::from(found.is_none())] += u128::from(value.abs_diff(wanted));
            }
            saved_then_new
        };
        let nearest = self.reachable().iter().zip(0..).min_by_key(distance);
        Ok(nearest.expect("the start can be reached").1)
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        self.names.iter().cloned().zip(self.reachable()[0].iter().copied()).collect()
    }

    fn furthest(&self) -> BTreeMap<String, i64> {
        let furthest = |place: usize| {
            let values = self.reachable().iter().map(|values| values[place]);
            values.max_by_key(|value| value.unsigned_abs()).unwrap_or(0)
        };
        self.names.iter().cloned().zip((0..).map(furthest)).collect()
    }
}
