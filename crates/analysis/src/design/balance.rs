//! How a whack-a-mole level plays.

use crate::solver::exact::{Distribution, Tally};
use crate::solver::sampled::{Histogram, Samples, share};
use crate::{Answer, Error, Model};
use fairdraw::dice::Played;
use fairdraw::spawner::{Event, Level, Spawner, Status};
use fairdraw::{Dice, Randomizer, Seed, Step, Table, Tree};
use fairdraw_spec::question::Statistic;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const BATCHES: u64 = 32;
const MAX_BATCH_GAMES: u64 = 64;
/// The entries that a batch aims for.
const BATCH_DRAWS: u64 = 100_000;
/// Longer levels are not played through.
const MAX_PLAYED_DRAWS: u64 = 300_000;

type Shared = Arc<Level<Tree<String>>>;

/// A simulated player. It goes for the oldest object that it can still reach, one at a time, and
/// leaves penalties alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    /// The time that each try takes.
    pub reaction_ms: u64,
    /// The chance that a try lands.
    pub accuracy: f64,
}

impl Skill {
    /// A quick player, an ordinary one and a slow one.
    pub const TYPICAL: [Self; 3] = [
        Self { reaction_ms: 300, accuracy: 0.95 },
        Self { reaction_ms: 500, accuracy: 0.85 },
        Self { reaction_ms: 800, accuracy: 0.7 },
    ];
}

#[derive(Clone, Debug, Serialize)]
pub struct Balance {
    /// The objects in a level.
    pub objects: Range,
    /// The sum of their scores, penalties included.
    pub points: Range,
    /// With nobody hitting: the level's length, the slots in use, and the most at once.
    pub seconds: Range,
    pub mean_occupied: Answer,
    pub most_occupied: Option<f64>,
    pub slots: usize,
    /// The share of levels in which an object has to wait for a slot, with nobody hitting.
    pub waits: Answer,
    pub players: Vec<PlayerScore>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Range {
    pub mean: Answer,
    pub sd: Answer,
    pub min: Answer,
    pub max: Answer,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlayerScore {
    #[serde(flatten)]
    pub skill: Skill,
    pub mean: Answer,
    pub sd: Answer,
    pub p5: Answer,
    pub p95: Answer,
}

impl Range {
    fn of(figure: impl Fn(Statistic) -> Answer) -> Self {
        let [mean, sd, min, max] =
            [Statistic::Mean, Statistic::Sd, Statistic::Min, Statistic::Max].map(figure);
        Self { mean, sd, min, max }
    }
}

/// What one game came to.
#[derive(Default)]
struct Outcome {
    objects: i64,
    points: i64,
    score: i64,
    ticks: u64,
    /// The ticks spent on the board, over all objects.
    stay: u64,
    most_occupied: usize,
    waited: bool,
}

impl Balance {
    pub fn of(level: &Shared, skills: &[Skill]) -> Result<Self, Error> {
        if skills
            .iter()
            .any(|skill| skill.reaction_ms == 0 || !(0.0..=1.0).contains(&skill.accuracy))
        {
            return Err(Error::new(
                "a player's reaction is 1 ms or more, and their accuracy 0% to 100%",
            ));
        }
        let idle = play_batches(level, None);
        let items = 0..level.scores().len();
        let objects: Vec<i64> =
            items.clone().map(|item| i64::from(Some(item) != level.blank())).collect();
        let range = |amounts: &[i64], of: fn(&Outcome) -> i64| {
            let (exact, samples) = (total(level, amounts), samples(&idle, of));
            Range::of(|statistic| {
                exact(statistic).map_or_else(|| samples.figure(statistic), Answer::exact)
            })
        };
        let sums = |of: &dyn Fn(&Outcome) -> (f64, f64)| -> Vec<(f64, f64)> {
            idle.iter()
                .map(|games| games.iter().map(of).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1)))
                .collect()
        };
        let longest_stay = items.map(|item| level.lifetime(item)).max().unwrap_or(0);
        let (ticks, seconds) = (samples(&idle, |game| game.ticks as i64), |ticks: f64| {
            ticks * level.tick_ms() as f64 / 1000.0
        });
        let player = |&skill: &Skill| {
            let scores = samples(&play_batches(level, Some(skill)), |game| game.score);
            let figures = [
                Statistic::Mean,
                Statistic::Sd,
                Statistic::Quantile(0.05, 0.95),
                Statistic::Quantile(0.95, 0.05),
            ];
            let [mean, sd, p5, p95] = figures.map(|statistic| scores.figure(statistic));
            PlayerScore { skill, mean, sd, p5, p95 }
        };
        Ok(Self {
            objects: range(&objects, |game| game.objects),
            points: range(level.scores(), |game| game.points),
            seconds: Range::of(|statistic| ticks.figure(statistic).map(seconds)),
            mean_occupied: crate::solver::sampled::ratio(&sums(&|game| {
                (game.stay as f64, game.ticks as f64)
            })),
            most_occupied: samples(&idle, |game| game.most_occupied as i64).longest(),
            slots: level.slots(),
            // At most one object comes on a tick, so no more than a lifetime's worth are ever up.
            waits: match longest_stay.min(level.draws()) <= level.slots() as u64 {
                true => Answer::exact(0.0),
                false => share(&sums(&|game| (game.waited.into(), 1.0))),
            },
            players: skills.iter().map(player).collect(),
        })
    }
}

/// The exact figures of the sum of each item's amount over a level.
fn total(level: &Shared, amounts: &[i64]) -> impl Fn(Statistic) -> Option<f64> + use<> {
    let fixed = whole_bagfuls(level, amounts);
    let tally = || {
        let mut distinct = IndexSet::from([0]);
        let view: Vec<_> = amounts
            .iter()
            .map(|&amount| distinct.insert_full(amount).0 as u32)
            .enumerate()
            .collect();
        let chain = Model::from_now(&Randomizer::shared(level.table().clone(), 0))
            .roll_chain(&view)
            .ok()?;
        let tally = Tally::new(
            chain,
            distinct.iter().map(|&amount| (amount, amount)).collect(),
            level.draws(),
        );
        Some((tally.moments(true).ok()?, tally.extremes().ok().flatten()))
    };
    let figures = fixed.map(|total| ((total, 0.0), Some((total, total)))).or_else(tally);
    move |statistic| match (statistic, figures?) {
        (Statistic::Mean, ((mean, _), _)) => Some(mean),
        (Statistic::Sd, ((_, sd), _)) => Some(sd),
        (Statistic::Min, (_, extremes)) => Some(extremes?.0),
        (_, (_, extremes)) => Some(extremes?.1),
    }
}

/// The total, where the level is one bag emptied a whole number of times.
fn whole_bagfuls(level: &Shared, amounts: &[i64]) -> Option<f64> {
    let tree = level.table();
    let [fairdraw::Node { table: Table::Bag(bag), links, .. }] = tree.nodes() else { return None };
    let emptied = bag.counts().iter().sum::<u64>() == bag.bagful()
        && level.draws().is_multiple_of(bag.bagful());
    let each = links
        .iter()
        .zip(bag.counts())
        .map(|(&link, &count)| amounts[tree.place(link)] as f64 * count as f64);
    emptied.then(|| each.sum::<f64>() * (level.draws() / bag.bagful()) as f64)
}

fn samples(batches: &[Vec<Outcome>], of: impl Fn(&Outcome) -> i64) -> Samples {
    let histogram = |games: &Vec<Outcome>| {
        let mut histogram = Histogram::default();
        games.iter().for_each(|game| histogram.add(of(game)));
        histogram
    };
    Samples { floor: f64::NEG_INFINITY, ..Samples::new(batches.iter().map(histogram).collect()) }
}

fn play_batches(level: &Shared, skill: Option<Skill>) -> Vec<Vec<Outcome>> {
    let cost = level.draws() + (level.slots() + level.table().items().len()) as u64 / 16;
    let games = if level.draws() > MAX_PLAYED_DRAWS {
        0
    } else {
        (BATCH_DRAWS / cost).clamp(1, MAX_BATCH_GAMES)
    };
    let batch = |batch: u64| {
        (0..games).map(|game| play(level, skill, Seed::from(batch).numbered(game))).collect()
    };
    (0..BATCHES).into_par_iter().map(batch).collect()
}

fn play(level: &Shared, skill: Option<Skill>, seed: Seed) -> Outcome {
    let (mut game, mut dice) =
        (Spawner::new(level.clone(), seed), Played::new(seed.stream("player").generator()));
    // The objects worth going for, as their slot and last tick; and the try under way, with its end.
    let (mut wanted, mut aim) = (VecDeque::new(), None::<(usize, u64, u64)>);
    let (mut outcome, mut now, tick_ms) = (Outcome::default(), 0, level.tick_ms());
    let is_up = |game: &Spawner<_>, slot: usize, leaves| {
        game.slots()[slot].is_some_and(|o| o.leaves == leaves)
    };
    game.start();
    while game.status() == Status::Playing {
        let next_tick = game.next_event_tick() * tick_ms;
        let until = aim.map_or(next_tick, |(.., lands)| lands.min(next_tick));
        game.advance(Duration::from_millis(until - now), |event| {
            if let Event::Spawn { tick, slot, item } = event {
                (outcome.objects, outcome.points) =
                    (outcome.objects + 1, outcome.points + level.scores()[item]);
                outcome.stay += level.lifetime(item);
                wanted.extend(
                    (level.scores()[item] > 0).then_some((slot, tick + level.lifetime(item))),
                );
            }
        });
        now = until;
        outcome.most_occupied = outcome.most_occupied.max(game.occupied());
        outcome.waited |= game.is_waiting();
        let Some(Skill { reaction_ms, accuracy }) = skill.filter(|skill| skill.accuracy >= 1e-3)
        else {
            continue;
        };
        if let Some((slot, leaves, _)) = aim.take_if(|(.., lands)| *lands == now)
            && is_up(&game, slot, leaves)
            && dice.chance((accuracy * 1e9) as u64, 1_000_000_000)
        {
            game.hit(slot, |_| ());
        }
        let is_lost = |slot, leaves: u64| {
            !is_up(&game, slot, leaves) || leaves * tick_ms <= now.saturating_add(reaction_ms)
        };
        while wanted.pop_front_if(|&mut (slot, leaves)| is_lost(slot, leaves)).is_some() {}
        aim = aim.or(wanted
            .front()
            .map(|&(slot, leaves)| (slot, leaves, now.saturating_add(reaction_ms))));
    }
    Outcome { score: game.score(), ticks: game.tick(), ..outcome }
}
