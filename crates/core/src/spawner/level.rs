use crate::digest::Digest;
use crate::reduce::classes;
use crate::{Error, Named, Step};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

const MAX_SLOTS: u64 = 1_000_000;
const MAX_LIFETIME: u64 = 1_000_000;
const MAX_DRAWS: u64 = 1_000_000_000;
const MAX_TICK_MS: u64 = 1_000_000_000;

/// The keys of a [`Level`].
#[derive(Clone, Debug)]
pub struct LevelOptions<T> {
    /// Rows and columns of slots.
    pub grid: [u64; 2],
    /// The length of a tick.
    pub tick_ms: u64,
    /// The ticks that an object stays.
    pub lifetime: u64,
    /// The level's entries, blanks included.
    pub draws: u64,
    /// The item that spends a tick and spawns nothing.
    pub blank: Option<T>,
    /// The points for hitting each item. Others score 0.
    pub scores: Vec<(T, i64)>,
    /// Items with a lifetime of their own.
    pub lifetimes: Vec<(T, u64)>,
}

impl<T> LevelOptions<T> {
    /// With no blank and no scores.
    pub fn new(grid: [u64; 2], tick_ms: u64, lifetime: u64, draws: u64) -> Self {
        let (blank, scores, lifetimes) = Default::default();
        Self { grid, tick_ms, lifetime, draws, blank, scores, lifetimes }
    }
}

/// A table of objects, and the board and pace at which they appear.
#[derive(Debug)]
pub struct Level<S> {
    pub(super) table: Arc<S>,
    grid: [usize; 2],
    pub(super) tick_ms: u64,
    pub(super) draws: u64,
    pub(super) blank: Option<usize>,
    pub(super) scores: Vec<i64>,
    /// The distinct lifetimes, and which of them each item has.
    pub(super) lifetimes: Vec<u64>,
    queues: Vec<u32>,
}

impl<S: Step<Item: Ord + Debug>> Level<S> {
    /// Checks the options against the table.
    pub fn new(table: Arc<S>, options: LevelOptions<S::Item>) -> Result<Self, Error> {
        let LevelOptions { grid, tick_ms, lifetime, draws, blank, scores, lifetimes } = options;
        let within = |key: &str, value: u64, most: u64| {
            let problem = || Error::at(key, format!("{value} is outside 1 to {most}"));
            if (1..=most).contains(&value) { Ok(value) } else { Err(problem()) }
        };
        if table.hints(&table.start()).main_drop.is_some() {
            return Err(Error::new(
                "a spawner draws one object at a time, so its tables can have no quantity or drop",
            ));
        }
        within("slots", grid[0].saturating_mul(grid[1]), MAX_SLOTS)?;
        within("tick_ms", tick_ms, MAX_TICK_MS)?;
        within("lifetime", lifetime, MAX_LIFETIME)?;
        within("draws", draws, MAX_DRAWS)?;

        let known: BTreeMap<&S::Item, usize> = table.items().iter().zip(0..).collect();
        let find = |key: &str, item: &S::Item| {
            let unknown = || Error::at(key, format!("{item:?} is not an item"));
            known.get(item).copied().ok_or_else(unknown)
        };
        let blank = blank.map(|item| find("blank", &item)).transpose()?;
        let mut points = vec![0; known.len()];
        let mut stays = vec![lifetime; known.len()];
        for (item, score) in scores {
            let index = find("scores", &item)?;
            let problem = if Some(index) == blank && score != 0 {
                format!("{item:?} is the blank, which cannot be hit")
            } else if score.unsigned_abs().saturating_mul(draws) > 1 << 53 {
                format!("the score of {item:?} could add up to over 2^53; use a smaller one")
            } else {
                points[index] = score;
                continue;
            };
            return Err(Error::at("scores", problem));
        }
        for (item, lifetime) in lifetimes {
            stays[find("lifetimes", &item)?] = within("lifetimes", lifetime, MAX_LIFETIME)?;
        }
        let (queues, lifetimes) = classes(stays);
        let grid = grid.map(|side| side as usize);
        Ok(Self { table, grid, tick_ms, draws, blank, scores: points, lifetimes, queues })
    }
}

impl<S> Level<S> {
    /// Where the objects come from.
    pub fn table(&self) -> &Arc<S> {
        &self.table
    }

    /// Rows and columns.
    pub fn grid(&self) -> [usize; 2] {
        self.grid
    }

    /// Rows times columns.
    pub fn slots(&self) -> usize {
        self.grid[0] * self.grid[1]
    }

    /// The length of a tick.
    pub fn tick_ms(&self) -> u64 {
        self.tick_ms
    }

    /// The level's entries, blanks included.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// The blank's position in the table's items.
    pub fn blank(&self) -> Option<usize> {
        self.blank
    }

    /// The points for each of the table's items.
    pub fn scores(&self) -> &[i64] {
        &self.scores
    }

    /// The ticks that an item stays.
    pub fn lifetime(&self, item: usize) -> u64 {
        self.lifetime_of(item).1
    }

    pub(super) fn lifetime_of(&self, item: usize) -> (usize, u64) {
        let queue = self.queues[item] as usize;
        (queue, self.lifetimes[queue])
    }
}

impl<S: Step<Item: Named>> Level<S> {
    /// Of all but the table.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut digest = Digest::default();
        digest.numbers(self.grid.map(|side| side as u64).into_iter());
        digest.number(self.tick_ms).number(self.draws);
        let mut items: Vec<_> = self.table.items().iter().map(Named::name).zip(0..).collect();
        items.sort_unstable();
        for (name, item) in items {
            digest.text(name).number(self.scores[item].cast_unsigned());
            digest.number(self.lifetime(item)).number((self.blank == Some(item)).into());
        }
        digest.short()
    }
}
