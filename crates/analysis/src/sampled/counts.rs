//! One pass over real draws that counts every figure of a picture.

use super::histogram::Histogram;
use super::{CHUNK, Samples, WARM_UP, set_bits, share};
use crate::{Answer, Error, Model, Progress};
use fairdraw::Seed;
use fairdraw_spec::question::{Set, Statistic};
use rayon::prelude::*;

/// Below this many draws, all batches come from one game.
const ONE_GAME: u64 = 1 << 20;
const NEVER: u64 = u64::MAX;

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
            set.iter().filter(|&&item| item < items).for_each(|&item| masks[item] |= 1 << bit);
        }
        let places = masks
            .iter()
            .map(|mask| (mask.trailing_zeros() as usize).min(focus.len()) as u8)
            .collect();
        let members: usize = focus.iter().map(Vec::len).sum();
        let is_plain = masks.iter().filter(|&&mask| mask != 0).count() == members;
        Self { focus, order, is_plain, masks, places }
    }

    fn base(&self) -> usize {
        self.focus.len() + 1
    }

    /// The draws that a cell of `sequences` spans.
    fn span(&self) -> usize {
        self.order.max(2) + 1
    }
}

#[derive(Clone)]
struct Batch {
    units: u64,
    items: Vec<u64>,
    repeats: u64,
    /// How often each sequence of places came, as a number in the layout's base.
    sequences: Vec<u64>,
    droughts: Vec<Histogram>,
    streaks: Vec<Histogram>,
}

impl Batch {
    fn new(layout: &Layout) -> Self {
        let histograms = vec![Histogram::default(); layout.base()];
        let sequences = vec![0; layout.base().pow(layout.span() as u32)];
        let items = vec![0; layout.masks.len()];
        Self {
            units: 0,
            items,
            repeats: 0,
            sequences,
            droughts: histograms.clone(),
            streaks: histograms,
        }
    }
}

/// Where one game stands, from batch to batch.
struct Counter<'a> {
    layout: &'a Layout,
    rolls: usize,
    clock: u64,
    /// For each set: when it last came, and how long its streak was then.
    last: [(u64, u64); 32],
    /// The latest items, the newest last.
    recent: Vec<u32>,
}

impl Counter<'_> {
    #[inline(always)]
    fn came(&mut self, place: usize, batch: &mut Batch) {
        let (when, streak) = self.last[place % 32];
        let again = when.wrapping_add(1) == self.clock;
        if when != NEVER {
            batch.droughts[place].add_rounded(self.clock - when - 1);
            // A streak goes on, or else the last one is complete. Length 0 is thrown away later.
            batch.streaks[place].add_rounded(if again { 0 } else { streak });
        }
        self.last[place % 32] = (self.clock, if again { streak + 1 } else { 1 });
    }

    fn count(&mut self, items: &[u32], batch: &mut Batch) {
        batch.units += (items.len() / self.rolls) as u64;
        if self.rolls == 1 && self.layout.is_plain {
            return self.count_draws(items, batch);
        }
        for unit in items.chunks(self.rolls) {
            batch.repeats += u64::from(self.recent == unit);
            self.recent.clear();
            self.recent.extend(unit);
            self.recent.sort_unstable();
            self.recent.dedup();
            self.recent.iter().for_each(|&item| batch.items[item as usize] += 1);
            let mask = unit.iter().fold(0, |mask, &item| mask | self.layout.masks[item as usize]);
            set_bits(mask).for_each(|place| self.came(place, batch));
            self.clock += 1;
        }
    }

    fn count_draws(&mut self, items: &[u32], batch: &mut Batch) {
        let (layout, known) = (self.layout, self.recent.len());
        self.recent.extend(items);
        for &item in items {
            batch.items[item as usize] += 1;
            self.came(layout.places[item as usize].into(), batch);
            self.clock += 1;
        }
        let pairs = self.recent[known.saturating_sub(1)..].windows(2);
        batch.repeats += pairs.filter(|pair| pair[0] == pair[1]).count() as u64;

        let (base, span) = (layout.base(), layout.span());
        let place = |&item: &u32| usize::from(layout.places[item as usize]);
        let (lead, oldest) = (self.recent.len().min(span - 1), base.pow(span as u32 - 1));
        let mut past =
            self.recent[..lead].iter().fold(0, |number, item| number * base + place(item));
        for (new, old) in self.recent[lead..].iter().zip(&self.recent) {
            let sequence = past * base + place(new);
            batch.sequences[sequence] += 1;
            past = sequence - place(old) * oldest;
        }
        self.recent.drain(..self.recent.len() - lead);
    }

    /// Follows the droughts still open to their ends, since the long ones would otherwise be lost.
    /// Returns a bit for each set that still did not come within `limit`.
    fn finish(&mut self, mut more: impl FnMut(&mut [u32]), limit: u64, batch: &mut Batch) -> u32 {
        let started = |place: &usize| self.last[*place].0 != NEVER;
        let mut open =
            (0..self.layout.focus.len()).filter(started).fold(0, |open, place| open | 1 << place);
        let (mut items, end) =
            (vec![0; self.rolls * CHUNK.div_ceil(16 * self.rolls)], self.clock + limit);
        while open != 0 && self.clock < end {
            more(&mut items);
            for unit in items.chunks(self.rolls) {
                let mask =
                    unit.iter().fold(0, |mask, &item| mask | self.layout.masks[item as usize])
                        & open;
                set_bits(mask).for_each(|place| self.came(place, batch));
                (open, self.clock) = (open & !mask, self.clock + 1);
            }
        }
        open
    }
}

pub struct Counts {
    batches: Vec<Batch>,
    base: usize,
    span: usize,
    droughts: Vec<Samples>,
    streaks: Vec<Samples>,
    /// A bit for each set with a drought that outlasted its game.
    unfinished: u32,
}

impl Model {
    pub(crate) fn count(
        &self,
        layout: &Layout,
        draws: u64,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Counts, Error> {
        let batch_size = layout.masks.len() + layout.base().pow(layout.span() as u32);
        let batches = (draws >> 22).min((1 << 24) / batch_size as u64).clamp(32, 256);
        let games = if draws < ONE_GAME { 1 } else { batches };
        let (sampler, rolls) =
            (self.drop.as_ref().map(|_| self.sampler(&self.identity())), self.rolls() as usize);
        progress.begin(draws);
        let play = |number: u64| {
            let seed = seed.numbered(number);
            let mut game =
                sampler.as_ref().map_or_else(|| self.source.game(seed), |s| s.game(seed));
            game.fill(&mut vec![0; (WARM_UP + number as usize).next_multiple_of(rolls)]);
            let mut counter =
                Counter { layout, rolls, clock: 0, last: [(NEVER, 0); 32], recent: Vec::new() };
            let (per_chunk, mut counted) = (CHUNK.div_ceil(rolls), Vec::new());
            let mut items = vec![0; per_chunk * rolls];
            for batch in (number..batches).step_by(games as usize) {
                let (mut left, mut batch) =
                    (draws / batches + u64::from(batch < draws % batches), Batch::new(layout));
                while left > 0 {
                    let units = left.min(per_chunk as u64);
                    game.fill(&mut items[..units as usize * rolls]);
                    counter.count(&items[..units as usize * rolls], &mut batch);
                    progress.advance(units)?;
                    left -= units;
                }
                counted.push(batch);
            }
            let last = counted.last_mut().expect("each game has a batch");
            let unfinished = counter.finish(|items| game.fill(items), draws / games, last);
            Ok((counted, unfinished))
        };
        let games: Vec<(Vec<Batch>, u32)> =
            (0..games).into_par_iter().map(play).collect::<Result<_, Error>>()?;
        let unfinished = games.iter().fold(0, |all, (_, unfinished)| all | unfinished);
        Ok(Counts::new(
            layout,
            games.into_iter().flat_map(|(batches, _)| batches).collect(),
            unfinished,
        ))
    }
}

impl Counts {
    fn new(layout: &Layout, batches: Vec<Batch>, unfinished: u32) -> Self {
        let samples = |of: fn(&Batch, usize) -> Histogram| {
            (0..layout.focus.len())
                .map(|place| Samples(batches.iter().map(|b| of(b, place)).collect()))
                .collect()
        };
        let droughts = samples(|batch, place| batch.droughts[place].clone());
        let streaks = samples(|batch, place| batch.streaks[place].without_zeros());
        Self { base: layout.base(), span: layout.span(), droughts, streaks, unfinished, batches }
    }

    pub fn figure(&self, layout: &Layout, probe: &Probe) -> Answer {
        let of_units = |count: &dyn Fn(&Batch) -> u64| {
            share(
                &self
                    .batches
                    .iter()
                    .map(|batch| (count(batch) as f64, batch.units as f64))
                    .collect::<Vec<_>>(),
            )
        };
        match *probe {
            Probe::ItemRate(item) => of_units(&|batch| batch.items[item]),
            Probe::Rate(place) => match layout.focus[place][..] {
                [item] => of_units(&|batch| batch.items[item]),
                _ => of_units(&|batch| batch.droughts[place].iter().map(|(_, count)| count).sum()),
            },
            Probe::Repeat => of_units(&|batch| batch.repeats),
            Probe::Drought(place, _) if self.unfinished >> place & 1 == 1 => Answer::UNKNOWN,
            Probe::Drought(place, statistic) => self.droughts[place].figure(statistic),
            Probe::Streak(place, statistic) => self.streaks[place].figure(statistic),
            Probe::Next(ref places) => {
                self.next(&places.iter().copied().map(Some).collect::<Vec<_>>())
            }
            Probe::NextButOne(first, last) => self.next(&[Some(first), None, Some(last)]),
        }
    }

    /// The longest drought or streak that was seen.
    pub fn longest(&self, probe: &Probe) -> Option<f64> {
        match *probe {
            Probe::Drought(place, Statistic::Max) => self.droughts[place].longest(),
            Probe::Streak(place, Statistic::Max) => self.streaks[place].longest(),
            _ => None,
        }
    }

    /// The share of the last place in `pattern` after the others. `None` stands for any draw.
    fn next(&self, pattern: &[Option<usize>]) -> Answer {
        let (&last, past) = pattern.split_last().expect("a pattern is not empty");
        let past = std::iter::repeat_n(None, self.span - pattern.len()).chain(past.iter().copied());
        let rows = past.fold(vec![0], |rows: Vec<usize>, place: Option<usize>| {
            let places = place.map_or(0..self.base, |place| place..place + 1);
            rows.iter()
                .flat_map(|row| places.clone().map(move |place| (row + place) * self.base))
                .collect()
        });
        let tally = |batch: &Batch| {
            let hits: u64 = rows.iter().map(|row| batch.sequences[row + last.unwrap_or(0)]).sum();
            let all: u64 = rows.iter().flat_map(|&row| &batch.sequences[row..][..self.base]).sum();
            (hits as f64, all as f64)
        };
        share(&self.batches.iter().map(tally).collect::<Vec<_>>())
    }
}
