//! The played dice on chosen words. A bias of one part in 2^64 shows here, and in no sample.

use fairdraw::dice::{Played, Weights};
use fairdraw::rand_core::{Infallible, TryRng};
use fairdraw::*;
use std::sync::Arc;

/// A generator that gives these words, and panics if it is asked for more.
struct Words(std::vec::IntoIter<u64>);

impl TryRng for Words {
    type Error = Infallible;

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.next().expect("the dice read too much"))
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("the dice read whole words")
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
        unreachable!("the dice read whole words")
    }
}

fn words(words: impl IntoIterator<Item = u64>) -> Words {
    Words(Vec::from_iter(words).into_iter())
}

/// Dice whose first roll of this width is `first`, and whose later rolls are `then`.
fn dice(bits: u32, first: u64, then: u64) -> Played<Words> {
    Played::new(match bits {
        64 => words([first, then]),
        _ => words([first | then << bits]),
    })
}

/// What `below(n)` makes of one roll, or `None` if it rolls again.
fn below(n: u64, bits: u32, roll: u64) -> Option<u64> {
    let highest = u64::MAX >> (64 - bits);
    let [a, b] = [highest, highest / 2].map(|then| dice(bits, roll, then).below(n));
    (a == b).then_some(a)
}

#[test]
fn below_gives_each_value_to_as_many_16_bit_rolls() {
    for n in [3, 7, 1000, 1023, 1024] {
        let mut counts = vec![0; n as usize];
        for value in (0..1 << 16).filter_map(|roll| below(n, 16, roll)) {
            counts[value as usize] += 1;
        }
        assert_eq!(counts, vec![(1 << 16) / n; n as usize]);
    }
}

#[test]
fn below_gives_each_value_to_as_many_wide_rolls() {
    for (bits, n) in [(32, 60_000_001), (32, 3 << 24), (64, (1 << 60) + 12_345), (64, 3 << 62)] {
        let rolls = 1u128 << bits;
        let first_roll = |value: u64| (u128::from(value) * rolls).div_ceil(n.into());
        for value in (0..500).chain(n - 500..n) {
            let own = first_roll(value)..first_roll(value + 1);
            let given = own.filter(|&roll| below(n, bits, roll as u64) == Some(value));
            assert_eq!(given.count() as u128, rolls / u128::from(n), "{value} of {n}");
        }
    }
}

#[test]
fn a_chance_finer_than_one_roll_is_exact() {
    // A roll has 16 bits, so the first entry comes only through a tie, which reads 18 more.
    const TOTAL: u64 = 200_000;
    const TIE_BITS: u32 = 18;
    let (_, weights) = Weights::split([(0, 1), (1, TOTAL - 1)]).unwrap();
    let comes = |roll: u64, more: u64| {
        let highest_first = more.reverse_bits() >> (64 - TIE_BITS);
        Played::new(words([roll | highest_first << 16])).choose(&weights) == 0
    };
    let rolls: Vec<u64> = (0..1 << 16).filter(|&roll| comes(roll, 0)).collect();
    let [tie] = rolls[..] else { panic!("{rolls:?}") };
    // One roll in 2^16, and then 2^16 values of TOTAL, is one in TOTAL.
    assert_eq!((0..TOTAL).filter(|&more| comes(tie, more)).count(), 1 << 16);

    // A value past the total decides nothing: the bits after it do.
    let past_total = tie | 0b111 << 16;
    assert_eq!(Played::new(words([past_total])).choose(&weights), 0);
    assert_eq!(Played::new(words([past_total | 1 << 19])).choose(&weights), 1);
}

#[test]
fn a_deck_rejects_the_words_that_would_favour_some_orders() {
    const ORDERS: u128 = 5040;
    let deal = |first: u64, then: u64| -> Vec<i32> {
        let deck = Arc::new(Bag::of(0..7).unwrap());
        Randomizer::with_generator(deck, words([first, then])).take(7).collect()
    };
    let first_word = |order: u128| (order << 64).div_ceil(ORDERS);
    let mut orders = std::collections::HashSet::new();
    for order in 0..ORDERS {
        let word = first_word(order) as u64;
        let next = first_word(order + 1);
        let is_rejected = deal(word, u64::MAX) != deal(word, u64::MAX / 2);
        let words = next - u128::from(word) - u128::from(is_rejected);
        assert_eq!(words, (1 << 64) / ORDERS);
        orders.insert(deal(word + 1, 0));
    }
    assert_eq!(orders.len() as u128, ORDERS);
}
