//! Proving and refuting a spec's promises.

use crate::solver::chain::{Exact, TooBig};
use crate::solver::{ClaimModels, Rounded};
use crate::{Answer, Budget, Error, Model, Per, Progress, SavesCheck, Shortcut, Situation};
use fairdraw::Setting;
use fairdraw::chance::{FAINTEST, NEARLY_SURE};
use fairdraw_spec::question::{Claim, Question, Relation, Statistic};
use fairdraw_spec::{Spec, describe};
use serde::Serialize;

/// The most combinations of inputs over which a promise is proved.
pub(crate) const MAX_SETTINGS: usize = 10_000;

/// How a spec's promises stand.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Check {
    /// The spec's name.
    pub name: String,
    /// Whether every promise is proved, and that older saves lose nothing, if that was asked.
    pub holds: bool,
    /// The combinations of inputs that were tried.
    pub settings: usize,
    /// The drop that was asked for as the unit of the promises that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drop: Option<String>,
    /// In the spec's order.
    pub promises: Vec<Promise>,
    /// What becomes of older saves, if that was asked.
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

/// How one promise stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Promise {
    /// As it was written.
    pub promise: String,
    /// Whether it holds.
    pub status: Standing,
    /// The question's answer where the promise is broken worst, or else where it comes closest.
    #[serde(flatten)]
    pub answer: Answer,
    /// The inputs at which that answer holds.
    pub inputs: std::collections::BTreeMap<String, i64>,
    /// A shortest sequence of draws that breaks a worst-case promise. Where drops vary in size, each
    /// entry is all that one drop gives.
    pub witness: Option<Vec<String>>,
    /// Why it is not proved, if the answer does not show that.
    pub reason: Option<String>,
    #[serde(skip)]
    pub(crate) cause: Option<Cause>,
    #[serde(skip)]
    pub(crate) claim: Claim,
    /// What one entry of the witness is.
    #[serde(skip)]
    pub(crate) witness_step: Per,
}

/// Whether something holds. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It holds in every case.
    Proved,
    /// That is not known.
    NotProved,
    /// There is a case in which it does not.
    Broken,
}

/// What keeps a promise from being proved, other than its answer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    NeverOccurs,
    FailsAtFirst,
    TooClose,
    TooBig,
    /// It rests on whether something very rare can happen at all.
    PossibilityUnknown,
    TooManySettings,
}

impl Cause {
    fn standing(self) -> Standing {
        match self {
            Self::NeverOccurs | Self::FailsAtFirst => Standing::Broken,
            _ => Standing::NotProved,
        }
    }

    fn ruling(self) -> Ruling {
        (self.standing(), Some(self))
    }
}

/// Checks every promise, for every constant value of the inputs that the situation leaves free.
pub fn check(
    spec: &Spec,
    situation: &Situation,
    budget: &Budget,
    progress: &Progress,
) -> Result<Check, Error> {
    spec.tree_for(&situation.setting)?;
    let (settings, is_every) = settings_to_try(spec, &situation.setting);
    let models_at =
        |setting: &Setting| ClaimModels::new(spec, &situation.at(setting.clone()), budget);
    let mut worst: Vec<Option<(Promise, &Setting)>> = vec![None; spec.promises().len()];
    progress.begin(settings.len() as u64);
    for setting in &settings {
        let mut models = models_at(setting)?;
        let whole = models.player.rule().setting().clone();
        for ((text, claim), worst) in spec.promises().iter().zip(&mut worst) {
            let promise = models.of(claim)?.judge(text, claim, &whole);
            if worst.as_ref().is_none_or(|(worst, _)| promise.is_worse_than(worst)) {
                *worst = Some((promise, setting));
            }
        }
        progress.advance(1)?;
    }

    let mut promises = Vec::new();
    for (mut promise, setting) in worst.into_iter().flatten() {
        if promise.status != Standing::Proved {
            models_at(setting)?.of(&promise.claim)?.illustrate(&mut promise);
        } else if !is_every {
            (promise.status, promise.cause) = Cause::TooManySettings.ruling();
        }
        promises.push(promise);
    }
    Ok(Check {
        name: spec.name().into(),
        holds: promises.iter().all(|promise| promise.status == Standing::Proved),
        settings: settings.len(),
        drop: situation.drop.clone(),
        promises,
        saves: None,
    })
}

/// The combinations of the inputs that `fixed` leaves free, and whether they are all there are.
pub(super) fn settings_to_try(spec: &Spec, fixed: &Setting) -> (Vec<Setting>, bool) {
    match spec.settings(fixed, MAX_SETTINGS) {
        Some(every) => (every, true),
        None => (spec.extreme_settings(fixed), false),
    }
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

/// A standing, and its cause if the answer does not show that.
type Ruling = (Standing, Option<Cause>);

impl Model {
    fn judge(&self, text: &str, claim: &Claim, setting: &Setting) -> Promise {
        let uncut = || self.with_budget(&self.budget.clone().without(Shortcut::CutTail));
        let solved = self.solve_rounded(&claim.question);
        let answer = solved
            .map_or(Answer::UNKNOWN, |solved| Answer::exact(solved.map(|solved| solved.value)));
        let (status, cause) = match solved {
            Ok(value) => self
                .rule_on(claim, value)
                .or_else(|TooBig| uncut().rule_on(claim, value))
                .unwrap_or(Cause::PossibilityUnknown.ruling()),
            Err(TooBig) => Cause::TooBig.ruling(),
        };
        Promise {
            promise: text.into(),
            status,
            answer,
            inputs: setting.inputs.clone(),
            witness: None,
            reason: None,
            cause,
            claim: claim.clone(),
            witness_step: self.witness_step(),
        }
    }

    /// Given the exact answer to the claim's question.
    fn rule_on(&self, claim: &Claim, answer: Option<Rounded>) -> Exact<Ruling> {
        let Some(Rounded { value, error }) = answer else { return Ok(Cause::NeverOccurs.ruling()) };
        Ok(match claim.holds(self.confirmed(claim, value)?, error) {
            None => Cause::TooClose.ruling(),
            Some(false) => (Standing::Broken, None),
            Some(true) if self.fails_at_first(claim)? => Cause::FailsAtFirst.ruling(),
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
                self.can_be(quantity, Relation::More, 0.0, true)?
            }
            _ => true,
        };
        Ok(if is_possible { value } else { claim.target })
    }

    /// "Never" and "always" cover a game's start-up too, which long-run chances leave out.
    fn fails_at_first(&self, claim: &Claim) -> Exact<bool> {
        use Relation::{AtLeast, AtMost, Equal};
        let Question::Of(Statistic::Chance(event, bound), quantity) = &claim.question else {
            return Ok(false);
        };
        let always = match (quantity.is_long_run(), claim.relation, claim.target) {
            (true, AtMost | Equal, 0.0) => false,
            (true, AtLeast | Equal, 1.0) => true,
            _ => return Ok(false),
        };
        for (end, beyond) in [(Statistic::Min, f64::NEG_INFINITY), (Statistic::Max, f64::INFINITY)]
        {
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
