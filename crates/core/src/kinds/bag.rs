use super::recent::{MAX_WINDOW, Recent, laps_to_reorder};
use super::{gap, may_be_first, nothing_comes_first};
use crate::dice::{NONE, Stock, Urn, Weights};
use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Lump, Lumped, Memory, Symmetry, Target, Worst};
use crate::reduce::{class_totals, classes};
use crate::save::{Change, ChangeKind, Persist, SavedTable, entries_by_name};
use crate::{Dice, Error, Named, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

/// Draws without replacement. When the bag runs out, it is filled again.
///
/// ```
/// use fairdraw::{Bag, Randomizer};
///
/// let mut week: Vec<u8> = Randomizer::new(Bag::of(1..=7)?, 42).take(7).collect();
/// week.sort();
/// assert_eq!(week, [1, 2, 3, 4, 5, 6, 7]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// Every bagful has its exact counts, unless `refill_at` cuts it short. A refill costs nothing.
/// A draw takes constant time, or the logarithm of the number of items where counts are large.
/// With a `gap`, it takes time in proportion to the number of items times the gap.
#[derive(Clone, Debug)]
pub struct Bag<T> {
    items: Vec<T>,
    stock: Stock,
    gap: usize,
    first: Option<Arc<Weights>>,
    symmetry: Option<Symmetry>,
}

/// The keys of a [`Bag`] besides its items.
#[derive(Clone, Debug)]
pub struct BagOptions<T> {
    /// Multiplies every count.
    pub copies: u64,
    /// Start over with a full bag when this many are left.
    pub refill_at: u64,
    /// At least this many other draws lie between two of the same, across refills too.
    pub gap: usize,
    /// If not empty, the very first draw is one of these.
    pub first: Vec<T>,
}

impl<T> Default for BagOptions<T> {
    fn default() -> Self {
        Self { copies: 1, refill_at: 0, gap: 0, first: Vec::new() }
    }
}

/// What is left in a [`Bag`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct BagState {
    urn: Urn,
    recent: Recent,
}

impl<T: Ord + Debug> Bag<T> {
    /// From a list in which each mention counts 1.
    pub fn of(items: impl IntoIterator<Item = T>) -> Result<Self, Error> {
        Self::new(items.into_iter().map(|item| (item, 1)))
    }

    /// From pairs of an item and its count.
    pub fn new(items: impl IntoIterator<Item = (T, u64)>) -> Result<Self, Error> {
        Self::with(items, BagOptions::default())
    }

    /// From pairs of an item and its count, with options.
    pub fn with(
        items: impl IntoIterator<Item = (T, u64)>,
        options: BagOptions<T>,
    ) -> Result<Self, Error> {
        let BagOptions { copies, refill_at, gap, first } = options;
        if copies == 0 {
            return Err(Error::at("copies", "copies = 0 leaves the bag empty; use 1 or more"));
        }
        let copied = items.into_iter().map(|(item, count)| (item, count.saturating_mul(copies)));
        let (items, mut stock) = Stock::split(copied)?;
        stock.refill_at = refill_at;
        let mut bag = Self { items, stock, gap, first: None, symmetry: None };
        bag.check()?;
        if !first.is_empty() {
            let allowed = may_be_first(&bag.items, &first)?;
            let playable = bag.playable(&bag.start()).into_iter().map(Into::into).collect();
            let weights = Weights::from_whole(playable).only(|entry| allowed[entry]);
            bag.first = Some(Arc::new(weights.ok_or_else(nothing_comes_first)?));
        }
        Ok(bag)
    }

    fn check(&self) -> Result<(), Error> {
        let counts = self.stock.counts();
        let total = self.stock.total();
        let refill_at = self.stock.refill_at;
        if refill_at >= total {
            let problem = format!("the bag holds {total}, so refill_at must be less than that");
            return Err(Error::at("refill_at", problem));
        }
        let works = |gap| gap::always_finishes(counts, total - refill_at, gap);
        if self.gap > MAX_WINDOW {
            return Err(Error::at("gap", format!("the longest gap is {MAX_WINDOW}")));
        }
        if works(self.gap) {
            return Ok(());
        }
        let gaps: Vec<usize> = (0..self.gap).collect();
        let widest = gaps.partition_point(|&gap| works(gap)) - 1;
        let (count, item) = counts.iter().zip(&self.items).max().expect("there are items");
        let problem = format!(
            "gap = {} runs into a dead end, as {item:?} is {count} of the {total} and cannot \
             always be kept apart; use gap = {widest}, or add more of other items",
            self.gap
        );
        Err(Error::at("gap", problem))
    }
}

impl<T> Bag<T> {
    /// The number of draws from one refill to the next.
    pub fn bagful(&self) -> u64 {
        self.stock.total() - self.stock.refill_at
    }

    /// How many of each item a full bag holds.
    pub fn counts(&self) -> &[u64] {
        self.stock.counts()
    }

    /// How many of each item are left.
    pub fn left(&self, state: &BagState) -> Vec<u64> {
        state.urn.remaining(&self.stock)
    }

    /// Whether every bagful is a plain shuffle of the whole bag.
    #[doc(hidden)]
    pub fn is_shuffle(&self) -> bool {
        self.stock.refill_at == 0 && self.gap == 0 && self.first.is_none()
    }

    fn state(&self, drawn: &[u64], recent: Recent) -> BagState {
        let mut urn = self.stock.urn_without(drawn);
        if self.gap > 0 {
            urn.settle(&self.stock);
        }
        BagState { urn, recent }
    }

    fn drawn(&self, state: &BagState) -> Vec<u64> {
        let left = state.urn.remaining(&self.stock);
        self.stock.counts().iter().zip(left).map(|(count, left)| count - left).collect()
    }

    /// What is left of each entry that the gap allows next.
    fn playable(&self, state: &BagState) -> Vec<u64> {
        let left = state.urn.remaining(&self.stock);
        let draws = state.urn.left() - self.stock.refill_at;
        gap::playable(&|entry| left[entry], left.len(), &state.recent.entries, draws).collect()
    }

    /// The very first draw, or any draw with a gap.
    #[inline(never)]
    fn constrained_step(&self, state: &mut BagState, dice: &mut impl Dice) -> usize {
        let BagState { urn, recent } = state;
        let entry = if let (true, Some(first)) = (recent.fresh, &self.first) {
            dice.choose(first)
        } else {
            let left = urn.settled(&self.stock);
            let draws = urn.left() - self.stock.refill_at;
            let playable = gap::playable(&left, self.items.len(), &recent.entries, draws);
            dice.pick(playable.clone().sum(), playable)
        };
        urn.remove(&self.stock, entry);
        recent.push(entry);
        recent.fresh = false;
        if self.gap > 0 && urn.left() == self.stock.total() {
            urn.settle(&self.stock);
        }
        entry
    }

    fn settling(&self, state: &BagState) -> f64 {
        /// So few draws lie near the refills of a bag this big that no sample would show them.
        const HUGE: u64 = 200_000;
        let bagful = self.bagful() as f64;
        match self.gap {
            0 if self.bagful() > HUGE && state.urn.left() == self.stock.total() => 1.0,
            0 => bagful,
            gap => bagful * libm::ceil(laps_to_reorder(&shares(self.counts()), gap)),
        }
    }

    /// Whether some draws must lie between two of the same.
    #[doc(hidden)]
    pub fn has_gap(&self) -> bool {
        self.gap > 0
    }

    #[inline(always)]
    fn is_plain(&self, state: &BagState) -> bool {
        self.gap == 0 && !state.recent.fresh
    }
}

impl<T> Step for Bag<T> {
    type Item = T;
    type State = BagState;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> BagState {
        self.state(&vec![0; self.items.len()], Recent::new(self.gap, &[], self.first.is_some()))
    }

    #[inline(always)]
    fn step(&self, state: &mut BagState, dice: &mut impl Dice) -> usize {
        if self.is_plain(state) {
            dice.take(&self.stock, &mut state.urn)
        } else {
            self.constrained_step(state, dice)
        }
    }

    #[inline]
    fn fill<O>(
        &self,
        state: &mut BagState,
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        let mut places = out.iter_mut();
        while let Some(place) = (!self.is_plain(state)).then(|| places.next()).flatten() {
            *place = convert(self.constrained_step(state, dice));
        }
        dice.take_many(&self.stock, &mut state.urn, places.into_slice(), convert);
    }

    /// Read off the urn, since exploring would copy it once for each item.
    fn odds(&self, state: &BagState) -> Vec<f64> {
        match &self.first {
            Some(first) if state.recent.fresh => first.shares(),
            _ => shares(&self.playable(state)),
        }
    }

    /// Symmetric entries take their names in the order of what is left of them.
    fn canonical(&self, state: &mut BagState) {
        state.urn.settle(&self.stock);
        state.urn.refilled = false;
        let (Some(symmetry), false) = (&self.symmetry, state.recent.fresh) else { return };
        let old = self.drawn(state);
        let cooldowns = state.recent.cooldowns(self.items.len());
        let mut drawn = old.clone();
        let mut recent = vec![NONE; self.gap];
        for set in &symmetry.sets {
            let standing = |&entry: &u32| (old[entry as usize], cooldowns[entry as usize]);
            let mut standings: Vec<_> = set.iter().map(standing).collect();
            standings.sort_unstable();
            for (&entry, (count, cooldown)) in set.iter().zip(standings) {
                drawn[entry as usize] = count;
                if cooldown > 0 {
                    recent[cooldown as usize - 1] = entry;
                }
            }
        }
        state.urn = self.stock.settled_without(&drawn);
        state.recent.entries = recent.into();
    }

    fn lumped(&self, state: &BagState, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, state: &BagState) -> Hints {
        let counts = self.stock.counts();
        let total = self.stock.total();
        let drawn = self.drawn(state);
        let cooldowns = state.recent.cooldowns(counts.len());
        let head_start = |entry: usize| {
            let first = self.first.as_ref().is_some_and(|first| first.exact[entry].is_zero());
            (drawn[entry], cooldowns[entry], first)
        };
        let worst = |(&count, &drawn): (&u64, &u64)| {
            let others = total - count;
            let wait = state.urn.left() - (count - drawn) + if drawn == count { others } else { 0 };
            (count > 0).then_some(Worst { drought: 2 * others, wait: wait + 1 })
        };
        let emptied = self.stock.refill_at == 0;
        let ways = |&count: &u64| (count.min(self.bagful() / counts.len() as u64) + 1) as f64;
        let states = match (self.gap, emptied) {
            (0, true) => counts.iter().map(|&count| (count + 1) as f64).product::<f64>() - 1.0,
            (0, false) => counts.iter().map(ways).product::<f64>() - 1.0,
            _ => 0.0,
        };
        let varied = counts.iter().filter(|&&count| count > 0).count() > 1;
        Hints {
            shares: Some(shares(counts)),
            rates: (self.gap == 0 || emptied).then(|| shares(counts)),
            symmetry: Some(classes(counts.iter().zip((0..).map(head_start))).0),
            worst: (self.is_plain(state) && emptied)
                .then(|| counts.iter().zip(&drawn).map(worst).collect()),
            // Without a gap, one bagful's order over and over never shows where bagfuls begin.
            memory: (self.gap == 0).then(|| {
                if varied && self.bagful() > 1 {
                    Memory::Long
                } else {
                    Memory::Draws(state.recent.fresh.into())
                }
            }),
            comes: Some(counts.iter().map(|&count| count > 0).collect()),
            settling: Some(self.settling(state)),
            base: None,
            never_within: None,
            states: states.max(self.bagful() as f64),
        }
    }
}

fn shares(counts: &[u64]) -> Vec<f64> {
    let total = counts.iter().sum::<u64>() as f64;
    counts.iter().map(|&count| count as f64 / total).collect()
}

impl<T> Lump for Bag<T> {
    fn lump(&self, state: &BagState, targets: &[Target]) -> (Table<Target>, TableState) {
        let refill_at = self.stock.refill_at;
        let gap = self.gap;
        let counts = self.stock.counts();
        // The gap tells entries apart even where the question does not.
        let (class_of, classes) = classes((0..).zip(targets).map(|(n, &o)| (o, n * gap.min(1))));
        let first = self.first.as_ref().map(|first| {
            Arc::new(Weights::from_whole(class_totals(&class_of, first.exact.iter().cloned())))
        });
        let mut stock = Stock::from_counts(&class_totals(&class_of, counts.iter().copied()));
        stock.refill_at = refill_at;
        let bag = Bag {
            items: classes.into_iter().map(|(target, _)| target).collect(),
            stock,
            symmetry: (gap > 0).then(|| Symmetry::new(targets.iter().zip(counts))),
            gap,
            first,
        };

        let state = bag.state(&class_totals(&class_of, self.drawn(state)), state.recent.clone());
        (bag.into(), TableState::Bag(state))
    }
}

impl<T: Named> Persist for Bag<T> {
    fn kind(&self) -> &'static str {
        "bag"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        digest.numbers(self.stock.counts().iter().copied());
        digest.number(self.stock.refill_at).number(self.gap as u64);
        if let Some(first) = &self.first {
            first.fingerprint(digest);
        }
    }

    /// Each item's counter is how many of it this bagful has given.
    fn save(&self, state: &BagState, saved: &mut SavedTable) {
        let names = self.items.iter().map(Named::name);
        saved.counters = names.zip(self.drawn(state).into_iter().map(u64::cast_signed)).collect();
        saved.layout = state.urn.order();
        state.recent.save(&self.items, saved);
    }

    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<BagState, Error> {
        let drawn = saved.counts(&self.items).into_iter().zip(self.stock.counts());
        let drawn: Vec<u64> = drawn.map(|(drawn, &count)| drawn.min(count)).collect();
        let mut recent = Recent::load(self.gap, &self.items, saved, changes);
        recent.fresh &= self.first.is_some() && drawn.iter().all(|&count| count == 0);
        if recent.fresh {
            return Ok(self.start());
        }
        let mut state = self.state(&drawn, recent);
        let finished = state.urn.left() <= self.stock.refill_at;
        if finished || (self.gap > 0 && self.playable(&state).iter().all(|&count| count == 0)) {
            let text = "the bagful cannot go on, so a new one starts";
            changes.push(Change::new(ChangeKind::Moved, text));
            let mut state = self.state(&vec![0; drawn.len()], state.recent);
            state.urn.refilled = true;
            return Ok(state);
        }
        if !saved.layout.is_empty() {
            let wrong = || Error::at("layout", "this does not match the counters");
            state.urn = state.urn.in_order(&self.stock, &saved.layout).ok_or_else(wrong)?;
        }
        Ok(state)
    }

    /// What was drawn beyond what this bag holds stays drawn until the bagful ends.
    fn still_carried(
        &self,
        state: &BagState,
        _: &SavedTable,
        mut carried: BTreeMap<String, i64>,
    ) -> BTreeMap<String, i64> {
        let entries = entries_by_name(&self.items);
        carried.retain(|name, drawn| {
            let held = entries.get(name).map_or(0, |&entry| self.counts()[entry as usize]);
            !state.urn.refilled && *drawn > held.cast_signed()
        });
        carried
    }
}
