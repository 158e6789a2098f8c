use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Lump, Lumped, Target, classes};
use crate::save::{Change, Persist, SavedTable, Sort, entries_by_name};
use crate::{Dice, Error, Named, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

/// The names of the counters.
const POSITION: &str = "position";
const FINISHED: &str = "finished";

/// Gives its items in a fixed order. After that it gives one item for ever, or goes round again.
///
/// ```
/// use fairdraw::{Randomizer, Sequence};
///
/// let opening = Sequence::new(["sword", "potion"], Some("gold"))?;
/// let chests: Vec<_> = Randomizer::new(opening, 7).take(4).collect();
/// assert_eq!(chests, ["sword", "potion", "gold", "gold"]);
///
/// let round = Sequence::new(["jab", "jab", "slam"], None)?;
/// let attacks: Vec<_> = Randomizer::new(round, 7).take(4).collect();
/// assert_eq!(attacks, ["jab", "jab", "slam", "jab"]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// A draw uses no dice, and takes constant time.
#[derive(Clone, Debug)]
pub struct Sequence<T> {
    items: Vec<T>,
    /// The entry at each position.
    order: Arc<[u32]>,
    /// For each position, the first from there on that is not excluded, or else the order's length.
    next: Arc<[usize]>,
    then: Option<u32>,
}

impl<T> Sequence<T> {
    /// Its order, as positions in its items, less those that are excluded.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let places = (0..self.order.len()).filter(|&place| self.next[place] == place);
        places.map(|place| self.order[place] as usize)
    }

    /// The position of what it gives after that, unless it goes round again.
    pub fn then(&self) -> Option<usize> {
        self.then.map(|entry| entry as usize)
    }
}

/// How far a [`Sequence`] has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct SequenceState {
    /// How much of this round is behind. Always less than the order's length.
    position: usize,
    /// Whether the order has been gone through. It is kept apart from the position so that a longer
    /// order does not reopen it, and kept without `then` because an edit may add one.
    finished: bool,
}

impl<T: Ord + Clone + Debug> Sequence<T> {
    /// Gives `order`, and after it `then` for ever. Without `then`, it goes round again.
    pub fn new(order: impl IntoIterator<Item = T>, then: Option<T>) -> Result<Self, Error> {
        Self::excluding(order, then, |_| false)
    }

    /// As [`new`](Self::new), but passes over excluded items. They keep their positions.
    pub fn excluding(
        order: impl IntoIterator<Item = T>,
        then: Option<T>,
        is_excluded: impl Fn(&T) -> bool,
    ) -> Result<Self, Error> {
        let order: Vec<T> = order.into_iter().collect();
        let length = order.len();
        if length == 0 {
            return Err(Error::at("order", "this is empty; list at least one item"));
        }
        if let Some(item) = &then
            && is_excluded(item)
        {
            let problem = format!("{item:?} is excluded, so nothing could follow the order");
            return Err(Error::at("then", problem));
        }

        let mut next = vec![length; length];
        let mut nearest = length;
        for position in (0..length).rev() {
            if !is_excluded(&order[position]) {
                nearest = position;
            }
            next[position] = nearest;
        }
        if nearest == length && then.is_none() {
            return Err(Error::at("order", "nothing is left to draw, as every item is excluded"));
        }

        let (entries, items) = classes(order.into_iter().chain(then));
        let then = entries.get(length).copied();
        Ok(Self { items, order: entries[..length].into(), next: next.into(), then })
    }
}

impl<T> Sequence<T> {
    /// The state at `position`, where the end of the order is the start of what follows it.
    fn state_at(&self, position: usize, finished: bool) -> SequenceState {
        if position < self.order.len() {
            SequenceState { position, finished }
        } else {
            SequenceState { position: 0, finished: true }
        }
    }

    /// Each entry's part of the long run.
    fn shares(&self) -> Vec<f64> {
        let mut counts = vec![0.0; self.items.len()];
        if let Some(then) = self.then {
            counts[then as usize] = 1.0;
            return counts;
        }
        for (position, &entry) in self.order.iter().enumerate() {
            if self.next[position] == position {
                counts[entry as usize] += 1.0;
            }
        }
        let total: f64 = counts.iter().sum();
        counts.iter().map(|count| count / total).collect()
    }
}

impl<T> Step for Sequence<T> {
    type Item = T;
    type State = SequenceState;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> SequenceState {
        SequenceState::default()
    }

    #[inline]
    fn step(&self, state: &mut SequenceState, _: &mut impl Dice) -> usize {
        if self.next[state.position] == self.order.len() {
            // All that is left of this round is excluded.
            *state = SequenceState { position: 0, finished: true };
        }
        if let Some(then) = self.then
            && state.finished
        {
            return then as usize;
        }
        let position = self.next[state.position];
        *state = self.state_at(position + 1, state.finished);
        self.order[position] as usize
    }

    fn canonical(&self, state: &mut SequenceState) {
        if self.then.is_none() {
            // Every round is like the first.
            state.finished = false;
        }
    }

    fn lumped(&self, state: &SequenceState, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, _: &SequenceState) -> Hints {
        // Without shares, reports would measure bias against equal ones.
        Hints { shares: Some(self.shares()), ..Hints::default() }
    }
}

impl<T> Lump for Sequence<T> {
    fn lump(&self, state: &SequenceState, targets: &[Target]) -> (Table<Target>, TableState) {
        let order = self.order.clone();
        let next = self.next.clone();
        let lumped = Sequence { items: targets.to_vec(), order, next, then: self.then };
        (lumped.into(), TableState::Sequence(*state))
    }
}

impl<T: Named> Sequence<T> {
    /// Where to go on in an order that may have been edited, with the entries `passed` behind.
    fn position_after(&self, passed: &[Option<String>]) -> usize {
        let known = entries_by_name(&self.items);
        let mut unmatched = vec![0usize; self.items.len()];
        let mut latest_is_known = false;
        for name in passed.iter().flatten() {
            let entry = known.get(name);
            if let Some(&entry) = entry {
                unmatched[entry as usize] += 1;
            }
            latest_is_known = entry.is_some_and(|entry| self.order.contains(entry));
        }

        // Going past every one of them may miss a new entry, but never repeats an old one.
        let mut after = 0;
        for (position, &entry) in self.order.iter().enumerate() {
            if unmatched[entry as usize] > 0 {
                unmatched[entry as usize] -= 1;
                after = position + 1;
            }
        }
        // An entry that is gone may have been replaced, and its heir should not come as well.
        if latest_is_known { after } else { after.max(passed.len()) }
    }
}

impl<T: Named> Persist for Sequence<T> {
    // Otherwise a table that is renamed would start its opening again.
    const PROGRESS: Option<Sort> = Some(Sort::Counter);

    fn kind(&self) -> &'static str {
        "sequence"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        digest.numbers(self.order.iter().map(|&entry| entry.into()));
        digest.numbers(self.next.iter().map(|&position| position as u64));
        digest.numbers(self.then.iter().map(|&entry| entry.into()));
    }

    /// The entries behind the position are saved too, to find it again in an edited order.
    fn save(&self, state: &SequenceState, saved: &mut SavedTable) {
        saved.counters = counters(state.position, state.finished);
        for &entry in &self.order[..state.position] {
            saved.recent.push(Some(self.items[entry as usize].name()));
        }
    }

    fn load(&self, saved: &SavedTable, _: &mut Vec<Change>) -> Result<SequenceState, Error> {
        let counts = saved.counts(&[POSITION, FINISHED]);
        let mut position = usize::try_from(counts[0]).unwrap_or(usize::MAX);
        // The two disagree only where the game has set the counter, which then has the last word.
        if position == saved.recent.len() {
            position = self.position_after(&saved.recent);
        }
        Ok(self.state_at(position, counts[1] > 0))
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        counters(0, false)
    }

    fn furthest(&self) -> BTreeMap<String, i64> {
        counters(self.order.len() - 1, true)
    }
}

fn counters(position: usize, finished: bool) -> BTreeMap<String, i64> {
    [(POSITION.into(), position as i64), (FINISHED.into(), finished.into())].into()
}
