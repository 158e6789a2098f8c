//! The long-run rates of a history with unlimited rolls, in closed form.

use crate::Budget;

/// The steps that one item takes for each place in the window.
const CELL_COST: usize = 20;

/// The latest `window + 1` draws are a set whose long-run chance is in proportion to the product
/// of its weights, as in a first-in-first-out cache. An item's rate is its chance of being in that
/// set, over the set's size. Nothing is subtracted, so the error is a few roundings for each item.
pub(super) fn rates_without_repeats(
    shares: &[f64],
    window: usize,
    budget: &Budget,
) -> Option<Vec<f64>> {
    let size = window + 1;
    // Two shares this faint have a product that is lost.
    let is_faint = shares.iter().any(|&share| share > 0.0 && share < 1e-140);
    if is_faint || budget.afford(shares.len().saturating_mul(size * CELL_COST)).is_err() {
        return None;
    }
    // Row i holds e(k + 1) / e(k), where e(k) sums the products of k of the shares after i.
    let mut ratios = vec![vec![0.0; size]];
    for &share in shares[1..].iter().rev() {
        let after = &ratios[ratios.len() - 1];
        let ratio = |k: usize| match k {
            _ if share == 0.0 => after[k],
            0 => after[0] + share,
            _ => (after[k] + share) * after[k - 1] / (after[k - 1] + share),
        };
        ratios.push((0..size).map(ratio).collect());
    }
    // The chance that k members of the set are still to be found.
    let mut wanting = vec![0.0; size + 1];
    wanting[size] = 1.0;
    let rate = |(&share, after): (&f64, &Vec<f64>)| {
        let mut member = 0.0;
        for k in (1..=size).filter(|_| share > 0.0) {
            let part = wanting[k] / (share + after[k - 1]);
            wanting[k] = part * after[k - 1];
            wanting[k - 1] += part * share;
            member += part * share;
        }
        member / size as f64
    };
    Some(shares.iter().zip(ratios.iter().rev()).map(rate).collect())
}
