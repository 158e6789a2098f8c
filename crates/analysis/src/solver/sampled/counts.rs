//! One pass over real draws that counts every figure of a picture.

use super::long_games::{LongGames, Observer};
use super::runs::Runs;
use super::{CHUNK, Samples, share, units};
use crate::solver::model::Lens;
use crate::solver::source::{Game, Sampler};
use crate::solver::tally::Tally;
use crate::{Answer, Error, Model, Progress};
use fairdraw::Seed;
use fairdraw_spec::question::{Set, Statistic};
use std::sync::Arc;

/// The rolls for which a game is followed on, at least, to end its droughts and streaks.
const OVERTIME: u64 = 100_000;

/// One figure of a picture. Numbers other than an item's are places in the [`Layout`]'s focus.
#[derive(Clone, Debug)]
pub enum Probe {
    ItemRate(usize),
    Rate(usize),
    Repeat,
    Drought(usize, Statistic),
    Streak(usize, Statistic),
    /// The rate of the last, right after the others.
    Next(Vec<usize>),
    /// The rate of the second, with one draw between it and the first.
    NextButOne(usize, usize),
}

/// What is counted in detail.
pub struct Layout {
    pub focus: Vec<Set>,
    /// How many past draws the transitions look at.
    pub order: usize,
    /// Whether each draw is in one set at most, and shows which by its item.
    pub is_plain: bool,
    /// For each item, a bit for each set in focus that holds it.
    masks: Vec<u32>,
    /// For each item, the first such set, or else the one after the last.
    places: Vec<u8>,
}

impl Layout {
    pub fn new(focus: Vec<Set>, order: usize, items: usize) -> Self {
        let mut masks = vec![0u32; items];
        for (bit, set) in focus.iter().enumerate() {
            for &item in set.names.iter().filter(|&&item| item < items) {
                masks[item] |= 1 << bit;
            }
        }
        let places = masks
            .iter()
            .map(|mask| (mask.trailing_zeros() as usize).min(focus.len()) as u8)
            .collect();
        let members: usize = focus.iter().map(|set| set.names.len()).sum();
        let has_joints = focus.iter().any(|set| !set.joints.is_empty());
        let is_plain = !has_joints && masks.iter().filter(|&&mask| mask != 0).count() == members;
        Self { focus, order, is_plain, masks, places }
    }

    /// A bit for each set in focus that these items touch.
    fn mask(&self, items: &[u32]) -> u32 {
        items.iter().fold(0, |mask, &item| mask | self.masks[item as usize])
    }

    fn base(&self) -> usize {
        self.focus.len() + 1
    }

    /// The draws that a cell of `sequences` spans.
    fn span(&self) -> usize {
        self.order.max(2) + 1
    }

    fn cells(&self) -> usize {
        self.base().pow(self.span() as u32)
    }
}

/// What a game's labels stand for.
#[derive(Clone, Copy)]
enum Seen {
    /// Each is an item's position.
    Draws,
    /// Each is one more than that. A drop that gives nothing holds this blank.
    Drops(Option<u32>),
}

impl Seen {
    /// The items of the next draw or drop, each once.
    fn next_unit(self, game: &mut dyn Game, items: &mut Vec<u32>) {
        items.clear();
        match self {
            Self::Draws => game.play_unit(&mut |item, _| items.push(item)),
            Self::Drops(blank) => {
                game.play_unit(&mut |label, _| items.push(label - 1));
                items.extend(blank.filter(|_| items.is_empty()));
                items.sort_unstable();
                items.dedup();
            }
        }
    }
}

/// The counts of one game.
struct Batch {
    layout: Arc<Layout>,
    seen: Seen,
    units: u64,
    items: Vec<u64>,
    repeats: u64,
    /// How often each sequence of places came, as a number in the layout's base.
    sequences: Vec<u64>,
    runs: Runs,
    /// The latest items, the newest last.
    recent: Vec<u32>,
}

impl Batch {
    fn new(layout: Arc<Layout>, seen: Seen, game: &mut dyn Game) -> Self {
        let mut batch = Self {
            seen,
            units: 0,
            items: vec![0; layout.masks.len()],
            repeats: 0,
            sequences: vec![0; layout.cells()],
            runs: Runs::new(0, 0),
            recent: Vec::new(),
            layout,
        };
        let mut past = Vec::new();
        for _ in 0..batch.layout.span() {
            seen.next_unit(game, &mut batch.recent);
            past.extend(&batch.recent);
        }
        batch.runs = Runs::new(batch.layout.focus.len(), batch.layout.mask(&batch.recent));
        if batch.has_plain_draws() {
            batch.recent = past.split_off(1);
        }
        batch
    }

    fn has_plain_draws(&self) -> bool {
        matches!(self.seen, Seen::Draws) && self.layout.is_plain
    }

    /// Counts a draw or a drop that may be in several sets.
    fn count_unit(&mut self, unit: &[u32]) {
        self.repeats += u64::from(self.recent == unit);
        unit.clone_into(&mut self.recent);
        for &item in unit {
            self.items[item as usize] += 1;
        }
        self.runs.add(self.layout.mask(unit));
    }

    /// Counts draws that are each in one set at most.
    fn count_plain_draws(&mut self, items: &[u32]) {
        let layout = &*self.layout;
        let place = |&item: &u32| usize::from(layout.places[item as usize]);
        for item in items {
            self.items[*item as usize] += 1;
            self.runs.add_one(place(item));
        }

        let lead = self.recent.len();
        self.recent.extend(items);
        let pairs = self.recent[lead - 1..].windows(2);
        self.repeats += pairs.filter(|pair| pair[0] == pair[1]).count() as u64;

        let base = layout.base();
        let oldest_digit = layout.cells() / base;
        let mut past = self.recent[..lead].iter().fold(0, |past, item| past * base + place(item));
        for (new, old) in self.recent[lead..].iter().zip(&self.recent) {
            let sequence = past * base + place(new);
            self.sequences[sequence] += 1;
            past = sequence - place(old) * oldest_digit;
        }
        self.recent.drain(..items.len());
    }
}

impl Observer for Batch {
    fn count(&mut self, game: &mut dyn Game, room: &mut [u32]) {
        self.units += room.len() as u64;
        if self.has_plain_draws() {
            game.fill(room);
            return self.count_plain_draws(room);
        }
        let mut unit = Vec::new();
        for _ in room {
            self.seen.next_unit(game, &mut unit);
            self.count_unit(&unit);
        }
    }

    fn finish(&mut self, game: &mut dyn Game, overtime: u64) {
        if let Seen::Draws = self.seen {
            let masks = units(game, CHUNK / 16).map(|item| self.layout.mask(&[item]));
            return self.runs.finish(masks.take(overtime as usize));
        }
        let mut unit = Vec::new();
        self.runs.finish((0..overtime).map(|_| {
            self.seen.next_unit(game, &mut unit);
            self.layout.mask(&unit)
        }));
    }
}

/// What a warm-up was long enough for.
struct Settled {
    rolls: usize,
    /// Each set in focus by itself, all of them together, and all items together.
    sets: Vec<bool>,
    focus: bool,
    everything: bool,
}

impl Settled {
    fn covers(&self, layout: &Layout, probe: &Probe) -> bool {
        match *probe {
            Probe::ItemRate(item) => {
                let own = layout.focus.iter().position(|set| set.single() == Some(item));
                own.map_or(self.everything, |place| self.sets[place])
            }
            Probe::Repeat => self.everything,
            Probe::Rate(place) | Probe::Drought(place, _) | Probe::Streak(place, _) => {
                self.sets[place]
            }
            Probe::Next(_) | Probe::NextButOne(..) => self.focus,
        }
    }
}

/// All that was counted, in all games.
pub struct Counts {
    layout: Arc<Layout>,
    batches: Vec<Batch>,
    /// For each set in focus, unless one outlasted its game.
    droughts: Vec<Option<Samples>>,
    streaks: Vec<Option<Samples>>,
    settled: Settled,
}

impl Model {
    fn settled(&self, layout: &Layout) -> Settled {
        let warm_up = |sets: &[&Set]| {
            let counted = Vec::from_iter(sets.iter().map(|&set| (set, 1)));
            self.warm_up(&Tally::new(self, &counted).ok()?.labelling)
        };
        let sets = Vec::from_iter(&layout.focus);
        let everything =
            self.warm_up(&if self.drop.is_some() { self.numbered() } else { self.identity() });
        let focus = everything.or_else(|| warm_up(&sets));
        let alone = Vec::from_iter(sets.iter().map(|&set| focus.or_else(|| warm_up(&[set]))));
        Settled {
            rolls: alone.iter().flatten().copied().max().unwrap_or(0),
            sets: alone.iter().map(Option::is_some).collect(),
            focus: focus.is_some(),
            everything: everything.is_some(),
        }
    }

    pub(crate) fn count(
        &self,
        layout: &Arc<Layout>,
        units: u64,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Counts, Error> {
        // More games give better intervals, but each has a warm-up and its own counts.
        let batch_size = (layout.masks.len() + layout.cells()) as u64;
        let games = (units >> 22).min((1 << 24) / batch_size).clamp(32, 256);
        let rolls = self.rolls() as usize;
        let settled = self.settled(layout);
        let (sampler, seen) = match self.drop {
            Some(_) => {
                let blank = self.names.blank().map(|blank| blank as u32);
                (self.sampler(&Lens::presence(&self.numbered())), Seen::Drops(blank))
            }
            None => (Sampler::Items(&*self.source), Seen::Draws),
        };
        let long_games = LongGames {
            sampler,
            seed,
            games,
            units,
            rolls,
            warm_up: settled.rolls,
            overtime: (units / games).max(OVERTIME / rolls as u64),
        };
        let batches = long_games.play(progress, |game| Batch::new(layout.clone(), seen, game))?;
        let runs = || batches.iter().map(|batch| &batch.runs);
        let sets = 0..layout.focus.len();
        Ok(Counts {
            layout: layout.clone(),
            droughts: sets.clone().map(|set| Runs::droughts(runs(), set)).collect(),
            streaks: sets.map(|set| Runs::streaks(runs(), set)).collect(),
            batches,
            settled,
        })
    }
}

impl Counts {
    /// What was counted. It has no interval if the games had not yet reached their long run.
    pub fn figure(&self, probe: &Probe) -> Answer {
        let counted = self.counted(probe);
        let interval = counted.interval.filter(|_| self.settled.covers(&self.layout, probe));
        Answer { interval, ..counted }
    }

    fn counted(&self, probe: &Probe) -> Answer {
        let of_units = |count: &dyn Fn(&Batch) -> u64| {
            let part = |batch: &Batch| (count(batch) as f64, batch.units as f64);
            share(&self.batches.iter().map(part).collect::<Vec<_>>())
        };
        let of_samples = |samples: &Option<Samples>, statistic| {
            samples.as_ref().map_or(Answer::UNKNOWN, |samples| samples.figure(statistic))
        };
        match *probe {
            Probe::ItemRate(item) => of_units(&|batch| batch.items[item]),
            Probe::Rate(set) => match self.layout.focus[set].single() {
                Some(item) => of_units(&|batch| batch.items[item]),
                _ => of_units(&|batch| batch.runs.times(set)),
            },
            Probe::Repeat => of_units(&|batch| batch.repeats),
            Probe::Drought(set, statistic) => of_samples(&self.droughts[set], statistic),
            Probe::Streak(set, statistic) => of_samples(&self.streaks[set], statistic),
            Probe::Next(ref sets) => {
                let (&next, past) = sets.split_last().expect("a pattern is not empty");
                self.next(&past.iter().copied().map(Some).collect::<Vec<_>>(), next)
            }
            Probe::NextButOne(first, last) => self.next(&[Some(first), None], last),
        }
    }

    /// The longest drought or streak that was seen, unless one went on past the end of its game.
    pub fn longest(&self, probe: &Probe) -> Option<f64> {
        match *probe {
            Probe::Drought(set, Statistic::Max) => self.droughts[set].as_ref()?.longest(),
            Probe::Streak(set, Statistic::Max) => self.streaks[set].as_ref()?.longest(),
            _ => None,
        }
    }

    /// The share of `next` after the draws of `past`, in which `None` stands for any draw.
    fn next(&self, past: &[Option<usize>], next: usize) -> Answer {
        let base = self.layout.base();
        let earlier = std::iter::repeat_n(&None, self.layout.span() - 1 - past.len());
        // Where each row of `sequences` that fits begins.
        let mut rows = vec![0];
        for set in earlier.chain(past) {
            let digits = set.map_or(0..base, |set| set..set + 1);
            let longer = |row: usize| digits.clone().map(move |digit| (row + digit) * base);
            rows = rows.into_iter().flat_map(longer).collect();
        }
        let part = |batch: &Batch| {
            let hits: u64 = rows.iter().map(|row| batch.sequences[row + next]).sum();
            let all: u64 = rows.iter().flat_map(|&row| &batch.sequences[row..][..base]).sum();
            (hits as f64, all as f64)
        };
        share(&self.batches.iter().map(part).collect::<Vec<_>>())
    }
}
