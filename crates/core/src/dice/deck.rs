//! The played form of an urn of up to 256 things: Fisher-Yates, with seven swaps from each word.
//!
//! Multiplying a word by n, n - 1, ... in turn gives an index from the high half each time. They are
//! all uniform and independent once words whose final low half is below 2^64 mod the product have
//! been rejected (Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation").

use alloc::boxed::Box;
use alloc::vec::Vec;
use rand_core::Rng;

pub const MAX_SLOTS: usize = 256;
/// The swaps that one word gives. 256^7 is 2^56, so rejection is rare.
pub const BATCH: usize = 7;
/// The `ready` of a deck in which nothing is shuffled yet.
pub const UNSETTLED: u32 = MAX_SLOTS as u32;

/// By the slots left: the product of a batch's sizes, and the low halves to reject.
static BATCHES: [(u64, u64); MAX_SLOTS + 1] = {
    let mut batches = [(1, 0); MAX_SLOTS + 1];
    let mut left = 1;
    while left <= MAX_SLOTS {
        let leaves = if left > BATCH { (left - BATCH) as u64 } else { 1 };
        let product = batches[left - 1].0 / leaves * left as u64;
        batches[left] = (product, product.wrapping_neg() % product);
        left += 1;
    }
    batches
};

/// Up to this many things, a slot is a word rather than a byte. The draws are the same.
pub const TINY: usize = 16;

/// Where a deck keeps its entries. Words in an array are faster to swap, and bytes are smaller.
pub trait Slots: AsRef<[Self::Slot]> + AsMut<[Self::Slot]> {
    type Slot: Copy + Into<u32>;

    /// Room for `size` things, of which `order` come first.
    fn boxed(size: usize, order: &[u32]) -> Box<Self>;
}

impl Slots for [u32; TINY] {
    type Slot = u32;

    fn boxed(_: usize, order: &[u32]) -> Box<Self> {
        Box::new(core::array::from_fn(|slot| order.get(slot).copied().unwrap_or(0)))
    }
}

impl Slots for [u8] {
    type Slot = u8;

    fn boxed(size: usize, order: &[u32]) -> Box<Self> {
        (0..size).map(|slot| order.get(slot).copied().unwrap_or(0) as u8).collect()
    }
}

/// The things left come first. What lies beyond them means nothing.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Deck<S: ?Sized>(Box<S>);

impl<S: ?Sized> Clone for Deck<S>
where
    Box<S>: Clone,
{
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A full deck, and how it is dealt.
pub struct Pack<'a, S: ?Sized> {
    pub full: &'a Deck<S>,
    pub size: usize,
    /// It is refilled when this many are left.
    pub floor: usize,
}

impl<S: Slots + ?Sized> Deck<S> {
    /// `order` is the things left.
    pub fn new(size: usize, order: &[u32]) -> Self {
        Self(S::boxed(size, order))
    }

    #[inline(always)]
    fn slots(&self) -> &[S::Slot] {
        (*self.0).as_ref()
    }

    #[inline(always)]
    fn slots_mut(&mut self) -> &mut [S::Slot] {
        (*self.0).as_mut()
    }

    /// The things left.
    pub fn order(&self, left: usize) -> Vec<u32> {
        self.slots()[..left].iter().map(|&entry| entry.into()).collect()
    }

    #[inline(always)]
    pub fn refill(&mut self, pack: &Pack<S>) {
        self.slots_mut().copy_from_slice(pack.full.slots());
    }

    /// Takes one `entry` out of the things left, none of which are shuffled yet.
    pub fn remove(&mut self, left: usize, entry: usize) {
        let slots = self.slots_mut();
        let slot = slots.iter().position(|&other| other.into() as usize == entry);
        slots[slot.expect("it is left")] = slots[left - 1];
    }

    /// The last of the things left.
    #[inline(always)]
    pub fn top(&self, left: usize) -> usize {
        self.slots()[left - 1].into() as usize
    }

    /// Shuffles one batch into place at the top. Returns how many that is, and them, a byte each, with
    /// the top one lowest.
    #[inline(always)]
    pub fn shuffle(&mut self, left: usize, floor: usize, generator: &mut impl Rng) -> (usize, u64) {
        let count = BATCH.min(left - floor);
        let mut batch = 0;
        self.deal::<true>(left, count, generator, |place, entry| {
            batch |= u64::from(entry) << (8 * place);
        });
        (count, batch)
    }

    /// Deals as many whole batches as fit in `out`. Returns the things left, and the places filled.
    #[inline(never)]
    pub fn deal_batches<O>(
        &mut self,
        pack: &Pack<S>,
        mut left: usize,
        generator: &mut impl Rng,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) -> (usize, usize) {
        let all = out.len();
        let mut rest = out;
        while let Some(batch) = rest.split_off_mut(..BATCH.min(left - pack.floor)) {
            let count = batch.len();
            self.deal::<false>(left, count, generator, |place, entry| {
                batch[place] = convert(entry as usize)
            });
            left -= count;
            if left == pack.floor {
                self.refill(pack);
                left = pack.size;
            }
        }
        (left, all - rest.len())
    }

    /// Takes `count` of the things `left`, which is a batch at most, and fills each hole from the end.
    /// With `KEEPS`, what is taken goes to that end in turn.
    #[inline(always)]
    fn deal<const KEEPS: bool>(
        &mut self,
        left: usize,
        count: usize,
        generator: &mut impl Rng,
        mut give: impl FnMut(usize, u32),
    ) {
        let (product, rejected_below) = BATCHES[left];
        let mut word = loop {
            let word = generator.next_u64();
            if word.wrapping_mul(product) >= rejected_below {
                break word;
            }
        };
        let slots = &mut self.slots_mut()[..left];
        let take = |place: usize| {
            let wide = u128::from(word) * (left - place) as u128;
            word = wide as u64;
            let end = left - 1 - place;
            let last = slots[end];
            let taken = core::mem::replace(&mut slots[(wide >> 64) as usize], last);
            if KEEPS {
                slots[end] = taken;
            }
            give(place, taken.into());
        };
        // A whole batch is unrolled, and the second test spares it checking each end.
        if count == BATCH && left >= BATCH {
            (0..BATCH).for_each(take)
        } else {
            (0..count).for_each(take)
        }
    }
}
