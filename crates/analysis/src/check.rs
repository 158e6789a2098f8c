//! Proving and refuting a spec's promises.

use crate::chain::TooBig;
use crate::model::Units;
use crate::{Answer, Error, Model, Progress};
use fairdraw::Setting;
use fairdraw_spec::question::{Claim, Comparison, Question, Statistic};
use fairdraw_spec::{Spec, describe};
use serde::Serialize;

/// The most combinations of inputs over which a promise is proved.
const MAX_SETTINGS: usize = 10_000;

/// How a spec's promises stand.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    /// Whether every promise is proved.
    pub holds: bool,
    /// The combinations of inputs that were tried.
    pub settings: usize,
    pub promises: Vec<Promise>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Promise {
    pub promise: String,
    pub status: Standing,
    /// The question's answer where the promise is broken, or else where it comes closest.
    #[serde(flatten)]
    pub answer: Answer,
    /// The inputs at which that answer holds.
    pub inputs: std::collections::BTreeMap<String, i64>,
    /// A shortest sequence of draws that breaks a worst-case promise.
    pub witness: Option<Vec<String>>,
    /// Why it is not proved.
    pub reason: Option<String>,
    #[serde(skip)]
    pub(crate) claim: Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Proved,
    NotProved,
    Broken,
}

/// Checks every promise, for every constant value of the inputs that `fixed` leaves free.
pub fn check(
    spec: &Spec,
    fixed: &Setting,
    drop: Option<&str>,
    progress: &Progress,
) -> Result<Check, Error> {
    spec.tree_for(fixed)?;
    let every = spec.settings(fixed, MAX_SETTINGS);
    let settings = every.clone().unwrap_or_else(|| spec.extreme_settings(fixed));
    let mut promises: Vec<Option<Promise>> = vec![None; spec.promises().len()];
    progress.begin(settings.len() as u64);
    for setting in &settings {
        let mut units = Units::new(spec, setting, drop)?;
        let whole = units.player.rule().setting().clone();
        for ((text, claim), worst) in spec.promises().iter().zip(&mut promises) {
            if worst.as_ref().is_some_and(|worst| worst.status == Standing::Broken) {
                continue;
            }
            let promise = units.model(claim)?.judge(text, claim, &whole, worst.as_ref());
            *worst = worst.take().into_iter().chain([promise]).rev().max_by(Promise::severity);
        }
        progress.advance(1)?;
    }
    let mut promises: Vec<Promise> = promises.into_iter().flatten().collect();
    for promise in promises.iter_mut().filter(|p| every.is_none() && p.status == Standing::Proved) {
        promise.status = Standing::NotProved;
        promise.reason = Some(format!(
            "it holds at the ends of the inputs' ranges, but there are over {MAX_SETTINGS} \
             combinations; fix some inputs with --with"
        ));
    }
    let holds = promises.iter().all(|promise| promise.status == Standing::Proved);
    Ok(Check { name: spec.name().into(), holds, settings: settings.len(), promises })
}

impl Promise {
    fn severity(a: &Self, b: &Self) -> std::cmp::Ordering {
        let room =
            |p: &Self| p.answer.value.map_or(f64::INFINITY, |value| (value - p.claim.target).abs());
        a.status.cmp(&b.status).then(room(b).total_cmp(&room(a)))
    }

    /// The inputs at which the answer holds, in words.
    pub fn setting(&self) -> String {
        describe(&Setting { inputs: self.inputs.clone(), ..Setting::default() })
    }
}

impl Model {
    fn judge(
        &self,
        text: &str,
        claim: &Claim,
        setting: &Setting,
        so_far: Option<&Promise>,
    ) -> Promise {
        let (status, answer, reason) = match self.solve(&claim.question) {
            Ok(None) => {
                (Standing::Broken, Answer::exact(None), Some("it never occurs in the long run"))
            }
            Ok(Some(value)) => {
                let holds =
                    claim.comparison.holds(value, claim.target) && !self.has_exception(claim);
                (
                    if holds { Standing::Proved } else { Standing::Broken },
                    Answer::exact(value),
                    None,
                )
            }
            Err(TooBig) => {
                let earlier = so_far.filter(|promise| promise.status == Standing::NotProved);
                let answer = earlier
                    .map_or_else(|| self.estimate(&claim.question), |promise| promise.answer);
                (
                    Standing::NotProved,
                    answer,
                    Some("the chain is too big, and a simulation proves nothing"),
                )
            }
        };
        let witness = answer
            .value
            .filter(|_| status == Standing::Broken)
            .and_then(|v| self.witness(claim, v));
        let (promise, inputs, reason) =
            (text.into(), setting.inputs.clone(), reason.map(Into::into));
        Promise { promise, status, answer, inputs, witness, reason, claim: claim.clone() }
    }

    /// "Never" and "always" are about what is possible, which a rounded chance can hide.
    fn has_exception(&self, claim: &Claim) -> bool {
        use Comparison::{AtLeast, AtMost, Equal};
        let Question::Of(Statistic::Chance(event, bound), quantity) = &claim.question else {
            return false;
        };
        let always = match (claim.comparison, claim.target) {
            (AtMost | Equal, 0.0) => false,
            (AtLeast | Equal, 1.0) => true,
            _ => return false,
        };
        let extremes = self.distribution(quantity).and_then(|distribution| distribution.extremes());
        let ends = extremes.ok().flatten().into_iter().flat_map(<[f64; 2]>::from);
        ends.into_iter().any(|end| event.holds(end, *bound) != always)
    }
}
