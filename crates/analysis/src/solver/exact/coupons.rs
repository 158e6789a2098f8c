//! Collecting from independent draws with many different chances.
//!
//! With a Poisson number of draws, of mean z, members come independently, and all have come with
//! chance g(z) = Π(1 - e^(-pz)). The chance for exactly n draws is then n! times the nth coefficient
//! of e^z g(z), which is an integral round a circle through its [saddle](super::saddle).

use super::saddle::{reach, tilt_to};
use super::{Distribution, Split, least_where, splits_within};
use crate::Budget;
use crate::solver::chain::{Exact, TooBig};
use nalgebra::Complex;
use statrs::function::factorial::ln_factorial;
use std::f64::consts::TAU;

type Number = Complex<f64>;

/// The steps that one group takes at one point of the circle.
const GROUP_COST: usize = 50;
/// The points that finding a saddle and its reach takes.
const SEARCH_POINTS: usize = 120;
/// A circle's radius is within e to this of the number of draws.
const MAX_TILT: f64 = 20.0;
/// A tail is far once the rarest member is due so many times.
const FAR: f64 = 60.0;
/// A circle gives another coefficient while that is at least this share of its own.
const TRUSTED: f64 = 0.1;
/// Past this, rounding in the angles would show.
const MAX_DRAWS: i64 = 10_000_000_000;

/// Members in groups with the same chance, the rarest first.
pub struct Coupons {
    pub groups: Vec<(f64, u32)>,
    pub budget: Budget,
}

/// What holds of the collection after some draws.
#[derive(Clone, Copy)]
enum Event {
    Done,
    NotDone,
    /// The next draw completes it.
    NearlyDone,
}

impl Coupons {
    fn members(&self) -> i64 {
        self.groups.iter().map(|&(_, size)| i64::from(size)).sum()
    }

    /// The logarithm of the event's chance, with a Poisson number of draws.
    fn log_poisson(&self, event: Event, mean: Number) -> Number {
        let seen =
            |&(chance, size): &(f64, u32)| log_one_minus_exp(-mean * chance) * f64::from(size);
        let done: Number = self.groups.iter().map(seen).sum();
        let last = |&(chance, size): &(f64, u32)| {
            let exponent = -mean * chance;
            -exponent.exp() / exp_m1(exponent) * chance * f64::from(size)
        };
        match event {
            Event::Done => done,
            Event::NotDone => log_one_minus_exp(done),
            Event::NearlyDone => done + self.groups.iter().map(last).sum::<Number>().ln(),
        }
    }

    /// Of the event after just so many draws, which are enough for it.
    fn chance(&self, event: Event, draws: i64) -> Exact<f64> {
        Ok(self.chances(event, draws, 1)?[0])
    }

    /// The same for up to `most` numbers of draws in a row, as far as one circle serves for them.
    fn chances(&self, event: Event, draws: i64, most: usize) -> Exact<Vec<f64>> {
        let n = draws as f64;
        let mut work = self.budget.work();
        work.add(SEARCH_POINTS * GROUP_COST * self.groups.len())?;
        let log_on_axis = |tilt: f64| self.log_poisson(event, (n * tilt.exp()).into()).re;
        let cumulant = |tilt: f64| match n * tilt.exp_m1() + log_on_axis(tilt) {
            f64::NEG_INFINITY => f64::INFINITY,
            value => value,
        };
        let tilt = tilt_to(n, MAX_TILT, cumulant);
        let [low, high] = reach(tilt, MAX_TILT, cumulant);
        // That is about two standard deviations.
        let count = (((high - n) / 4.0) as usize).clamp(1, most);
        let points = (n - low).max(high - n).ceil() + count as f64;
        let (radius, on_axis) = (n * tilt.exp(), log_on_axis(tilt));

        let mut sums = vec![1.0; count];
        for point in 1..=(points / 2.0) as usize {
            let angle = TAU * point as f64 / points;
            let shrink = -2.0 * radius * (angle / 2.0).sin().powi(2);
            if shrink + self.log_bound(radius * angle.cos()) - on_axis < -50.0 {
                break;
            }
            work.add(2 * GROUP_COST * self.groups.len() + 2 * count)?;
            let turn = Number::new(shrink, radius * angle.sin() - n * angle);
            let mut value =
                (turn + self.log_poisson(event, Number::from_polar(radius, angle)) - on_axis).exp();
            value *= if 2.0 * point as f64 == points { 1.0 } else { 2.0 };
            let one_more_draw = Number::from_polar(1.0, -angle);
            for sum in &mut sums {
                *sum += value.re;
                value *= one_more_draw;
            }
        }

        let mut scale = (cumulant(tilt) - n * tilt - log_poisson_at_mean(n)).exp() / points;
        let mut chances = Vec::new();
        for (sum, later) in
            sums.iter().take_while(|&&sum| sum >= TRUSTED * sums[0]).zip(draws + 1..)
        {
            chances.push(scale * sum);
            scale *= later as f64 / radius;
        }
        if chances.first().is_some_and(|&first| first >= 0.0) { Ok(chances) } else { Err(TooBig) }
    }

    /// The chances that it is complete just on draw `value`, and on each of some that follow.
    fn chances_from(&self, value: i64, most: usize) -> Exact<Vec<f64>> {
        match self.plain_split(value) {
            Some(split) => Ok(vec![split?.at]),
            None => self.chances(Event::NearlyDone, value - 1, most),
        }
    }

    /// `None` where it takes a circle.
    fn plain_split(&self, value: i64) -> Option<Exact<Split>> {
        if value < self.members() {
            Some(Ok(Split { below: 0.0, at: 0.0, above: 1.0 }))
        } else if self.groups[0].0 * (value - 1) as f64 > FAR {
            Some(Ok(self.far_tail(value as f64)))
        } else {
            (value > MAX_DRAWS).then_some(Err(TooBig))
        }
    }

    /// No event's Poisson chance is larger in size where its mean has this real part, or a greater.
    /// With e^z, this falls all the way round a circle.
    fn log_bound(&self, real: f64) -> f64 {
        let each = |&(chance, size): &(f64, u32)| f64::from(size) * (-chance * real).exp().ln_1p();
        self.groups.iter().map(each).sum::<f64>() + 1.0
    }

    /// Where one member is hardly ever missing, two never are.
    fn far_tail(&self, draws: f64) -> Split {
        let (mut at, mut above) = (0.0, 0.0);
        for &(chance, size) in &self.groups {
            let missing_before = f64::from(size) * ((draws - 1.0) * (-chance).ln_1p()).exp();
            at += missing_before * chance;
            above += missing_before * (1.0 - chance);
        }
        Split { below: 1.0 - at - above, at, above }
    }
}

fn exp_m1(z: Number) -> Number {
    let half = (z.im / 2.0).sin();
    Number::new(z.re.exp_m1() * z.im.cos() - 2.0 * half * half, z.re.exp() * z.im.sin())
}

/// ln(1 - e^z), with its digits kept where e^z is near 0 and near 1.
fn log_one_minus_exp(z: Number) -> Number {
    if z.re > -1.0 {
        return (-exp_m1(z)).ln();
    }
    let small = -z.exp();
    Number::new((2.0 * small.re + small.norm_sqr()).ln_1p() / 2.0, small.im.atan2(1.0 + small.re))
}

/// ln(nⁿe⁻ⁿ / n!), by Stirling's series where the terms would cancel.
fn log_poisson_at_mean(n: f64) -> f64 {
    if n < 150.0 {
        return n * n.ln() - n - ln_factorial(n as u64);
    }
    -(TAU * n).ln() / 2.0 - 1.0 / (12.0 * n) + 1.0 / (360.0 * n.powi(3))
}

impl Distribution for Coupons {
    /// With S = 1 - g, E[T] = ∫S and E[T(T + 1)] = 2∫tS. In u = ln t these are
    /// smooth and fall off fast, so the trapezoid rule is right to rounding.
    fn moments(&self, _: bool) -> Exact<(f64, f64)> {
        const STEP: f64 = 1.0 / 32.0;
        let end = (100.0 / self.groups[0].0).ln();
        let mut first = 0.0;
        let mut second = 0.0;
        for t in
            (0..).map(|step| f64::from(step) * STEP - 32.0).take_while(|&u| u < end).map(f64::exp)
        {
            let done: f64 = self
                .groups
                .iter()
                .map(|&(p, size)| f64::from(size) * (-(-p * t).exp()).ln_1p())
                .sum();
            first -= done.exp_m1() * t * STEP;
            second -= 2.0 * done.exp_m1() * t * t * STEP;
        }
        Ok((first, (second - first - first * first).sqrt()))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        Ok(Some((self.members() as f64, f64::INFINITY)))
    }

    fn can_be(&self, _: i64) -> Exact<bool> {
        Ok(true)
    }

    fn split(&self, value: i64) -> Exact<Split> {
        if let Some(split) = self.plain_split(value) {
            return split;
        }
        let below = if value > self.members() { self.chance(Event::Done, value - 1)? } else { 0.0 };
        let at = self.chance(Event::NearlyDone, value - 1)?;
        let above =
            if below + at < 0.5 { 1.0 - below - at } else { self.chance(Event::NotDone, value)? };
        Ok(Split { below, at, above })
    }

    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        let is_a_row = values.array_windows().all(|[a, b]| a + 1 == *b);
        let (&[first, .., last], true) = (values, is_a_row) else {
            return splits_within(self, values, &self.budget);
        };
        let allowance = self.budget.allowance();
        let mut chances = Vec::new();
        while let Some(&value) = values.get(chances.len()) {
            if !allowance.is_left() {
                return Err(TooBig);
            }
            chances.extend(self.chances_from(value, values.len() - chances.len())?);
        }
        Ok(Split::each(self.split(first)?.below, &chances, self.split(last)?.above))
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        least_where(1 << 53, |value| {
            self.split(value as i64).map(|split| reached(split.below + split.at, split.above))
        })
    }
}
