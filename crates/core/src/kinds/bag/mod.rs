mod analysis;
mod even;
mod gap;
mod saves;

use super::recent::{MAX_WINDOW, Recent};
use super::{may_be_first, nothing_comes_first, positions};
use crate::dice::{Stock, Urn, Weights};
use crate::reduce::{Hints, Labels, Lumped, Symmetry};
use crate::{Dice, Error, Step};
use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use even::Even;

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
/// Every bagful has its exact counts, unless `refill_at` or `reset_by` cuts it short. A refill costs
/// nothing. A draw takes constant time, or the logarithm of the number of items where counts are
/// large. With `even`, and with a `gap` once the bag runs low, it takes time in proportion to the
/// number of items, times any gap.
#[derive(Clone, Debug)]
pub struct Bag<T> {
    items: Vec<T>,
    stock: Stock,
    /// Whether it has none of the next three.
    is_free: bool,
    gap: usize,
    even: Option<Arc<Even>>,
    /// For each entry, whether it refills the bag. Empty if none does.
    resets: Box<[bool]>,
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
    /// The bag is refilled as soon as one of these comes.
    pub reset_by: Vec<T>,
    /// Keeps every item within one of its fair count, all through each bagful. A `gap` is then kept
    /// wherever that leaves an item to draw.
    pub even: bool,
}

impl<T> Default for BagOptions<T> {
    fn default() -> Self {
        Self {
            copies: 1,
            refill_at: 0,
            gap: 0,
            first: Vec::new(),
            reset_by: Vec::new(),
            even: false,
        }
    }
}

impl<T> BagOptions<T> {
    fn check(&self) -> Result<(), Error> {
        if self.copies == 0 {
            return Err(Error::at("copies", "copies = 0 leaves the bag empty; use 1 or more"));
        }
        if self.gap > MAX_WINDOW {
            return Err(Error::at("gap", format!("the longest gap is {MAX_WINDOW}")));
        }
        if self.even && (self.refill_at > 0 || !self.first.is_empty() || !self.reset_by.is_empty())
        {
            let problem =
                "an even bag is dealt from end to end; leave out refill_at, first and reset_by";
            return Err(Error::at("even", problem));
        }
        Ok(())
    }
}

/// What is left in a [`Bag`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct BagState {
    urn: Urn,
    recent: Recent,
}

impl BagState {
    /// Most draws of a plain bag have been dealt already, and need no look at the rule.
    #[inline(always)]
    pub(crate) fn take_in_hand(&mut self, dice: &mut impl Dice) -> Option<usize> {
        dice.take_in_hand(&mut self.urn)
    }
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
        options.check()?;
        let BagOptions { copies, refill_at, gap, first, reset_by, even } = options;
        let copied = items.into_iter().map(|(item, count)| (item, count.saturating_mul(copies)));
        let (items, mut stock) = Stock::split(copied)?;
        stock.refill_at = refill_at;
        let mut resets = vec![false; if reset_by.is_empty() { 0 } else { items.len() }];
        for entry in positions(&items, &reset_by, "reset_by")? {
            resets[entry as usize] = true;
        }
        if even && stock.total() > even::MAX_THINGS {
            let problem = format!("an even bag holds {} things at most", even::MAX_THINGS);
            return Err(Error::at("even", problem));
        }
        let mut bag = Self {
            is_free: gap == 0 && !even && resets.is_empty(),
            gap,
            even: even.then(|| Even::new(stock.counts()).into()),
            resets: resets.into(),
            first: None,
            symmetry: None,
            items,
            stock,
        };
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
        if self.even.is_some() || works(self.gap) {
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
    /// The number of draws from one refill to the next, unless `reset_by` cuts that short.
    pub fn bagful(&self) -> u64 {
        self.stock.total() - self.stock.refill_at
    }

    /// Whether it keeps every item within one of its fair count.
    pub fn is_even(&self) -> bool {
        self.even.is_some()
    }

    /// How many of each item a full bag holds.
    pub fn counts(&self) -> &[u64] {
        self.stock.counts()
    }

    /// How many of each item are left.
    pub fn left(&self, state: &BagState) -> Vec<u64> {
        state.urn.remaining(&self.stock)
    }

    /// Whether the rule looks at what is left of each entry, which takes a settled urn.
    fn is_spaced(&self) -> bool {
        self.gap > 0 || self.even.is_some()
    }

    fn is_reset_by(&self, entry: usize) -> bool {
        self.resets.get(entry) == Some(&true)
    }

    #[inline(always)]
    fn is_plain(&self, state: &BagState) -> bool {
        self.is_free && !state.recent.fresh
    }

    fn state(&self, drawn: &[u64], recent: Recent) -> BagState {
        let mut urn = self.stock.urn_without(drawn);
        if self.is_spaced() {
            urn.settle(&self.stock);
        }
        BagState { urn, recent }
    }

    fn drawn(&self, state: &BagState) -> Vec<u64> {
        let left = state.urn.remaining(&self.stock);
        self.stock.counts().iter().zip(left).map(|(count, left)| count - left).collect()
    }

    /// What is left of each entry that may come next.
    fn playable(&self, state: &BagState) -> Vec<u64> {
        let mut state = state.clone();
        state.urn.settle(&self.stock);
        match &self.even {
            Some(even) => self.playable_evenly(even, &state).collect(),
            None => self.playable_apart(&state).collect(),
        }
    }

    /// Whether so much is `left` that no draw which keeps the gap can lead to a dead end.
    fn has_room(&self, left: u64) -> bool {
        gap::has_room(self.stock.most, left - self.stock.refill_at, self.gap)
    }

    fn playable_apart<'a>(&'a self, state: &'a BagState) -> impl Iterator<Item = u64> + Clone {
        let draws = state.urn.left() - self.stock.refill_at;
        gap::playable(
            state.urn.settled(&self.stock),
            self.items.len(),
            &state.recent.entries,
            draws,
        )
    }

    fn playable_evenly<'a>(
        &'a self,
        even: &Even,
        state: &'a BagState,
    ) -> impl Iterator<Item = u64> + Clone {
        let made = self.stock.total() - state.urn.left();
        let allowed = even.playable(self.counts(), state.urn.taken(), made).zip(0..);
        let recent = &state.recent.entries[..];
        let keeps_gap = allowed.clone().any(|(left, entry)| left > 0 && !recent.contains(&entry));
        let avoided = if keeps_gap { recent } else { &[] };
        allowed.map(|(left, entry)| if avoided.contains(&entry) { 0 } else { left })
    }

    #[inline(always)]
    pub(crate) fn step_by_rule(&self, state: &mut BagState, dice: &mut impl Dice) -> usize {
        if self.is_plain(state) {
            dice.take(&self.stock, &mut state.urn)
        } else {
            self.constrained_step(state, dice)
        }
    }

    /// The very first draw, or any draw of a bag that is not free.
    #[inline(never)]
    fn constrained_step(&self, state: &mut BagState, dice: &mut impl Dice) -> usize {
        let chosen = match (&self.first, &self.even) {
            (Some(first), _) if state.recent.fresh => Some(dice.choose(first)),
            (_, Some(even)) => Some(pick(self.playable_evenly(even, state), dice)),
            _ if self.gap > 0 && self.has_room(state.urn.left()) => {
                Some(dice.pick_apart(&self.stock, &state.urn, &state.recent.entries))
            }
            _ if self.gap > 0 => Some(pick(self.playable_apart(state), dice)),
            _ => None,
        };
        let BagState { urn, recent } = state;
        let entry = match chosen {
            Some(entry) => {
                urn.remove(&self.stock, entry);
                entry
            }
            None => dice.take(&self.stock, urn),
        };
        urn.put_down_hand();
        recent.forget(entry);
        recent.push(entry);
        recent.fresh = false;
        if self.is_reset_by(entry) {
            urn.refill(&self.stock);
        }
        if self.is_spaced() && urn.left() == self.stock.total() {
            urn.settle(&self.stock);
        }
        entry
    }

    /// If the last draw emptied the bag, takes what is `held` out of the new bagful.
    pub(crate) fn withhold_from_refill(&self, state: &mut BagState, held: &[u32]) {
        if state.urn.left() == self.stock.total() {
            state.urn.withhold(&self.stock, held);
        }
    }
}

#[inline(always)]
fn pick(playable: impl Iterator<Item = u64> + Clone, dice: &mut impl Dice) -> usize {
    dice.pick(playable.clone().sum(), playable)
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
        match state.take_in_hand(dice) {
            Some(entry) => entry,
            None => self.step_by_rule(state, dice),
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

    fn canonical(&self, state: &mut BagState) {
        state.urn.settle(&self.stock);
        state.urn.refilled = false;
        self.rename_symmetric(state);
    }

    fn lumped(&self, state: &BagState, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, state: &BagState) -> Hints {
        self.gather_hints(state)
    }
}

fn shares(counts: &[u64]) -> Vec<f64> {
    let total = counts.iter().sum::<u64>() as f64;
    counts.iter().map(|&count| count as f64 / total).collect()
}
