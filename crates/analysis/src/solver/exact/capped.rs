//! One split of a total that only rises, with all the totals above that value kept as one.
//!
//! It works backward: row s holds the chances of each total in the units to come from state s.

use super::Split;
use super::generating::Move;

/// The additions that [`capped_split`] takes.
pub fn capped_cost(moves: &[Move], units: u64, value: i64) -> f64 {
    moves.len() as f64 * units as f64 * (value as f64 + 6.0)
}

/// Of `units` moves from state 0. The moves are in the order of their states, and none subtracts.
pub fn capped_split(moves: &[Move], states: usize, units: u64, value: usize) -> Split {
    let width = value + 2;
    let rows = Vec::from_iter(moves.chunk_by(|one, other| one.from == other.from));
    let mut later = vec![0.0; states * width];
    later.iter_mut().step_by(width).for_each(|nothing_more| *nothing_more = 1.0);
    let mut now = later.clone();
    for _ in 0..units {
        for (totals, moves) in now.chunks_exact_mut(width).zip(&rows) {
            totals.fill(0.0);
            for &Move { to, adds, chance, .. } in *moves {
                let adds = (adds as usize).min(width - 1);
                let (kept, over) = later[to * width..][..width].split_at(width - adds);
                for (total, more) in totals[adds..].iter_mut().zip(kept) {
                    *total += chance * more;
                }
                totals[width - 1] += chance * over.iter().sum::<f64>();
            }
        }
        std::mem::swap(&mut now, &mut later);
    }
    Split {
        below: later[..value].iter().sum::<f64>() + 0.0,
        at: later[value],
        above: later[value + 1],
    }
}
