//! The search for numbers that meet the goals.

use super::Problem;
use nalgebra::{DMatrix, DVector};
use std::cell::Cell;

/// A cost this low meets every goal with digits to spare.
const SOLVED: f64 = 1e-18;
const MAX_STEPS: usize = 60;
/// These two are on the scale of [`Knobs::moved`](crate::knobs::Knobs::moved).
const NUDGE: f64 = 1e-4;
const LONGEST_STEP: f64 = 3.0;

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
    pub(super) fn settle(&self, mut values: Vec<f64>, first: usize) -> Vec<f64> {
        let mut places = self.knobs.places(false);
        places.retain(|&place| place >= first);
        if places.is_empty() {
            return values;
        }
        let Some(mut misses) = self.misses(&values) else { return values };
        let mut damping = 1e-6;
        for _ in 0..MAX_STEPS {
            if cost(&misses) <= SOLVED {
                break;
            }
            let Some(better) = self.damped_step(&values, &misses, &places, &mut damping) else {
                break;
            };
            (values, misses) = better;
            damping = (damping / 1000.0).max(1e-9);
        }
        values
    }

    /// Raises the damping until a step gains, and gives its values and their misses.
    fn damped_step(
        &self,
        values: &[f64],
        misses: &[f64],
        places: &[usize],
        damping: &mut f64,
    ) -> Option<(Vec<f64>, Vec<f64>)> {
        let slopes: Vec<_> =
            places.iter().map(|&place| self.slope(values, misses, place)).collect();
        let jacobian = DMatrix::from_columns(&slopes);
        let normal = jacobian.tr_mul(&jacobian);
        let downhill = -jacobian.tr_mul(&DVector::from_column_slice(misses));
        let identity = DMatrix::identity(places.len(), places.len());
        (0..12).find_map(|_| {
            let damped = &normal + &identity * (*damping * normal.trace() + 1e-300);
            *damping *= 10.0;
            let step = damped.cholesky()?.solve(&downhill);
            let step = &step * (LONGEST_STEP / (1.0 + *damping) / step.amax()).min(1.0);
            let trial = self.knobs.moved(values, places, step.as_slice());
            let found = self.misses(&trial)?;
            (cost(&found) < cost(misses) * (1.0 - 1e-9)).then_some((trial, found))
        })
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
