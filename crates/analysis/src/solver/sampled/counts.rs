//! One pass over real draws that counts every figure of a picture.

use super::long_games::{LongGames, Observer};
use super::runs::Runs;
use super::{CHUNK, Samples, rolls, share};
use crate::solver::source::Game;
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
            for &item in set.iter().filter(|&&item| item < items) {
                masks[item] |= 1 << bit;
            }
        }
        let places = masks
            .iter()
            .map(|mask| (mask.trailing_zeros() as usize).min(focus.len()) as u8)
            .collect();
        let members: usize = focus.iter().map(Vec::len).sum();
        let is_plain = masks.iter().filter(|&&mask| mask != 0).count() == members;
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

/// The counts of one game.
struct Batch {
    layout: Arc<Layout>,
    /// The rolls in one draw or drop.
    rolls: usize,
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
    fn new(layout: Arc<Layout>, rolls: usize, game: &mut dyn Game) -> Self {
        let mut past = vec![0; layout.span() * rolls];
        game.fill(&mut past);
        let latest = &past[past.len() - rolls..];
        let recent = if rolls == 1 && layout.is_plain { &past[1..] } else { latest };
        Self {
            rolls,
            units: 0,
            items: vec![0; layout.masks.len()],
            repeats: 0,
            sequences: vec![0; layout.cells()],
            runs: Runs::new(layout.focus.len(), layout.mask(latest)),
            recent: recent.into(),
            layout,
        }
    }

    /// Counts a draw or a drop that may be in several sets.
    fn count_unit(&mut self, unit: &[u32]) {
        self.repeats += u64::from(self.recent == unit);
        self.recent.clear();
        self.recent.extend(unit);
        self.recent.sort_unstable();
        self.recent.dedup();
        for &item in &self.recent {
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
    fn count(&mut self, items: &[u32]) {
        self.units += (items.len() / self.rolls) as u64;
        if self.rolls == 1 && self.layout.is_plain {
            return self.count_plain_draws(items);
        }
        for unit in items.chunks(self.rolls) {
            self.count_unit(unit);
        }
    }

    fn finish(&mut self, game: &mut dyn Game, overtime: u64) {
        let mut masks = rolls(game, CHUNK / 16).map(|item| self.layout.mask(&[item]));
        let unit = |_| masks.by_ref().take(self.rolls).fold(0, |all, mask| all | mask);
        self.runs.finish((0..overtime).map(unit));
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
                let own = layout.focus.iter().position(|set| set[..] == [item]);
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
        let sets: Vec<&[usize]> = layout.focus.iter().map(Vec::as_slice).collect();
        let everything = self.warm_up(&self.identity());
        let focus = everything.or_else(|| self.warm_up(&self.bits(&sets)));
        let alone = |&set: &&[usize]| focus.or_else(|| self.warm_up(&self.bits(&[set])));
        let alone: Vec<Option<usize>> = sets.iter().map(alone).collect();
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
        let long_games = LongGames {
            sampler: self.item_sampler(),
            seed,
            games,
            units,
            rolls,
            warm_up: settled.rolls,
            overtime: (units / games).max(OVERTIME / rolls as u64),
        };
        let batches = long_games.play(progress, |game| Batch::new(layout.clone(), rolls, game))?;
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
            Probe::Rate(set) => match self.layout.focus[set][..] {
                [item] => of_units(&|batch| batch.items[item]),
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
