//! Finds where a chain settles by moving it on, round after round.

use super::{Exact, FAINT, TooBig};
use crate::Budget;

/// Iteration ends when no entry can be further off than this, relatively.
const TOLERANCE: f64 = 1e-12;
/// The rounds over which it is seen how fast the changes shrink.
const SPAN: usize = 8;
const MAX_ROUNDS: usize = 5000;

/// One entry, as each of two starts has it.
///
/// Parts of a chain that barely touch keep whatever they start with, and seem to have settled. So
/// two starts must lead to the same end.
pub type Pair = [f64; 2];

/// Repeats `carry`, which takes `cost` steps to move `size` entries on, until the change that all
/// the rounds to come would make is within tolerance.
pub fn iterate(
    size: usize,
    cost: usize,
    budget: &Budget,
    mut carry: impl FnMut(&[Pair], &mut Vec<Pair>),
) -> Exact<Vec<f64>> {
    let tilted = |place: usize| 1.0 + 1e-2 * (place as f64 * 0.618).fract();
    let tilted_total: f64 = (0..size).map(tilted).sum();
    let start = |place: usize| [1.0 / size as f64, tilted(place) / tilted_total];
    let mut flows = Vec::from_iter((0..size).map(start));
    let mut arriving = Vec::new();
    let mut changes = Vec::new();
    for round in 0..(budget.steps() / cost * 3 / 2).min(MAX_ROUNDS) {
        budget.spend(cost);
        carry(&flows, &mut arriving);
        let change = move_towards(&arriving, &mut flows);
        changes.push(change);
        let shrinks = round.checked_sub(SPAN).map_or(1.0, |earlier| change / changes[earlier]);
        if change < 4e-15 || change * SPAN as f64 <= TOLERANCE * (1.0 - shrinks) {
            return flows.into_iter().map(agreed).collect();
        }
    }
    Err(TooBig)
}

/// Returns the largest relative change.
fn move_towards(arriving: &[Pair], flows: &mut [Pair]) -> f64 {
    let mut changes = [0.0; 2];
    for (flows, arriving) in flows.iter_mut().zip(arriving) {
        for ((flow, arriving), largest) in flows.iter_mut().zip(arriving).zip(&mut changes) {
            // Keeping a tenth stops a periodic chain from going round for ever.
            let next = 0.1 * *flow + 0.9 * arriving;
            let change = (next - *flow).abs() / (next + 1e-300);
            // Unlike `max`, this is one instruction.
            *largest = if change > *largest { change } else { *largest };
            *flow = next;
        }
    }
    changes[0].max(changes[1])
}

fn agreed([even, tilted]: Pair) -> Exact<f64> {
    if (even - tilted).abs() <= 10.0 * TOLERANCE * even + FAINT { Ok(even) } else { Err(TooBig) }
}
