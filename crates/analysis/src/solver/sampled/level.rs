//! Simulated games of a level.

use super::{Histogram, Samples};
use crate::Budget;
use fairdraw::dice::Played;
use fairdraw::spawner::{Event, Level, Spawner, Status};
use fairdraw::{Dice, Generator, Seed, Step, Tree};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const BATCHES: u64 = 32;
const MAX_BATCH_GAMES: usize = 64;
/// The entries that a batch aims for.
const BATCH_DRAWS: usize = 100_000;
/// Longer levels are not played through.
const MAX_PLAYED_DRAWS: usize = 300_000;
/// A player less accurate than this is taken never to hit.
const LEAST_ACCURACY: f64 = 1e-3;

/// The steps that playing one entry takes.
const ENTRY_COST: usize = 60;

pub type SharedLevel = Arc<Level<Tree<String>>>;

/// A simulated player. It goes for the oldest object that it can still reach, one at a time, and
/// takes a penalty for a prize as often as a try misses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Skill {
    /// The time that each try takes.
    pub reaction_ms: u64,
    /// The chance that a try lands.
    pub accuracy: f64,
}

impl Skill {
    /// The player that comparisons are made for.
    pub const ORDINARY: Self = Self { reaction_ms: 500, accuracy: 0.85 };

    /// A quick player, an ordinary one and a slow one.
    pub const TYPICAL: [Self; 3] = [
        Self { reaction_ms: 300, accuracy: 0.95 },
        Self::ORDINARY,
        Self { reaction_ms: 800, accuracy: 0.7 },
    ];

    pub(crate) fn is_valid(&self) -> bool {
        self.reaction_ms > 0 && (0.0..=1.0).contains(&self.accuracy)
    }
}

/// What one game came to.
#[derive(Default)]
pub struct Record {
    pub objects: i64,
    /// What a perfect player would have scored.
    pub points: i64,
    pub score: i64,
    pub ticks: u64,
    /// The ticks spent on the board, over all objects.
    pub stay: u64,
    pub most_occupied: usize,
    pub waited: bool,
}

/// With no `skill`, nobody hits anything.
pub fn batches(level: &SharedLevel, skill: Option<Skill>, budget: &Budget) -> Vec<Vec<Record>> {
    let draws = level.draws() as usize;
    let cost = draws + (level.slots() + level.table().items().len()) / 16;
    let games = if draws > budget.stretched(MAX_PLAYED_DRAWS) {
        0
    } else {
        (budget.stretched(BATCH_DRAWS) / cost).clamp(1, budget.stretched(MAX_BATCH_GAMES))
    };
    budget.spend(ENTRY_COST * cost * games * BATCHES as usize);
    let batch = |batch: u64| {
        (0..games as u64).map(|game| play(level, skill, Seed::from(batch).numbered(game))).collect()
    };
    (0..BATCHES).into_par_iter().map(batch).collect()
}

/// One figure of each game.
pub fn samples(batches: &[Vec<Record>], of: impl Fn(&Record) -> i64) -> Samples {
    let mut histograms = vec![Histogram::default(); batches.len()];
    for (histogram, games) in histograms.iter_mut().zip(batches) {
        for game in games {
            histogram.add(of(game));
        }
    }
    Samples { floor: f64::NEG_INFINITY, ..Samples::new(histograms) }
}

fn play(level: &SharedLevel, skill: Option<Skill>, seed: Seed) -> Record {
    let mut game = Spawner::new(level.clone(), seed);
    let skill = skill.filter(|skill| skill.accuracy >= LEAST_ACCURACY);
    let mut whacker = skill.map(|skill| Whacker::new(skill, seed));
    let mut record = Record::default();
    let mut now = 0;
    game.start();
    while game.status() == Status::Playing {
        let next_tick = game.next_event_tick() * level.tick_ms();
        let swing = whacker.as_ref().and_then(|whacker| whacker.swing);
        let until = swing.map_or(next_tick, |swing| swing.lands.min(next_tick));
        game.advance(Duration::from_millis(until - now), |event| {
            let Event::Spawn { tick, slot, item } = event else { return };
            record.objects += 1;
            record.points += level.scores()[item].max(0);
            record.stay += level.lifetime(item);
            if let Some(whacker) = &mut whacker
                && whacker.wants(level.scores()[item])
            {
                whacker.wanted.push_back(Quarry { slot, leaves: tick + level.lifetime(item) });
            }
        });
        now = until;
        record.most_occupied = record.most_occupied.max(game.occupied());
        record.waited |= game.is_waiting();
        if let Some(whacker) = &mut whacker {
            whacker.act(&mut game, now);
        }
    }
    Record { score: game.score(), ticks: game.tick(), ..record }
}

/// An object, known by its slot and its last tick.
#[derive(Clone, Copy)]
struct Quarry {
    slot: usize,
    leaves: u64,
}

impl Quarry {
    fn is_up(self, game: &Spawner<Tree<String>>) -> bool {
        game.slots()[self.slot].is_some_and(|object| object.leaves == self.leaves)
    }
}

/// A try that is under way.
#[derive(Clone, Copy)]
struct Swing {
    quarry: Quarry,
    /// In milliseconds.
    lands: u64,
}

/// A simulated player.
struct Whacker {
    skill: Skill,
    dice: Played<Generator>,
    /// The objects that it goes for, oldest first.
    wanted: VecDeque<Quarry>,
    swing: Option<Swing>,
}

impl Whacker {
    fn new(skill: Skill, seed: Seed) -> Self {
        let dice = Played::new(seed.stream("player").generator());
        Self { skill, dice, wanted: VecDeque::new(), swing: None }
    }

    fn wants(&mut self, score: i64) -> bool {
        score > 0 || (score < 0 && !self.is_accurate())
    }

    fn is_accurate(&mut self) -> bool {
        self.dice.chance((self.skill.accuracy * 1e9).round() as u64, 1_000_000_000)
    }

    /// Ends a try that lands now, and begins the next.
    fn act(&mut self, game: &mut Spawner<Tree<String>>, now: u64) {
        if let Some(Swing { quarry, .. }) = self.swing.take_if(|swing| swing.lands == now)
            && quarry.is_up(game)
            && self.is_accurate()
        {
            game.hit(quarry.slot, |_| ());
        }
        let lands = now.saturating_add(self.skill.reaction_ms);
        let tick_ms = game.level().tick_ms();
        let is_lost = |quarry: &mut Quarry| !quarry.is_up(game) || quarry.leaves * tick_ms <= lands;
        while self.wanted.pop_front_if(is_lost).is_some() {}
        if self.swing.is_none() {
            self.swing = self.wanted.front().map(|&quarry| Swing { quarry, lands });
        }
    }
}
