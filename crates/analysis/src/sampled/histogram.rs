use super::{margin, ratio, share};
use crate::Answer;
use fairdraw_spec::question::Statistic;
use std::collections::BTreeMap;

/// Values below this are counted in a plain list.
const SMALL: usize = 256;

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

    /// Keeps four digits of a large value, so that memory stays flat.
    #[inline]
    pub fn add_rounded(&mut self, value: u64) {
        if value < SMALL as u64 {
            self.small[value as usize] += 1;
        } else {
            let unit = 10u64.pow(value.ilog10().saturating_sub(3));
            self.add(((value + unit / 2) / unit * unit) as i64);
        }
    }

    pub fn without_zeros(&self) -> Self {
        let mut copy = self.clone();
        copy.small[0] = 0;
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

/// One histogram for each batch.
#[derive(Clone, Debug)]
pub struct Samples(pub Vec<Histogram>);

impl Samples {
    fn sums(&self, of: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
        self.0.iter().map(|batch| batch.sum(&of)).collect()
    }

    /// The greatest value seen.
    pub fn longest(&self) -> Option<f64> {
        self.0.iter().flat_map(Histogram::iter).map(|(value, _)| value as f64).reduce(f64::max)
    }

    /// What is possible cannot be read from samples.
    pub fn cannot_show(statistic: Statistic) -> bool {
        use Statistic::{Max, Min, Quantile};
        matches!(statistic, Min | Max | Quantile(0.0, _) | Quantile(_, 0.0))
    }

    pub fn figure(&self, statistic: Statistic) -> Answer {
        let Some(mean) = ratio(&self.sums(|value| value)).value else { return Answer::UNKNOWN };
        match statistic {
            Statistic::Min | Statistic::Max => Answer::UNKNOWN,
            Statistic::Mean => ratio(&self.sums(|value| value)),
            Statistic::Sd => {
                ratio(&self.sums(|value| (value - mean).powi(2))).map(|v| v.max(0.0).sqrt())
            }
            Statistic::Chance(comparison, bound) => {
                share(&self.sums(|value| comparison.holds(value, bound).into()))
            }
            Statistic::Quantile(level, _) => self.quantile(level),
        }
    }

    /// The interval holds the values whose share at or below could be `level`.
    fn quantile(&self, level: f64) -> Answer {
        let mut pooled = BTreeMap::<i64, u64>::new();
        self.0
            .iter()
            .flat_map(Histogram::iter)
            .for_each(|(v, n)| *pooled.entry(v).or_default() += n);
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
