//! Figures counted from real draws, with intervals.
//!
//! The draws come in batches that are fixed by the seed alone, so the number of cores changes
//! nothing. No game is in two batches. Intervals come from how the batches differ, which allows for
//! draws that depend on each other.

mod counts;
mod estimate;
mod histogram;
mod meter;
mod warm_up;

pub use counts::{Counts, Layout, Probe};
pub use histogram::{Histogram, Samples};
pub use meter::{Meter, Reading};
pub use warm_up::play_warm_up;

use crate::Answer;

/// Something that was never seen could be expected this often, and still be missed 1 time in 40.
const UNSEEN_CASES: f64 = 3.7;
/// Draws made at a time.
const CHUNK: usize = 4096;

/// The positions of the bits that are set.
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}

/// Half the width of a 95% interval, from each batch's part of the error. There are 32 or more.
fn margin(errors: impl ExactSizeIterator<Item = f64>) -> f64 {
    let batches = errors.len() as f64;
    // Student's t for a 97% interval, with 31 and with 63 degrees of freedom. The batches are only
    // roughly normal, and the t for 95% held just 94.8% of true rates.
    let t = if batches < 64.0 { 2.2746 } else { 2.2204 };
    t * (errors.map(|error| error * error).sum::<f64>() * batches / (batches - 1.0)).sqrt()
}

/// The sum of the batches' first numbers over the sum of their second.
pub fn ratio(batches: &[(f64, f64)]) -> Answer {
    let (top, bottom) =
        batches.iter().fold((0.0, 0.0), |sum, batch| (sum.0 + batch.0, sum.1 + batch.1));
    if bottom == 0.0 {
        return Answer::UNKNOWN;
    }
    let value = top / bottom;
    let margin = margin(batches.iter().map(|(top, part)| (top - value * part) / bottom));
    Answer::simulated(value, [value - margin, value + margin])
}

/// A [`ratio`] that leaves room for a few cases that were not seen, each up to `reach` away.
fn mean(batches: &[(f64, f64)], reach: f64) -> Answer {
    let Answer { value: Some(value), interval: Some([_, high]), .. } = ratio(batches) else {
        return Answer::UNKNOWN;
    };
    let trials: f64 = batches.iter().map(|batch| batch.1).sum();
    let margin = (high - value).hypot(UNSEEN_CASES * reach / trials);
    Answer::simulated(value, [value - margin, value + margin])
}

/// A [`mean`] that is a chance.
pub fn share(batches: &[(f64, f64)]) -> Answer {
    let hits: f64 = batches.iter().map(|batch| batch.0).sum();
    let trials: f64 = batches.iter().map(|batch| batch.1).sum();
    // Each batch also ends somewhere inside a bag or a cycle, which can be worth one draw.
    let ends = (batches.len() as f64).min(hits.min(trials - hits)).sqrt();
    mean(batches, (ends / UNSEEN_CASES).max(1.0)).map(|chance| chance.clamp(0.0, 1.0))
}
