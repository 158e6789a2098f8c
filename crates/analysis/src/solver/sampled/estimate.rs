//! Answers by simulation, for when the chain is too big. The seed is fixed, so they repeat.

use super::long_games::{LongGames, Observer};
use super::runs::Runs;
use super::{CHUNK, Histogram, Meter, Reading, Samples, rolls, share};
use crate::solver::source::{Game, Sampler};
use crate::{Answer, Model, Progress};
use fairdraw::dice::Played;
use fairdraw::{Dice, Seed};
use fairdraw_spec::question::{Quantity, Question, Set, Statistic};
use rayon::prelude::*;
use std::sync::Arc;

const BATCHES: u64 = 64;
const MAX_BATCH_GAMES: usize = 4096;
/// A game or a drought that is not over by now is given up on.
const MAX_GAME_ROLLS: usize = 2_000_000;

fn seed() -> Seed {
    Seed::from(0).stream("estimate")
}

fn batch_seeds() -> impl ParallelIterator<Item = Seed> {
    (0..BATCHES).into_par_iter().map(|batch| seed().numbered(batch))
}

/// The label of each whole draw or drop, from those of its rolls.
fn units(labels: &[u32], rolls: usize) -> impl Iterator<Item = u32> {
    labels.chunks(rolls).map(|unit| unit.iter().fold(0, |all, label| all | label))
}

/// Of the windows of draws that `judge` gives a verdict on, counts those that pass.
struct Windows<'a> {
    judge: &'a (dyn Fn(&[u32]) -> Option<bool> + Sync),
    width: usize,
    rolls: usize,
    recent: Vec<u32>,
    passed: f64,
    judged: f64,
}

impl Observer for Windows<'_> {
    fn count(&mut self, labels: &[u32]) {
        self.recent.extend(units(labels, self.rolls));
        for passes in self.recent.windows(self.width).filter_map(self.judge) {
            self.passed += f64::from(passes);
            self.judged += 1.0;
        }
        self.recent.drain(..self.recent.len().saturating_sub(self.width - 1));
    }
}

/// The droughts and streaks of label 1.
struct RunsOfOne {
    runs: Runs,
    rolls: usize,
}

impl Observer for RunsOfOne {
    fn count(&mut self, labels: &[u32]) {
        for label in units(labels, self.rolls) {
            self.runs.add(label);
        }
    }

    fn finish(&mut self, game: &mut dyn Game, overtime: u64) {
        let mut labels = rolls(game, CHUNK / 16);
        let unit = |_| labels.by_ref().take(self.rolls).fold(0, |all, label| all | label);
        self.runs.finish((0..overtime).map(unit));
    }
}

impl Model {
    pub(crate) fn estimate(&self, question: &Question) -> Answer {
        match question {
            Question::Rate(set, after) => {
                let (sets, masks) = Self::after_bits(set, after);
                let follows = |past: &[u32]| {
                    past.iter().zip(&masks).all(|(label, mask)| label & mask == *mask)
                };
                let judge = |last: &[u32]| follows(last).then(|| last[masks.len()] & 1 == 1);
                self.share_of_windows(&self.bits(&sets), masks.len() + 1, &judge)
            }
            Question::Repeat => {
                self.share_of_windows(&self.identity(), 2, &|pair| Some(pair[0] == pair[1]))
            }
            Question::Of(statistic, quantity) => {
                self.sampled_figure(*statistic, quantity, self.budget.rolls())
            }
        }
    }

    /// From a tenth of the games, for a report that shows many such figures.
    pub(crate) fn rough_estimate(&self, statistic: Statistic, quantity: &Quantity) -> Answer {
        self.sampled_figure(statistic, quantity, self.budget.rolls() / 10)
    }

    /// Whether an item comes in some simulated game, which shows that it can.
    pub(crate) fn has_been_seen(&self, item: usize) -> bool {
        let sampler = self.sampler(&[(item, 1)]);
        let length = self.budget.rolls() / 10;
        batch_seeds()
            .any(|seed| rolls(&mut *sampler.game(seed), CHUNK).take(length).any(|label| label == 1))
    }

    fn sampled_figure(&self, statistic: Statistic, quantity: &Quantity, rolls: usize) -> Answer {
        if Samples::cannot_show(statistic) {
            return Answer::UNKNOWN;
        }
        let sample = || match quantity {
            Quantity::Drought(set) => Runs::droughts(self.runs_of(set)?.iter(), 0),
            Quantity::Streak(set) => Runs::streaks(self.runs_of(set)?.iter(), 0),
            _ => self.sample_from_start(quantity, rolls),
        };
        let samples =
            self.sampled.samples.get((quantity.clone(), rolls), || sample().map(Arc::new));
        samples.map_or(Answer::UNKNOWN, |samples| samples.figure(statistic).if_bounded())
    }

    /// `None` if a game would take too long to reach its long run.
    fn long_games(&self, labelling: &[(usize, u32)]) -> Option<LongGames<'_>> {
        let warm_up = self.warm_up(labelling)?;
        let rolls = self.rolls() as usize;
        let units_a_game = self.budget.rolls().max(warm_up).div_ceil(rolls).max(100);
        Some(LongGames {
            sampler: self.sampler(labelling),
            seed: seed(),
            games: BATCHES,
            units: BATCHES * units_a_game as u64,
            rolls,
            warm_up,
            overtime: (self.budget.stretched(MAX_GAME_ROLLS) / rolls) as u64,
        })
    }

    fn share_of_windows(
        &self,
        labelling: &[(usize, u32)],
        width: usize,
        judge: &(dyn Fn(&[u32]) -> Option<bool> + Sync),
    ) -> Answer {
        let rolls = self.rolls() as usize;
        let begin = |_: &mut dyn Game| Windows {
            judge,
            width,
            rolls,
            recent: Vec::new(),
            passed: 0.0,
            judged: 0.0,
        };
        let Some(Ok(games)) =
            self.long_games(labelling).map(|games| games.play(&Progress::default(), begin))
        else {
            return Answer::UNKNOWN;
        };
        share(&games.iter().map(|game| (game.passed, game.judged)).collect::<Vec<_>>())
    }

    fn runs_of(&self, set: &Set) -> Option<Vec<Runs>> {
        let per_unit = self.rolls() as usize;
        let begin = |game: &mut dyn Game| {
            let before = rolls(game, per_unit).take(per_unit).fold(0, |all, label| all | label);
            RunsOfOne { runs: Runs::new(1, before), rolls: per_unit }
        };
        let games = self.long_games(&self.bits(&[set]))?.play(&Progress::default(), begin).ok()?;
        Some(games.into_iter().map(|game| game.runs).collect())
    }

    fn sample_from_start(&self, quantity: &Quantity, batch_rolls: usize) -> Option<Samples> {
        let meter = Meter::new(self, quantity).ok()?;
        let short_games = ShortGames {
            sampler: self.sampler(&meter.labelling),
            meter: &meter,
            longest: self.budget.stretched(MAX_GAME_ROLLS),
        };
        // The number of games is fixed beforehand, since stopping at a budget would favour short ones.
        let (_, pilot_rolls) = short_games.play(Seed::from(0), 4, 16)?;
        let most_games = self.budget.stretched(MAX_BATCH_GAMES);
        let games = (4 * batch_rolls / pilot_rolls).clamp(1, most_games);
        let chunk = (pilot_rolls / 16).clamp(4, CHUNK);
        let batch = |seed| short_games.play(seed, games, chunk).map(|(values, _)| values);
        let samples = Samples::new(batch_seeds().map(batch).collect::<Option<_>>()?);
        Some(Samples { jump: meter.jump(), ceiling: meter.ceiling(), ..samples })
    }
}

/// Games that are played from the start until a meter has its value.
struct ShortGames<'a> {
    sampler: Sampler<'a>,
    meter: &'a Meter,
    /// The rolls after which one is given up on.
    longest: usize,
}

impl ShortGames<'_> {
    /// One value from each game, and the rolls that they took.
    fn play(&self, seed: Seed, games: usize, chunk: usize) -> Option<(Histogram, usize)> {
        let mut game = self.sampler.game(seed);
        let mut dice = Played::new(seed.stream("quantities").generator());
        let mut amount =
            |(least, most): (i64, i64)| least + dice.below((most - least + 1) as u64) as i64;
        let mut values = Histogram::default();
        let mut rolled = 0;
        for _ in 0..games {
            game.restart();
            let mut reading = Reading::default();
            values.add(rolls(&mut *game, chunk).take(self.longest).find_map(|label| {
                rolled += 1;
                self.meter.feed(&mut reading, label, &mut amount)
            })?);
        }
        Some((values, rolled))
    }
}
