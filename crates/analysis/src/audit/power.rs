//! What a log is long enough to catch.

use super::{Event, FALSE_ALARMS, Observed};
use statrs::distribution::{ContinuousCDF, Normal};

/// The least share of the false alarms that the test of rates has.
const RATES_SHARE: f64 = 0.4;

/// What a log is long enough to catch, 9 times in 10.
#[derive(Clone, Debug)]
pub struct Power {
    pub typical: Detectable,
    pub rarest: Detectable,
}

/// A relative change in the rate of an event.
#[derive(Clone, Debug)]
pub struct Detectable {
    pub event: Event,
    pub bias: f64,
}

impl Power {
    /// A shift in one count is caught 9 times in 10 when it is 1.28 deviations past the test's line.
    pub(super) fn of(rates: &[Observed]) -> Option<Self> {
        let mut rates: Vec<&Observed> =
            rates.iter().filter(|rate| rate.expected > 0.0 && rate.sd > 0.0).collect();
        rates.sort_by(|a, b| a.expected.total_cmp(&b.expected));
        let rarest = *rates.first()?;
        let level = FALSE_ALARMS * RATES_SHARE / 4.0 / rates.len() as f64;
        let line = Normal::standard().inverse_cdf(1.0 - level) + 1.28;
        // The second term allows for the skew of small counts.
        let detectable = |rate: &Observed| Detectable {
            event: rate.event.clone(),
            bias: (line * rate.sd + line * line / 4.0) / rate.expected,
        };
        Some(Self { typical: detectable(rates[(rates.len() - 1) / 2]), rarest: detectable(rarest) })
    }
}
