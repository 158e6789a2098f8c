//! The played form of an urn of up to 256 things: Fisher-Yates, with seven swaps from each word.
//!
//! Multiplying a word by n, n - 1, ... in turn gives an index from the high half each time. They are
//! all uniform and independent once words whose final low half is below 2^64 mod the product have
//! been rejected (Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation").

use super::Stock;
use alloc::boxed::Box;
use alloc::vec::Vec;
use rand_core::Rng;

pub const MAX_SLOTS: usize = 256;
/// The swaps that one word gives. 256^7 is 2^56, so rejection is rare.
const BATCH: usize = 7;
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

/// `T` holds an entry. Words are faster to swap, and bytes are smaller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deck<T> {
    /// The things left come first. What lies beyond them means nothing.
    slots: Box<[T]>,
}

impl<T: Copy + From<u8> + Into<u32>> Deck<T> {
    /// `order` is the things left.
    pub fn new(stock: &Stock, order: &[u32]) -> Self {
        let slots =
            (0..stock.full.len()).map(|slot| T::from(order.get(slot).copied().unwrap_or(0) as u8));
        Self { slots: slots.collect() }
    }

    /// The things left.
    pub fn order(&self, left: usize) -> Vec<u32> {
        self.slots[..left].iter().map(|&entry| entry.into()).collect()
    }

    #[inline(always)]
    pub fn refill(&mut self, stock: &Stock) {
        for (slot, &entry) in self.slots.iter_mut().zip(&stock.full) {
            *slot = entry.into();
        }
    }

    /// Takes one `entry` out of the things left, none of which are shuffled yet.
    pub fn remove(&mut self, left: usize, entry: usize) {
        let slot = self.slots.iter().position(|&other| other.into() as usize == entry);
        self.slots[slot.expect("it is left")] = self.slots[left - 1];
    }

    /// The last of the things left.
    #[inline(always)]
    pub fn top(&self, left: usize) -> usize {
        self.slots[left - 1].into() as usize
    }

    /// Shuffles one batch into place at the top, and returns where it begins.
    #[inline]
    pub fn shuffle(&mut self, stock: &Stock, left: usize, generator: &mut impl Rng) -> u32 {
        let places = &mut [(); BATCH][..BATCH.min(left - stock.refill_at as usize)];
        deal::<true, _, _>(&mut self.slots[..left], generator, places, drop);
        (left - places.len()) as u32
    }

    /// Deals as many whole batches as fit in `out`. Returns the things left, and the places filled.
    #[inline(never)]
    pub fn deal_batches<O>(
        &mut self,
        stock: &Stock,
        mut left: usize,
        generator: &mut impl Rng,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) -> (usize, usize) {
        let all = out.len();
        let floor = stock.refill_at as usize;
        let mut rest = out;
        while let Some(batch) = rest.split_off_mut(..BATCH.min(left - floor)) {
            deal::<false, _, _>(&mut self.slots[..left], generator, batch, |entry| {
                convert(entry.into() as usize)
            });
            left -= batch.len();
            if left == floor {
                self.refill(stock);
                left = self.slots.len();
            }
        }
        (left, all - rest.len())
    }
}

/// Takes one of `slots` for each place in `out`, which is a batch at most, and fills each hole from the end.
/// With `KEEPS`, what is taken goes to that end in turn.
#[inline(always)]
fn deal<const KEEPS: bool, T: Copy, O>(
    slots: &mut [T],
    generator: &mut impl Rng,
    out: &mut [O],
    convert: impl Fn(T) -> O,
) {
    let (product, rejected_below) = BATCHES[slots.len()];
    let mut word = loop {
        let word = generator.next_u64();
        if word.wrapping_mul(product) >= rejected_below {
            break word;
        }
    };
    let mut left = slots.len();
    let take = |place: &mut O| {
        let wide = u128::from(word) * left as u128;
        (word, left) = (wide as u64, left - 1);
        let last = slots[left];
        let taken = core::mem::replace(&mut slots[(wide >> 64) as usize], last);
        if KEEPS {
            slots[left] = taken;
        }
        *place = convert(taken);
    };
    // A whole batch is unrolled.
    match out.first_chunk_mut::<BATCH>() {
        Some(whole) => whole.iter_mut().for_each(take),
        None => out.iter_mut().for_each(take),
    }
}
