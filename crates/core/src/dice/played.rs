use super::{Dice, Rerolls, Stock, Urn, Weights};
use rand_core::Rng;

/// Dice that roll a generator. One 64-bit word serves several small rolls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played<R> {
    pub(crate) generator: R,
    /// The unused bits of the latest word, lowest first.
    pub(crate) spare: u64,
    pub(crate) spare_bits: u32,
    /// Whether their randomizer has drawn since what it carries was brought up to date. Here, that
    /// takes no room.
    pub(crate) has_drawn: bool,
}

impl<R: Rng> Played<R> {
    /// Dice on this generator.
    pub fn new(generator: R) -> Self {
        Self { generator, spare: 0, spare_bits: 0, has_drawn: false }
    }

    /// `count` random bits, at most 32.
    #[inline(always)]
    pub(super) fn bits(&mut self, count: u32) -> u64 {
        if self.spare_bits < count {
            self.spare = self.generator.next_u64();
            self.spare_bits = 64;
        }
        let bits = self.spare & ((1 << count) - 1);
        self.spare >>= count;
        self.spare_bits -= count;
        bits
    }

    /// Lemire's method: the high part of `bits × n`, drawn again if the low part is among the
    /// `2^BITS mod n` values that would favour some results.
    #[inline(always)]
    fn below_from<const BITS: u32>(&mut self, n: u64) -> u64 {
        loop {
            let product = self.bits(BITS) * n;
            let low = product & ((1 << BITS) - 1);
            if low >= n || low >= (1 << BITS) % n {
                return product >> BITS;
            }
        }
    }

    #[inline]
    fn below_from_word(&mut self, n: u64) -> u64 {
        loop {
            let product = u128::from(self.generator.next_u64()) * u128::from(n);
            if product as u64 >= n || product as u64 >= n.wrapping_neg() % n {
                return (product >> 64) as u64;
            }
        }
    }

    #[inline]
    pub(super) fn below_wide(&mut self, n: u128) -> u128 {
        loop {
            let (high, low) = (self.generator.next_u64(), self.generator.next_u64());
            let roll = (u128::from(high) << 64 | u128::from(low)) >> n.leading_zeros();
            if roll < n {
                return roll;
            }
        }
    }
}

impl<R: Rng> Dice for Played<R> {
    #[inline(always)]
    fn below(&mut self, n: u64) -> u64 {
        match n {
            ..=0x400 => self.below_from::<16>(n),
            0x401..=0x400_0000 => self.below_from::<32>(n),
            _ => self.below_from_word(n),
        }
    }

    #[inline(always)]
    fn pick(&mut self, total: u64, parts: impl Iterator<Item = u64>) -> usize {
        let roll = self.below(total);
        // Counting, rather than stopping at the part, leaves no branch to mispredict.
        let ends = parts.scan(0u64, |end, part| {
            *end = end.saturating_add(part);
            Some(*end)
        });
        ends.filter(|&end| end <= roll).count()
    }

    #[inline(always)]
    fn choose(&mut self, weights: &Weights) -> usize {
        weights.play(self)
    }

    #[inline]
    fn choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize {
        weights.play_among(is_open, self)
    }

    #[inline(always)]
    fn choose_avoiding(&mut self, rerolls: &Rerolls, avoid: &[u32]) -> usize {
        rerolls.play(avoid, self)
    }

    #[inline(always)]
    fn take(&mut self, stock: &Stock, urn: &mut Urn) -> usize {
        urn.play(stock, self)
    }

    #[inline(always)]
    fn take_in_hand(&mut self, urn: &mut Urn) -> Option<usize> {
        urn.take_in_hand()
    }

    #[inline]
    fn pick_apart(&mut self, stock: &Stock, urn: &Urn, avoid: &[u32]) -> usize {
        urn.entry_apart(stock, avoid, self.below(urn.left_apart(stock, avoid)))
    }

    #[inline]
    fn take_many<O>(
        &mut self,
        stock: &Stock,
        urn: &mut Urn,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        urn.play_many(stock, self, out, convert);
    }
}
