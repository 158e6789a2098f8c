use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Lump, Lumped, Memory, Prize, Target, Worst};
use crate::save::{Change, ChangeKind, Persist, SavedTable, Sort};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use core::fmt::Debug;

/// Try n since the last hit succeeds with chance C × n: the "pseudo-random distribution" of
/// Warcraft III. C is solved so that hits come at the given rate in the long run.
///
/// ```
/// use fairdraw::{Prd, Randomizer, Ratio};
///
/// let crits = Randomizer::new(Prd::new(Ratio::new(1, 4), true, false)?, 7);
/// assert!((crits.odds()[0] - 0.0847440918523).abs() < 1e-12);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// The rate of hits is right to a relative 1e-12. A draw takes constant time.
#[derive(Clone, Debug)]
pub struct Prd<T> {
    /// The hit, then the miss.
    items: [T; 2],
    rate: f64,
    /// C is `step / whole`.
    step: u64,
    whole: u64,
    /// In analysis, a hit is forced after this many misses.
    cut: u64,
}

impl<T: PartialEq + Debug> Prd<T> {
    /// Gives `hit` at the long-run rate `chance`, which is 0 or at least 1e-9.
    pub fn new(chance: Ratio, hit: T, miss: T) -> Result<Self, Error> {
        chance.check_chance().map_err(|error| error.under("chance"))?;
        if hit == miss {
            return Err(Error::at("miss", format!("hit and miss are both {hit:?}")));
        }
        let rate = chance.to_f64();
        let (step, whole) = if chance == Ratio::ZERO {
            (0, 1)
        } else if chance < Ratio::new(1, 1_000_000_000) {
            return Err(Error::at("chance", "the least chance is 1e-9; use a weighted table"));
        } else {
            as_ratio(solve(rate))
        };
        Ok(Self { items: [hit, miss], rate, step, whole, cut: u64::MAX })
    }
}

/// The mean wait when C = 1/m: the sum over k of (1 - 1/m)(1 - 2/m)...(1 - k/m).
/// Past m = 10^5 this takes Ramanujan's series for it, whose next term is below 1e-15 of the sum.
fn mean_wait(m: f64) -> f64 {
    if m > 1e5 {
        let root = libm::sqrt(FRAC_PI_2 * m);
        return root - 1.0 / 3.0 + root / (12.0 * m) - 4.0 / (135.0 * m) + root / (288.0 * m * m);
    }
    let mut sum = 0.0;
    let mut surviving = 1.0;
    let mut tries = 0.0;
    while surviving > 1e-19 {
        sum += surviving;
        tries += 1.0;
        surviving *= 1.0 - tries / m;
    }
    sum
}

/// 1/C, by bisection. Only exactly rounded operations are used, so every platform agrees.
fn solve(rate: f64) -> f64 {
    let wait = 1.0 / rate;
    let (mut low, mut high) = (wait, wait * wait);
    for _ in 0..56 {
        let middle = (low + high) / 2.0;
        if mean_wait(middle) < wait {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// 1/m with a denominator of at least 44 bits.
fn as_ratio(m: f64) -> (u64, u64) {
    let step = 1 << 44u32.saturating_sub((m as u64).ilog2());
    (step, libm::round(m * step as f64) as u64)
}

impl<T> Prd<T> {
    /// The try on which a hit is certain.
    fn longest_wait(&self) -> Option<u64> {
        (self.step > 0).then(|| self.whole.div_ceil(self.step))
    }

    /// The long-run rates of the hit and the miss.
    fn rates(&self) -> Vec<f64> {
        if self.rate <= 0.99 {
            return vec![self.rate, 1.0 - self.rate];
        }
        // Here the rounding of C shows in the rate of misses, of which there is at most one a hit.
        let misses = (self.whole - self.step) as f64 / self.whole as f64;
        vec![1.0 / (1.0 + misses), misses / (1.0 + misses)]
    }

    /// The chance of k more misses is at most exp(-C k² / 2), which is below 1e-320 at the cut.
    pub(crate) fn cut_tail(&mut self, misses: u64) {
        if let Some(longest) = self.longest_wait().filter(|&tries| tries > 100_000) {
            self.cut = misses + libm::sqrt(1480.0 * longest as f64) as u64;
        }
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.cut != u64::MAX
    }
}

impl<T> Step for Prd<T> {
    type Item = T;
    /// The misses since the last hit.
    type State = u64;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> u64 {
        0
    }

    #[inline(always)]
    fn step(&self, misses: &mut u64, dice: &mut impl Dice) -> usize {
        let chance = self.step.saturating_mul(*misses + 1);
        let hit = dice.chance(if *misses >= self.cut { self.whole } else { chance }, self.whole);
        *misses = if hit { 0 } else { *misses + 1 };
        usize::from(!hit)
    }

    fn canonical(&self, misses: &mut u64) {
        *misses = (self.longest_wait().unwrap_or(1) - 1).min(*misses);
    }

    fn lumped(&self, state: &u64, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, misses: &u64) -> Hints {
        let worst = |n: u64| Worst { drought: n - 1, wait: n.saturating_sub(*misses).max(1) };
        let longest = self.longest_wait().unwrap_or(1);
        let first_try = [self.step, self.whole - self.step];
        let base = self.step as f64 / self.whole as f64;
        let hit =
            Prize { name: 0, better: None, base, ramp: Some((2, base)), certain: Some(longest) };
        Hints {
            prizes: if longest > 1 { vec![hit] } else { Vec::new() },
            shares: Some(vec![self.rate, 1.0 - self.rate]),
            base: Some(first_try.map(|part| part as f64 / self.whole as f64).into()),
            rates: Some(self.rates()),
            comes: Some(first_try.map(|part| part > 0).into()),
            settling: Some(if self.step > 0 { 10.0 / self.rate } else { 0.0 }),
            worst: Some(vec![self.longest_wait().map(worst), None]),
            memory: Some(usize::try_from(longest - 1).map_or(Memory::Long, Memory::Draws)),
            states: longest.min(self.cut) as f64,
            ..Hints::default()
        }
    }
}

impl<T> Lump for Prd<T> {
    fn lump(&self, &misses: &u64, targets: &[Target]) -> (Table<Target>, TableState) {
        let Self { rate, step, whole, cut, .. } = *self;
        let lumped = Prd { items: [targets[0], targets[1]], rate, step, whole, cut };
        (lumped.into(), TableState::Prd(misses))
    }
}

impl<T: Named> Persist for Prd<T> {
    const PROGRESS: Option<Sort> = Some(Sort::Misses);

    fn kind(&self) -> &'static str {
        "prd"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        digest.number(self.step).number(self.whole);
    }

    fn state_shape(&self, _: &mut Digest) {}

    /// The counter, named after the hit, is the misses so far.
    fn save(&self, misses: &u64, saved: &mut SavedTable) {
        saved.counters.insert(self.items[0].name(), misses.cast_signed());
    }

    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<u64, Error> {
        let misses = saved.counts(&self.items[..1])[0];
        if self.longest_wait().is_some_and(|longest| misses >= longest) {
            let text = format!("has {misses} misses, past its longest wait, so it is due");
            changes.push(Change::of(self.items[0].name(), ChangeKind::Due, text));
        }
        Ok(misses)
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        [(self.items[0].name(), 0)].into()
    }

    fn furthest(&self) -> BTreeMap<String, i64> {
        let misses = self.longest_wait().map_or(1, |tries| tries - 1).clamp(1, 1 << 53);
        [(self.items[0].name(), misses.cast_signed())].into()
    }
}
