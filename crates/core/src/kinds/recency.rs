use super::recent::{MAX_WINDOW, laps_to_reorder};
use crate::digest::Digest;
use crate::reduce::{
    Hints, Labels, Limits, Lump, Lumped, Memory, Symmetry, Target, class_totals, classes,
};
use crate::save::{Change, Persist, SavedTable};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use dashu_int::UBig;

/// The steps that a draw takes for each entry.
const ENTRY_COST: usize = 2;

/// Weights that depend on how long each item has been *away*: the other draws since it last came,
/// or since the start. An item sits out its `cooldown`, and grows likelier while it stays away.
///
/// ```
/// use fairdraw::{Randomizer, Recency, RecencyEntry};
///
/// let rooms = Recency::new([
///     ("fight", RecencyEntry::new(6)),
///     ("shop", RecencyEntry { cooldown: 3, ..RecencyEntry::new(2) }),
///     ("shrine", RecencyEntry { grow: 2.into(), cap: 10, ..RecencyEntry::new(0) }),
/// ], None)?;
/// let mut rooms = Randomizer::new(rooms, 7);
/// assert_eq!(rooms.odds(), [0.75, 0.25, 0.0]);
/// rooms.find(|&room| room == "shop");
/// assert_eq!(rooms.odds()[1], 0.0);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// A draw takes time in proportion to the number of items.
#[derive(Clone, Debug)]
pub struct Recency<T> {
    items: Vec<T>,
    entries: Vec<Entry>,
    /// What comes when nothing has any weight. If none was given, only an edit can bring that about.
    fallback: usize,
    symmetry: Option<Symmetry>,
}

/// The keys of one item of a [`Recency`].
#[derive(Clone, Debug, Default)]
pub struct RecencyEntry {
    /// Its weight before any growth.
    pub weight: Ratio,
    /// Once it has come, it cannot come again until it has been away for so many draws.
    pub cooldown: u32,
    /// Added to its weight for each draw that it has been away.
    pub grow: Ratio,
    /// The most times that `grow` is added.
    pub cap: u32,
}

/// The same, in whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    weight: u64,
    grow: u64,
    cap: u32,
    cooldown: u32,
}

/// How long one item of a [`Recency`] has been away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(hidden)]
pub struct Absence {
    /// Counted as far as it makes a difference.
    away: u32,
    is_cooling: bool,
}

impl RecencyEntry {
    /// A plain weight.
    pub fn new(weight: impl Into<Ratio>) -> Self {
        Self { weight: weight.into(), ..Self::default() }
    }

    fn check(&self) -> Result<(), Error> {
        let (key, problem) = if self.weight < Ratio::ZERO {
            ("weight", "a weight is 0 or more".into())
        } else if self.grow < Ratio::ZERO {
            ("grow", "grow is 0 or more; to make an item rarer after it comes, use cooldown".into())
        } else if self.grow > Ratio::ZERO && self.cap == 0 {
            (
                "grow",
                "grow needs a cap of 1 or more, which is the most times that it is added".into(),
            )
        } else if self.cap as usize > MAX_WINDOW {
            ("cap", format!("the highest cap is {MAX_WINDOW}"))
        } else if self.cooldown as usize > MAX_WINDOW {
            ("cooldown", format!("the longest cooldown is {MAX_WINDOW}"))
        } else {
            return Ok(());
        };
        Err(Error::at(key, problem))
    }
}

impl Entry {
    #[inline(always)]
    fn weight(self, absence: Absence) -> u64 {
        let grown = self.weight + self.grow * u64::from(absence.away.min(self.cap));
        if absence.is_cooling { 0 } else { grown }
    }

    fn full_weight(self) -> u64 {
        self.weight(Absence { away: self.cap, is_cooling: false })
    }

    /// The draws for which it remembers.
    #[inline(always)]
    fn horizon(self) -> u32 {
        self.cap.max(self.cooldown)
    }

    #[inline(always)]
    fn absence(self, away: u32, has_come: bool) -> Absence {
        Absence { away: away.min(self.horizon()), is_cooling: has_come & (away < self.cooldown) }
    }
}

impl<T: Ord + Debug> Recency<T> {
    /// `fallback` comes when cooldowns block everything. It is needed if they can.
    pub fn new(
        items: impl IntoIterator<Item = (T, RecencyEntry)>,
        fallback: Option<T>,
    ) -> Result<Self, Error> {
        let (mut items, mut typed): (Vec<T>, Vec<RecencyEntry>) = items.into_iter().unzip();
        let mut seen = BTreeSet::new();
        for (item, entry) in items.iter().zip(&typed) {
            if !seen.insert(item) {
                return Err(Error::at("items", format!("{item:?} is listed twice")));
            }
            let about_item = |error: Error| Error {
                message: format!("for {item:?}, {}", error.message),
                ..error
            };
            entry.check().map_err(about_item)?;
        }
        let given = fallback.map(|fallback| {
            items.iter().position(|item| *item == fallback).unwrap_or_else(|| {
                items.push(fallback);
                typed.push(RecencyEntry::default());
                items.len() - 1
            })
        });

        let entries = whole_entries(&typed)?;
        let heaviest = (0..entries.len()).max_by_key(|&entry| entries[entry].weight);
        match (given, heaviest) {
            (Some(fallback), _) => Ok(Self { items, entries, fallback, symmetry: None }),
            (None, Some(fallback)) if !can_block_everything(&entries) => {
                Ok(Self { items, entries, fallback, symmetry: None })
            }
            _ => Err(Error::at(
                "items",
                "every item can be cooling down or weigh 0 at once; give this table a fallback, \
                 more items or shorter cooldowns",
            )),
        }
    }
}

fn whole_entries(typed: &[RecencyEntry]) -> Result<Vec<Entry>, Error> {
    let numbers = typed.iter().flat_map(|entry| [entry.weight.clone(), entry.grow.clone()]);
    let whole =
        Ratio::lowest_terms(&Vec::from_iter(numbers)).map_err(|error| error.under("items"))?;
    let pairs = || whole.chunks(2).zip(typed);
    let most: UBig = pairs().map(|(pair, entry)| &pair[0] + &pair[1] * entry.cap).sum();
    if most > UBig::ONE << 63 {
        let problem = "as whole numbers, these weights can total over 2^63; use rounder ones";
        return Err(Error::at("items", problem));
    }
    let entry = |(pair, typed): (&[UBig], &RecencyEntry)| {
        let [weight, grow] =
            [0, 1].map(|place| u64::try_from(&pair[place]).expect("the total fits"));
        Entry { weight, grow, cap: typed.cap, cooldown: typed.cooldown }
    };
    Ok(pairs().map(entry).collect())
}

/// The most of the entries that can come which can have no weight at once. No two have been away
/// equally long, so the shortest cooldowns take the latest draws.
fn most_blocked(entries: &[Entry]) -> usize {
    let live = entries.iter().filter(|entry| entry.full_weight() > 0);
    let mut pauses =
        Vec::from_iter(live.map(|entry| entry.cooldown.max((entry.weight == 0).into())));
    pauses.sort_unstable();
    pauses.iter().fold(0, |blocked, &pause| blocked + usize::from(pause as usize > blocked))
}

fn can_block_everything(entries: &[Entry]) -> bool {
    let live = entries.iter().filter(|entry| entry.full_weight() > 0).count();
    most_blocked(entries) == live || entries.iter().all(|entry| entry.weight == 0)
}

impl<T> Recency<T> {
    #[inline(always)]
    fn weights(&self, state: &[Absence]) -> impl Iterator<Item = u64> + Clone {
        self.entries.iter().zip(state).map(|(entry, &absence)| entry.weight(absence))
    }

    /// Cooldowns make items come round in a rhythm, which takes some laps to forget.
    fn settling(&self) -> f64 {
        let weights = Vec::from_iter(self.entries.iter().map(|entry| entry.full_weight() as f64));
        let total: f64 = weights.iter().sum();
        let own_laps = |(entry, weight): (&Entry, &f64)| {
            let stiffness = 1.0 + f64::from(entry.cooldown) * weight / (total - weight).max(1.0);
            stiffness * stiffness
        };
        let together = laps_to_reorder(&weights, most_blocked(&self.entries));
        let laps = self.entries.iter().zip(&weights).map(own_laps).fold(together, f64::max);
        let lap = self.entries.iter().map(|entry| entry.horizon()).fold(0, u32::max);
        if lap == 0 { 0.0 } else { f64::from(lap + 1) * libm::ceil(laps) }
    }
}

impl<T> Step for Recency<T> {
    type Item = T;
    type State = Box<[Absence]>;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> Self::State {
        vec![Absence::default(); self.entries.len()].into()
    }

    #[inline]
    fn step(&self, state: &mut Self::State, dice: &mut impl Dice) -> usize {
        let drawn = match self.weights(state).sum() {
            0 => self.fallback,
            total => dice.pick(total, self.weights(state)),
        };
        for (entry, absence) in self.entries.iter().zip(state.iter_mut()) {
            *absence = entry.absence(absence.away + 1, absence.is_cooling);
        }
        state[drawn] = self.entries[drawn].absence(0, true);
        drawn
    }

    /// Read off the weights, since exploring would copy the state once for each item.
    fn odds(&self, state: &Self::State) -> Vec<f64> {
        let total: u64 = self.weights(state).sum();
        let chance = |(entry, weight): (usize, u64)| match total {
            0 => f64::from(entry == self.fallback),
            _ => weight as f64 / total as f64,
        };
        self.weights(state).enumerate().map(chance).collect()
    }

    fn canonical(&self, state: &mut Self::State) {
        for (entry, absence) in self.entries.iter().zip(state.iter_mut()) {
            if !absence.is_cooling {
                absence.away = absence.away.min(entry.cap);
            }
        }
        for set in
            self.symmetry.iter().flat_map(|symmetry| &symmetry.sets).filter(|set| set.len() > 1)
        {
            let mut absences = Vec::from_iter(set.iter().map(|&entry| state[entry as usize]));
            absences.sort_unstable();
            for (&entry, absence) in set.iter().zip(absences) {
                state[entry as usize] = absence;
            }
        }
    }

    fn lumped(&self, state: &Self::State, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, state: &Self::State) -> Hints {
        let is_live = |entry: &Entry| entry.full_weight() > 0;
        let is_fallback = |entry: usize| entry == self.fallback && self.may_fall_back(state);
        let standing = |entry: usize| (self.entries[entry], state[entry], is_fallback(entry));
        let forgets = self.entries.iter().all(|entry| entry.horizon() == 0);
        let limits = |(place, entry): (usize, &Entry)| Limits {
            least: if is_fallback(place) { 0 } else { entry.cooldown.into() },
            most: None,
        };
        Hints {
            limits: Some(self.entries.iter().enumerate().map(limits).collect()),
            shares: Some(self.odds(&self.start())),
            comes: (is_live(&self.entries[self.fallback]) || !self.may_fall_back(state))
                .then(|| self.entries.iter().map(is_live).collect()),
            settling: Some(self.settling()),
            symmetry: Some(classes((0..state.len()).map(standing)).0),
            memory: forgets.then_some(Memory::Draws(0)),
            cost: ENTRY_COST * self.entries.len(),
            ..Hints::default()
        }
    }
}

impl<T> Recency<T> {
    /// If not, the fallback is an entry like any other from `state` on. Counters that were set or
    /// edited can block more entries than draws could.
    fn may_fall_back(&self, state: &[Absence]) -> bool {
        let mut aways = BTreeSet::new();
        let mut cooling = state.iter().filter(|absence| absence.is_cooling);
        can_block_everything(&self.entries)
            || self.weights(state).all(|weight| weight == 0)
            || !cooling.all(|absence| aways.insert(absence.away))
    }
}

impl<T> Lump for Recency<T> {
    fn lump(&self, state: &Self::State, targets: &[Target]) -> (Table<Target>, TableState) {
        // Only entries that remember nothing can be added up.
        let own = |entry: usize| (self.entries[entry].horizon() > 0).then_some(entry);
        let (class_of, kept) =
            classes((0..targets.len()).map(|entry| (targets[entry], own(entry))));
        let weights = class_totals(&class_of, self.entries.iter().map(|entry| entry.weight));
        let plain = |weight| Entry { weight, grow: 0, cap: 0, cooldown: 0 };
        let entries = kept.iter().zip(weights);
        let entries: Vec<Entry> = entries
            .map(|((_, own), weight)| own.map_or(plain(weight), |own| self.entries[own]))
            .collect();

        let fallback = class_of[self.fallback] as usize;
        let apart = self.may_fall_back(state).then_some(fallback);
        let role = |class: usize| (kept[class].0, entries[class], Some(class) == apart);
        let symmetry = Some(Symmetry::new((0..kept.len()).map(role)));
        let state =
            kept.iter().map(|(_, own)| own.map(|own| state[own]).unwrap_or_default()).collect();
        let items = kept.into_iter().map(|(target, _)| target).collect();
        (Recency { items, entries, fallback, symmetry }.into(), TableState::Recency(state))
    }
}

impl<T: Named> Persist for Recency<T> {
    fn kind(&self) -> &'static str {
        "recency"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        self.state_shape(digest);
        digest.numbers(self.entries.iter().map(|entry| entry.weight));
        digest.numbers(self.entries.iter().map(|entry| entry.grow));
        digest.number(self.fallback as u64);
    }

    fn state_shape(&self, digest: &mut Digest) {
        digest.numbers(self.entries.iter().map(|entry| entry.cap.into()));
        digest.numbers(self.entries.iter().map(|entry| entry.cooldown.into()));
    }

    /// Each item that remembers counts how long it has been away. Those cooling down are the recent.
    fn save(&self, state: &Self::State, saved: &mut SavedTable) {
        let mut cooling = Vec::new();
        for ((item, entry), absence) in self.items.iter().zip(&self.entries).zip(state) {
            if entry.horizon() > 0 {
                saved.counters.insert(item.name(), absence.away.into());
            }
            if absence.is_cooling {
                cooling.push((absence.away, item.name()));
            }
        }
        cooling.sort_unstable();
        saved.recent = cooling.into_iter().rev().map(|(_, name)| Some(name)).collect();
    }

    fn load(&self, saved: &SavedTable, _: &mut Vec<Change>) -> Result<Self::State, Error> {
        let cooling: BTreeSet<&String> = saved.recent.iter().flatten().collect();
        let absence = |((item, entry), away): ((&T, &Entry), u64)| {
            entry.absence(away.try_into().unwrap_or(u32::MAX), cooling.contains(&item.name()))
        };
        Ok(self
            .items
            .iter()
            .zip(&self.entries)
            .zip(saved.counts(&self.items))
            .map(absence)
            .collect())
    }
}
