//! Fisher-Yates for up to 256 slots, with several swaps from each word.
//!
//! Multiplying a word by n, n - 1, ... in turn gives an index from the high half each time. They are
//! all uniform and independent once words whose final low half is below 2^64 mod the product have
//! been rejected (Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation").

use rand_core::Rng;

pub const MAX_SLOTS: usize = 256;

#[derive(Clone, Copy)]
struct Batch {
    swaps: usize,
    product: u64,
    rejected_below: u64,
}

/// By the number of slots left. Products stay below 2^58, so rejection is rare.
static BATCHES: [Batch; MAX_SLOTS + 1] = {
    let mut batches = [Batch { swaps: 0, product: 1, rejected_below: 0 }; MAX_SLOTS + 1];
    let mut left = 1;
    while left <= MAX_SLOTS {
        let (mut swaps, mut product) = (0, 1u64);
        while swaps < left && product <= (1 << 58) / (left - swaps) as u64 {
            product *= (left - swaps) as u64;
            swaps += 1;
        }
        batches[left] = Batch { swaps, product, rejected_below: product.wrapping_neg() % product };
        left += 1;
    }
    batches
};

/// The most swaps that one word gives with this many slots left.
#[inline(always)]
pub fn batch(left: usize) -> usize {
    BATCHES[left].swaps
}

/// Settles the last of `slots`, from the end down, one for each place in `out`: a [`batch`] at most.
#[inline(always)]
pub fn deal<O>(slots: &mut [u8], generator: &mut impl Rng, out: &mut [O], convert: impl Fn(usize) -> O) {
    let Batch { product, rejected_below, .. } = BATCHES[slots.len()];
    let mut word = generator.next_u64();
    while word.wrapping_mul(product) < rejected_below {
        core::hint::cold_path();
        word = generator.next_u64();
    }
    for (place, last) in out.iter_mut().zip((0..slots.len()).rev()) {
        let wide = u128::from(word) * (last as u128 + 1);
        let (pick, moved) = ((wide >> 64) as usize, slots[last]);
        let entry = core::mem::replace(&mut slots[pick], moved);
        (slots[last], word, *place) = (entry, wide as u64, convert(entry.into()));
    }
}
