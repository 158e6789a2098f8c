//! The total of many draws or drops, from its generating function G(z) = E[z^S].
//!
//! For n independent units, G is one unit's to the power n. For a chain it is αM(z)ⁿ1, where each
//! edge of M has z to the power of what it adds. A Fourier transform of G round a circle gives the
//! chances near one [tilt](super::saddle), each to about n roundings of the largest. Only those
//! large enough to keep ten digits are used, and any other value gets a tilt of its own.

use super::saddle::{reach, tilt_to};
use super::{Distribution, Split, least_where};
use crate::Budget;
use crate::solver::chain::{Exact, TooBig};
use nalgebra::{Complex, DMatrix};
use rayon::prelude::*;
use rustfft::{Fft, FftPlanner};
use std::f64::consts::TAU;
use std::sync::{Arc, Mutex};

type Number = Complex<f64>;

/// Rounding grows with the units, and past these would show.
pub const MAX_UNITS: u64 = 1_000_000;
const MAX_WIDTH: f64 = 4e6;
/// The most that a tilt multiplies one unit's chances by is e to this.
const MAX_LEAN: f64 = 300.0;
/// A side of a split that is found by subtraction must be this big.
const LEAST_REST: f64 = 0.05;
/// A value of G this small beside the largest is lost in rounding.
const NEGLIGIBLE: f64 = 1e-30;
/// The values of G that finding a tilt and its reach takes.
const SEARCH_COST: usize = 120;

/// One way that a unit can go.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    pub adds: i64,
    pub chance: f64,
}

pub struct Generating {
    /// What they add is counted in `step`s above `least`.
    moves: Vec<Move>,
    states: usize,
    units: u64,
    least: i64,
    step: i64,
    /// The most steps that one move adds.
    span: i64,
    windows: Mutex<Vec<Arc<Window>>>,
    budget: Budget,
}

/// The splits of some neighbouring totals, where they can be trusted.
struct Window {
    first: i64,
    splits: Vec<Option<Split>>,
}

impl Window {
    fn get(&self, total: i64) -> Option<Split> {
        *self.splits.get(usize::try_from(total - self.first).ok()?)?
    }
}

impl Generating {
    /// Of `units` moves from state 0. `None` if the total never varies.
    pub fn new(mut moves: Vec<Move>, states: usize, units: u64, budget: &Budget) -> Option<Self> {
        let least = moves.iter().map(|way| way.adds).min()?;
        let step = moves.iter().fold(0, |step, way| num_integer::gcd(step, way.adds - least));
        if step == 0 || units > MAX_UNITS {
            return None;
        }
        for way in &mut moves {
            way.adds = (way.adds - least) / step;
        }
        let span = moves.iter().map(|way| way.adds).max()?;
        let most = span.checked_mul(step)?.checked_add(least.checked_abs()?)?;
        most.checked_mul(2 * units as i64)?;
        let budget = budget.clone();
        Some(Self { moves, states, units, least, step, span, windows: Mutex::default(), budget })
    }

    /// The steps that one value of G takes.
    fn cost(&self) -> usize {
        10 * self.moves.len() + self.states.pow(3) * (self.units.ilog2() as usize + 1) / 4
    }

    /// ln G at z = e^(tilt + i angle).
    fn log_at(&self, tilt: f64, angle: f64) -> Number {
        let term = |way: &Move| (Number::new(tilt, angle) * way.adds as f64).exp() * way.chance;
        if self.states == 1 {
            return self.moves.iter().map(term).sum::<Number>().ln() * self.units as f64;
        }
        let mut matrix = DMatrix::zeros(self.states, self.states);
        for way in &self.moves {
            matrix[(way.from, way.to)] += term(way);
        }
        log_of_power(&matrix, self.units)
    }

    /// The chances of the totals from `first` on, under `tilt`.
    fn tilted(&self, tilt: f64, first: i64, size: usize) -> Exact<Vec<f64>> {
        let scale = self.log_at(tilt, 0.0);
        let transform = FftPlanner::new().plan_fft_forward(size);
        let mut values = if self.states == 1 {
            self.independent_values(tilt, &*transform)
        } else {
            self.budget.work().add(self.cost().saturating_mul(size / 2))?;
            let at = |node| (self.log_at(tilt, -TAU * node as f64 / size as f64) - scale).exp();
            let half: Vec<Number> = (0..=size / 2).into_par_iter().map(at).collect();
            let mirrored = half[1..size / 2].iter().rev().map(Number::conj);
            half.iter().copied().chain(mirrored).collect()
        };
        // A second forward transform undoes the first, but for reading backwards.
        transform.process(&mut values);
        let chance =
            |total: i64| values[(-total).rem_euclid(size as i64) as usize].re / size as f64;
        Ok((first..first + size as i64).map(chance).collect())
    }

    /// With one state, one more transform gives a unit's G all round the circle.
    fn independent_values(&self, tilt: f64, transform: &dyn Fft<f64>) -> Vec<Number> {
        let size = transform.len();
        let mut values = vec![Number::ZERO; size];
        for way in &self.moves {
            values[way.adds as usize % size] += way.chance * (tilt * way.adds as f64).exp();
        }
        transform.process(&mut values);
        // Most of the circle comes to nothing, and slowly.
        let negligible = NEGLIGIBLE.powf(2.0 / self.units as f64);
        let power = |value: Number| match value.norm_sqr() > negligible {
            true => value.powu(self.units as u32),
            false => Number::ZERO,
        };
        values.iter().map(|value| power(value / values[0].re)).collect()
    }

    fn window_at(&self, total: i64) -> Exact<Window> {
        self.budget.work().add(self.cost().saturating_mul(SEARCH_COST))?;
        // A row's chances add up to 1 only to rounding, which the power would magnify.
        let drift = self.log_at(0.0, 0.0).re;
        let cumulant = |tilt: f64| self.log_at(tilt, 0.0).re - drift;
        let limit = MAX_LEAN / 2.0 / self.span as f64;
        let tilt = tilt_to(total as f64, limit, cumulant);
        let [low, high] = reach(tilt, limit, cumulant);
        let first = (low.floor() as i64).max(0);
        let width = high.ceil().min(self.most() as f64) - first as f64 + 1.0;
        if !(1.0..=MAX_WIDTH).contains(&width) {
            return Err(TooBig);
        }
        let size = (width as usize).next_multiple_of(64);
        self.budget.work().add(40 * size)?;
        let tilted = self.tilted(tilt, first, size)?;
        Ok(Window { first, splits: self.untilted(&tilted, tilt, first, cumulant(tilt)) })
    }

    /// Sums the tail that the tilt leans to, where its errors die away, and subtracts for the other.
    fn untilted(&self, tilted: &[f64], tilt: f64, first: i64, cumulant: f64) -> Vec<Option<Split>> {
        let highest = tilted.iter().copied().fold(0.0, f64::max);
        let trusted = highest * (self.units as f64 * 1e-6).clamp(1e-4, 0.5);
        let mut places = Vec::from_iter(0..tilted.len());
        if tilt > 0.0 {
            places.reverse();
        }
        let mut splits = vec![None; tilted.len()];
        let mut beyond = 0.0;
        for place in places {
            let factor = (cumulant - tilt * (first + place as i64) as f64).exp();
            let (at, tail) = (tilted[place] * factor, beyond * factor);
            let rest = 1.0 - at - tail;
            if tilted[place].min(beyond) >= trusted && rest >= LEAST_REST {
                let (below, above) = if tilt > 0.0 { (rest, tail) } else { (tail, rest) };
                splits[place] = Some(Split { below, at, above });
            }
            beyond = (beyond + tilted[place]) * (-tilt.abs()).exp();
        }
        splits
    }

    fn most(&self) -> i64 {
        self.span * self.units as i64
    }

    /// At a total that is counted in steps.
    fn split_at(&self, total: i64) -> Exact<Split> {
        if total < 0 || total > self.most() {
            return Ok(Split { below: f64::from(total > 0), at: 0.0, above: f64::from(total < 0) });
        }
        let windows = || self.windows.lock().expect("nothing panics while it is held");
        if let Some(split) = windows().iter().find_map(|window| window.get(total)) {
            return Ok(split);
        }
        let window = Arc::new(self.window_at(total)?);
        windows().push(window.clone());
        window.get(total).ok_or(TooBig)
    }

    fn value_of(&self, total: i64) -> i64 {
        self.least * self.units as i64 + total * self.step
    }

    /// The mean and the standard deviation in steps, roughly.
    fn centre(&self) -> (f64, f64) {
        let cumulant = |tilt: f64| self.log_at(tilt, 0.0).re;
        let [low, high] = reach(0.0, MAX_LEAN / 2.0 / self.span as f64, cumulant);
        let slight = 1.0 / (high - low);
        ((cumulant(slight) - cumulant(-slight)) / (2.0 * slight), (high - low) / 18.0)
    }
}

/// The logarithm of the sum of the first row of a power. Each square is scaled to stay in range.
fn log_of_power(matrix: &DMatrix<Number>, mut power: u64) -> Number {
    // Real products are several times quicker than complex ones.
    let mut square = [matrix.map(|value| value.re), matrix.map(|value| value.im)];
    let mut row = [DMatrix::identity(1, matrix.ncols()), DMatrix::zeros(1, matrix.ncols())];
    let mut square_scale = 0.0;
    let mut row_scale = 0.0;
    loop {
        square_scale += rescale(&mut square);
        if power % 2 == 1 {
            row = product(&row, &square);
            row_scale += square_scale + rescale(&mut row);
        }
        power /= 2;
        if power == 0 {
            return Number::new(row[0].sum(), row[1].sum()).ln() + row_scale;
        }
        square = product(&square, &square);
        square_scale *= 2.0;
    }
}

/// A complex matrix, as its real and imaginary parts.
type Parts = [DMatrix<f64>; 2];

fn product([a, b]: &Parts, [c, d]: &Parts) -> Parts {
    [a * c - b * d, a * d + b * c]
}

/// Divides by a power of two near the largest entry, and returns its logarithm.
fn rescale(parts: &mut Parts) -> f64 {
    let largest = parts[0].amax().max(parts[1].amax()).max(f64::MIN_POSITIVE);
    let exponent = largest.log2().round();
    parts.iter_mut().for_each(|part| *part *= (-exponent).exp2());
    exponent * std::f64::consts::LN_2
}

/// Only its chances are known here. The rest comes from [`Total`](super::Total).
impl Distribution for Generating {
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        Err(TooBig)
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        Err(TooBig)
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        Err(TooBig)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        let value = value.clamp(self.value_of(-1), self.value_of(self.most() + 1));
        let above_least = value - self.value_of(0);
        let split = self.split_at(above_least.div_euclid(self.step))?;
        let is_between = above_least % self.step != 0;
        Ok(if is_between {
            Split { below: split.below + split.at, at: 0.0, ..split }
        } else {
            split
        })
    }

    /// It is sought outward from the mean, since each far value costs a window.
    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        let holds = |total: i64| {
            self.split_at(total).map(|split| reached(split.below + split.at, split.above))
        };
        let (mean, sd) = self.centre();
        let stride = sd.ceil() as i64;
        let mut low = mean as i64;
        while low >= 0 && holds(low)? {
            low -= stride;
        }
        while !holds(low + stride)? {
            low += stride;
        }
        let more = least_where(stride as u64, |more| holds(low + more as i64))?;
        Ok(self.value_of(low + more as i64) as f64)
    }
}
