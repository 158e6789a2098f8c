//! The search for numbers that meet the goals.

use super::Problem;
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};
use std::cell::Cell;

/// A cost this low meets every goal with digits to spare.
const SOLVED: f64 = 1e-18;
const MAX_STEPS: usize = 60;
/// These two are on the scale of [`Knobs::moved`](crate::knobs::Knobs::moved).
const NUDGE: f64 = 1e-4;
const FIRST_STEP: f64 = 3.0;
/// The miss of numbers that make no valid spec, so that the search backs away from them.
const INVALID: f64 = 1e6;

pub fn cost(misses: &[f64]) -> f64 {
    misses.iter().map(|miss| miss * miss).sum()
}

/// The numbers that a search may change.
#[derive(Clone, Copy)]
pub enum Moving {
    All,
    WholeNumbers,
}

impl Problem<'_> {
    fn misses(&self, values: &[f64]) -> Option<Vec<f64>> {
        self.try_texts(&self.knobs.texts(values)).map(|(_, misses)| misses)
    }

    /// The values that come nearest to the goals.
    pub(super) fn solve(&self, moving: Moving) -> Vec<f64> {
        let start = self.knobs.start();
        let best_for_wholes = |values: Vec<f64>| {
            self.misses(&values)?;
            let values = match moving {
                Moving::All => self.bisect(self.settle(self.knobs.inside(values), 0)),
                Moving::WholeNumbers => values,
            };
            Some((cost(&self.misses(&values)?), values))
        };
        let (cost, mut best) = self.knobs.search_whole(start.clone(), SOLVED, best_for_wholes);
        // The search strides past the edge of an inequality, so go back as far as the goals allow.
        for place in self.knobs.places(true).into_iter().filter(|_| cost <= SOLVED) {
            let mut failing = start[place];
            while (best[place] - failing).abs() > 1.0 {
                let mut trial = best.clone();
                trial[place] = best[place].midpoint(failing).round();
                match best_for_wholes(trial.clone()) {
                    Some((cost, values)) if cost <= SOLVED => best = values,
                    _ => failing = trial[place],
                }
            }
        }
        best
    }

    /// Levenberg-Marquardt, on the numbers from place `first` on that are not whole.
    pub(super) fn settle(&self, start: Vec<f64>, first: usize) -> Vec<f64> {
        let mut places = self.knobs.places(false);
        places.retain(|&place| place >= first);
        let misses =
            self.misses(&start).filter(|misses| cost(misses) > SOLVED && !places.is_empty());
        let Some(misses) = misses else { return start };
        let steps = DVector::zeros(places.len());
        let descent =
            Descent { problem: self, values: start.clone(), start, places, steps, misses };
        let method = LevenbergMarquardt::new()
            .with_stepbound(FIRST_STEP)
            .with_scale_diag(false)
            .with_patience(MAX_STEPS);
        method.minimize(descent).0.values
    }

    /// How each miss changes with one number.
    fn slope(&self, values: &[f64], misses: &[f64], place: usize) -> DVector<f64> {
        let along = |nudge: f64| {
            let moved = self.misses(&self.knobs.moved(values, &[place], &[nudge]))?;
            Some((DVector::from_vec(moved) - DVector::from_column_slice(misses)) / nudge)
        };
        let forward = along(NUDGE);
        // Nudging towards a goal that is an inequality can cross it, which hides the slope.
        let may_have_crossed = misses.iter().any(|miss| miss.abs() < NUDGE);
        let backward = if may_have_crossed || forward.is_none() { along(-NUDGE) } else { None };
        let steeper =
            forward.into_iter().chain(backward).max_by(|a, b| a.norm().total_cmp(&b.norm()));
        steeper.unwrap_or_else(|| DVector::zeros(misses.len()))
    }

    /// For goals that move in jumps, such as quantiles, which have no slope to follow.
    fn bisect(&self, mut values: Vec<f64>) -> Vec<f64> {
        for place in self.knobs.places(false) {
            match self.misses(&values) {
                Some(misses) if cost(&misses) > 1e-12 => {
                    let step = self.best_step(&values, &misses, place);
                    values = self.knobs.moved(&values, &[place], &[step]);
                }
                _ => break,
            }
        }
        values
    }

    /// Finds where the worst miss changes sign along one number, and halves the interval.
    fn best_step(&self, values: &[f64], misses: &[f64], place: usize) -> f64 {
        let by_size = |&a: &usize, &b: &usize| misses[a].abs().total_cmp(&misses[b].abs());
        let worst = (0..misses.len()).max_by(by_size).unwrap_or(0);
        let least_cost = Cell::new(cost(misses));
        let best_step = Cell::new(0.0);
        let crosses = |step: f64| {
            let found = self.misses(&self.knobs.moved(values, &[place], &[step]))?;
            if cost(&found) < least_cost.get() {
                least_cost.set(cost(&found));
                best_step.set(step);
            }
            Some(found[worst] * misses[worst] <= 0.0)
        };
        let mut strides = (-2..6).flat_map(|power| [2f64.powi(power), -2f64.powi(power)]);
        let Some(mut far) = strides.find(|&step| crosses(step) == Some(true)) else {
            return best_step.get();
        };
        let mut near = 0.0;
        for _ in 0..40 {
            let middle = (near + far) / 2.0;
            match crosses(middle) {
                Some(true) => far = middle,
                Some(false) => near = middle,
                None => break,
            }
            if least_cost.get() <= SOLVED {
                break;
            }
        }
        best_step.get()
    }
}

/// Where a search stands: `steps` from the `start`, along the numbers at `places`.
struct Descent<'a> {
    problem: &'a Problem<'a>,
    start: Vec<f64>,
    places: Vec<usize>,
    steps: DVector<f64>,
    values: Vec<f64>,
    misses: Vec<f64>,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Descent<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, steps: &DVector<f64>) {
        self.steps.clone_from(steps);
        self.values = self.problem.knobs.moved(&self.start, &self.places, steps.as_slice());
        self.misses = self.problem.misses(&self.values).unwrap_or(vec![INVALID; self.misses.len()]);
    }

    fn params(&self) -> DVector<f64> {
        self.steps.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(DVector::from_column_slice(&self.misses))
    }

    /// `None` ends the search.
    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let slope = |&place: &usize| self.problem.slope(&self.values, &self.misses, place);
        let slopes = || Vec::from_iter(self.places.iter().map(slope));
        (cost(&self.misses) > SOLVED).then(|| DMatrix::from_columns(&slopes()))
    }
}
