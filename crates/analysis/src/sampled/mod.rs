//! Figures counted from real draws, with intervals.
//!
//! The draws come in batches that are fixed by the seed alone, so the number of cores changes
//! nothing. Intervals come from how the batches differ, which allows for draws that depend on
//! each other.

mod counts;
mod estimate;
mod histogram;
mod meter;

pub use counts::{Counts, Layout, Probe};
pub use histogram::{Histogram, Samples};
pub use meter::{Meter, Reading};

use crate::Answer;

/// Draws thrown away before the long run is counted.
pub const WARM_UP: usize = 4096;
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
    // Student's t at 97.5%, for 31 and for 63 degrees of freedom.
    let t = if batches < 64.0 { 2.0395 } else { 1.9983 };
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

/// A [`ratio`] that is a chance. Seeing something never, or always, leaves room for 3.7 cases.
pub fn share(batches: &[(f64, f64)]) -> Answer {
    let Answer { value: Some(value), interval: Some([low, high]), .. } = ratio(batches) else {
        return Answer::UNKNOWN;
    };
    let trials: f64 = batches.iter().map(|batch| batch.1).sum();
    // Each batch also ends somewhere inside a bag or a cycle, which can be worth one draw.
    let least =
        3.7f64.max((batches.len() as f64).min(value.min(1.0 - value) * trials).sqrt()) / trials;
    Answer::simulated(value, [low.min(value - least).max(0.0), high.max(value + least).min(1.0)])
}
