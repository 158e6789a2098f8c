//! Proving and refuting a spec's promises.

use crate::solver::chain::{Exact, TooBig};
use crate::solver::model::Units;
use crate::{Answer, Error, Model, Progress};
use crate::{SavesCheck, Shortcut};
use fairdraw::Setting;
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use fairdraw_spec::question::{Claim, Comparison, Quantity, Question, Statistic};
use fairdraw_spec::{Spec, describe};
use serde::Serialize;

/// The most combinations of inputs over which a promise is proved.
pub(crate) const MAX_SETTINGS: usize = 10_000;

/// How a spec's promises stand.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    /// Whether every promise is proved, and that older saves lose nothing, if that was asked.
    pub holds: bool,
    /// The combinations of inputs that were tried.
    pub settings: usize,
    /// The drop that was asked for as the unit of the promises that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drop: Option<String>,
    pub promises: Vec<Promise>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saves: Option<SavesCheck>,
}

impl Check {
    /// The same check, together with one of older saves.
    #[must_use]
    pub fn and_saves(self, saves: SavesCheck) -> Self {
        Self { holds: self.holds && saves.status == Standing::Proved, saves: Some(saves), ..self }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Promise {
    pub promise: String,
    pub status: Standing,
    /// The question's answer where the promise is broken worst, or else where it comes closest.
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
    let is_every = every.is_some();
    let settings = every.unwrap_or_else(|| spec.extreme_settings(fixed));
    let mut worst: Vec<Option<(Promise, &Setting)>> = vec![None; spec.promises().len()];
    progress.begin(settings.len() as u64);
    for setting in &settings {
        let mut units = Units::new(spec, setting, drop)?;
        let whole = units.player.rule().setting().clone();
        for ((text, claim), worst) in spec.promises().iter().zip(&mut worst) {
            let promise = units.model(claim)?.judge(text, claim, &whole);
            if worst.as_ref().is_none_or(|(worst, _)| promise.is_worse_than(worst)) {
                *worst = Some((promise, setting));
            }
        }
        progress.advance(1)?;
    }

    let mut promises = Vec::new();
    for (mut promise, setting) in worst.into_iter().flatten() {
        if promise.status != Standing::Proved {
            Units::new(spec, setting, drop)?.model(&promise.claim)?.illustrate(&mut promise);
        } else if !is_every {
            promise.status = Standing::NotProved;
            promise.reason = Some(format!(
                "it holds at the ends of the inputs' ranges, but there are over {MAX_SETTINGS} \
                 combinations; fix some inputs with --with"
            ));
        }
        promises.push(promise);
    }
    let holds = promises.iter().all(|promise| promise.status == Standing::Proved);
    Ok(Check {
        name: spec.name().into(),
        holds,
        settings: settings.len(),
        drop: drop.map(Into::into),
        promises,
        saves: None,
    })
}

impl Promise {
    fn is_worse_than(&self, other: &Self) -> bool {
        let distance = |promise: &Self| match promise.answer.value {
            Some(value) if value != promise.claim.target => (value - promise.claim.target).abs(),
            _ => 0.0,
        };
        match self.status {
            _ if self.status != other.status => self.status > other.status,
            Standing::Broken => distance(self) > distance(other),
            Standing::NotProved => false,
            Standing::Proved => distance(self) < distance(other),
        }
    }

    /// The inputs at which the answer holds, in words.
    pub fn setting(&self) -> String {
        describe(&Setting { inputs: self.inputs.clone(), ..Setting::default() })
    }
}

/// A standing, and the reason for it if the answer does not show that.
type Ruling = (Standing, Option<&'static str>);

impl Model {
    fn judge(&self, text: &str, claim: &Claim, setting: &Setting) -> Promise {
        let uncut = || self.with_approach(self.approach.without(Shortcut::CutTail));
        let (answer, (status, reason)) = match self.solve(&claim.question) {
            Ok(value) => {
                let ruling = self.rule_on(claim, value).or_else(|_| uncut().rule_on(claim, value));
                let doubt = "the chain is too big to tell whether the exception can happen at all";
                (Answer::exact(value), ruling.unwrap_or((Standing::NotProved, Some(doubt))))
            }
            Err(TooBig) => {
                let reason = "the chain is too big, and a simulation proves nothing";
                (Answer::UNKNOWN, (Standing::NotProved, Some(reason)))
            }
        };
        Promise {
            promise: text.into(),
            status,
            answer,
            inputs: setting.inputs.clone(),
            witness: None,
            reason: reason.map(Into::into),
            claim: claim.clone(),
        }
    }

    /// `value` is the exact answer to the claim's question.
    fn rule_on(&self, claim: &Claim, value: Option<f64>) -> Exact<Ruling> {
        let Some(value) = value else {
            return Ok((Standing::Broken, Some("it never occurs in the long run")));
        };
        Ok(match claim.holds(self.confirmed(claim, value)?) {
            None => {
                (Standing::NotProved, Some("the two numbers are closer than the answer is known"))
            }
            Some(false) => (Standing::Broken, None),
            Some(true) if self.fails_at_first(claim)? => {
                (Standing::Broken, Some("it holds in the long run, but not while a game starts"))
            }
            Some(true) => (Standing::Proved, None),
        })
    }

    /// An answer is kept off 0 and 1 also where it is not known whether the rest can happen. A claim
    /// about 0 or 1 needs to know.
    fn confirmed(&self, claim: &Claim, value: f64) -> Exact<f64> {
        let is_possible = match (&claim.question, value, claim.target) {
            (Question::Of(Statistic::Chance(event, bound), quantity), FAINTEST, 0.0)
            | (Question::Of(Statistic::Chance(event, bound), quantity), NEARLY_SURE, 1.0) => {
                self.can_be(quantity, *event, *bound, value == FAINTEST)?
            }
            (Question::Of(Statistic::Mean, quantity), FAINTEST, 0.0) => {
                self.can_be(quantity, Comparison::More, 0.0, true)?
            }
            _ => true,
        };
        Ok(if is_possible { value } else { claim.target })
    }

    /// "Never" and "always" cover a game's start-up too, which long-run chances leave out.
    fn fails_at_first(&self, claim: &Claim) -> Exact<bool> {
        use Comparison::{AtLeast, AtMost, Equal};
        let Question::Of(Statistic::Chance(event, bound), quantity) = &claim.question else {
            return Ok(false);
        };
        let always = match (quantity, claim.comparison, claim.target) {
            (Quantity::Drought(_) | Quantity::Streak(_), AtMost | Equal, 0.0) => false,
            (Quantity::Drought(_) | Quantity::Streak(_), AtLeast | Equal, 1.0) => true,
            _ => return Ok(false),
        };
        for (end, beyond) in [(Statistic::Min, -1.0), (Statistic::Max, f64::INFINITY)] {
            // An end matters only if going far enough that way would break the claim.
            if *event != Equal && event.holds(beyond, *bound) == always {
                continue;
            }
            let end = self.solve(&Question::Of(end, quantity.clone()))?;
            if end.is_some_and(|end| event.holds(end, *bound) != always) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds what costs too much to work out at every setting: a way to break it, or an estimate.
    fn illustrate(&self, promise: &mut Promise) {
        match (promise.status, promise.answer.value) {
            (Standing::Broken, Some(value)) => {
                promise.witness = self.witness(&promise.claim, value)
            }
            _ if !promise.answer.is_exact() => {
                promise.answer = self.estimate(&promise.claim.question)
            }
            _ => {}
        }
    }
}
