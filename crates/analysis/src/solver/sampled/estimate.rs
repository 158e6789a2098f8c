//! Answers by simulation, for when the chain is too big. The seed is fixed, so they repeat.

use super::level::{self, Skill};
use super::long_games::{LongGames, Observer};
use super::runs::Runs;
use super::{CHUNK, Histogram, Meter, Reading, Samples, share, units};
use crate::solver::model::Lens;
use crate::solver::source::{Game, Sampler};
use crate::solver::tally::Tally;
use crate::{Answer, Model, Progress};
use fairdraw::Seed;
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

/// Of the windows of draws that `judge` gives a verdict on, counts those that pass.
struct Windows<'a> {
    judge: &'a (dyn Fn(&[u32]) -> Option<bool> + Sync),
    /// Turns labels into a bit for each set, where they are not that already.
    tally: Option<&'a Tally>,
    width: usize,
    recent: Vec<u32>,
    passed: f64,
    judged: f64,
}

impl Observer for Windows<'_> {
    fn count(&mut self, game: &mut dyn Game, room: &mut [u32]) {
        game.fill_units(room);
        self.recent.extend(
            room.iter().map(|&labels| self.tally.map_or(labels, |tally| tally.held(labels))),
        );
        for passes in self.recent.windows(self.width).filter_map(self.judge) {
            self.passed += f64::from(passes);
            self.judged += 1.0;
        }
        self.recent.drain(..self.recent.len().saturating_sub(self.width - 1));
    }
}

/// The droughts and streaks of one set.
struct RunsOfOne<'a> {
    runs: Runs,
    set: &'a Tally,
    chunk: usize,
}

impl Observer for RunsOfOne<'_> {
    fn count(&mut self, game: &mut dyn Game, room: &mut [u32]) {
        game.fill_units(room);
        for &labels in &*room {
            self.runs.add(self.set.held(labels));
        }
    }

    fn finish(&mut self, game: &mut dyn Game, overtime: u64) {
        let held = units(game, self.chunk).map(|labels| self.set.held(labels));
        self.runs.finish(held.take(overtime as usize));
    }
}

/// What each draw or drop gives.
struct Yields<'a> {
    meter: &'a Meter,
    seen: Histogram,
}

impl Observer for Yields<'_> {
    fn count(&mut self, game: &mut dyn Game, room: &mut [u32]) {
        let mut reading = Reading::default();
        for _ in room {
            self.seen
                .add(read_unit(self.meter, &mut reading, game).expect("each unit has a value"));
        }
    }
}

fn read_unit(meter: &Meter, reading: &mut Reading, game: &mut dyn Game) -> Option<i64> {
    game.play_unit(&mut |label, amount| meter.add(reading, label, amount));
    meter.end(reading)
}

impl Model {
    pub(crate) fn estimate(&self, question: &Question) -> Answer {
        self.estimate_from(question, self.budget.rolls())
    }

    /// `rolls` are those of each batch.
    pub(crate) fn estimate_from(&self, question: &Question, rolls: usize) -> Answer {
        match question {
            Question::Rate(set, after) => {
                let (sets, masks) = Self::after_bits(set, after);
                let follows = |past: &[u32]| {
                    past.iter().zip(&masks).all(|(label, mask)| label & mask == *mask)
                };
                let judge = |last: &[u32]| follows(last).then(|| last[masks.len()] & 1 == 1);
                let tally = Tally::events(self, &sets);
                let reader = (!tally.is_plain()).then_some(&tally);
                self.share_of_windows(&tally.lens(), reader, masks.len() + 1, rolls, &judge)
            }
            Question::Repeat => {
                let lens = Lens::presence(&self.identity());
                self.share_of_windows(&lens, None, 2, rolls, &|pair| Some(pair[0] == pair[1]))
            }
            Question::Of(statistic, quantity) => self.sampled_figure(*statistic, quantity, rolls),
            Question::Number(value) => Answer::exact(*value),
            Question::Arithmetic(operator, terms) => {
                self.estimate_arithmetic(*operator, terms, |term| self.answer(term))
            }
        }
    }

    /// From a tenth of the games, for a report that shows many such figures.
    pub(crate) fn rough_estimate(&self, statistic: Statistic, quantity: &Quantity) -> Answer {
        self.sampled_figure(statistic, quantity, self.budget.rolls() / 10)
    }

    /// Whether an item comes in some simulated game, which shows that it can.
    pub(crate) fn has_been_seen(&self, item: usize) -> bool {
        let set = Tally::events(self, &[&item.into()]);
        let sampler = self.sampler(&set.lens());
        let length = self.budget.rolls() / 10 / self.rolls() as usize + 1;
        let is_seen = |seed| {
            units(&mut *sampler.game(seed), self.chunk())
                .take(length)
                .any(|labels| set.held(labels) == 1)
        };
        batch_seeds().any(is_seen)
    }

    /// Each value that was seen, with its share.
    pub(crate) fn sampled_table(&self, quantity: &Quantity) -> Vec<(i64, f64)> {
        self.samples(quantity, self.budget.rolls())
            .map(|samples| samples.table())
            .unwrap_or_default()
    }

    /// The draws or drops to make at a time, where it is not known how many will be needed.
    fn chunk(&self) -> usize {
        (CHUNK / 16).div_ceil(self.rolls() as usize)
    }

    fn sampled_figure(&self, statistic: Statistic, quantity: &Quantity, rolls: usize) -> Answer {
        let (false, Ok(unit)) = (Samples::cannot_show(statistic), self.unit_of(quantity)) else {
            return Answer::UNKNOWN;
        };
        let (statistic, convert) = unit.restate(statistic);
        let samples = self.samples(quantity, rolls);
        samples
            .map_or(Answer::UNKNOWN, |samples| samples.figure(statistic).if_bounded().map(convert))
    }

    fn samples(&self, quantity: &Quantity, rolls: usize) -> Option<Arc<Samples>> {
        let sample = || match quantity {
            Quantity::Drought(set) => Runs::droughts(self.runs_of(set, rolls)?.iter(), 0),
            Quantity::Streak(set) => Runs::streaks(self.runs_of(set, rolls)?.iter(), 0),
            Quantity::Plan(stretches) => self
                .sample_from_start(
                    quantity,
                    Sampler::Walk(self.plan(stretches).ok()?),
                    &Meter::first_hit(),
                    rolls,
                )
                .map(Samples::new),
            &Quantity::Score(reaction_ms, billionths) => {
                let skill = Skill { reaction_ms, accuracy: billionths as f64 / 1e9 };
                let games = level::batches(self.level.as_ref()?, Some(skill), &self.budget);
                Some(level::samples(&games, |game| game.score))
            }
            _ => self.metered(quantity, rolls),
        };
        self.sampled.samples.get((quantity.clone(), rolls), || sample().map(Arc::new))
    }

    fn metered(&self, quantity: &Quantity, rolls: usize) -> Option<Samples> {
        let meter = &Meter::new(self, quantity).ok()?;
        let batches = if meter.is_long_run() {
            let begin = |_: &mut dyn Game| Yields { meter, seen: Histogram::default() };
            let games =
                self.long_games(&meter.lens, rolls)?.play(&Progress::default(), begin).ok()?;
            games.into_iter().map(|game| game.seen).collect()
        } else {
            self.sample_from_start(quantity, self.sampler(&meter.lens), meter, rolls)?
        };
        let (jump, floor, ceiling) = meter.bounds(self);
        Some(Samples { batches, jump, floor, ceiling })
    }

    /// `None` if a game would take too long to reach its long run.
    fn long_games(&self, lens: &Lens, batch_rolls: usize) -> Option<LongGames<'_>> {
        let warm_up = self.warm_up(&lens.labelling)?;
        let rolls = self.rolls() as usize;
        let units_a_game =
            batch_rolls.max(self.budget.rolls()).max(warm_up).div_ceil(rolls).max(100);
        Some(LongGames {
            sampler: self.sampler(lens),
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
        lens: &Lens,
        tally: Option<&Tally>,
        width: usize,
        rolls: usize,
        judge: &(dyn Fn(&[u32]) -> Option<bool> + Sync),
    ) -> Answer {
        let begin = |_: &mut dyn Game| Windows {
            judge,
            tally,
            width,
            recent: Vec::new(),
            passed: 0.0,
            judged: 0.0,
        };
        let Some(Ok(games)) =
            self.long_games(lens, rolls).map(|games| games.play(&Progress::default(), begin))
        else {
            return Answer::UNKNOWN;
        };
        share(&games.iter().map(|game| (game.passed, game.judged)).collect::<Vec<_>>())
    }

    fn runs_of(&self, set: &Set, rolls: usize) -> Option<Vec<Runs>> {
        let set = &Tally::events(self, &[set]);
        let begin = |game: &mut dyn Game| {
            let mut before = [0];
            game.fill_units(&mut before);
            RunsOfOne { runs: Runs::new(1, set.held(before[0])), set, chunk: self.chunk() }
        };
        let games = self.long_games(&set.lens(), rolls)?.play(&Progress::default(), begin).ok()?;
        Some(games.into_iter().map(|game| game.runs).collect())
    }

    fn sample_from_start(
        &self,
        quantity: &Quantity,
        sampler: Sampler,
        meter: &Meter,
        batch_rolls: usize,
    ) -> Option<Vec<Histogram>> {
        let rolls = self.rolls() as usize;
        let short_games =
            ShortGames { sampler, meter, longest: self.budget.stretched(MAX_GAME_ROLLS) / rolls };
        // The number of games is fixed beforehand, since stopping at a budget would favour short ones.
        let pilot = || Some(short_games.play(Seed::from(0), 4)?.1);
        let pilot_units = self.sampled.pilots.get(quantity.clone(), pilot)?;
        let length = (batch_rolls as f64 / self.budget.rolls() as f64).max(1.0);
        let most_games = ((self.budget.stretched(MAX_BATCH_GAMES) as f64 * length) as usize).max(1);
        let games = (4 * batch_rolls / (pilot_units * rolls)).clamp(1, most_games);
        let play = |seed| Some(short_games.play(seed, games)?.0);
        self.sampled.batches.get((quantity.clone(), games), || batch_seeds().map(play).collect())
    }
}

/// Games that are played from the start until a meter has its value.
struct ShortGames<'a> {
    sampler: Sampler<'a>,
    meter: &'a Meter,
    /// The draws or drops after which one is given up on.
    longest: usize,
}

impl ShortGames<'_> {
    /// One value from each game, and the draws or drops that they took.
    fn play(&self, seed: Seed, games: usize) -> Option<(Histogram, usize)> {
        let mut game = self.sampler.game(seed);
        let mut values = Histogram::default();
        let mut played = 0;
        for _ in 0..games {
            game.restart();
            let mut reading = Reading::default();
            values.add((0..self.longest).find_map(|_| {
                played += 1;
                read_unit(self.meter, &mut reading, &mut *game)
            })?);
        }
        Some((values, played))
    }
}
