use super::interval::{margin, mean, ratio, share};
use crate::Answer;
use fairdraw_spec::question::Statistic;
use std::collections::BTreeMap;
use std::ops::Range;

/// Values below this are counted in a plain list.
const SMALL: usize = 256;
/// Fewer cases than this say too little of their own spread to have an interval.
const FEWEST_CASES: u64 = 30;

/// The commonest of many values is likely to have been lucky, so its rivals get this much room.
const MODE_DEVIATIONS: f64 = 4.0;

/// How often each value was seen.
#[derive(Clone, Debug)]
pub struct Histogram {
    small: Box<[u64; SMALL]>,
    large: BTreeMap<i64, u64>,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { small: Box::new([0; SMALL]), large: BTreeMap::new() }
    }
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: i64) {
        match self.small.get_mut(usize::try_from(value).unwrap_or(SMALL)) {
            Some(count) => *count += 1,
            None => *self.large.entry(value).or_default() += 1,
        }
    }

    /// Forgets the values outside `kept`, which reaches past the small ones.
    pub fn only(&self, kept: Range<i64>) -> Self {
        let mut copy = self.clone();
        copy.small[..kept.start as usize].fill(0);
        copy.large.retain(|value, _| kept.contains(value));
        copy
    }

    pub fn iter(&self) -> impl Iterator<Item = (i64, u64)> {
        let small = (0..).zip(self.small.iter().copied()).filter(|&(_, count)| count > 0);
        small.chain(self.large.iter().map(|(&value, &count)| (value, count)))
    }

    /// The sum of `of(value)` over all that was seen, and how much that was.
    fn sum(&self, of: impl Fn(f64) -> f64) -> (f64, f64) {
        let add = |sum: (f64, f64), (v, n): (i64, u64)| {
            (sum.0 + of(v as f64) * n as f64, sum.1 + n as f64)
        };
        self.iter().fold((0.0, 0.0), add)
    }
}

/// What was seen of a quantity.
#[derive(Clone, Debug)]
pub struct Samples {
    /// One histogram for each batch.
    pub batches: Vec<Histogram>,
    /// The most that one roll can add.
    pub jump: f64,
    /// The least that it could be.
    pub floor: f64,
    /// The most that it could be, or infinity.
    pub ceiling: f64,
}

impl Samples {
    /// Of a number of draws.
    pub fn new(batches: Vec<Histogram>) -> Self {
        Self { batches, jump: 1.0, floor: 0.0, ceiling: f64::INFINITY }
    }

    fn sums(&self, of: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
        self.batches.iter().map(|batch| batch.sum(&of)).collect()
    }

    /// How far from the rest a case that was not seen is taken to lie.
    fn reach(&self) -> f64 {
        let values = || self.batches.iter().flat_map(Histogram::iter).map(|(value, _)| value);
        match values().max().zip(values().min()).map_or(0, |(most, least)| most.abs_diff(least)) {
            // With nothing to go by, it could be anywhere.
            0 if self.ceiling.is_finite() => self.ceiling - self.floor,
            seen => self.jump.max(seen as f64),
        }
    }

    /// The greatest value seen.
    pub fn longest(&self) -> Option<f64> {
        self.batches
            .iter()
            .flat_map(Histogram::iter)
            .map(|(value, _)| value as f64)
            .reduce(f64::max)
    }

    /// What is possible cannot be read from samples.
    pub fn cannot_show(statistic: Statistic) -> bool {
        use Statistic::{Max, Min, Quantile};
        matches!(statistic, Min | Max | Quantile(0.0, _) | Quantile(_, 0.0))
    }

    pub fn figure(&self, statistic: Statistic) -> Answer {
        let Some(centre) = ratio(&self.sums(|value| value)).value else { return Answer::UNKNOWN };
        let seen: u64 = self.batches.iter().flat_map(Histogram::iter).map(|(_, times)| times).sum();
        let answer = match statistic {
            Statistic::Min | Statistic::Max => Answer::UNKNOWN,
            Statistic::Mean => mean(&self.sums(|value| value), self.reach())
                .map(|mean| mean.clamp(self.floor, self.ceiling)),
            Statistic::Sd => {
                mean(&self.sums(|value| (value - centre).powi(2)), self.reach().powi(2))
                    .map(|variance| variance.max(0.0).sqrt())
            }
            Statistic::Chance(comparison, bound) => {
                share(&self.sums(|value| comparison.holds(value, bound).into()))
            }
            Statistic::Quantile(level, _) => self.quantile(level),
            Statistic::Mode => self.mode(),
        };
        Answer { interval: answer.interval.filter(|_| seen >= FEWEST_CASES), ..answer }
    }

    fn pooled(&self) -> BTreeMap<i64, u64> {
        let mut pooled = BTreeMap::new();
        for (value, times) in self.batches.iter().flat_map(Histogram::iter) {
            *pooled.entry(value).or_default() += times;
        }
        pooled
    }

    /// Each value that was seen, with its share.
    pub fn table(&self) -> Vec<(i64, f64)> {
        let pooled = self.pooled();
        let total = pooled.values().sum::<u64>() as f64;
        pooled.into_iter().map(|(value, times)| (value, times as f64 / total)).collect()
    }

    /// The interval spans the values that were seen nearly as often as the commonest.
    fn mode(&self) -> Answer {
        let pooled = self.pooled();
        let commonest = pooled.iter().rev().max_by_key(|&(_, times)| times);
        let Some((&value, &most)) = commonest.filter(|&(_, &most)| most >= 2 * FEWEST_CASES) else {
            return Answer::UNKNOWN;
        };
        let noise = MODE_DEVIATIONS * (2.0 * most as f64).sqrt();
        let rivals = || {
            pooled
                .iter()
                .filter(|&(_, &times)| (most - times) as f64 <= noise)
                .map(|(&rival, _)| rival)
        };
        Answer::simulated(
            value as f64,
            [rivals().min(), rivals().max()].map(|end| end.unwrap_or(value) as f64),
        )
    }

    /// The interval holds the values whose share at or below could be `level`.
    fn quantile(&self, level: f64) -> Answer {
        let pooled = self.pooled();
        let total = pooled.values().sum::<u64>() as f64;
        let at = |level: f64| {
            let mut seen = 0;
            let reaches = |&(_, count): &(&i64, &u64)| {
                seen += count;
                seen as f64 >= level * total
            };
            pooled.iter().find(reaches).filter(|_| level > 0.0).map(|(&value, _)| value as f64)
        };
        let Some(value) = at(level) else { return Answer::UNKNOWN };
        let below = self.sums(|other| (other <= value).into());
        let reached = below.iter().map(|batch| batch.0).sum::<f64>() / total;
        let slack = margin(below.iter().map(|(part, all)| (part - reached * all) / total));
        let slack = slack.max(2.0 * (level * (1.0 - level) / total).sqrt()).max(3.0 / total);
        at(level - slack)
            .zip(at(level + slack))
            .map_or(Answer::UNKNOWN, |ends| Answer::simulated(value, ends.into()))
    }
}
