//! The numbers being varied, for tuning and for fitting.

use crate::Error;
use fairdraw_spec::{Knob, Spec, Unit};

/// The digits written while searching.
pub const PRECISE: usize = 11;
/// How far a chance's odds or a weight may go, as a logarithm.
const REACH: f64 = 28.0;

pub struct Knobs {
    pub spec: Spec,
    pub list: Vec<Knob>,
}

impl Knobs {
    pub fn new(spec: &Spec, paths: &[impl AsRef<str>]) -> Result<Self, Error> {
        spec.freed(paths).map(|(spec, list)| Self { spec, list })
    }

    pub fn start(&self) -> Vec<f64> {
        self.list.iter().map(|knob| knob.value).collect()
    }

    /// How far `values` are from the start, as a sum of the logarithms of ratios.
    pub fn distance(&self, values: &[f64]) -> f64 {
        let level = |value: f64| value.abs().max(1e-9).ln();
        self.list.iter().zip(values).map(|(knob, &to)| (level(to) - level(knob.value)).abs()).sum()
    }

    pub fn texts(&self, values: &[f64]) -> Vec<String> {
        let text = |(knob, &value): (&Knob, &f64)| {
            // Small chances get fewer digits, so that a table's common denominator stays in range.
            let room = if knob.unit == Unit::Chance {
                (17.0 + value.log10()).max(1.0) as usize
            } else {
                PRECISE
            };
            knob.format(value, room.min(PRECISE))
        };
        self.list.iter().zip(values).map(text).collect()
    }

    pub fn write(&self, texts: &[String]) -> Result<Spec, Error> {
        self.spec.with(&self.list, texts)
    }

    /// The places of the numbers that are whole, or of those that are not.
    pub fn places(&self, whole: bool) -> Vec<usize> {
        (0..self.list.len())
            .filter(|&place| (self.list[place].unit == Unit::Whole) == whole)
            .collect()
    }

    /// `values`, with those at `places` moved by `steps` on a scale that keeps them valid: the
    /// logarithm of a weight, or of a chance's odds.
    pub fn moved(&self, values: &[f64], places: &[usize], steps: &[f64]) -> Vec<f64> {
        let mut values = values.to_vec();
        for (&place, step) in places.iter().zip(steps).filter(|(_, step)| **step != 0.0) {
            let value = values[place];
            let shift = |level: f64, centre: f64| {
                let within = |level: f64| level.clamp(centre - REACH, centre + REACH);
                within(within(level) + step).exp()
            };
            values[place] = match self.list[place].unit {
                Unit::Whole => value + step,
                Unit::Weight => shift(value.ln(), self.list[place].value.max(1e-3).ln()),
                Unit::Chance => 1.0 / (1.0 + 1.0 / shift((value / (1.0 - value)).ln(), 0.0)),
            };
        }
        values
    }

    /// Values of 0 or 100% sit where that scale is flat, so a search starts a little inside.
    pub fn inside(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (knob, value) in self.list.iter().zip(&mut values) {
            *value = match (knob.unit, *value) {
                (Unit::Chance, 0.0) => 0.001,
                (Unit::Chance, 1.0) => 0.99,
                (Unit::Weight, 0.0) => 1.0,
                _ => *value,
            };
        }
        values
    }

    /// Lowers `cost` by changing the whole numbers, one at a time, in strides that grow and shrink.
    /// `cost` may adjust the other numbers, and returns `None` for values that make no valid spec.
    pub fn search_whole(
        &self,
        start: Vec<f64>,
        enough: f64,
        mut cost: impl FnMut(Vec<f64>) -> Option<(f64, Vec<f64>)>,
    ) -> (f64, Vec<f64>) {
        let places = self.places(true);
        let mut best = cost(start.clone()).unwrap_or((f64::INFINITY, start));
        let key =
            |values: &[f64]| places.iter().map(|&place| values[place] as i64).collect::<Vec<_>>();
        let mut tried = std::collections::HashSet::from([key(&best.1)]);
        'search: while best.0 > enough && tried.len() < 2000 {
            // Long strides get across stretches where a number makes no difference.
            for (power, &place) in
                (0..31).flat_map(|power| places.iter().map(move |place| (power, place)))
            {
                let far = f64::from(1 << power) > 4.0 * best.1[place].abs().max(16.0)
                    && best.0.is_finite();
                for direction in [1.0, -1.0].into_iter().filter(|_| !far) {
                    let (before, mut stride) = (best.0, f64::from(1 << power));
                    loop {
                        let trial = self.moved(&best.1, &[place], &[direction * stride]);
                        let is_new = trial[place].abs() < 1e12 && tried.insert(key(&trial));
                        match is_new.then(|| cost(trial)).flatten() {
                            Some(found) if found.0 < best.0 - 1e-9 * best.0.abs().min(1e3) => {
                                best = found
                            }
                            _ => break,
                        }
                        stride *= 2.0;
                    }
                    if best.0 < before {
                        continue 'search;
                    }
                }
            }
            break;
        }
        best
    }
}
