//! Intervals from how batches of draws differ, which allows for draws that depend on each other.

use crate::Answer;
use statrs::distribution::{ContinuousCDF, StudentsT};
use std::sync::LazyLock;

/// Something that was never seen could be expected this often, and still be missed 1 time in 40.
const UNSEEN_CASES: f64 = 3.7;
/// The batches are only roughly normal, and Student's t for 95% held just 94.8% of true rates.
const LEVEL: f64 = 0.97;

/// Student's t for 32 batches and for 64. It errs on the wide side for any number above each.
static T: LazyLock<[f64; 2]> = LazyLock::new(|| {
    [31.0, 63.0].map(|freedom| {
        let t = StudentsT::new(0.0, 1.0, freedom).expect("the parameters are positive");
        t.inverse_cdf(LEVEL.midpoint(1.0))
    })
});

/// Half the width of a 95% interval, from each batch's part of the error. There are 32 or more.
pub fn margin(errors: impl ExactSizeIterator<Item = f64>) -> f64 {
    let batches = errors.len() as f64;
    let t = T[usize::from(batches >= 64.0)];
    t * (errors.map(|error| error * error).sum::<f64>() * batches / (batches - 1.0)).sqrt()
}

/// The sum of the batches' first numbers over the sum of their second.
pub fn ratio(batches: &[(f64, f64)]) -> Answer {
    let top: f64 = batches.iter().map(|batch| batch.0).sum();
    let bottom: f64 = batches.iter().map(|batch| batch.1).sum();
    if bottom == 0.0 {
        return Answer::UNKNOWN;
    }
    let value = top / bottom;
    let margin = margin(batches.iter().map(|(top, part)| (top - value * part) / bottom));
    Answer::simulated(value, [value - margin, value + margin])
}

/// A [`ratio`] that leaves room for a few cases that were not seen, each up to `reach` away.
pub fn mean(batches: &[(f64, f64)], reach: f64) -> Answer {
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
