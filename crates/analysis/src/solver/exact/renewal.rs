//! The wait for the k-th X, where every X leaves the rule in the same state. The waits are then
//! independent, so their sum is a convolution, and no chain k times the size is needed.

use super::{Distribution, Passage, Split};
use crate::Shortcut;
use crate::solver::chain::{Chain, Exact, TooBig};
use std::sync::{Arc, OnceLock};

/// The furthest value that is found by convolving.
const MAX_CONVOLVED: usize = 100_000;
/// How many of its products take the time of one step.
const PRODUCTS_A_STEP: usize = 4;

pub struct Renewal {
    first: Passage,
    /// From one X to the next, less 1.
    drought: Passage,
    chain: Arc<Chain>,
    times: u64,
    /// For values too far out to convolve.
    layered: OnceLock<Exact<Passage>>,
}

impl Renewal {
    /// `None` unless X keeps coming, one at a time, and always into one state.
    pub fn new(chain: &Arc<Chain>, times: u64) -> Option<Self> {
        let mut hits =
            chain.graph.edges().map(|(_, edge)| edge).filter(|edge| edge.label > 0).peekable();
        let target = hits.peek()?.to;
        let renews = hits.all(|edge| edge.label == 1 && edge.to == target);
        if times == 1 || !chain.budget.takes(Shortcut::Renewal) || !renews {
            return None;
        }
        let first = Passage::wait(chain, 1).ok()?;
        let drought = Passage::drought(chain).ok()?;
        drought.is_defined().then(|| Self {
            first,
            drought,
            chain: chain.clone(),
            times,
            layered: OnceLock::new(),
        })
    }

    fn layered(&self) -> Exact<&Passage> {
        self.layered
            .get_or_init(|| Passage::wait(&self.chain, self.times))
            .as_ref()
            .map_err(|&big| big)
    }

    fn convolved(&self, value: i64) -> Exact<Split> {
        Ok(self.all_convolved(&[value])?[0])
    }

    /// `values` rise.
    fn all_convolved(&self, values: &[i64]) -> Exact<Vec<Split>> {
        const TOO_SOON: Split = Split { below: 0.0, at: 0.0, above: 1.0 };
        // Each later wait is at least 1, so that much is taken off beforehand.
        let place = |value: &i64| usize::try_from(value.saturating_sub(self.times as i64 - 1)).ok();
        let Some(end) = values.last().and_then(place) else {
            return Ok(vec![TOO_SOON; values.len()]);
        };
        let (chances, above) = self.chances_up_to(end)?;
        let splits = Split::each(0.0, &chances, above);
        Ok(values
            .iter()
            .map(|value| place(value).map_or(TOO_SOON, |place| splits[place]))
            .collect())
    }

    /// Convolves twice as far each time, until `reached` holds.
    fn convolved_quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let mut end = self.moments(false)?.0 as usize;
        loop {
            let (chances, above) = self.chances_up_to(end)?;
            let holds = |split: &Split| reached(split.below + split.at, split.above);
            if let Some(place) = Split::each(0.0, &chances, above).iter().position(holds) {
                return Ok((place as u64 + self.times - 1) as f64);
            }
            end *= 2;
        }
    }

    /// The chance of each place up to `end`, and of all beyond.
    fn chances_up_to(&self, end: usize) -> Exact<(Vec<f64>, f64)> {
        if end > MAX_CONVOLVED {
            return Err(TooBig);
        }
        let values: Vec<i64> = (0..=end as i64).collect();
        let first = self.first.splits(&values)?;
        let droughts = self.drought.splits(&values)?;
        let width = droughts.iter().rposition(|split| split.at > 0.0).map_or(0, |last| last + 1);
        let products =
            (end + 1).saturating_mul(width.max(1)).saturating_mul(self.times as usize - 1);
        self.chain.budget.afford(products / PRODUCTS_A_STEP)?;
        self.chain.budget.spend(products / PRODUCTS_A_STEP);
        let drought: Vec<f64> = droughts[..width].iter().map(|split| split.at).collect();
        let mut chances: Vec<f64> = first.iter().map(|split| split.at).collect();
        let mut above = first[end].above;
        for _ in 1..self.times {
            let mut next = vec![0.0; end + 1];
            for (so_far, &chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0)
            {
                for (sum, more) in next[so_far..].iter_mut().zip(&drought) {
                    *sum += chance * more;
                }
                above += chance * droughts[end - so_far].above;
            }
            chances = next;
        }
        Ok((chances, above))
    }
}

impl Distribution for Renewal {
    fn moments(&self, with_sd: bool) -> Exact<(f64, f64)> {
        let (first_mean, first_sd) = self.first.moments(with_sd)?;
        let (drought_mean, drought_sd) = self.drought.moments(with_sd)?;
        let more = (self.times - 1) as f64;
        Ok((first_mean + more * (drought_mean + 1.0), first_sd.hypot(more.sqrt() * drought_sd)))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        let total = |first: f64, drought: f64| first + (self.times - 1) as f64 * (drought + 1.0);
        let both = self.first.extremes()?.zip(self.drought.extremes()?);
        Ok(both.map(|(first, drought)| (total(first.0, drought.0), total(first.1, drought.1))))
    }

    fn can_be(&self, value: i64) -> Exact<bool> {
        self.layered()?.can_be(value)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        self.convolved(value).or_else(|_| self.layered()?.split(value))
    }

    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        self.all_convolved(values).or_else(|_| self.layered()?.splits(values))
    }

    fn endless(&self) -> Exact<f64> {
        self.first.endless()
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        self.convolved_quantile(reached).or_else(|_| self.layered()?.quantile(reached))
    }
}
