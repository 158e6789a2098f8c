use super::weights::Column;
use super::{NONE, Played, Weights};
use crate::Error;
use crate::ratio::share;
use alloc::boxed::Box;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use dashu_int::UBig;
use rand_core::Rng;

const MAX_ROLLS: u32 = 1000;
/// Up to this many entries and rolls, the odds for every set to avoid are worked out at load.
const TABULATED: (usize, u32) = (8, 16);
/// With unlimited rolls, the tries before the avoided entries are skipped by arithmetic.
const QUICK_TRIES: u32 = 8;

/// Weights, and how often to roll them while avoiding some entries.
#[derive(Clone, Debug)]
pub struct Rerolls {
    pub(crate) weights: Weights,
    pub(crate) rolls: Option<u32>,
    /// Indexed by the set to avoid, as a bit mask. Empty for large tables.
    tabulated: Box<[Weights]>,
    /// Their columns again, side by side, to save following a pointer.
    columns: Box<[[Column; TABULATED.0]]>,
    /// The weight before each entry, and then the total. Only for unlimited rolls.
    offsets: Box<[u128]>,
}

impl Rerolls {
    /// Roll number `rolls` stands whatever it is. With `None`, an avoided entry never comes.
    pub fn new(weights: Weights, rolls: Option<u32>) -> Result<Self, Error> {
        if let Some(rolls) = rolls.filter(|rolls| !(1..=MAX_ROLLS).contains(rolls)) {
            let problem = format!(
                "rolls = {rolls} is outside 1 to {MAX_ROLLS}; leave it out to roll until it works"
            );
            return Err(Error::at("rolls", problem));
        }
        let mut offsets = Vec::new();
        if rolls.is_none() {
            if u128::try_from(&weights.total).is_err() {
                let problem = "these amounts need over 38 digits; round them, or set rolls";
                return Err(Error::at("items", problem));
            }
            offsets.push(0);
            for (entry, weight) in weights.exact.iter().enumerate() {
                offsets.push(offsets[entry] + u128::try_from(weight).expect("below the total"));
            }
        }
        let entries = weights.exact.len();
        let small = entries <= TABULATED.0 && rolls.unwrap_or(1) <= TABULATED.1;
        let sets = if small { 1 << entries } else { 0 };
        let tabulated: Box<[Weights]> = (0..sets)
            .map(|avoided| Weights::with_columns(tabulate(&weights, rolls, avoided), TABULATED.0))
            .collect();
        let columns =
            tabulated.iter().map(|weights| core::array::from_fn(|n| weights.columns[n])).collect();
        Ok(Self { weights, rolls, tabulated, columns, offsets: offsets.into() })
    }

    /// With h the avoided share and r rolls, an avoided entry's share is scaled by h^(r-1), and any
    /// other's by 1 + h + ... + h^(r-1).
    pub fn scales(h: f64, rolls: u32) -> (f64, f64) {
        (1..rolls).fold((1.0, 1.0), |(kept, fresh), _| (kept * h, fresh + kept * h))
    }

    pub(super) fn options(&self, avoid: &[u32]) -> impl Iterator<Item = (usize, f64)> + use<'_> {
        let Weights { exact, total, .. } = &self.weights;
        let mut avoided = vec![false; exact.len()];
        for &e in avoid.iter().filter(|&&entry| entry != NONE) {
            avoided[e as usize] = true;
        }
        let weight: UBig = exact.iter().zip(&avoided).filter(|(_, a)| **a).map(|(w, _)| w).sum();
        let h = share(&weight, total);
        let (kept, fresh) = match self.rolls {
            Some(rolls) => {
                let (kept, fresh) = Self::scales(h, rolls);
                (Some(kept), fresh)
            }
            None => (None, 1.0 / share(&(total - weight), total)),
        };
        self.weights.options().filter_map(move |(entry, share)| {
            Some((entry, share * if avoided[entry] { kept? } else { fresh }))
        })
    }

    #[inline(always)]
    pub(super) fn play(&self, avoid: &[u32], dice: &mut Played<impl Rng>) -> usize {
        if self.columns.is_empty() {
            return self.reroll(avoid, dice);
        }
        // NONE lands on bit 31, outside the mask.
        let set = avoid.iter().fold(0u32, |set, entry| set | 1 << (entry & 31)) as usize
            & (self.columns.len() - 1);
        let roll = dice.bits(16) as u32;
        let number = roll as usize % TABULATED.0;
        self.columns[set][number].entry(roll, || self.tabulated[set].settle_tie(number, dice))
    }

    #[inline(always)]
    fn reroll(&self, avoid: &[u32], dice: &mut Played<impl Rng>) -> usize {
        for roll in 1..=self.rolls.unwrap_or(QUICK_TRIES) {
            let entry = self.weights.play(dice);
            if Some(roll) == self.rolls || !avoid.contains(&(entry as u32)) {
                return entry;
            }
        }
        let allowed = self.allowed_before(self.weights.exact.len(), avoid);
        self.allowed_at(dice.below_wide(allowed), avoid)
    }

    fn allowed_before(&self, end: usize, avoid: &[u32]) -> u128 {
        let skipped = avoid.iter().map(|&entry| entry as usize).filter(|&entry| entry < end);
        self.offsets[end] - skipped.map(|e| self.offsets[e + 1] - self.offsets[e]).sum::<u128>()
    }

    /// The entry at `roll`, with the allowed entries laid end to end.
    fn allowed_at(&self, roll: u128, avoid: &[u32]) -> usize {
        let (mut low, mut high) = (0, self.weights.exact.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.allowed_before(middle, avoid) <= roll {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}

/// The outcome of all the rolls together, as one exact set of weights.
fn tabulate(weights: &Weights, rolls: Option<u32>, avoided: usize) -> Vec<UBig> {
    let is_avoided = |entry: usize| avoided >> entry & 1 == 1;
    let entries = || weights.exact.iter().enumerate();
    let weight: UBig = entries().filter(|&(entry, _)| is_avoided(entry)).map(|(_, w)| w).sum();
    // A set that leaves nothing to draw is never asked for, but needs some odds all the same.
    let mut kept = UBig::from(rolls.is_some() || weight == weights.total);
    let mut fresh = UBig::ONE;
    for _ in 1..rolls.unwrap_or(1) {
        kept *= &weight;
        fresh = fresh * &weights.total + &kept;
    }
    let scaled = entries().map(|(entry, w)| w * if is_avoided(entry) { &kept } else { &fresh });
    scaled.collect()
}
