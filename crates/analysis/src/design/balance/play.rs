//! Simulated games of a level.

use super::{SharedLevel, Skill};
use crate::Budget;
use fairdraw::dice::Played;
use fairdraw::spawner::{Event, Spawner, Status};
use fairdraw::{Dice, Generator, Seed, Step, Tree};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::time::Duration;

const BATCHES: u64 = 32;
const MAX_BATCH_GAMES: usize = 64;
/// The entries that a batch aims for.
const BATCH_DRAWS: usize = 100_000;
/// Longer levels are not played through.
const MAX_PLAYED_DRAWS: usize = 300_000;
/// A player less accurate than this is taken never to hit.
const LEAST_ACCURACY: f64 = 1e-3;

/// What one game came to.
#[derive(Default)]
pub struct Record {
    pub objects: i64,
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
    let batch = |batch: u64| {
        (0..games as u64).map(|game| play(level, skill, Seed::from(batch).numbered(game))).collect()
    };
    (0..BATCHES).into_par_iter().map(batch).collect()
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
            record.points += level.scores()[item];
            record.stay += level.lifetime(item);
            if let Some(whacker) = &mut whacker
                && level.scores()[item] > 0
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
    /// The objects worth going for, oldest first.
    wanted: VecDeque<Quarry>,
    swing: Option<Swing>,
}

impl Whacker {
    fn new(skill: Skill, seed: Seed) -> Self {
        let dice = Played::new(seed.stream("player").generator());
        Self { skill, dice, wanted: VecDeque::new(), swing: None }
    }

    /// Ends a try that lands now, and begins the next.
    fn act(&mut self, game: &mut Spawner<Tree<String>>, now: u64) {
        if let Some(Swing { quarry, .. }) = self.swing.take_if(|swing| swing.lands == now)
            && quarry.is_up(game)
            && self.dice.chance((self.skill.accuracy * 1e9) as u64, 1_000_000_000)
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
