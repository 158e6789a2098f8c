//! Answers by simulation, for when the chain is too big. The seed is fixed, so they repeat.

use super::histogram::Histogram;
use super::{CHUNK, Meter, Reading, Samples, play_warm_up, share};
use crate::solver::source::{Game, Sampler};
use crate::{Answer, Model};
use fairdraw::dice::Played;
use fairdraw::{Dice, Seed};
use fairdraw_spec::question::{Quantity, Question, Statistic};
use rayon::prelude::*;
use std::sync::Arc;

const BATCHES: u64 = 64;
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
        self.sampled_figure(statistic, quantity, self.approach.rolls() / 10)
    }

    fn sampled_figure(&self, statistic: Statistic, quantity: &Quantity, rolls: usize) -> Answer {
        if Samples::cannot_show(statistic) {
            return Answer::UNKNOWN;
        }
        let sample = || self.sample(quantity, rolls).map(Arc::new);
        let samples = self.samples.get((quantity.clone(), rolls), sample);
        samples.map_or(Answer::UNKNOWN, |samples| samples.figure(statistic).if_bounded())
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
                self.sampled_figure(*statistic, quantity, self.approach.rolls())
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
        let Some(warm_up) = self.warm_up(view) else { return Answer::UNKNOWN };
        let (sampler, per_unit) = (self.sampler(view), self.rolls() as usize);
        let rolls =
            self.approach.rolls().max(warm_up).max(100 * per_unit).next_multiple_of(per_unit);
        let batch = |seed: Seed| {
            let (mut game, mut marks) = (sampler.game(seed), vec![0; rolls]);
            play_warm_up(&mut *game, warm_up, per_unit, seed);
            game.fill(&mut marks);
            let units = marks.chunks(per_unit);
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
            let warm_up = self.warm_up(&meter.view)?;
            let counted = self.approach.rolls().max(warm_up);
            let batch = |seed| {
                let mut game = sampler.game(seed);
                play_warm_up(&mut *game, warm_up, self.rolls() as usize, seed);
                long_game(&meter, &mut *game, counted, self.rolls() as usize)
            };
            return batches(batch).collect::<Option<_>>().map(Samples::new);
        }
        // The number of games is fixed beforehand, since stopping at a budget would favour short ones.
        let (_, pilot) = short_games(&meter, &sampler, Seed::from(0), 4, 16)?;
        let (games, chunk) =
            ((4 * batch_rolls / pilot).clamp(1, MAX_BATCH_GAMES), (pilot / 16).clamp(4, CHUNK));
        let batch =
            |seed| short_games(&meter, &sampler, seed, games, chunk).map(|(values, _)| values);
        let samples = batches(batch).collect::<Option<_>>().map(Samples::new)?;
        Some(Samples { jump: meter.jump(), ceiling: meter.ceiling(), ..samples })
    }

    /// Whether an item comes in some simulated game, which shows that it can.
    pub(crate) fn has_been_seen(&self, item: usize) -> bool {
        let sampler = self.sampler(&[(item, 1)]);
        let rolled = self.approach.rolls() / 10;
        batches(|seed| rolls(&mut *sampler.game(seed), CHUNK).take(rolled).any(|mark| mark == 1))
            .any(|came| came)
    }
}

/// Every drought or streak that begins within the next `counted` rolls, followed to its end.
fn long_game(meter: &Meter, game: &mut dyn Game, counted: usize, unit: usize) -> Option<Histogram> {
    let (mut reading, mut values) = (Reading::default(), Histogram::default());
    // The draw or drop at which the one under way began. The first may be partway through a streak.
    let mut began = None;
    let is_counted = |began: usize| (1..=counted / unit).contains(&began);
    for (roll, mark) in rolls(game, CHUNK).take(counted + MAX_GAME_ROLLS).enumerate() {
        let value = meter.feed(&mut reading, mark, |_| 0);
        if (roll + 1) % unit != 0 {
            continue;
        }
        if let Some(value) = value.filter(|_| began.take().is_some_and(is_counted)) {
            values.add(value);
        }
        if meter.at_least(&reading).is_some() {
            began.get_or_insert(roll / unit);
        }
        if roll / unit >= counted / unit && !began.is_some_and(is_counted) {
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
