//! Plays games through their warm-up, and shows an observer the draws that follow.

use super::{CHUNK, play_warm_up};
use crate::solver::source::{Game, Sampler};
use crate::{Error, Progress};
use fairdraw::Seed;
use rayon::prelude::*;

/// Counts something along one game.
pub trait Observer: Send {
    /// Plays some draws or drops, one for each place in `room`, which it may write in.
    fn count(&mut self, game: &mut dyn Game, room: &mut [u32]);

    /// May play on, for up to `overtime` draws or drops, to see the end of what is under way.
    fn finish(&mut self, _game: &mut dyn Game, _overtime: u64) {}
}

/// Each game is one batch, so counts are pooled over games as the exact figures are.
pub struct LongGames<'a> {
    pub sampler: Sampler<'a>,
    pub seed: Seed,
    pub games: u64,
    /// The draws or drops that are counted, over all games.
    pub units: u64,
    /// The most rolls in one of them.
    pub rolls: usize,
    pub warm_up: usize,
    pub overtime: u64,
}

impl LongGames<'_> {
    /// `begin` makes each game's observer, and may draw what came just before counting starts.
    pub fn play<O: Observer>(
        &self,
        progress: &Progress,
        begin: impl Fn(&mut dyn Game) -> O + Sync,
    ) -> Result<Vec<O>, Error> {
        progress.begin(self.units);
        let play = |number: u64| {
            let seed = self.seed.numbered(number);
            let mut game = self.sampler.game(seed);
            play_warm_up(&mut *game, self.warm_up, self.rolls, seed);
            let mut observer = begin(&mut *game);

            let units_a_chunk = CHUNK.div_ceil(self.rolls);
            let mut room = vec![0; units_a_chunk];
            let mut left = self.units / self.games + u64::from(number < self.units % self.games);
            while left > 0 {
                let units = left.min(units_a_chunk as u64);
                observer.count(&mut *game, &mut room[..units as usize]);
                progress.advance(units)?;
                left -= units;
            }
            observer.finish(&mut *game, self.overtime);
            Ok(observer)
        };
        (0..self.games).into_par_iter().map(play).collect()
    }
}
