//! A whack-a-mole engine with no clock or screen of its own.
//!
//! ```
//! use core::time::Duration;
//! use fairdraw::spawner::{Event, Level, LevelOptions, Spawner, Status};
//! use fairdraw::Bag;
//!
//! let bag = Bag::new([("mole", 8), ("bomb", 2)])?;
//! let scores = vec![("mole", 100), ("bomb", -500)];
//! let options = LevelOptions { scores, ..LevelOptions::new([2, 3], 500, 4, 10) };
//! let mut game = Spawner::new(Level::new(bag.into(), options)?.into(), 42);
//!
//! game.start();
//! while game.status() == Status::Playing {
//!     let mut mole = None;
//!     game.advance(Duration::from_millis(16), |event| {
//!         if let Event::Spawn { slot, item: 0, .. } = event { mole = Some(slot) }
//!     });
//!     mole.map(|slot| game.hit(slot, |_| ()));
//! }
//! assert_eq!(game.score(), 800);
//! # Ok::<(), fairdraw::Error>(())
//! ```

mod board;
mod level;
mod save;

pub use board::Object;
pub use level::{Level, LevelOptions};
pub use save::LevelSave;

use crate::dice::Played;
use crate::{Generator, Randomizer, Seed, Step};
use alloc::sync::Arc;
use board::Board;
use core::fmt;
use core::time::Duration;
use serde::{Deserialize, Serialize};

/// A [`Level`] being played. A tick never allocates, and costs the same for any number of slots.
///
/// Objects and slots come from separate streams, so how someone plays never changes the order of
/// the objects. A seed and the same calls replay a game exactly.
pub struct Spawner<S: Step> {
    level: Arc<Level<S>>,
    objects: Randomizer<S>,
    slot_dice: Played<Generator>,
    board: Board,
    /// An object that found no free slot.
    waiting: Option<usize>,
    seed: Seed,
    progress: Progress,
}

/// By hand, since a derive would ask for the shared rule to be `Clone`.
impl<S: Step> Clone for Spawner<S> {
    fn clone(&self) -> Self {
        Self {
            level: self.level.clone(),
            objects: self.objects.clone(),
            slot_dice: self.slot_dice.clone(),
            board: self.board.clone(),
            waiting: self.waiting,
            seed: self.seed,
            progress: self.progress,
        }
    }
}

impl<S: Step> fmt::Debug for Spawner<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawner")
            .field("progress", &self.progress)
            .field("board", &self.board)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Progress {
    status: Status,
    /// How many restarts there have been.
    round: u64,
    tick: u64,
    nanos_into_tick: u64,
    drawn: u64,
    score: i64,
}

/// Where a game stands. Time passes, and hits count, only while it is `Playing`.
#[expect(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ready,
    Playing,
    Paused,
    Over,
}

/// Something that the game should show. Ticks count from 1, slots from 0 along the rows, and
/// `item` is a position in the table's items.
#[expect(missing_docs, reason = "the fields are described above")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// An object appeared.
    Spawn { tick: u64, slot: usize, item: usize },
    /// An object left without being hit.
    Expire { tick: u64, slot: usize, item: usize },
    /// An object was hit, and scored.
    Hit { tick: u64, slot: usize, item: usize },
    /// The level is over.
    Over { tick: u64 },
}

impl Event {
    /// Its name in lower case, its tick, and its slot and item if it has them.
    pub fn parts(self) -> (&'static str, u64, Option<(usize, usize)>) {
        match self {
            Self::Spawn { tick, slot, item } => ("spawn", tick, Some((slot, item))),
            Self::Expire { tick, slot, item } => ("expire", tick, Some((slot, item))),
            Self::Hit { tick, slot, item } => ("hit", tick, Some((slot, item))),
            Self::Over { tick } => ("over", tick, None),
        }
    }
}

impl<S: Step> Spawner<S> {
    /// A game that is ready to [`start`](Self::start).
    pub fn new(level: Arc<Level<S>>, seed: impl Into<Seed>) -> Self {
        Self::for_round(level, seed.into(), 0)
    }

    /// Each round has its own streams, so a restart is the same whenever it is made.
    fn for_round(level: Arc<Level<S>>, seed: Seed, round: u64) -> Self {
        Self {
            objects: Randomizer::shared(
                level.table.clone(),
                seed.stream("objects").numbered(round),
            ),
            slot_dice: Played::new(seed.stream("slots").numbered(round).generator()),
            board: Board::new(level.slots(), level.lifetimes.len()),
            waiting: None,
            progress: Progress { round, ..Progress::default() },
            level,
            seed,
        }
    }

    /// Starts a ready game, or resumes a paused one.
    pub fn start(&mut self) {
        if self.status() != Status::Over {
            self.progress.status = Status::Playing;
        }
    }

    /// Stops the clock.
    pub fn pause(&mut self) {
        if self.status() == Status::Playing {
            self.progress.status = Status::Paused;
        }
    }

    /// Makes the level ready again, reshuffled.
    pub fn restart(&mut self) {
        *self = Self::for_round(self.level.clone(), self.seed, self.progress.round.wrapping_add(1));
    }

    /// Lets time pass. One long frame gives the same events as many short ones.
    pub fn advance(&mut self, elapsed: Duration, mut on_event: impl FnMut(Event)) {
        if self.status() != Status::Playing {
            return;
        }
        let nanos = elapsed.as_nanos() + u128::from(self.progress.nanos_into_tick);
        let per_tick = u128::from(self.level.tick_ms) * 1_000_000;
        self.progress.nanos_into_tick = (nanos % per_tick) as u64;
        let ticks = u64::try_from(nanos / per_tick).unwrap_or(u64::MAX);
        let end = self.progress.tick.saturating_add(ticks);
        while self.status() == Status::Playing && self.progress.tick < end {
            self.progress.tick = self.next_event_tick().min(end);
            self.run_tick(&mut on_event);
        }
    }

    /// The next tick on which anything can happen, unless there is a hit before it.
    pub fn next_event_tick(&self) -> u64 {
        let stalled = self.is_dealt() || (self.is_waiting() && self.board.is_full());
        stalled.then(|| self.board.next_expiry()).flatten().unwrap_or(0).max(self.progress.tick + 1)
    }

    fn run_tick(&mut self, on_event: &mut impl FnMut(Event)) {
        let tick = self.progress.tick;
        self.board.expire(tick, |slot, item| on_event(Event::Expire { tick, slot, item }));
        if self.waiting.is_none() && self.progress.drawn < self.level.draws {
            self.progress.drawn += 1;
            self.waiting = Some(self.objects.draw_index()).filter(|&i| Some(i) != self.level.blank);
        }
        if let Some(item) = self.waiting.take_if(|_| !self.board.is_full()) {
            let (queue, lifetime) = self.level.lifetime_of(item);
            let object = Object { item, leaves: tick + lifetime };
            let slot = self.board.place(object, queue, &mut self.slot_dice);
            on_event(Event::Spawn { tick, slot, item });
        }
        self.end_if_done(on_event);
    }

    /// Hits a slot. Returns the points scored, or `None` if there was nothing to hit.
    pub fn hit(&mut self, slot: usize, mut on_event: impl FnMut(Event)) -> Option<i64> {
        if self.status() != Status::Playing {
            return None;
        }
        let Object { item, .. } = self.board.remove(slot)?;
        let points = self.level.scores[item];
        self.progress.score = self.progress.score.saturating_add(points);
        on_event(Event::Hit { tick: self.progress.tick, slot, item });
        self.end_if_done(&mut on_event);
        Some(points)
    }

    fn is_dealt(&self) -> bool {
        self.progress.drawn >= self.level.draws && self.waiting.is_none()
    }

    fn end_if_done(&mut self, on_event: &mut impl FnMut(Event)) {
        if self.is_dealt() && self.occupied() == 0 {
            self.progress = Progress { status: Status::Over, nanos_into_tick: 0, ..self.progress };
            on_event(Event::Over { tick: self.progress.tick });
        }
    }

    /// Where the game stands.
    pub fn status(&self) -> Status {
        self.progress.status
    }

    /// The points so far.
    pub fn score(&self) -> i64 {
        self.progress.score
    }

    /// The ticks so far.
    pub fn tick(&self) -> u64 {
        self.progress.tick
    }

    /// The level's entries still to come, blanks included.
    pub fn remaining(&self) -> u64 {
        self.level.draws.saturating_sub(self.progress.drawn) + u64::from(self.is_waiting())
    }

    /// Whether an object is waiting for a free slot.
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// What each slot holds.
    pub fn slots(&self) -> &[Option<Object>] {
        self.board.slots()
    }

    /// How many slots hold an object.
    pub fn occupied(&self) -> usize {
        self.slots().len() - self.board.free().len()
    }

    /// The level being played.
    pub fn level(&self) -> &Arc<Level<S>> {
        &self.level
    }
}
