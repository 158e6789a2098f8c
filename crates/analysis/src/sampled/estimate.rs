//! Answers by simulation, for when the chain is too big. The seed is fixed, so they repeat.

use super::histogram::Histogram;
use super::{CHUNK, Meter, Reading, Samples, WARM_UP, share};
use crate::source::{Game, Sampler};
use crate::{Answer, Model};
use fairdraw::dice::Played;
use fairdraw::{Dice, Seed};
use fairdraw_spec::question::{Quantity, Question, Statistic};
use rayon::prelude::*;
use std::sync::Arc;

const BATCHES: u64 = 64;
/// The rolls that a batch aims for.
const BATCH_ROLLS: usize = 150_000;
const MAX_BATCH_GAMES: usize = 4096;
/// A game or a drought that is not over by now is given up on.
const MAX_GAME_ROLLS: usize = 2_000_000;

fn batches<T: Send>(play: impl Fn(Seed) -> T + Send + Sync) -> impl ParallelIterator<Item = T> {
    (0..BATCHES)
        .into_par_iter()
        .map(move |batch| play(Seed::from(0).stream("estimate").numbered(batch)))
}

/// The marks of one game, roll by roll, made `chunk` at a time.
fn rolls<'a>(game: &'a mut dyn Game, chunk: usize) -> impl Iterator<Item = u32> + 'a {
    let (mut buffer, mut next) = (vec![0; chunk], chunk);
    std::iter::repeat_with(move || {
        if next == chunk {
            game.fill(&mut buffer);
            next = 0;
        }
        next += 1;
        buffer[next - 1]
    })
}

impl Model {
    /// From a tenth of the games, for a report that shows many such figures.
    pub(crate) fn rough_estimate(&self, statistic: Statistic, quantity: &Quantity) -> Answer {
        self.sampled_figure(statistic, quantity, BATCH_ROLLS / 10)
    }

    fn sampled_figure(&self, statistic: Statistic, quantity: &Quantity, rolls: usize) -> Answer {
        if Samples::cannot_show(statistic) {
            return Answer::UNKNOWN;
        }
        let sample = || self.sample(quantity, rolls).map(Arc::new);
        let samples = self.samples.get((quantity.clone(), rolls), sample);
        samples.map_or(Answer::UNKNOWN, |samples| samples.figure(statistic))
    }

    pub(crate) fn estimate(&self, question: &Question) -> Answer {
        match question {
            Question::Rate(set, after) => {
                let (sets, masks) = Self::after_bits(set, after);
                let follows =
                    |past: &[u32]| past.iter().zip(&masks).all(|(mark, mask)| mark & mask == *mask);
                let judge = |last: &[u32]| follows(last).then(|| last[masks.len()] & 1 == 1);
                self.share_of_windows(&self.bits(&sets), masks.len() + 1, judge)
            }
            Question::Repeat => {
                self.share_of_windows(&self.identity(), 2, |pair| Some(pair[0] == pair[1]))
            }
            Question::Of(statistic, quantity) => {
                self.sampled_figure(*statistic, quantity, BATCH_ROLLS)
            }
        }
    }

    /// Among the windows of draws that `judge` gives a verdict on, the share that pass.
    fn share_of_windows(
        &self,
        view: &[(usize, u32)],
        width: usize,
        judge: impl Fn(&[u32]) -> Option<bool> + Sync,
    ) -> Answer {
        let (sampler, per_unit) = (self.sampler(view), self.rolls() as usize);
        let batch = |seed: Seed| {
            let mut marks =
                vec![0; (WARM_UP + BATCH_ROLLS).max(100 * per_unit).next_multiple_of(per_unit)];
            sampler.game(seed).fill(&mut marks);
            let units = marks.chunks(per_unit).skip(WARM_UP / per_unit);
            let units: Vec<u32> =
                units.map(|unit| unit.iter().fold(0, |all, mark| all | mark)).collect();
            let verdicts = units.windows(width).filter_map(&judge);
            verdicts.fold((0.0, 0.0), |(hits, all), hit| (hits + f64::from(hit), all + 1.0))
        };
        share(&batches(batch).collect::<Vec<_>>())
    }

    fn sample(&self, quantity: &Quantity, batch_rolls: usize) -> Option<Samples> {
        let meter = Meter::new(self, quantity).ok()?;
        let sampler = self.sampler(&meter.view);
        if meter.is_long_run() {
            let samples =
                Samples(batches(|seed| long_game(&meter, &sampler, seed)).collect::<Option<_>>()?);
            return Some(samples)
                .filter(|samples| samples.0.iter().all(|batch| batch.iter().next().is_some()));
        }
        // The number of games is fixed beforehand, since stopping at a budget would favour short ones.
        let (_, pilot) = short_games(&meter, &sampler, Seed::from(0), 4, 16)?;
        let (games, chunk) =
            ((4 * batch_rolls / pilot).clamp(1, MAX_BATCH_GAMES), (pilot / 16).clamp(4, CHUNK));
        let batch =
            |seed| short_games(&meter, &sampler, seed, games, chunk).map(|(values, _)| values);
        batches(batch).collect::<Option<_>>().map(Samples)
    }
}

/// Every drought or streak that begins within the batch, followed to its end.
fn long_game(meter: &Meter, sampler: &Sampler, seed: Seed) -> Option<Histogram> {
    let (mut game, mut reading, mut values) =
        (sampler.game(seed), Reading::default(), Histogram::default());
    // The one under way when counting starts is likelier to be long, so it is left out.
    let mut counting = false;
    for (roll, mark) in rolls(&mut *game, CHUNK).take(MAX_GAME_ROLLS).enumerate() {
        let Some(value) = meter.feed(&mut reading, mark, |_| 0) else { continue };
        if counting {
            values.add(value);
        }
        counting = roll >= WARM_UP;
        if roll >= WARM_UP + BATCH_ROLLS {
            return Some(values);
        }
    }
    None
}

/// One value from each game, and the rolls that they took.
fn short_games(
    meter: &Meter,
    sampler: &Sampler,
    seed: Seed,
    games: usize,
    chunk: usize,
) -> Option<(Histogram, usize)> {
    let (mut game, mut dice) =
        (sampler.game(seed), Played::new(seed.stream("quantities").generator()));
    let (mut values, mut rolled) = (Histogram::default(), 0);
    for _ in 0..games {
        game.restart();
        let mut reading = Reading::default();
        values.add(rolls(&mut *game, chunk).take(MAX_GAME_ROLLS).find_map(|mark| {
            rolled += 1;
            meter.feed(&mut reading, mark, |(least, most)| {
                least + dice.below((most - least + 1) as u64) as i64
            })
        })?);
    }
    Some((values, rolled))
}
