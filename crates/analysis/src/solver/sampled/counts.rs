//! One pass over real draws that counts every figure of a picture.

use super::histogram::Histogram;
use super::{CHUNK, Samples, play_warm_up, set_bits, share};
use crate::{Answer, Error, Model, Progress};
use fairdraw::Seed;
use fairdraw_spec::question::{Set, Statistic};
use rayon::prelude::*;

/// The draws or drops for which a game is followed on, at least, to end its droughts and streaks.
const OVERTIME: u64 = 100_000;
/// Added to a streak that began before counting did, so that it can be thrown away.
const INHERITED: u64 = 1 << 62;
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

/// Where one game stands.
struct Counter<'a> {
    layout: &'a Layout,
    rolls: usize,
    clock: u64,
    /// For each set: when it last came, and how long its streak was then.
    last: [(u64, u64); 32],
    /// The latest items, the newest last.
    recent: Vec<u32>,
}

impl<'a> Counter<'a> {
    /// `past` is the rolls just before counting starts: a drop, or a span of draws.
    fn new(layout: &'a Layout, rolls: usize, past: &[u32]) -> Self {
        let latest = &past[past.len() - rolls..];
        let mut last = [(NEVER, 0); 32];
        set_bits(layout.mask(latest)).for_each(|place| last[place].1 = INHERITED);
        let recent = if rolls == 1 && layout.is_plain { &past[1..] } else { latest };
        Self { layout, rolls, clock: 0, last, recent: recent.into() }
    }

    #[inline(always)]
    fn came(&mut self, place: usize, batch: &mut Batch) {
        let (when, streak) = self.last[place % 32];
        let again = when.wrapping_add(1) == self.clock;
        if when != NEVER {
            batch.droughts[place].add((self.clock - when - 1) as i64);
            // A streak goes on, or else the last one is complete. Length 0 is thrown away later.
            batch.streaks[place].add(if again { 0 } else { streak as i64 });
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
            set_bits(self.layout.mask(unit)).for_each(|place| self.came(place, batch));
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

    /// Follows the droughts and streaks still open to their ends, since the long ones would otherwise
    /// be lost. Returns a bit for each set whose drought, and whose streak, outlasted `limit`.
    fn finish(&mut self, mut more: impl FnMut(&mut [u32]), limit: u64, batch: &mut Batch) -> Open {
        let sets = |is_open: &dyn Fn((u64, u64)) -> bool| {
            let open = (0..self.layout.focus.len()).filter(|&place| is_open(self.last[place]));
            open.fold(0, |bits, place| bits | 1 << place)
        };
        let droughts = sets(&|(when, _)| when != NEVER);
        let mut open =
            Open { droughts, streaks: droughts & sets(&|(_, streak)| streak < INHERITED) };
        let came = self.last.map(|(when, _)| when);
        let mut items = vec![0; self.rolls * CHUNK.div_ceil(16 * self.rolls)];
        let end = self.clock + limit;
        while open.droughts | open.streaks != 0 && self.clock < end {
            more(&mut items);
            for unit in items.chunks(self.rolls) {
                let mask = self.layout.mask(unit);
                for place in set_bits(open.droughts & mask) {
                    batch.droughts[place].add((self.clock - came[place] - 1) as i64);
                }
                open.droughts &= !mask;
                for place in set_bits(open.streaks) {
                    let (when, streak) = self.last[place];
                    if mask >> place & 1 == 1 && when + 1 == self.clock {
                        self.last[place] = (self.clock, streak + 1);
                    } else {
                        batch.streaks[place].add(streak as i64);
                        open.streaks &= !(1 << place);
                    }
                }
                self.clock += 1;
            }
        }
        open
    }
}

/// A bit for each set in focus whose drought, and whose streak, is not over.
#[derive(Clone, Copy, Default)]
struct Open {
    droughts: u32,
    streaks: u32,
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

pub struct Counts {
    batches: Vec<Batch>,
    base: usize,
    span: usize,
    droughts: Vec<Samples>,
    streaks: Vec<Samples>,
    /// What outlasted some game.
    unfinished: Open,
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

    /// Each batch is a game of its own, so the counts are pooled over games as the exact figures are.
    pub(crate) fn count(
        &self,
        layout: &Layout,
        draws: u64,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Counts, Error> {
        let batch_size = layout.masks.len() + layout.base().pow(layout.span() as u32);
        let games = (draws >> 22).min((1 << 24) / batch_size as u64).clamp(32, 256);
        let sampler = self.drop.as_ref().map(|_| self.sampler(&self.identity()));
        let (rolls, settled) = (self.rolls() as usize, self.settled(layout));
        progress.begin(draws);
        let play = |number: u64| {
            let seed = seed.numbered(number);
            let mut game =
                sampler.as_ref().map_or_else(|| self.source.game(seed), |s| s.game(seed));
            play_warm_up(&mut *game, settled.rolls, rolls, seed);
            let mut past = vec![0; layout.span() * rolls];
            game.fill(&mut past);
            let (mut counter, mut batch) = (Counter::new(layout, rolls, &past), Batch::new(layout));

            let per_chunk = CHUNK.div_ceil(rolls);
            let mut items = vec![0; per_chunk * rolls];
            let mut left = draws / games + u64::from(number < draws % games);
            while left > 0 {
                let units = left.min(per_chunk as u64);
                let items = &mut items[..units as usize * rolls];
                game.fill(items);
                counter.count(items, &mut batch);
                progress.advance(units)?;
                left -= units;
            }
            let overtime = (draws / games).max(OVERTIME / rolls as u64);
            let open = counter.finish(|items| game.fill(items), overtime, &mut batch);
            Ok((batch, open))
        };
        let played: Vec<(Batch, Open)> =
            (0..games).into_par_iter().map(play).collect::<Result<_, Error>>()?;
        let (batches, open): (Vec<Batch>, Vec<Open>) = played.into_iter().unzip();
        let unfinished = Open {
            droughts: open.iter().fold(0, |all, open| all | open.droughts),
            streaks: open.iter().fold(0, |all, open| all | open.streaks),
        };
        Ok(Counts::new(layout, batches, unfinished, settled))
    }
}

impl Counts {
    fn new(layout: &Layout, batches: Vec<Batch>, unfinished: Open, settled: Settled) -> Self {
        let samples = |of: fn(&Batch, usize) -> Histogram| {
            (0..layout.focus.len())
                .map(|place| Samples::new(batches.iter().map(|b| of(b, place)).collect()))
                .collect()
        };
        let droughts = samples(|batch, place| batch.droughts[place].clone());
        let streaks = samples(|batch, place| batch.streaks[place].only(1..INHERITED as i64));
        let (base, span) = (layout.base(), layout.span());
        Self { base, span, droughts, streaks, unfinished, settled, batches }
    }

    /// What was counted. It has no interval if the games had not yet reached their long run.
    pub fn figure(&self, layout: &Layout, probe: &Probe) -> Answer {
        let counted = self.counted(layout, probe);
        let interval = counted.interval.filter(|_| self.settled.covers(layout, probe));
        Answer { interval, ..counted }
    }

    fn counted(&self, layout: &Layout, probe: &Probe) -> Answer {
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
            Probe::Drought(place, _) if self.unfinished.droughts >> place & 1 == 1 => {
                Answer::UNKNOWN
            }
            Probe::Streak(place, _) if self.unfinished.streaks >> place & 1 == 1 => Answer::UNKNOWN,
            Probe::Drought(place, statistic) => self.droughts[place].figure(statistic),
            Probe::Streak(place, statistic) => self.streaks[place].figure(statistic),
            Probe::Next(ref places) => {
                self.next(&places.iter().copied().map(Some).collect::<Vec<_>>())
            }
            Probe::NextButOne(first, last) => self.next(&[Some(first), None, Some(last)]),
        }
    }

    /// The longest drought or streak that was seen, unless one went on past the end of its game.
    pub fn longest(&self, probe: &Probe) -> Option<f64> {
        match *probe {
            Probe::Drought(place, _) if self.unfinished.droughts >> place & 1 == 1 => None,
            Probe::Streak(place, _) if self.unfinished.streaks >> place & 1 == 1 => None,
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
