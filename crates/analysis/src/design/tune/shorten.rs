//! From the numbers that the search ends on to those that a designer would write.

use super::solve::cost;
use super::{Problem, TOLERANCE};
use crate::knobs::PRECISE;
use fairdraw_spec::{Knob, Unit};

/// The least change that meets a bound is kept to this many digits, at least.
const BOUND_DIGITS: usize = 3;
/// A number that has shrunk by this factor is on its way to 0.
const VANISHED: f64 = 1e-6;

/// `value` rounded down and up, the nearer first, to more and more digits.
fn roundings(knob: &Knob, value: f64, fewest_digits: usize) -> impl Iterator<Item = f64> + use<> {
    let shown = if knob.unit == Unit::Chance { 100.0 } else { 1.0 };
    let magnitude = (value.abs() * shown).log10().floor();
    (fewest_digits..PRECISE).flat_map(move |digits| {
        let unit = 10f64.powf(magnitude + 1.0 - digits as f64) / shown;
        let down = (value / unit).floor() * unit;
        let up = (value / unit).ceil() * unit;
        if value - down <= up - value { [down, up] } else { [up, down] }
    })
}

/// For a number that has run off towards a limit: 0, and the powers of ten on its way there.
fn milestones(knob: &Knob, value: f64) -> impl Iterator<Item = f64> + use<> {
    let start = knob.value.max(1e-9);
    let decades = (value / start).log10().clamp(-13.0, 13.0) as i32;
    let power = move |n: i32| 10f64.powi(start.log10().round() as i32 + n * decades.signum());
    let vanished = (value.abs() < VANISHED * knob.value.abs()).then_some(0.0);
    vanished.into_iter().chain((1..decades.abs()).map(power))
}

impl Problem<'_> {
    /// Rounds one number after another as far as the aims allow, letting the later ones make up for it.
    pub(super) fn shorten(&self, mut values: Vec<f64>) -> Vec<f64> {
        let Some((reachable, misses)) = self.try_texts(&self.knobs.texts(&values)) else {
            return values;
        };
        let allowed = cost(&misses) * (1.0 + TOLERANCE);
        let is_good =
            |(met, misses): (bool, Vec<f64>)| met || (!reachable && cost(&misses) <= allowed);
        for place in self.knobs.places(false) {
            let knob = &self.knobs.list[place];
            let shorter: Vec<f64> = if reachable && self.only_bounds {
                let least = self.least_change(&values, place);
                let vanished = (least.abs() < VANISHED * knob.value.abs()).then_some(0.0);
                vanished.into_iter().chain(roundings(knob, least, BOUND_DIGITS)).collect()
            } else {
                milestones(knob, values[place]).chain(roundings(knob, values[place], 1)).collect()
            };
            // Leaving a number as it was is best of all.
            for rounded in [knob.value].into_iter().chain(shorter) {
                let mut trial = values.clone();
                trial[place] = rounded;
                let trial = self.settle(trial, place + 1);
                if self.try_texts(&self.knobs.texts(&trial)).is_some_and(is_good) {
                    values = trial;
                    break;
                }
            }
        }
        values
    }

    /// The search strides past the edge of a bound. This is the edge, on the way back to the start.
    fn least_change(&self, values: &[f64], place: usize) -> f64 {
        let mut trial = values.to_vec();
        let mut meets = values[place];
        let mut fails = self.knobs.list[place].value;
        for _ in 0..60 {
            if (meets - fails).abs() <= 1e-7 * meets.abs() {
                break;
            }
            trial[place] = meets.midpoint(fails);
            match self.try_texts(&self.knobs.texts(&trial)) {
                Some((true, _)) => meets = trial[place],
                _ => fails = trial[place],
            }
        }
        meets
    }
}
