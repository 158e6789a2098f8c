use super::passage::NEGLIGIBLE;
use super::sparse::trimmed;
use super::summaries::MAX_WIDTH;
use super::{Distribution, Split, least_where, moments_of};
use crate::solver::chain::{Exact, TooBig};

/// A distribution written out: the chance of each value from `least` up.
pub struct Listed {
    pub least: i64,
    pub chances: Vec<f64>,
    /// The least and the most that are possible, where those are known, and all between them are.
    pub range: Option<(f64, f64)>,
}

impl Listed {
    /// Outward from the `mode`, by the `ratio` of the next value's chance to each one's, and then
    /// scaled to total 1.
    pub fn about_mode(mode: f64, ratio: impl Fn(f64) -> f64) -> Exact<Self> {
        let side = |ratio: &dyn Fn(f64) -> f64| -> Exact<Vec<f64>> {
            let terms = (0..MAX_WIDTH).scan(1.0, |term, step| {
                *term *= ratio(step as f64);
                Some(*term).filter(|&term| term > NEGLIGIBLE)
            });
            let terms: Vec<f64> = terms.collect();
            if terms.len() < MAX_WIDTH as usize { Ok(terms) } else { Err(TooBig) }
        };
        let lower = side(&|step| ratio(mode - step - 1.0).recip())?;
        let upper = side(&|step| ratio(mode + step))?;
        let total = 1.0 + lower.iter().chain(&upper).sum::<f64>();
        let chances = lower.iter().rev().chain(&[1.0]).chain(&upper).map(|term| term / total);
        Ok(Self {
            least: mode as i64 - lower.len() as i64,
            chances: chances.collect(),
            range: None,
        })
    }

    pub fn chance_of(&self, value: i64) -> f64 {
        let place = usize::try_from(value - self.least).ok();
        place.and_then(|place| self.chances.get(place)).copied().unwrap_or(0.0)
    }
}

impl Distribution for Listed {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        let values = (self.least..).map(|value| value as f64);
        Ok(moments_of(values.zip(self.chances.iter().copied())))
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        self.range.map(|_| true).ok_or(TooBig)
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        self.range.map(Some).ok_or(TooBig)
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
