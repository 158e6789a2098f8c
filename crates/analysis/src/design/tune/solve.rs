use super::Problem;
use nalgebra::{DMatrix, DVector};

/// A cost this low meets every goal with digits to spare.
const SOLVED: f64 = 1e-18;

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
        const NUDGE: f64 = 1e-4;
        let places: Vec<usize> =
            self.knobs.places(false).into_iter().filter(|&place| place >= first).collect();
        let Some(mut misses) = (!places.is_empty()).then(|| self.misses(&values)).flatten() else {
            return values;
        };
        let mut damping = 1e-6;
        for _ in 0..60 {
            if cost(&misses) <= SOLVED {
                break;
            }
            let slope = |&place: &usize| {
                let along = |nudge: f64| {
                    let moved = self.misses(&self.knobs.moved(&values, &[place], &[nudge]))?;
                    Some(DVector::from_iterator(
                        misses.len(),
                        moved.iter().zip(&misses).map(|(a, b)| (a - b) / nudge),
                    ))
                };
                // Nudging towards a goal that is an inequality can cross it, which hides the slope.
                let slopes = [
                    along(NUDGE),
                    along(-NUDGE).filter(|_| misses.iter().any(|miss| miss.abs() < NUDGE)),
                ];
                let slopes =
                    slopes.into_iter().flatten().max_by(|a, b| a.norm().total_cmp(&b.norm()));
                slopes.or_else(|| along(-NUDGE)).unwrap_or_else(|| DVector::zeros(misses.len()))
            };
            let jacobian = DMatrix::from_columns(&places.iter().map(slope).collect::<Vec<_>>());
            let (normal, downhill) = (
                jacobian.tr_mul(&jacobian),
                -jacobian.tr_mul(&DVector::from_column_slice(&misses)),
            );
            let better = (0..12).find_map(|_| {
                let damped = &normal
                    + DMatrix::identity(places.len(), places.len())
                        * (damping * normal.trace() + 1e-300);
                damping *= 10.0;
                let step = damped.cholesky()?.solve(&downhill);
                let step = &step * (3.0 / (1.0 + damping) / step.amax()).min(1.0);
                let trial = self.knobs.moved(&values, &places, step.as_slice());
                self.misses(&trial)
                    .filter(|found| cost(found) < cost(&misses) * (1.0 - 1e-9))
                    .map(|found| (trial, found))
            });
            let Some(better) = better else { break };
            (values, misses) = better;
            damping = (damping / 1000.0).max(1e-9);
        }
        values
    }

    /// For goals that move in jumps, such as quantiles: finds where a goal's miss changes sign along
    /// each number, and halves the interval.
    fn bisect(&self, mut values: Vec<f64>) -> Vec<f64> {
        for place in self.knobs.places(false) {
            let Some(misses) = self.misses(&values).filter(|misses| cost(misses) > 1e-12) else {
                break;
            };
            let worst = (0..misses.len())
                .max_by(|&a, &b| misses[a].abs().total_cmp(&misses[b].abs()))
                .unwrap_or(0);
            let at = |step: f64| self.knobs.moved(&values, &[place], &[step]);
            let mut best = (cost(&misses), 0.0);
            let mut crosses = |step: f64| {
                let found = self.misses(&at(step))?;
                best = if cost(&found) < best.0 { (cost(&found), step) } else { best };
                Some((found[worst] * misses[worst] <= 0.0, best.0 <= SOLVED))
            };
            let mut strides = (-2..6).flat_map(|power| [2f64.powi(power), -2f64.powi(power)]);
            if let Some(mut far) =
                strides.find(|&step| crosses(step).is_some_and(|(crossed, _)| crossed))
            {
                let mut near = 0.0;
                for _ in 0..40 {
                    let middle = (near + far) / 2.0;
                    let Some((crossed, solved)) = crosses(middle) else { break };
                    *if crossed { &mut far } else { &mut near } = middle;
                    if solved {
                        break;
                    }
                }
            }
            values = at(best.1);
        }
        values
    }
}
