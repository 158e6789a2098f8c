//! Varying a spec's numbers to meet goals.

mod shorten;
mod solve;

use super::check::check;
use crate::knobs::{Knobs, PRECISE};
use crate::solver::chain::TooBig;
use crate::solver::{Cache, ClaimModels, Rounded};
use crate::{Answer, Budget, Error, Model, Progress, Promise, Situation, Standing};
use fairdraw::Setting;
use fairdraw_spec::question::{Claim, Relation, TIE, split_opening};
use fairdraw_spec::{Spec, drops_named};
use serde::Serialize;
use solve::Moving;

/// The most times that the search is made again, with the promises that its result broke.
const MAX_ROUNDS: usize = 8;
/// A goal with `=` is met within this, relatively.
const TOLERANCE: f64 = 1e-5;

/// The numbers that a search found.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tuning {
    /// The spec with its new numbers.
    pub spec: String,
    /// Whether every goal is met, and every promise proved. If not, this is the nearest that was found.
    pub met: bool,
    /// Those that were varied.
    pub values: Vec<TunedValue>,
    /// Those given, and then the spec's promises.
    pub goals: Vec<Goal>,
}

/// One number that was varied.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TunedValue {
    /// Its keys, joined by dots.
    pub path: String,
    /// As it was written.
    pub before: String,
    /// As it is written now.
    pub after: String,
}

/// How one goal stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Goal {
    /// As it was written.
    pub goal: String,
    /// Whether the written spec meets it.
    pub met: bool,
    /// Whether it is one of the spec's promises.
    pub is_promise: bool,
    /// What the written spec achieves.
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip)]
    pub(crate) claim: Claim,
}

/// What the search aims for: a goal, or a promise at one setting of the inputs.
struct Aim {
    claim: Claim,
    situation: Situation,
    /// How near an `=` has to come, if not as near as for a promise.
    tolerance: f64,
}

struct Problem<'a> {
    knobs: Knobs,
    aims: Vec<Aim>,
    /// Whether no goal has `=`, so that many numbers will do and the least change is wanted.
    only_bounds: bool,
    budget: &'a Budget,
    progress: &'a Progress,
    /// By the numbers as they are written, and the count of aims.
    tried: Cache<(Vec<String>, usize), Option<Trial>>,
}

/// Whether some numbers meet the aims, and how far each is missed.
type Trial = (bool, Vec<f64>);

/// Varies the numbers at `paths` until the `goals`, such as `rate(5) = 1.6%`, are met. The spec's
/// promises are goals too, at every value of its inputs.
pub fn tune(
    spec: &Spec,
    paths: &[impl AsRef<str>],
    goals: &[impl AsRef<str>],
    situation: &Situation,
    budget: &Budget,
    progress: &Progress,
) -> Result<Tuning, Error> {
    if paths.is_empty() || goals.is_empty() {
        return Err(Error::new("tuning needs a number to vary and a goal"));
    }
    let mut aims = Vec::new();
    let mut texts_of_aims = Vec::new();
    for text in goals.iter().map(AsRef::as_ref) {
        for (text, claim) in for_each_drop(spec, text)? {
            aims.push(Aim { claim, situation: situation.clone(), tolerance: TOLERANCE });
            texts_of_aims.push(text);
        }
    }
    let only_bounds = aims.iter().all(|aim| aim.claim.relation != Relation::Equal);
    let knobs = Knobs::new(spec, paths)?;
    let mut problem =
        Problem { knobs, aims, only_bounds, budget, progress, tried: Cache::default() };
    problem.answers(&problem.knobs.spec)?;
    // A promise that names no drop is about draws, wherever there are any.
    let drop = situation.drop.clone().filter(|_| !spec.tree().has_top());
    let (texts, written, promises) = problem.search(&Situation { drop, ..Situation::default() })?;

    let achieved = texts_of_aims.into_iter().zip(&problem.aims).zip(problem.answers(&written)?);
    let given = achieved.map(|((text, aim), value)| Goal {
        goal: text,
        met: aim.is_met(value),
        is_promise: false,
        answer: aim.answer(value),
        claim: aim.claim.clone(),
    });
    let goals: Vec<Goal> = given.chain(promises.into_iter().map(Goal::from)).collect();
    let value = |(knob, after): (&fairdraw_spec::Knob, String)| TunedValue {
        path: knob.path.clone(),
        before: knob.format(knob.value, PRECISE),
        after,
    };
    let values: Vec<TunedValue> = problem.knobs.list.iter().zip(texts).map(value).collect();
    let is_unchanged = values.iter().all(|value| value.before == value.after);
    Ok(Tuning {
        spec: if is_unchanged { spec } else { &written }.text().into(),
        met: goals.iter().all(|goal| goal.met),
        values,
        goals,
    })
}

/// A goal as it is, or one for each drop that it is about.
fn for_each_drop(spec: &Spec, text: &str) -> Result<Vec<(String, Claim)>, Error> {
    let claim = spec.names().claim(text)?;
    let (Some(opening), rest) = split_opening(text) else {
        return Ok(vec![(text.into(), claim)]);
    };
    let for_drop = |drop: usize| {
        let name = &spec.tree().drops()[drop].name;
        (format!("{name}:{rest}"), Claim { drop: Some(name.clone()), ..claim.clone() })
    };
    Ok(drops_named(spec.tree(), opening.trim())?.map(for_drop).collect())
}

impl From<Promise> for Goal {
    fn from(Promise { promise, status, answer, claim, .. }: Promise) -> Self {
        Self { goal: promise, met: status == Standing::Proved, is_promise: true, answer, claim }
    }
}

impl Aim {
    /// A score is simulated, from the same seeds each time. Its error is half of its interval.
    fn measure(&self, model: &Model) -> Result<Option<Rounded>, Error> {
        let Claim { question, asked, .. } = &self.claim;
        if question.is_of_a_score()
            && let Answer { value: Some(value), interval: Some([low, high]), .. } =
                model.answer(question)
        {
            return Ok(Some(Rounded { value, error: (high - low) / 2.0 }));
        }
        model.solve_rounded(question).map_err(|TooBig| {
            Error::new(format!(
                "{asked} is too big to work out exactly, so it cannot be tuned; more effort may help"
            ))
        })
    }

    fn answer(&self, measured: Option<Rounded>) -> Answer {
        match measured {
            Some(Rounded { value, error }) if self.claim.question.is_of_a_score() => {
                Answer::simulated(value, [value - error, value + error])
            }
            _ => Answer::exact(measured.map(|measured| measured.value)),
        }
    }

    fn is_met(&self, answer: Option<Rounded>) -> bool {
        let (claim, Some(Rounded { value, error })) = (&self.claim, answer) else { return false };
        if claim.question.is_of_a_score() {
            let is_near =
                claim.relation == Relation::Equal && (value - claim.target).abs() <= error;
            return is_near || claim.relation.holds(value, claim.target);
        }
        let is_sharp = claim.question.is_whole()
            || claim.target.is_infinite()
            || (claim.question.is_chance() && claim.target == 1.0);
        let is_close = (value - claim.target).abs() <= self.tolerance * self.scale(error);
        claim.holds(value, error) == Some(true)
            || (claim.relation == Relation::Equal && !is_sharp && is_close)
    }

    /// What a miss is measured against. For a difference, that is its larger term.
    fn scale(&self, error: f64) -> f64 {
        let question = &self.claim.question;
        let terms =
            if question.is_signed() && !question.is_of_a_score() { error / TIE } else { 0.0 };
        self.claim.target.abs().max(terms)
    }

    /// How far it is missed, as the logarithm of a ratio, or something like it.
    fn miss(&self, answer: Option<Rounded>) -> f64 {
        let Some(Rounded { value, error }) = answer else { return 1000.0 };
        let margin = match self.claim.relation {
            Relation::Equal => 0.0,
            _ if self.is_met(answer) => return 0.0,
            Relation::Less | Relation::AtMost => -1e-7,
            Relation::More | Relation::AtLeast => 1e-7,
        };
        if self.claim.question.is_signed() && (value <= 0.0 || self.claim.target <= 0.0) {
            let scale =
                Some(self.scale(error)).filter(|&scale| scale > 1e-6 * value.abs()).unwrap_or(1.0);
            return ((value - self.claim.target) / scale - margin).asinh().clamp(-800.0, 800.0);
        }
        let target = self.claim.target * (1.0 + margin);
        let level = |value: f64| {
            if target == 0.0 { value.ln_1p() } else { value.ln() }.clamp(-800.0, 800.0)
        };
        level(value) - level(target)
    }
}

impl Problem<'_> {
    /// The numbers found, the spec with them, and how its promises stand. A promise is aimed for
    /// only once a result has broken it, and at the inputs where it did.
    fn search(&mut self, promised: &Situation) -> Result<(Vec<String>, Spec, Vec<Promise>), Error> {
        let mut rounds = 0;
        loop {
            self.progress.begin(0);
            let texts = self.knobs.texts(&self.best_values());
            self.progress.advance(0)?;
            let written = self.knobs.write(&texts)?;
            let promises = match written.promises() {
                [] => Vec::new(),
                _ => check(&written, promised, self.budget, self.progress)?.promises,
            };
            let known = self.aims.len();
            for promise in promises.iter().filter(|promise| promise.status == Standing::Broken) {
                self.aim_for(promise, promised);
            }
            rounds += 1;
            if self.aims.len() == known || rounds == MAX_ROUNDS {
                return Ok((texts, written, promises));
            }
        }
    }

    fn aim_for(&mut self, promise: &Promise, promised: &Situation) {
        let setting = Setting { inputs: promise.inputs.clone(), ..Setting::default() };
        let claim = Claim { drop: promise.drop.clone(), ..promise.claim.clone() };
        if !self.aims.iter().any(|aim| aim.claim == claim && aim.situation.setting == setting) {
            self.aims.push(Aim { claim, situation: promised.at(setting), tolerance: 0.0 });
        }
    }

    /// A chance can often stand in for a cap, as at 100%, so the whole numbers get a try alone.
    fn best_values(&self) -> Vec<f64> {
        let together = self.shorten(self.solve(Moving::All));
        if self.knobs.places(true).is_empty() || self.knobs.places(false).is_empty() {
            return together;
        }
        let alone = self.solve(Moving::WholeNumbers);
        let meets = |values: &[f64]| {
            self.try_texts(&self.knobs.texts(values)).is_some_and(|(is_met, _)| is_met)
        };
        let is_nearer = self.knobs.distance(&alone) <= self.knobs.distance(&together);
        if meets(&alone) && (is_nearer || !meets(&together)) { alone } else { together }
    }

    fn answers(&self, spec: &Spec) -> Result<Vec<Option<Rounded>>, Error> {
        self.progress.advance(1)?;
        let mut answers = Vec::new();
        for aims in self.aims.chunk_by(|a, b| a.situation == b.situation) {
            let mut models = ClaimModels::new(spec, &aims[0].situation, self.budget)?;
            for aim in aims {
                answers.push(aim.measure(models.of(&aim.claim)?)?);
            }
        }
        Ok(answers)
    }

    /// The search often comes back to the same numbers.
    fn try_texts(&self, texts: &[String]) -> Option<Trial> {
        self.tried.get((texts.into(), self.aims.len()), || self.try_afresh(texts))
    }

    fn try_afresh(&self, texts: &[String]) -> Option<Trial> {
        let answers = self.answers(&self.knobs.write(texts).ok()?).ok()?;
        let pairs = || self.aims.iter().zip(answers.iter().copied());
        let misses = pairs().map(|(aim, value)| aim.miss(value)).collect();
        Some((pairs().all(|(aim, value)| aim.is_met(value)), misses))
    }
}
