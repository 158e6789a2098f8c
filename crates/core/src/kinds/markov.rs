use super::automaton::Automaton;
use crate::dice::Weights;
use crate::digest::Digest;
use crate::ratio::exact_amounts;
use crate::reduce::{Hints, Labels, Lump, Lumped, Memory, Target, classes};
use crate::save::{Change, ChangeKind, Persist, SavedTable, entries_by_name};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{Debug, Display};

/// The latest draws pick a row, and the row gives the odds of the next.
///
/// ```
/// use fairdraw::{Markov, Randomizer, Row};
///
/// let rows = [
///     Row::new(["sun"], [("sun", 3), ("rain", 1)]),
///     Row::new(["rain"], [("sun", 1), ("rain", 1)]),
/// ];
/// let weather = Randomizer::new(Markov::new(["sun"], rows)?, 7);
/// assert_eq!(weather.odds(), [0.75, 0.25]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// Every row that can be reached is known to exist. A draw takes constant time.
#[derive(Clone, Debug)]
pub struct Markov<T> {
    items: Vec<T>,
    automaton: Arc<Automaton<Vec<u32>>>,
}

/// The odds after one history.
#[derive(Clone, Debug)]
pub struct Row<T> {
    after: Vec<T>,
    /// A weight that is not a number is refused along with the other faults, by [`Markov::new`].
    items: Result<Vec<(T, Ratio)>, Error>,
}

impl<T> Row<T> {
    /// After these draws, oldest first, come these items with these weights.
    pub fn new(
        after: impl IntoIterator<Item = T>,
        items: impl IntoIterator<Item = (T, impl TryInto<Ratio, Error: Display>)>,
    ) -> Self {
        Self { after: after.into_iter().collect(), items: exact_amounts(items) }
    }
}

impl<T: Ord + Clone + Debug> Markov<T> {
    /// `start` is the imagined past, oldest first, and as long as each row's `after`.
    pub fn new(
        start: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Row<T>>,
    ) -> Result<Self, Error> {
        let start = Vec::from_iter(start);
        let rows = Vec::from_iter(rows);
        let listed = rows.iter().flat_map(|row| row.items.iter().flatten());
        let items = classes(listed.map(|(item, _)| item)).1;
        let entries: BTreeMap<&T, u32> = items.iter().copied().zip(0..).collect();
        let numbered = |past: &[T], key: &str| {
            let unknown = |item| Error::at(key, format!("{item:?} is not an item of any row"));
            let entry = |item| entries.get(item).copied().ok_or_else(|| unknown(item));
            past.iter().map(entry).collect::<Result<Vec<u32>, Error>>()
        };

        let mut odds = BTreeMap::new();
        for (number, row) in rows.iter().enumerate() {
            let in_row = |error: Error| error.under(number).under("rows");
            let amounts = row.items.as_ref().map_err(|error| in_row(error.clone()))?;
            let (next, weights) =
                Weights::split(amounts.iter().map(|(i, w)| (i, w.clone()))).map_err(in_row)?;
            let after = numbered(&row.after, "after").map_err(in_row)?;
            let problem = if after.len() != start.len() {
                format!("this lists {} draws, but start lists {}", after.len(), start.len())
            } else if odds.insert(after, (next, weights)).is_some() {
                format!("there is already a row with after = {:?}", row.after)
            } else {
                continue;
            };
            return Err(in_row(Error::at("after", problem)));
        }

        let moves = |past: &Vec<u32>| {
            let (next, weights) = odds.get(past).ok_or_else(|| {
                let past: Vec<&T> = past.iter().map(|&entry| items[entry as usize]).collect();
                Error::at("rows", format!("{past:?} can be drawn; add a row with after = {past:?}"))
            })?;
            let moves = weights.possible().map(|option| {
                let entry = entries[next[option]];
                let past = past.iter().copied().chain([entry]).skip(1).collect();
                (Ratio::whole(weights.exact[option].clone()), entry, past)
            });
            Ok(moves.collect())
        };
        // Rows that the start cannot reach are kept if they are complete, as a save may be in one.
        let start = vec![numbered(&start, "start")?];
        let every_row = start.iter().chain(odds.keys()).cloned().collect();
        let explore = |starts| Automaton::explore(starts, usize::MAX, moves);
        let automaton = explore(every_row).or_else(|_| explore(start))?.expect("there is no limit");
        Ok(Self { items: items.into_iter().cloned().collect(), automaton: Arc::new(automaton) })
    }
}

impl<T> Step for Markov<T> {
    type Item = T;
    type State = u32;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn step(&self, row: &mut u32, dice: &mut impl Dice) -> usize {
        self.automaton.step(row, dice)
    }

    fn lumped(&self, state: &u32, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, _: &u32) -> Hints {
        Hints { memory: Some(Memory::Draws(self.automaton.keys[0].len())), ..Hints::default() }
    }
}

impl<T> Lump for Markov<T> {
    fn lump(&self, row: &u32, targets: &[Target]) -> (Table<Target>, TableState) {
        let lumped = Markov { items: targets.to_vec(), automaton: self.automaton.clone() };
        (lumped.into(), TableState::Markov(*row))
    }
}

impl<T: Named> Persist for Markov<T> {
    fn kind(&self) -> &'static str {
        "markov"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        self.automaton.fingerprint(digest);
    }

    fn state_shape(&self, digest: &mut Digest) {
        for past in &self.automaton.keys {
            digest.numbers(past.iter().map(|&entry| entry.into()));
        }
    }

    fn save(&self, &row: &u32, saved: &mut SavedTable) {
        let past = self.automaton.keys[row as usize].iter();
        saved.recent = past.map(|&entry| Some(self.items[entry as usize].name())).collect();
    }

    /// Takes the row that agrees with the most of the latest draws.
    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<u32, Error> {
        let known = entries_by_name(&self.items);
        let past: Vec<_> = saved.recent.iter().map(|name| known.get(name.as_ref()?)).collect();
        let agreement = |&(row, _): &(&Vec<u32>, u32)| {
            row.iter().rev().zip(past.iter().rev()).take_while(|&(a, &b)| Some(a) == b).count()
        };
        let rows = self.automaton.keys.iter().zip(0..self.automaton.keys.len() as u32);
        let best = rows.rev().max_by_key(agreement).expect("the start is a row");
        if agreement(&best) < best.0.len() {
            let text = "no row follows the latest draws, so the closest one is used";
            changes.push(Change::new(ChangeKind::Moved, text));
        }
        Ok(best.1)
    }
}
