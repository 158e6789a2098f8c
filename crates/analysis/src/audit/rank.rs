//! Where does a log rank among logs that the rule really made?
//!
//! If the rule made it too, every rank is equally likely, so the false-alarm rate is exact.

use super::classes::Classes;
use super::{Event, Observed};
use crate::{Error, Model};

/// Each simulated log has a warm-up of its own.
const MAX_WARM_UP: usize = 400_000;

/// The rolls that a simulated game needs to reach its long run, unless it is `fresh`.
pub fn warm_up(classes: &Classes, model: &Model, fresh: bool) -> Result<usize, Error> {
    let warm_up = if fresh { Some(0) } else { model.warm_up(&classes.labelling()) };
    warm_up.filter(|&rolls| rolls <= model.budget.stretched(MAX_WARM_UP)).ok_or_else(|| {
        Error::new(
            "this spec is too big to follow, and takes too long to reach its long run for simulated \
             logs to stand in; it can be audited only with runs that are said to be fresh",
        )
    })
}

/// One of a log's features, beside those of the `others`.
pub fn beside(
    own: &[f64],
    others: &[Vec<f64>],
    feature: usize,
    trials: f64,
    event: Event,
) -> Observed {
    let (expected, sd) = mean_and_sd(others.iter().map(|log| log[feature]));
    Observed { label: String::new(), event, trials, observed: own[feature], expected, sd }
}

fn mean_and_sd(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / count).sqrt())
}

/// The p-value of a log's features among those of the `others`, and its feature that is furthest out.
pub fn rank(own: &[f64], others: &[Vec<f64>]) -> (f64, usize) {
    // Square roots even out the noise of small and large counts. The log takes part in the mean and
    // spread, so that it is treated just as the others are.
    let logs = || std::iter::once(own).chain(others.iter().map(Vec::as_slice));
    let scale = |feature: usize| mean_and_sd(logs().map(move |log| log[feature].sqrt()));
    let scales: Vec<_> = (0..own.len()).map(scale).collect();
    let scores = |log: &[f64]| -> Vec<f64> {
        let score = |(count, (mean, sd)): (&f64, &(f64, f64))| (count.sqrt() - mean) / (sd + 0.2);
        log.iter().zip(&scales).map(|pair| score(pair).powi(2)).collect()
    };
    let all_scores: Vec<Vec<f64>> = logs().map(scores).collect();
    let own_scores = &all_scores[0];
    let rank_by = |statistic: fn(&[f64]) -> f64| {
        let own = statistic(own_scores);
        all_scores.iter().filter(|scores| statistic(scores) >= own).count()
    };
    let by_worst = rank_by(|scores| scores.iter().copied().fold(0.0, f64::max));
    let by_total = rank_by(|scores| scores.iter().sum());
    let p_value = (2.0 * by_worst.min(by_total) as f64 / all_scores.len() as f64).min(1.0);
    let furthest = (0..own.len()).max_by(|&a, &b| own_scores[a].total_cmp(&own_scores[b]));
    (p_value, furthest.unwrap_or(0))
}
