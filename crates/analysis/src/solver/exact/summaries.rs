//! What a [`Total`](super::Total) keeps of the totals with which a state is reached.

use super::listed::Listed;
use super::passage::NEGLIGIBLE;
use super::sparse::Sparse;
use crate::solver::chain::{Exact, TooBig};

/// The most totals that one state can be reached with.
pub const MAX_WIDTH: i64 = 4_000_000;

/// What one step adds: `step` times a number from `least` to `most`, all equally likely.
#[derive(Clone, Copy)]
pub struct Addend {
    pub step: i64,
    pub least: i64,
    pub most: i64,
}

impl Addend {
    pub const ZERO: Self = Self { step: 0, least: 1, most: 1 };

    fn ways(self) -> i64 {
        self.most - self.least + 1
    }

    /// The lowest that it can be, and the highest.
    fn ends(self) -> (i64, i64) {
        let [first, last] = [self.step * self.least, self.step * self.most];
        (first.min(last), first.max(last))
    }

    fn values(self) -> impl Iterator<Item = i64> {
        (self.least..=self.most).map(move |times| self.step * times)
    }
}

pub trait Summary: Sized {
    fn nothing_yet() -> Self;
    /// Adds in `from`, scaled by `chance` and moved by `addend`.
    fn mix(into: &mut Option<Self>, from: &Self, chance: f64, addend: Addend) -> Exact<()>;

    /// The additions that mixing this in takes.
    fn cost(&self, _addend: Addend) -> u64 {
        0
    }
}

pub struct Moments {
    chance: f64,
    pub mean: f64,
    pub variance: f64,
}

impl Summary for Moments {
    fn nothing_yet() -> Self {
        Self { chance: 1.0, mean: 0.0, variance: 0.0 }
    }

    fn mix(into: &mut Option<Self>, from: &Self, chance: f64, addend: Addend) -> Exact<()> {
        let chance = from.chance * chance;
        if chance <= NEGLIGIBLE {
            return Ok(());
        }
        let step = addend.step as f64;
        let ways = addend.ways() as f64;
        let mean = from.mean + step * (addend.least + addend.most) as f64 / 2.0;
        let variance = from.variance + step * step * (ways * ways - 1.0) / 12.0;
        let all = into.get_or_insert(Self { chance: 0.0, mean, variance });
        let old = all.chance / (all.chance + chance);
        let new = chance / (all.chance + chance);
        all.variance = old * all.variance + new * variance + old * new * (mean - all.mean).powi(2);
        // Starting from the likelier side keeps the digits of a mean that is close to 0.
        let shift = mean - all.mean;
        all.mean = if new <= old { all.mean + new * shift } else { mean - old * shift };
        all.chance += chance;
        Ok(())
    }
}

/// The least and the most.
impl Summary for (f64, f64) {
    fn nothing_yet() -> Self {
        (0.0, 0.0)
    }

    fn mix(into: &mut Option<Self>, from: &Self, _: f64, addend: Addend) -> Exact<()> {
        let (low, high) = addend.ends();
        let moved = (from.0 + low as f64, from.1 + high as f64);
        *into = Some(into.map_or(moved, |all| (all.0.min(moved.0), all.1.max(moved.1))));
        Ok(())
    }
}

impl Summary for Listed {
    fn nothing_yet() -> Self {
        Self { least: 0, chances: vec![1.0], range: None }
    }

    fn mix(into: &mut Option<Self>, from: &Self, chance: f64, addend: Addend) -> Exact<()> {
        let counts = |&value: &f64| value * chance > NEGLIGIBLE;
        let (Some(first), Some(last)) =
            (from.chances.iter().position(counts), from.chances.iter().rposition(counts))
        else {
            return Ok(());
        };
        let source = &from.chances[first..=last];
        let (lowest, highest) = addend.ends();
        let base = from.least + first as i64;
        let start = base.checked_add(lowest).ok_or(TooBig)?;
        let end = base
            .checked_add(highest)
            .and_then(|last| last.checked_add(source.len() as i64))
            .ok_or(TooBig)?;
        let all =
            into.get_or_insert_with(|| Self { least: start, chances: Vec::new(), range: None });
        let low = all.least.min(start);
        if end.max(all.least + all.chances.len() as i64).abs_diff(low) > MAX_WIDTH as u64 {
            return Err(TooBig);
        }
        all.chances.splice(..0, std::iter::repeat_n(0.0, (all.least - low) as usize));
        all.chances.resize(all.chances.len().max((end - low) as usize), 0.0);
        all.least = low;
        let each = chance / addend.ways() as f64;
        for added in addend.values() {
            for (sum, value) in all.chances[(base + added - low) as usize..].iter_mut().zip(source)
            {
                *sum += value * each;
            }
        }
        Ok(())
    }

    fn cost(&self, addend: Addend) -> u64 {
        let spread = addend.ends().1.unsigned_abs().min(MAX_WIDTH as u64);
        100 + spread + (self.chances.len() as u64).saturating_mul(addend.ways() as u64).min(1 << 40)
    }
}

impl Summary for Sparse {
    fn nothing_yet() -> Self {
        Self([(0, 1.0)].into())
    }

    fn mix(into: &mut Option<Self>, from: &Self, chance: f64, addend: Addend) -> Exact<()> {
        let each = chance / addend.ways() as f64;
        for (&total, &own) in from.0.iter().filter(|(_, own)| *own * each > NEGLIGIBLE) {
            let all = &mut into.get_or_insert_default().0;
            for added in addend.values() {
                *all.entry(total.checked_add(added).ok_or(TooBig)?).or_default() += own * each;
            }
        }
        Ok(())
    }

    fn cost(&self, addend: Addend) -> u64 {
        const ENTRY_COST: u64 = 200;
        (ENTRY_COST * self.0.len() as u64).saturating_mul(addend.ways() as u64).min(1 << 40)
    }
}

/// A 1 for each total that is possible, however unlikely.
pub struct Possible(pub Listed);

impl Summary for Possible {
    fn nothing_yet() -> Self {
        Self(Listed::nothing_yet())
    }

    fn mix(into: &mut Option<Self>, from: &Self, _: f64, addend: Addend) -> Exact<()> {
        let mut totals = into.take().map(|possible| possible.0);
        Listed::mix(&mut totals, &from.0, 1.0, addend)?;
        for chance in totals.iter_mut().flat_map(|totals| &mut totals.chances) {
            *chance = f64::from(*chance > 0.0);
        }
        *into = totals.map(Self);
        Ok(())
    }

    fn cost(&self, addend: Addend) -> u64 {
        2 * self.0.cost(addend)
    }
}
