//! Varying a spec's numbers to meet goals.

pub(crate) mod knobs;
mod solve;

use crate::model::Units;
use crate::{Answer, Error, Progress};
use fairdraw::Setting;
use fairdraw_spec::question::{Claim, Comparison};
use fairdraw_spec::{Spec, Unit};
use knobs::{Knobs, PRECISE};
use serde::Serialize;

/// A goal with `=` is met within this, relatively.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    /// The spec with its new numbers.
    pub spec: String,
    /// Whether every goal is met. If not, this is the nearest that was found.
    pub met: bool,
    pub values: Vec<TunedValue>,
    pub goals: Vec<Goal>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TunedValue {
    pub path: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Goal {
    pub goal: String,
    pub met: bool,
    /// What the written spec achieves.
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip)]
    pub(crate) claim: Claim,
}

struct Problem<'a> {
    knobs: Knobs,
    goals: Vec<Claim>,
    setting: &'a Setting,
    drop: Option<&'a str>,
    progress: &'a Progress,
}

/// Varies the numbers at `paths` until the `goals`, such as `rate(5) = 1.6%`, are met.
pub fn tune(
    spec: &Spec,
    paths: &[impl AsRef<str>],
    goals: &[impl AsRef<str>],
    setting: &Setting,
    drop: Option<&str>,
    progress: &Progress,
) -> Result<Tuning, Error> {
    if paths.is_empty() || goals.is_empty() {
        return Err(Error::new("tuning needs a number to vary and a goal"));
    }
    let claims =
        goals.iter().map(|goal| spec.names().claim(goal.as_ref())).collect::<Result<_, _>>()?;
    let problem =
        Problem { knobs: Knobs::new(spec, paths)?, goals: claims, setting, drop, progress };
    problem.answers(&problem.knobs.spec)?;
    progress.begin(0);
    let best = problem.solve(problem.knobs.start());
    let texts = problem.shorten(best);
    progress.advance(0)?;

    let written = problem.knobs.write(&texts)?;
    let goal = |((text, claim), value): ((&str, &Claim), Option<f64>)| Goal {
        goal: text.into(),
        met: is_met(claim, value),
        answer: Answer::exact(value),
        claim: claim.clone(),
    };
    let goals: Vec<Goal> = goals
        .iter()
        .map(AsRef::as_ref)
        .zip(&problem.goals)
        .zip(problem.answers(&written)?)
        .map(goal)
        .collect();
    let value = |(knob, after): (&fairdraw_spec::Knob, String)| TunedValue {
        path: knob.path.clone(),
        before: knob.format(knob.value, PRECISE),
        after,
    };
    let values = problem.knobs.list.iter().zip(texts).map(value).collect();
    Ok(Tuning {
        spec: written.text().into(),
        met: goals.iter().all(|goal| goal.met),
        values,
        goals,
    })
}

fn is_met(goal: &Claim, value: Option<f64>) -> bool {
    value.is_some_and(|value| {
        let close = goal.comparison == Comparison::Equal
            && (value - goal.target).abs() <= TOLERANCE * goal.target.abs();
        (close && goal.target.is_finite()) || goal.comparison.holds(value, goal.target)
    })
}

impl Problem<'_> {
    fn answers(&self, spec: &Spec) -> Result<Vec<Option<f64>>, Error> {
        self.progress.advance(1)?;
        let mut units = Units::new(spec, self.setting, self.drop)?;
        let answer = |goal: &Claim| {
            let too_big = |_| {
                Error::new(format!(
                    "{} is too big to work out exactly, so it cannot be tuned",
                    goal.asked
                ))
            };
            units.model(goal)?.solve(&goal.question).map_err(too_big)
        };
        self.goals.iter().map(answer).collect()
    }

    /// Whether these numbers meet the goals, and how far each is missed, as the logarithm of a ratio.
    fn try_texts(&self, texts: &[String]) -> Option<(bool, Vec<f64>)> {
        let answers = self.answers(&self.knobs.write(texts).ok()?).ok()?;
        let miss = |(goal, &value): (&Claim, &Option<f64>)| {
            let aim = match goal.comparison {
                Comparison::Equal => goal.target,
                _ if is_met(goal, value) => return 0.0,
                Comparison::Less | Comparison::AtMost => goal.target * (1.0 - 1e-7),
                Comparison::More | Comparison::AtLeast => goal.target * (1.0 + 1e-7),
            };
            let level = |value: f64| {
                if aim == 0.0 { value.ln_1p() } else { value.ln() }.clamp(-800.0, 800.0)
            };
            value.map_or(1000.0, |value| level(value) - level(aim))
        };
        let pairs = || self.goals.iter().zip(&answers);
        Some((pairs().all(|(goal, &value)| is_met(goal, value)), pairs().map(miss).collect()))
    }

    /// Rounds one number after another as far as the goals allow, letting the later ones make up for it.
    fn shorten(&self, mut values: Vec<f64>) -> Vec<String> {
        let mut texts = self.knobs.texts(&values);
        let Some((reachable, misses)) = self.try_texts(&texts) else { return texts };
        let allowed = solve::cost(&misses) * (1.0 + TOLERANCE);
        for (place, knob) in
            self.knobs.list.iter().enumerate().filter(|(_, knob)| knob.unit != Unit::Whole)
        {
            let shown = if knob.unit == Unit::Chance { 100.0 } else { 1.0 };
            let (exact, magnitude) = (values[place], (values[place] * shown).log10().floor());
            let roundings = (1..PRECISE).flat_map(|digits| {
                let unit = 10f64.powf(magnitude + 1.0 - digits as f64) / shown;
                let (down, up) = ((exact / unit).floor() * unit, (exact / unit).ceil() * unit);
                if exact - down <= up - exact { [down, up] } else { [up, down] }
            });
            // Leaving a number as it was is best of all. One that has run off towards a limit comes
            // back to the first power of ten that does as well.
            let decades = (exact / knob.value.max(1e-9)).log10().clamp(-13.0, 13.0) as i32;
            let power = |n: i32| {
                10f64.powi(knob.value.max(1e-9).log10().round() as i32 + n * decades.signum())
            };
            let vanished = (exact < 1e-9 * knob.value).then_some(0.0);
            for rounded in [knob.value]
                .into_iter()
                .chain(vanished)
                .chain((1..decades.abs()).map(power))
                .chain(roundings)
            {
                let mut trial = values.clone();
                trial[place] = rounded;
                let trial = self.settle(trial, place + 1);
                let trial_texts = self.knobs.texts(&trial);
                let good = |(met, misses): (bool, Vec<f64>)| {
                    met || (!reachable && solve::cost(&misses) <= allowed)
                };
                if self.try_texts(&trial_texts).is_some_and(good) {
                    (values, texts) = (trial, trial_texts);
                    break;
                }
            }
        }
        texts
    }
}
