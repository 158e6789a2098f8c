//! Figures counted from real draws, with intervals.
//!
//! The draws come in batches that are fixed by the seed alone, so the number of cores changes
//! nothing. No game is in two batches. Long-run figures come from `long_games`, whether for one
//! question or for a whole picture, and the others from many games that are played from the start.

pub mod level;

mod counts;
mod estimate;
mod histogram;
mod interval;
mod long_games;
mod meter;
mod precision;
mod runs;
mod warm_up;

pub use counts::{Counts, Layout, Probe};
pub use histogram::{Histogram, Samples};
pub use interval::{ratio, share};
pub use meter::{Meter, Reading};
pub use warm_up::play_warm_up;

use super::Cache;
use super::model::Labelling;
use super::source::Game;
use fairdraw_spec::question::Quantity;
use std::sync::Arc;

/// Draws made at a time.
const CHUNK: usize = 4096;

#[derive(Default)]
pub struct Caches {
    /// By the rolls in each batch, too.
    samples: Cache<(Quantity, usize), Option<Arc<Samples>>>,
    /// The draws or drops that a few trial games took.
    pilots: Cache<Quantity, Option<usize>>,
    /// By the games in each batch. Where one is very long, more rolls buy no more of them.
    batches: Cache<(Quantity, usize), Option<Vec<Histogram>>>,
    warm_ups: Cache<Labelling, Option<usize>>,
}

/// The positions of the bits that are set.
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}

/// The labels of each draw or drop of one game, made `chunk` at a time.
fn units<'a>(game: &'a mut dyn Game, chunk: usize) -> impl Iterator<Item = u32> + 'a {
    let mut buffer = vec![0; chunk];
    let mut next = chunk;
    std::iter::repeat_with(move || {
        if next == chunk {
            game.fill_units(&mut buffer);
            next = 0;
        }
        next += 1;
        buffer[next - 1]
    })
}
