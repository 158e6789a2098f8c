use crate::Model;
use crate::solver::chain::{Exact, TooBig};
use crate::solver::model::Lens;
use crate::solver::tally::{Haul, Tally};
use fairdraw_spec::question::{Quantity, Set};

/// No count comes near this.
const UNCAPPED: u64 = 1 << 62;

/// Measures a quantity along a sequence of draws or drops.
pub struct Meter {
    pub lens: Lens,
    gauge: Gauge,
    /// The draws or drops after which it has its value, if that is fixed.
    length: Option<u64>,
    is_long_run: bool,
}

enum Gauge {
    Drought(Tally),
    Streak(Tally),
    /// Of the draws that hold a set, or of those that do not.
    Longest(Tally, bool),
    LongestSame,
    /// Until so many counters are full.
    Until(Tally, usize),
    Count(Tally),
    /// What each label is worth.
    Worth(Vec<i64>),
}

/// What a [`Meter`] has seen so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    /// Of the draw or drop under way.
    labels: u32,
    haul: Haul,
    /// The draws or drops so far. Long-run figures do not need them.
    clock: i64,
    run: i64,
    /// The worth, or the longest run.
    score: i64,
    last: Option<u32>,
}

impl Meter {
    /// A plan has no meter of its own, as its walk gives label 1 when it ends.
    pub fn new(model: &Model, quantity: &Quantity) -> Exact<Self> {
        use Quantity::{Amount, Collect, Count, Drought, LongestDrought, LongestStreak};
        use Quantity::{Plan, Streak, Wait, Worth};
        let event = |set: &Set| Tally::events(model, &[set]);
        let until = |members: &[(Set, u64)]| {
            let members = Vec::from_iter(members.iter().map(|(set, times)| (set, *times)));
            Ok(Gauge::Until(Tally::new(model, &members)?, members.len()))
        };
        let count = |set: &Set| Tally::new(model, &[(set, UNCAPPED)]).map(Gauge::Count);
        let (gauge, length) = match quantity {
            Drought(set) => (Gauge::Drought(event(set)), None),
            Streak(set) => (Gauge::Streak(event(set)), None),
            LongestDrought(set, n) => (Gauge::Longest(event(set), false), Some(*n)),
            LongestStreak(Some(set), n) => (Gauge::Longest(event(set), true), Some(*n)),
            LongestStreak(None, n) => (Gauge::LongestSame, Some(*n)),
            Wait(set, times) => (until(&[(set.clone(), *times)])?, None),
            Collect(collection) => (until(&model.members(collection)?)?, None),
            Amount(set) => (count(set)?, Some(1)),
            Count(set, n) => (count(set)?, Some(*n)),
            Worth(n) => (Gauge::Worth(model.values()?.by_label.clone()), Some(n.unwrap_or(1))),
            Plan(_) | Quantity::Score(..) => return Err(TooBig),
        };
        let lens = match &gauge {
            Gauge::LongestSame => Lens::presence(&model.identity()),
            Gauge::Worth(_) => model.values()?.lens.clone(),
            Gauge::Drought(tally)
            | Gauge::Streak(tally)
            | Gauge::Longest(tally, _)
            | Gauge::Until(tally, _)
            | Gauge::Count(tally) => tally.lens(),
        };
        Ok(Self { lens, gauge, length, is_long_run: quantity.is_long_run() })
    }

    /// Waits for label 1.
    pub fn first_hit() -> Self {
        let gauge = Gauge::Until(Tally::of_label_one(), 1);
        Self { lens: Lens::presence(&[]), gauge, length: None, is_long_run: false }
    }

    pub fn is_long_run(&self) -> bool {
        self.is_long_run
    }

    /// The most that one roll can add to a value, and the least and the most that a value can be.
    pub fn bounds(&self, model: &Model) -> (f64, f64, f64) {
        let units = self.length.map_or(f64::INFINITY, |units| units as f64);
        let value = |label: u32| match &self.gauge {
            Gauge::Worth(values) => values[label as usize] as f64,
            _ => 1.0,
        };
        let labels = match &self.gauge {
            Gauge::Count(_) => 0..1,
            Gauge::Worth(values) => 0..values.len() as u32,
            _ => return (1.0, 0.0, units),
        };
        let lumped = model.source.lumped(&model.labels_for(&self.lens));
        let most = |sign: f64| {
            let gain = |label: u32| (sign * value(label)).max(0.0);
            let of_one = || labels.clone().map(gain).fold(0.0, f64::max);
            lumped.as_ref().map_or_else(of_one, |lumped| lumped.most_worth(gain))
        };
        let [gain, loss] = [1.0, -1.0].map(most);
        // A joint, or the blank, counts once more.
        let things = units * (model.rolls() + u64::from(model.drop.is_some())) as f64;
        (gain.max(loss).max(1.0), -things * loss + 0.0, things * gain)
    }

    /// Takes one thing that was given.
    #[inline]
    pub fn add(&self, reading: &mut Reading, label: u32, amount: u64) {
        match &self.gauge {
            Gauge::Until(tally, _) | Gauge::Count(tally) => {
                tally.add(&mut reading.haul, label, amount)
            }
            Gauge::Worth(values) => {
                reading.score = reading
                    .score
                    .saturating_add(values[label as usize].saturating_mul(amount as i64));
            }
            _ => reading.labels |= label,
        }
    }

    /// Takes the end of a draw or a drop, and returns a value if that completes one.
    #[inline]
    pub fn end(&self, reading: &mut Reading) -> Option<i64> {
        let Reading { labels, haul, clock, run, score, last } = reading;
        let labels = std::mem::take(labels);
        let before = *run;
        let value = match &self.gauge {
            Gauge::Drought(set) => {
                let is_x = set.held(labels) == 1;
                *run = if is_x || last.is_none() { 0 } else { before + 1 };
                return is_x.then(|| last.replace(1)).flatten().map(|_| before);
            }
            Gauge::Streak(set) => {
                *run = if set.held(labels) == 1 { before + 1 } else { 0 };
                return (*run == 0 && before > 0).then_some(before);
            }
            Gauge::Until(tally, counters) => {
                tally.end(haul);
                *clock += 1;
                return (haul.full() == *counters).then_some(*clock);
            }
            Gauge::Longest(set, holds) => {
                *run = if (set.held(labels) == 1) == *holds { before + 1 } else { 0 };
                *score = (*run).max(*score);
                *score
            }
            Gauge::LongestSame => {
                *run = if last.replace(labels) == Some(labels) { before + 1 } else { 1 };
                *score = (*run).max(*score);
                *score
            }
            Gauge::Count(tally) => {
                tally.end(haul);
                haul.first() as i64
            }
            Gauge::Worth(_) => *score,
        };
        *clock += 1;
        if Some(*clock as u64) != self.length {
            return None;
        }
        *reading = Reading::default();
        Some(value)
    }

    /// The least that the value being measured can still come to, once it has begun.
    pub fn at_least(&self, reading: &Reading) -> Option<i64> {
        match self.gauge {
            Gauge::Drought(_) => reading.last.map(|_| reading.run),
            Gauge::Streak(_) => Some(reading.run).filter(|&run| run > 0),
            Gauge::Until(..) => Some(reading.clock + 1),
            Gauge::Count(_) => Some(reading.haul.first() as i64),
            Gauge::Longest(..) | Gauge::LongestSame => Some(reading.score),
            Gauge::Worth(_) => None,
        }
    }
}
