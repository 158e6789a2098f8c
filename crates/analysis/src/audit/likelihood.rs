//! The likelihood of a log, as a function of some of a spec's numbers.

use super::AuditOptions;
use super::classes::Classes;
use super::score::Scorer;
use super::starts::Start;
use super::tallies::Tallies;
use crate::audit::log::{Form, Log};
use crate::knobs::{Costed, Knobs};
use crate::solver::chain::{Exact, TooBig};
use crate::{Budget, Error, Model, Progress, Situation};
use fairdraw_spec::Spec;
use nalgebra::{DMatrix, DVector};

/// Half of the 95% point of chi-square with one degree of freedom: the drop in log-likelihood at
/// the ends of an interval.
const DROP: f64 = 1.920_729;
/// The same for a whole number, whose likelihood falls off as an exponential rather than a bell.
const WHOLE_DROP: f64 = 3.0;

pub struct Likelihood<'a> {
    pub knobs: &'a Knobs,
    /// The places of the numbers that are not whole.
    pub smooth: Vec<usize>,
    pub log: &'a Log,
    pub situation: &'a Situation,
    pub options: AuditOptions,
    pub budget: &'a Budget,
    pub progress: &'a Progress,
}

impl Likelihood<'_> {
    /// The likeliest values, and an interval for each.
    pub fn maximise(&self) -> Result<(Vec<f64>, Vec<[f64; 2]>), Error> {
        self.try_cost(&self.knobs.spec)?;
        let start = self.knobs.inside(self.knobs.start());
        let mut to_beat = f64::INFINITY;
        let rough = self.knobs.search_whole(start, f64::NEG_INFINITY, |values| {
            self.minimise(values, to_beat).inspect(|(cost, _)| to_beat = cost.min(to_beat))
        });
        let plausible = self.plausible_wholes(rough);
        let (least, best) = plausible[0].clone();
        let mut intervals: Vec<[f64; 2]> = best.iter().map(|&value| [value; 2]).collect();
        for (cost, values) in plausible {
            let ranges = self.ranges(&values, cost, (least + DROP).max(cost));
            for (all, [low, high]) in intervals.iter_mut().zip(ranges) {
                *all = [all[0].min(low), all[1].max(high)];
            }
        }
        self.progress.advance(0)?;
        Ok((best, intervals))
    }

    /// Minus the log-likelihood.
    fn try_cost(&self, spec: &Spec) -> Result<f64, Error> {
        self.progress.advance(0)?;
        let model = Model::of(spec, self.situation, self.budget)?;
        let slips = self.options.slips()?;
        let classes = Classes::new(&model, self.log)?;
        let nats = self.log_likelihood(&classes, slips).map_err(|TooBig| {
            Error::new(match self.log.form {
                Form::Tallies => "only a spec whose draws are independent can be fitted to a tally",
                _ => "this spec's chain is too big to score whole, so it cannot be fitted",
            })
        })?;
        Ok((-nats).min(f64::MAX))
    }

    fn log_likelihood(&self, classes: &Classes, slips: f64) -> Exact<f64> {
        let Self { log, progress, .. } = *self;
        if log.form == Form::Tallies {
            return Tallies::new(classes).log_likelihood();
        }
        let view = classes.whole_view()?;
        if self.options.fresh {
            return Ok(Scorer::new(&view, &Start::fresh(), slips)?
                .likelihood(log, progress)?
                .log_likelihood());
        }
        Ok(view.likeliest_start(log, slips, progress)?.log_likelihood)
    }

    fn cost(&self, values: &[f64]) -> Option<f64> {
        self.try_cost(&self.knobs.write(&self.knobs.texts(values)).ok()?).ok()
    }

    fn moved(&self, values: &[f64], step: &DVector<f64>) -> Vec<f64> {
        self.knobs.moved(values, &self.smooth, step.as_slice())
    }

    /// The slope and the curvature along the numbers that are not whole, by differences.
    fn shape(&self, values: &[f64], cost: f64) -> (DVector<f64>, DMatrix<f64>) {
        const NUDGE: f64 = 2e-3;
        let size = self.smooth.len();
        let unit =
            |axis: usize| DVector::from_fn(size, |row, _| if row == axis { NUDGE } else { 0.0 });
        let rise = |step: DVector<f64>| {
            self.cost(&self.moved(values, &step)).map_or(1.0, |moved| moved - cost)
        };
        let (up, down): (Vec<f64>, Vec<f64>) =
            (0..size).map(|axis| (rise(unit(axis)), rise(-unit(axis)))).unzip();
        let mut curvature = DMatrix::from_fn(size, size, |a, b| match a.cmp(&b) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => up[a] + down[a],
            std::cmp::Ordering::Greater => rise(unit(a) + unit(b)) - up[a] - up[b],
        }) / (NUDGE * NUDGE);
        curvature.fill_upper_triangle_with_lower_triangle();
        (DVector::from_fn(size, |axis, _| (up[axis] - down[axis]) / (2.0 * NUDGE)), curvature)
    }

    /// The inverse, with flat or falling directions taken as barely rising.
    fn inverse(curvature: DMatrix<f64>) -> DMatrix<f64> {
        let mut eigen = curvature.symmetric_eigen();
        eigen.eigenvalues.apply(|value| *value = 1.0 / value.abs().max(1e-4));
        eigen.recompose()
    }

    /// Newton's method, on the numbers that are not whole. It gives up once `to_beat` is out of reach.
    fn minimise(&self, mut values: Vec<f64>, to_beat: f64) -> Option<Costed> {
        let mut cost = self.cost(&values)?;
        if self.smooth.is_empty() {
            return Some((cost, values));
        }
        for _ in 0..50 {
            let (slope, curvature) = self.shape(&values, cost);
            let step = -Self::inverse(curvature) * &slope;
            let step = &step * (2.0 / step.amax()).min(1.0);
            // The slope promises twice what a parabola gives.
            let promise = -slope.dot(&step);
            if promise < 1e-4 || cost - promise > to_beat + 2.0 * WHOLE_DROP {
                break;
            }
            let better = (0..8).find_map(|halvings| {
                let trial = self.moved(&values, &(&step / f64::from(1 << halvings)));
                self.cost(&trial).filter(|&found| found < cost).map(|found| (found, trial))
            });
            let Some((found, trial)) = better else { break };
            let gain = cost - found;
            (cost, values) = (found, trial);
            if gain < 2e-3 {
                break;
            }
        }
        Some((cost, values))
    }

    /// The best values for each setting of the whole numbers that the log does not rule out, going
    /// outward from `best` along each. The very best comes first.
    fn plausible_wholes(&self, (least, best): Costed) -> Vec<Costed> {
        let mut plausible = vec![(least, best.clone())];
        let wholes = self.knobs.places(true);
        for (place, direction) in wholes.into_iter().flat_map(|place| [(place, 1.0), (place, -1.0)])
        {
            for stride in (1..=8).chain((4..12).map(|power| 1 << power)) {
                let trial = self.knobs.moved(&best, &[place], &[direction * f64::from(stride)]);
                match self.minimise(trial, f64::INFINITY) {
                    // The search gives up early on some values, and can have passed over a better one.
                    Some(found) if found.0 < least - 0.05 => return self.plausible_wholes(found),
                    Some(found) if found.0 <= least + WHOLE_DROP => plausible.push(found),
                    _ => break,
                }
            }
        }
        plausible
    }

    /// How far each number can go before the cost passes `limit`, the others moving to suit it.
    fn ranges(&self, values: &[f64], cost: f64, limit: f64) -> Vec<[f64; 2]> {
        let mut ranges: Vec<[f64; 2]> = values.iter().map(|&value| [value; 2]).collect();
        if limit <= cost || self.smooth.is_empty() {
            return ranges;
        }
        let covariance = Self::inverse(self.shape(values, cost).1);
        for (axis, &place) in self.smooth.iter().enumerate() {
            let along = covariance.column(axis) / covariance[(axis, axis)];
            let guess = (2.0 * (limit - cost) * covariance[(axis, axis)]).sqrt().min(8.0);
            ranges[place] = [-1.0, 1.0].map(|sign| {
                let at = |distance: f64| self.moved(values, &(&along * (sign * distance)));
                // The square root of the rise is nearly a straight line.
                let reach = |distance: f64| match self.cost(&at(distance)) {
                    Some(found) => ((found - cost).max(1e-9) / (limit - cost)).sqrt(),
                    None => f64::INFINITY,
                };
                at(where_one(reach, guess))[place]
            });
        }
        ranges
    }
}

/// The distance at which `reach`, which rises from 0, comes to 1. Each step aims as if it were a
/// straight line, or where that is not safe, halves what is left.
fn where_one(reach: impl Fn(f64) -> f64, guess: f64) -> f64 {
    let mut inside = 0.0;
    let mut outside = f64::INFINITY;
    let mut distance = guess;
    for _ in 0..20 {
        let reached = reach(distance);
        if (reached - 1.0).abs() < 0.005 || (reached < 1.0 && distance > 50.0) {
            break;
        }
        if reached < 1.0 {
            inside = distance;
        } else {
            outside = distance;
        }
        let aimed = distance / reached.max(0.25);
        let is_straight = (0.5..2.0).contains(&reached) && distance < 3.0;
        let is_safe =
            inside < aimed && aimed < outside && (outside == f64::INFINITY || is_straight);
        distance = if is_safe { aimed } else { inside.midpoint(outside) };
    }
    distance
}
