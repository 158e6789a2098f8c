//! How a whack-a-mole level plays.

use crate::solver::exact::{Distribution, Total};
use crate::solver::sampled::level::{self as play, Record, SharedLevel, Skill, samples};
use crate::solver::sampled::{ratio, share};
use crate::{Answer, Budget, Error, Model};
use fairdraw::{Node, Randomizer, Table};
use fairdraw_spec::question::Statistic;
use indexmap::IndexSet;
use serde::Serialize;

/// What a level offers, and how it goes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Balance {
    /// The objects in a level.
    pub objects: Range,
    /// A perfect score: the sum of theirs, with the penalties left alone.
    pub points: Range,
    /// The level's length, with nobody hitting.
    pub seconds: Range,
    /// The slots in use on average, with nobody hitting.
    pub mean_occupied: Answer,
    /// The most that were seen in use at once.
    pub most_occupied: Option<f64>,
    /// How many there are.
    pub slots: usize,
    /// The share of levels in which an object has to wait for a slot, with nobody hitting.
    pub waits: Answer,
    /// One for each simulated player.
    pub players: Vec<PlayerScore>,
}

/// How a number varies from level to level.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Range {
    /// Its mean.
    pub mean: Answer,
    /// Its standard deviation.
    pub sd: Answer,
    /// The least that is possible.
    pub min: Answer,
    /// The most that is possible.
    pub max: Answer,
}

/// What one simulated player scores.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerScore {
    /// The player.
    #[serde(flatten)]
    pub skill: Skill,
    /// The mean score.
    pub mean: Answer,
    /// Its standard deviation.
    pub sd: Answer,
    /// One game in twenty scores under this.
    pub p5: Answer,
    /// One game in twenty scores over this.
    pub p95: Answer,
}

impl Range {
    fn of(figure: impl Fn(Statistic) -> Answer) -> Self {
        let [mean, sd, min, max] =
            [Statistic::Mean, Statistic::Sd, Statistic::Min, Statistic::Max].map(figure);
        Self { mean, sd, min, max }
    }

    fn exact((mean, sd): (f64, f64), extremes: Option<(f64, f64)>) -> Self {
        let (min, max) = match extremes {
            Some((min, max)) => (Answer::exact(min), Answer::exact(max)),
            None => (Answer::UNKNOWN, Answer::UNKNOWN),
        };
        Self { mean: Answer::exact(mean), sd: Answer::exact(sd), min, max }
    }
}

impl PlayerScore {
    fn of(level: &SharedLevel, skill: Skill, budget: &Budget) -> Self {
        let scores = samples(&play::batches(level, Some(skill), budget), |game| game.score);
        Self {
            skill,
            mean: scores.figure(Statistic::Mean),
            sd: scores.figure(Statistic::Sd),
            p5: scores.figure(Statistic::Quantile(0.05, 0.95)),
            p95: scores.figure(Statistic::Quantile(0.95, 0.05)),
        }
    }
}

impl Balance {
    /// Plays the level with nobody hitting, and with a player of each skill.
    pub fn of(level: &SharedLevel, skills: &[Skill], budget: &Budget) -> Result<Self, Error> {
        if !skills.iter().all(Skill::is_valid) {
            let problem = "a player's reaction is 1 ms or more, and their accuracy 0% to 100%";
            return Err(Error::new(problem));
        }
        let idle = play::batches(level, None, budget);
        let total = |amounts: &[i64], counted: fn(&Record) -> i64| {
            exact_total(level, amounts, budget).unwrap_or_else(|| {
                let samples = samples(&idle, counted);
                Range::of(|statistic| samples.figure(statistic))
            })
        };
        let items = 0..level.scores().len();
        let is_object: Vec<i64> =
            items.clone().map(|item| i64::from(Some(item) != level.blank())).collect();
        let ticks = samples(&idle, |game| game.ticks as i64);
        let seconds = |ticks: f64| ticks * level.tick_ms() as f64 / 1000.0;

        // At most one object comes on a tick, so no more than a lifetime's worth are ever up.
        let longest_stay = items.map(|item| level.lifetime(item)).max().unwrap_or(0);
        let waits = if longest_stay.min(level.draws()) <= level.slots() as u64 {
            Answer::exact(0.0)
        } else {
            share(&sums(&idle, |game| game.waited.into(), |_| 1))
        };
        let prizes = Vec::from_iter(level.scores().iter().map(|&score| score.max(0)));
        Ok(Self {
            objects: total(&is_object, |game| game.objects),
            points: total(&prizes, |game| game.points),
            seconds: Range::of(|statistic| ticks.figure(statistic).map(seconds)),
            mean_occupied: ratio(&sums(&idle, |game| game.stay, |game| game.ticks)),
            most_occupied: samples(&idle, |game| game.most_occupied as i64).longest(),
            slots: level.slots(),
            waits,
            players: skills.iter().map(|&skill| PlayerScore::of(level, skill, budget)).collect(),
        })
    }
}

/// The sum of each item's amount over a level.
fn exact_total(level: &SharedLevel, amounts: &[i64], budget: &Budget) -> Option<Range> {
    if let Some(total) = whole_bagfuls(level, amounts) {
        return Some(Range::exact((total, 0.0), Some((total, total))));
    }
    let mut distinct = IndexSet::from([0]);
    let labels = amounts.iter().map(|&amount| distinct.insert_full(amount).0 as u32);
    let labelling: Vec<_> = labels.enumerate().collect();
    let player = Randomizer::shared(level.table().clone(), 0);
    let chain = Model::of_player("", &player, None, budget).ok()?.chain(&labelling).ok()?;
    let total =
        Total::new(chain, Some(distinct.into_iter().collect()), Some(level.draws())).ok()?;
    Some(Range::exact(total.moments(true).ok()?, total.extremes().ok().flatten()))
}

/// The total, where the level is one bag emptied a whole number of times.
fn whole_bagfuls(level: &SharedLevel, amounts: &[i64]) -> Option<f64> {
    let tree = level.table();
    let [Node { table: Table::Bag(bag), links, .. }] = tree.nodes() else { return None };
    if !bag.is_emptied() || !level.draws().is_multiple_of(bag.bagful()) {
        return None;
    }
    let entries = links.iter().zip(bag.counts());
    let bagful: f64 =
        entries.map(|(&link, &count)| amounts[tree.place(link)] as f64 * count as f64).sum();
    Some(bagful * (level.draws() / bag.bagful()) as f64)
}

/// For each batch, the sums of a ratio's two parts.
fn sums(
    batches: &[Vec<Record>],
    top: fn(&Record) -> u64,
    bottom: fn(&Record) -> u64,
) -> Vec<(f64, f64)> {
    let sum = |games: &[Record], part: fn(&Record) -> u64| games.iter().map(part).sum::<u64>();
    batches.iter().map(|games| (sum(games, top) as f64, sum(games, bottom) as f64)).collect()
}
