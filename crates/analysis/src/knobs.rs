//! The numbers being varied, for tuning and for fitting.

use crate::Error;
use fairdraw_spec::{Knob, Spec, Unit};
use std::collections::HashSet;

/// The digits written while searching.
pub const PRECISE: usize = 11;
/// How far a chance's odds or a weight may go, as a logarithm.
const REACH: f64 = 28.0;
/// How far a whole number may go, and how many combinations of them are tried.
const MAX_WHOLE: f64 = 1e12;
const MAX_TRIES: usize = 2000;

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
                Unit::Value => {
                    // Straight through 0, and like a logarithm far from it.
                    let scale = Some(self.list[place].value.abs())
                        .filter(|&size| size > 0.0)
                        .unwrap_or(1.0);
                    scale * ((value / scale).asinh() + step).clamp(-REACH, REACH).sinh()
                }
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
        mut cost: impl FnMut(Vec<f64>) -> Option<Costed>,
    ) -> Costed {
        let places = self.places(true);
        let mut search = WholeSearch {
            best: cost(start.clone()).unwrap_or((f64::INFINITY, start)),
            tried: HashSet::new(),
            places: &places,
            cost: &mut cost,
        };
        search.is_new(&search.best.1.clone());
        while search.best.0 > enough && search.tried.len() < MAX_TRIES && search.improve() {}
        search.best
    }
}

/// A cost, and the values that have it.
pub type Costed = (f64, Vec<f64>);

struct WholeSearch<'a> {
    best: Costed,
    tried: HashSet<Vec<i64>>,
    /// Of the whole numbers.
    places: &'a [usize],
    cost: &'a mut dyn FnMut(Vec<f64>) -> Option<Costed>,
}

impl WholeSearch<'_> {
    fn is_new(&mut self, values: &[f64]) -> bool {
        self.tried.insert(self.places.iter().map(|&place| values[place] as i64).collect())
    }

    /// Tries longer and longer strides, which get across stretches where a number makes no
    /// difference, until one gains anything.
    fn improve(&mut self) -> bool {
        for stride in (0..31).map(|power| f64::from(1 << power)) {
            for &place in self.places {
                let reach = 4.0 * self.best.1[place].abs().max(16.0);
                let is_too_far = stride > reach && self.best.0.is_finite();
                if !is_too_far && (self.descend(place, stride) || self.descend(place, -stride)) {
                    return true;
                }
            }
        }
        false
    }

    /// Goes on in doubling strides while they gain. Returns whether any did.
    fn descend(&mut self, place: usize, mut stride: f64) -> bool {
        let before = self.best.0;
        loop {
            let mut trial = self.best.1.clone();
            trial[place] += stride;
            if trial[place].abs() >= MAX_WHOLE || !self.is_new(&trial) {
                break;
            }
            let to_beat = self.best.0 - 1e-9 * self.best.0.abs().min(1e3);
            match (self.cost)(trial) {
                Some(found) if found.0 < to_beat => self.best = found,
                _ => break,
            }
            stride *= 2.0;
        }
        self.best.0 < before
    }
}
