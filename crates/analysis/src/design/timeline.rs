use crate::Error;
use fairdraw::spawner::{Event, Level, Spawner};
use fairdraw::{Seed, Step, Tree};
use serde::Serialize;
use std::sync::Arc;
use std::time::Duration;

/// Each entry is two rows of a report, which is held whole.
const MAX_DRAWS: u64 = 100_000;

/// What a level does when nobody hits anything.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Timeline {
    /// The length of a tick.
    pub tick_ms: u64,
    /// In the order in which they happen.
    pub events: Vec<TimedEvent>,
}

/// A spawner's event, with names for numbers.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TimedEvent {
    /// From 1.
    pub tick: u64,
    /// "spawn", "expire", "hit" or "over".
    pub event: &'static str,
    /// From 0, along the rows.
    pub slot: Option<usize>,
    /// The object's name.
    pub item: Option<String>,
    /// What the object is worth.
    pub score: Option<i64>,
}

impl TimedEvent {
    /// Looks up the names of an event of this level.
    pub fn new(level: &Level<Tree<String>>, event: Event) -> Self {
        let (event, tick, object) = event.parts();
        let (slot, item) = object.unzip();
        let name = item.map(|item| level.table().items()[item].clone());
        Self { tick, event, slot, item: name, score: item.map(|item| level.scores()[item]) }
    }
}

impl Timeline {
    /// Plays a level through. Refuses one of over 100,000 entries.
    pub fn of(level: &Arc<Level<Tree<String>>>, seed: Seed) -> Result<Self, Error> {
        if level.draws() > MAX_DRAWS {
            return Err(Error::new(format!(
                "a timeline lists at most {MAX_DRAWS} entries; set fewer draws"
            )));
        }
        let mut game = Spawner::new(level.clone(), seed);
        let mut events = Vec::new();
        game.start();
        game.advance(Duration::MAX, |event| events.push(TimedEvent::new(level, event)));
        Ok(Self { tick_ms: level.tick_ms(), events })
    }
}
