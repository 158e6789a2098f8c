//! Could this rule have produced this log?
//!
//! The rule's chain is run along the log, hidden state and all, so that each draw has exact odds
//! given those before it. What came is then held against those odds in several ways.

mod bags;
mod by_simulation;
mod cells;
mod classes;
mod contender;
mod events;
mod evidence;
mod filter;
mod findings;
mod fit;
mod identify;
mod likelihood;
pub mod log;
mod plain;
mod score;

pub use by_simulation::LOGS as SIMULATED_LOGS;
pub use events::{Drawn, Event, Finding};
pub use findings::Power;
pub use fit::{Fit, FittedValue, fit, fit_numbers};
pub use identify::{CLEAR, Candidate, Identification, expected_names, identify};
pub use plain::Family;

use crate::solver::Cache;
use crate::solver::chain::{Chain, Exact};
use crate::solver::model::Labelling;
use crate::{Error, Model, Progress};
use classes::Classes;
use fairdraw::reduce::Memory;
use findings::Findings;
use log::{Log, Note};
use score::{Score, Scorer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The share of faithful logs that are called inconsistent, at most.
pub const FALSE_ALARMS: f64 = 0.01;
const MAX_LISTED: usize = 100;
/// The most items that are followed one at a time, and the most draws over all of them.
const MAX_FOLLOWED: usize = 1000;
const MAX_FOLLOWED_DRAWS: usize = 60_000_000;

/// How a log was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuditOptions {
    /// Each run starts where the rule does, rather than at an unknown moment.
    pub fresh: bool,
    /// The share of draws that were missed or mistyped, half of each.
    pub slips: Option<f64>,
}

/// Whether a rule could have made a log, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Audit {
    /// The spec's name.
    pub spec: String,
    /// The log's name.
    pub log: String,
    /// The answer.
    pub verdict: Verdict,
    /// Over all the tests together.
    pub p_value: f64,
    /// In nats. `None` if a draw is impossible or the chain is too big to score whole.
    pub log_likelihood: Option<f64>,
    /// In all runs.
    pub draws: usize,
    /// Those that the verdict rests on. They are fewer only where the method is `simulated`.
    pub draws_tested: usize,
    /// The games or players in the log.
    pub runs: usize,
    /// The first hundred draws that the rule cannot have made.
    pub impossible: Vec<Impossible>,
    /// How many there are in all.
    pub impossible_count: usize,
    /// How much of the rule could be followed.
    pub method: Scope,
    /// The verdict and its reasons, in sentences.
    pub summary: Vec<String>,
    /// The relative change in a typical item's rate that this log would catch 9 times in 10.
    pub detectable_bias: Option<f64>,
    /// Each test that the log is long enough for.
    pub tests: Vec<Test>,
    /// How often each item came.
    pub rates: Vec<Observed>,
    /// How often a draw equals one of those just before it.
    pub repeats: Vec<Observed>,
    /// How often the rarest item comes, by the draws since it last did.
    pub waits: Vec<Observed>,
    /// What follows what, where there are few items.
    pub pairs: Vec<Observed>,
    /// How the log was read and tested.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) reading: Vec<Note>,
    /// The share of runs that were taken to start where the rule does.
    #[serde(skip)]
    pub(crate) fresh: f64,
    /// How many chains were run along the log.
    #[serde(skip)]
    pub(crate) followed: usize,
    #[serde(skip)]
    pub(crate) power: Option<Power>,
}

/// What an audit concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The rule could have made the log. That is not proof that it did.
    Consistent,
    /// It cannot have, or would make such a log at most once in a hundred times.
    Inconsistent,
}

/// How much of the rule could be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Its whole chain.
    Whole,
    /// One item at a time, against all the others.
    Reduced,
    /// None of it: the log was compared with simulated ones.
    Simulated,
}

/// A draw that the rule cannot have made.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Impossible {
    /// Its run's name.
    pub run: String,
    /// Its row in the file.
    pub row: u64,
    /// What the log says came.
    pub item: String,
}

/// One way of holding the log against the rule.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Test {
    /// What it looks at.
    pub name: &'static str,
    /// Already allowing for the other tests, so it fails at 1% or less.
    pub p_value: f64,
    /// Its strongest evidence, in words.
    pub finding: String,
    #[serde(skip)]
    pub(crate) strongest: Finding,
}

/// A count beside what the rule expects, given the draws before each.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Observed {
    /// What was counted, in words.
    pub label: String,
    /// The draws on which it could have happened.
    pub trials: f64,
    /// How often it did.
    pub observed: f64,
    /// How often the rule expects it to.
    pub expected: f64,
    /// The standard deviation of that.
    pub sd: f64,
    #[serde(skip)]
    pub(crate) event: Event,
}

#[derive(Default)]
pub(crate) struct Caches {
    chains: Cache<Labelling, Exact<Arc<Chain>>>,
    references: Cache<by_simulation::Design, Arc<Vec<Vec<f64>>>>,
}

impl AuditOptions {
    fn slips(self) -> Result<f64, Error> {
        let slips = self.slips.unwrap_or(0.0);
        if !(0.0..=0.5).contains(&slips) {
            return Err(Error::new("the rate of slips is from 0% to 50%"));
        }
        Ok(slips)
    }
}

/// One verdict on a log, with a false-alarm rate of 1% at most.
pub fn audit(
    model: &Model,
    log: &Log,
    options: AuditOptions,
    progress: &Progress,
) -> Result<Audit, Error> {
    let classes = Classes::new(model, log)?;
    let auditor = Auditor { classes, log, slips: options.slips()?, progress };
    let usual = auditor.audit(options.fresh.into())?;
    let start_matters = !options.fresh && model.hints.memory != Some(Memory::Draws(0));
    if usual.verdict == Verdict::Consistent || !start_matters {
        return Ok(usual);
    }
    // The unknown moment may be the very start, and for many runs it often is.
    let fresh = match usual.method {
        Scope::Whole => auditor.likeliest_fresh_share().unwrap_or(0.0),
        Scope::Reduced | Scope::Simulated => 1.0,
    };
    if fresh > 0.0 {
        let other = auditor.audit(fresh)?;
        if other.p_value > usual.p_value && other.method == usual.method {
            return Ok(Audit { log_likelihood: usual.log_likelihood, ..other });
        }
    }
    Ok(usual)
}

/// In its methods, `fresh` is the share of runs that start where the rule does.
struct Auditor<'a> {
    classes: Classes<'a>,
    log: &'a Log,
    slips: f64,
    progress: &'a Progress,
}

impl Auditor<'_> {
    fn audit(&self, fresh: f64) -> Result<Audit, Error> {
        let Self { classes, log, slips, progress } = self;
        let (method, scores) = self.scores(fresh);
        progress.advance(0)?;
        let Findings { tests, rates, repeats, waits, pairs } = match method {
            Scope::Simulated => by_simulation::findings(classes, log, fresh == 1.0, *slips)?,
            Scope::Whole | Scope::Reduced => Findings::of(&scores, classes),
        };
        let (impossible, impossible_count) = self.impossible(&scores);
        let is_possible = impossible.is_empty();
        let least_p_value = tests.iter().map(|test| test.p_value).fold(1.0, f64::min);
        let p_value = if is_possible { least_p_value } else { 0.0 };
        let power = Power::of(&rates);
        Ok(Audit {
            spec: classes.model.name().into(),
            log: log.name().into(),
            verdict: if p_value <= FALSE_ALARMS {
                Verdict::Inconsistent
            } else {
                Verdict::Consistent
            },
            p_value,
            log_likelihood: (method == Scope::Whole && is_possible)
                .then(|| scores[0].log_likelihood()),
            draws: log.draws(),
            draws_tested: rates.first().map_or(log.draws(), |rate| rate.trials as usize),
            runs: log.runs(),
            impossible,
            impossible_count,
            method,
            summary: Vec::new(),
            detectable_bias: power.as_ref().map(|power| power.typical.bias),
            tests,
            rates,
            repeats,
            waits,
            pairs,
            notes: Vec::new(),
            reading: log.notes.clone(),
            fresh,
            followed: scores.len(),
            power,
        })
    }

    /// Follows as much of the rule as the budget allows.
    fn scores(&self, fresh: f64) -> (Scope, Vec<Score>) {
        self.progress.begin(self.log.draws() as u64);
        if let Ok(whole) = self.score(None, fresh) {
            return (Scope::Whole, vec![whole]);
        }
        match self.scores_one_by_one(fresh) {
            Ok(scores) => (Scope::Reduced, scores),
            Err(_) => (Scope::Simulated, Vec::new()),
        }
    }

    fn score(&self, only: Option<usize>, fresh: f64) -> Exact<Score> {
        let chain = match only {
            Some(class) => self.classes.single_chain(class)?,
            None => self.classes.whole_chain()?,
        };
        Scorer::new(chain, &self.classes, only, fresh, self.slips)?.test(self.log, self.progress)
    }

    fn scores_one_by_one(&self, fresh: f64) -> Exact<Vec<Score>> {
        let budget = &self.classes.model.budget;
        let most = (budget.stretched(MAX_FOLLOWED_DRAWS) / self.log.draws()).clamp(8, MAX_FOLLOWED);
        let mut followed = self.classes.commonest();
        followed.truncate(most);
        self.progress.begin((self.log.draws() * followed.len()) as u64);
        let allowance = budget.allowance();
        let affordable = followed.into_iter().take_while(|_| allowance.is_left());
        affordable.map(|class| self.score(Some(class), fresh)).collect()
    }

    /// 0 unless some other share explains the log clearly better.
    fn likeliest_fresh_share(&self) -> Exact<f64> {
        let score = |fresh| self.classes.likelihood(self.log, fresh, self.slips, self.progress);
        let anywhere = score(0.0)?;
        let (share, blended) = anywhere.best_blend(&score(1.0)?);
        Ok(if blended > anywhere.log_likelihood() + 1.0 { share } else { 0.0 })
    }

    /// The first few impossible draws by row, and how many there are at least.
    fn impossible(&self, scores: &[Score]) -> (Vec<Impossible>, usize) {
        let places: BTreeSet<_> = scores.iter().flat_map(|score| &score.impossible).collect();
        let count =
            scores.iter().map(|score| score.impossible_count).fold(places.len(), usize::max);
        let mut listed = Vec::new();
        for &(run, draw) in places.into_iter().take(MAX_LISTED) {
            let (run, row, item) = self.log.locate(run, draw);
            listed.push(Impossible { run: run.into(), row, item: item.into() });
        }
        listed.sort_by_key(|draw| draw.row);
        (listed, count)
    }
}
