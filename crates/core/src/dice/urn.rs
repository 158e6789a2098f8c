use super::deck::{BATCH, Deck, TINY, UNSETTLED};
use super::{Dice, NONE, Played, Stock};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use rand_core::Rng;

/// What is left of a [`Stock`]. Refilling even a huge one costs next to nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Urn {
    left: u64,
    layout: Layout,
    hand: Hand,
    /// Whether it has been refilled since it was made. What a save carries for one bagful ends then.
    pub(crate) refilled: bool,
}

/// A copy of the next few things of a deck, which are shuffled already. It never has the last of a
/// bagful, so taking from it needs no look at the stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Hand {
    entries: [u8; Self::MOST],
    /// The place of the next one. Those before it are gone.
    next: u8,
}

impl Hand {
    const MOST: usize = BATCH - 1;
    const EMPTY: Self = Self { entries: [0; Self::MOST], next: Self::MOST as u8 };

    /// Of the lowest `count` bytes of `entries`.
    #[inline(always)]
    fn new(entries: u64, count: usize) -> Self {
        let next = Self::MOST - count;
        let [entries @ .., _, _] = (entries << (8 * next)).to_le_bytes();
        Self { entries, next: next as u8 }
    }

    #[inline(always)]
    fn take(&mut self) -> Option<usize> {
        let entry = *self.entries.get(usize::from(self.next))?;
        self.next += 1;
        Some(entry.into())
    }
}

/// Beside a deck is where its shuffled slots begin. Those are handed out from the top.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    Tiny(Deck<[u32; TINY]>, u32),
    Small(Deck<[u8]>, u32),
    /// One slot for each thing, those left first. Each draw is one swap, so a refill moves nothing.
    Slots(Box<[u32]>),
    /// How much has been taken under each node of the stock's tree. Whatever lies below a 0 is
    /// stale, and is cleared on the way down, so a refill only has to zero the root.
    Taken(Box<[u64]>),
}

/// A `match` on a layout whose first arm serves both kinds of deck.
macro_rules! by_layout {
    ($layout:expr, $deck:ident => $body:expr, $($others:tt)*) => {
        match $layout {
            Layout::Tiny($deck, _) => $body,
            Layout::Small($deck, _) => $body,
            $($others)*
        }
    };
}

/// The same, where that arm has the stock's full deck too.
macro_rules! by_layout_with_pack {
    ($layout:expr, $stock:expr, ($deck:ident, $pack:ident) => $body:expr, $($others:tt)*) => {
        match ($layout, &$stock.full) {
            (Layout::Tiny($deck, _), Some(Layout::Tiny(full, _))) => {
                let $pack = &$stock.pack(full);
                $body
            }
            (Layout::Small($deck, _), Some(Layout::Small(full, _))) => {
                let $pack = &$stock.pack(full);
                $body
            }
            $($others)*
        }
    };
}

impl Urn {
    pub(super) fn new(left: u64, layout: Layout) -> Self {
        Self { left, layout, hand: Hand::EMPTY, refilled: false }
    }

    #[inline(always)]
    fn ready(&self) -> u32 {
        match self.layout {
            Layout::Tiny(_, ready) | Layout::Small(_, ready) => ready,
            Layout::Slots(_) | Layout::Taken(_) => UNSETTLED,
        }
    }

    #[inline(always)]
    fn set_ready(&mut self, slot: u32) {
        if let Layout::Tiny(_, ready) | Layout::Small(_, ready) = &mut self.layout {
            *ready = slot;
        }
    }

    /// How many things are left.
    #[inline]
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Counts one thing as taken, and puts everything back if that was the last.
    #[inline(always)]
    fn count_down(&mut self, stock: &Stock) {
        self.left -= 1;
        if self.left == stock.refill_at {
            self.refill(stock);
        }
    }

    /// Puts everything back.
    #[inline(always)]
    pub(crate) fn refill(&mut self, stock: &Stock) {
        self.left = stock.total();
        self.set_ready(UNSETTLED);
        self.refilled = true;
        self.hand = Hand::EMPTY;
        by_layout_with_pack!(&mut self.layout, stock,
            (deck, pack) => deck.refill(pack),
            (Layout::Taken(taken), _) => taken[1] = 0,
            _ => {}
        );
    }

    /// Takes `entries` out of an urn that has just been refilled, and that holds more than those.
    pub(crate) fn withhold(&mut self, stock: &Stock, entries: &[u32]) {
        if let Layout::Taken(taken) = &mut self.layout {
            taken.fill(0);
        }
        for &entry in entries {
            self.remove(stock, entry as usize);
        }
    }

    /// Forgets the order of the slots, so that urns with the same contents are equal.
    pub fn settle(&mut self, stock: &Stock) {
        if let Layout::Taken(taken) = &mut self.layout {
            for node in 2..taken.len() {
                if taken[node / 2] == 0 {
                    taken[node] = 0;
                }
            }
            return;
        }
        let mut taken = stock.counts().to_vec();
        for &entry in &self.order()[..self.left as usize] {
            taken[entry as usize] -= 1;
        }
        *self = stock.settled_without(&taken);
    }

    /// What is gone of each entry, in an urn that has been settled since its last refill. Zeros may follow.
    pub(crate) fn taken(&self) -> &[u64] {
        let Layout::Taken(taken) = &self.layout else { unreachable!("the urn is settled") };
        &taken[taken.len() / 2..]
    }

    /// What is left of each entry, likewise.
    pub(crate) fn settled<'a>(&'a self, stock: &'a Stock) -> impl Fn(usize) -> u64 + Clone {
        let counts = stock.counts();
        let taken = self.taken();
        move |entry| counts[entry] - taken[entry]
    }

    /// How many things are left of the entries that are not in `avoid`, likewise.
    pub(super) fn left_apart(&self, stock: &Stock, avoid: &[u32]) -> u64 {
        let avoided = avoid.iter().filter(|&&entry| entry != NONE);
        self.left - avoided.map(|&entry| entry as usize).map(self.settled(stock)).sum::<u64>()
    }

    /// The entry of the thing at place `roll` among those.
    pub(super) fn entry_apart(&self, stock: &Stock, avoid: &[u32], mut roll: u64) -> usize {
        let Layout::Taken(taken) = &self.layout else { unreachable!("the urn is settled") };
        let width = taken.len() / 2;
        let left = |node: usize| stock.sums[node] - taken[node];
        let mut node = 1;
        let mut avoided_here = self.left - self.left_apart(stock, avoid);
        for height in (0..width.ilog2()).rev() {
            // After a few levels, there is seldom anything left to avoid.
            let to_avoid = if avoided_here > 0 { avoid } else { &[] };
            let leaves =
                to_avoid.iter().filter(|&&entry| entry != NONE).map(|&e| width + e as usize);
            let avoided: u64 =
                leaves.map(|leaf| left(leaf) * u64::from(leaf >> height == 2 * node)).sum();
            let on_left = left(2 * node) - avoided;
            let is_right = roll >= on_left;
            roll -= on_left * u64::from(is_right);
            avoided_here = select_unpredictable(is_right, avoided_here - avoided, avoided);
            node = 2 * node + usize::from(is_right);
        }
        node - width
    }

    /// What is left of each entry.
    pub fn remaining(&self, stock: &Stock) -> Vec<u64> {
        let mut urn = self.clone();
        urn.settle(stock);
        (0..stock.entries).map(urn.settled(stock)).collect()
    }

    /// For a save: the things left, in order. A deck adds how many of them are already shuffled, and
    /// slots add the things taken. Empty if the contents say it all.
    pub(crate) fn order(&self) -> Vec<u32> {
        let shuffled = self.left.saturating_sub(self.ready().into()) as u32;
        by_layout!(&self.layout,
            deck => [deck.order(self.left as usize), vec![shuffled]].concat(),
            Layout::Slots(slots) => slots.to_vec(),
            Layout::Taken(_) => Vec::new(),
        )
    }

    /// The contents of an urn made by `urn_without`, in a saved order. `None` if that holds something else.
    pub(crate) fn in_order(self, stock: &Stock, order: &[u32]) -> Option<Self> {
        let sorted = |slots: &[u32]| {
            let mut slots = slots.to_vec();
            slots.sort_unstable();
            slots
        };
        let known = self.order();
        let ((known_left, known_rest), (left, rest)) =
            known
                .split_at_checked(self.left as usize)
                .zip(order.split_at_checked(self.left as usize))?;
        match (self.layout, rest) {
            _ if sorted(left) != known_left => None,
            (Layout::Slots(_), _) if sorted(rest) == known_rest => {
                Some(Self::new(self.left, Layout::Slots(order.into())))
            }
            (Layout::Tiny(..) | Layout::Small(..), &[shuffled]) => {
                let unshuffled = (left.len() as u32).checked_sub(shuffled)?;
                let ready = if shuffled == 0 { UNSETTLED } else { unshuffled };
                let mut urn = Self::new(self.left, stock.deck(left));
                urn.set_ready(ready);
                Some(urn)
            }
            _ => None,
        }
    }

    /// Takes out one `entry`, from an urn that is settled or has had nothing drawn since it was filled.
    pub(crate) fn remove(&mut self, stock: &Stock, entry: usize) {
        let left = self.left as usize;
        by_layout!(&mut self.layout,
            deck => deck.remove(left, entry),
            Layout::Slots(slots) => slots.swap(slots.iter().position(|&e| e as usize == entry).expect("it is left"), left - 1),
            Layout::Taken(taken) => {
                let path = core::iter::successors(Some(stock.sums.len() / 2 + entry), |node| Some(node / 2));
                for node in path.take_while(|&node| node > 0) { taken[node] += 1; }
            }
        );
        self.count_down(stock);
    }

    /// The next thing, if it is in the hand.
    #[inline(always)]
    pub(crate) fn take_in_hand(&mut self) -> Option<usize> {
        let entry = self.hand.take()?;
        self.left -= 1;
        Some(entry)
    }

    /// For a rule that has to see every draw.
    pub(crate) fn put_down_hand(&mut self) {
        self.hand = Hand::EMPTY;
    }

    #[inline(always)]
    pub(super) fn play(&mut self, stock: &Stock, dice: &mut Played<impl Rng>) -> usize {
        if let Some(entry) = self.take_in_hand() {
            return entry;
        }
        // Each way is a function of its own, so that none pays for the registers of another.
        match self.layout {
            Layout::Tiny(..) | Layout::Small(..) if self.left > self.ready().into() => {
                self.take_top(stock)
            }
            Layout::Tiny(..) | Layout::Small(..) => {
                self.shuffle_and_take(stock, &mut dice.generator)
            }
            Layout::Slots(_) | Layout::Taken(_) => self.roll(stock, dice),
        }
    }

    /// From a deck whose top is shuffled already.
    #[inline(never)]
    fn take_top(&mut self, stock: &Stock) -> usize {
        let entry = by_layout!(&self.layout, deck => deck.top(self.left as usize), _ => unreachable!("it is a deck"));
        self.count_down(stock);
        entry
    }

    /// Shuffles a batch of a deck, takes the first, and picks up the rest.
    #[inline(never)]
    fn shuffle_and_take(&mut self, stock: &Stock, generator: &mut impl Rng) -> usize {
        let (left, floor) = (self.left as usize, stock.refill_at as usize);
        let (count, batch) = by_layout!(&mut self.layout,
            deck => deck.shuffle(left, floor, generator),
            _ => unreachable!("it is a deck")
        );
        self.hand = Hand::new(batch >> 8, (left - floor).saturating_sub(2).min(Hand::MOST));
        self.set_ready((left - count) as u32);
        self.count_down(stock);
        usize::from(batch as u8)
    }

    #[inline(never)]
    fn roll(&mut self, stock: &Stock, dice: &mut Played<impl Rng>) -> usize {
        let left = self.left as usize;
        let entry = match &mut self.layout {
            Layout::Slots(slots) => {
                slots.swap(dice.index(left), left - 1);
                slots[left - 1] as usize
            }
            Layout::Taken(taken) => descend(&stock.sums, taken, dice.below(self.left)),
            Layout::Tiny(..) | Layout::Small(..) => unreachable!("a deck is dealt in batches"),
        };
        self.count_down(stock);
        entry
    }

    #[inline]
    pub(super) fn play_many<O>(
        &mut self,
        stock: &Stock,
        dice: &mut Played<impl Rng>,
        mut out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        loop {
            if stock.full.is_some() && self.left <= self.ready().into() {
                let left = self.left as usize;
                let (left, done) = by_layout_with_pack!(&mut self.layout, stock,
                    (deck, pack) => deck.deal_batches(pack, left, &mut dice.generator, out, &convert),
                    _ => (left, 0),
                );
                self.refilled |= left as u64 + done as u64 != self.left;
                self.left = left as u64;
                self.set_ready(UNSETTLED);
                out = &mut out[done..];
            }
            let Some(place) = out.split_off_first_mut() else { return };
            *place = convert(self.play(stock, dice));
        }
    }
}

fn descend(sums: &[u64], taken: &mut [u64], mut roll: u64) -> usize {
    let width = sums.len() / 2;
    let mut node = 1;
    while node < width {
        if taken[node] == 0 {
            taken[2 * node..][..2].fill(0);
        }
        taken[node] += 1;
        let on_left = sums[2 * node] - taken[2 * node];
        let right = roll >= on_left;
        roll -= on_left * u64::from(right);
        node = 2 * node + usize::from(right);
    }
    taken[node] += 1;
    node - width
}
