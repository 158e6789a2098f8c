use super::sparse::trimmed;
use super::{Distribution, Split, least_where, moments_of};
use crate::solver::chain::{Exact, TooBig};

/// A distribution written out: the chance of each value from `least` up.
pub struct Listed {
    pub least: i64,
    pub chances: Vec<f64>,
    /// The most that is possible, where that is known and `least` is the least.
    pub most: Option<f64>,
}

impl Distribution for Listed {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let values = (self.least..).map(|value| value as f64);
        Ok(moments_of(values.zip(self.chances.iter().copied())))
    }

    /// Only for a distribution that knows its `most`, and has no holes.
    fn can_be(&self, _: i64) -> Exact<bool> {
        self.most.map(|_| true).ok_or(TooBig)
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        self.most.map(|most| Some((self.least as f64, most))).ok_or(TooBig)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let up_to = |value: i64| {
            value.saturating_sub(self.least).clamp(0, self.chances.len() as i64) as usize
        };
        let (start, end) = (up_to(value), up_to(value.saturating_add(1)));
        let [below, at, above] = [0..start, start..end, end..self.chances.len()]
            .map(|part| self.chances[part].iter().sum::<f64>() + 0.0);
        Ok(Split { below, at, above })
    }

    fn table(&self, tail: f64) -> Exact<Vec<(i64, f64)>> {
        trimmed((self.least..).zip(self.chances.iter().copied()).collect(), tail)
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let holds = |place: u64| {
            self.split(self.least + place as i64)
                .map(|split| reached(split.below + split.at, split.above))
        };
        Ok(self.least as f64 + least_where(self.chances.len() as u64 - 1, holds)?)
    }
}
