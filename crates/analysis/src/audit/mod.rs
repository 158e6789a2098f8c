//! Could this rule have produced this log?
//!
//! The rule's chain is run along the log, hidden state and all, so that each draw has exact odds
//! given those before it. What came is then held against those odds in several ways.

mod bags;
mod by_simulation;
mod cells;
mod classes;
mod events;
mod evidence;
mod filter;
mod findings;
mod fit;
mod identify;
pub mod log;
mod plain;
mod score;

pub use by_simulation::{LOGS as SIMULATED_LOGS, MAX_DRAWS as SIMULATED_DRAWS};
pub use events::{Event, Finding, Subject};
pub use findings::Power;
pub use fit::{Fit, FittedValue, fit, fit_numbers};
pub use identify::{CLEAR, Candidate, Identification, expected_names, identify};

use crate::solver::chain::{Chain, Exact};
use crate::solver::effort::{Allowance, SECOND};
use crate::solver::model::{Cache, View};
use crate::{Error, Model, Progress};
use classes::Classes;
use fairdraw::reduce::Memory;
use findings::Findings;
use log::Log;
use score::{Score, Scorer};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The share of faithful logs that are called inconsistent, at most.
pub const FALSE_ALARMS: f64 = 0.01;
const MAX_LISTED: usize = 100;
/// The most items that are followed one at a time, and the most draws over all of them.
const MAX_SEPARATE: (usize, usize) = (1000, 60_000_000);

/// How a log was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuditOptions {
    /// Each run starts where the rule does, rather than at an unknown moment.
    pub fresh: bool,
    /// The share of draws that were missed or mistyped, half of each.
    pub slips: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    pub spec: String,
    pub log: String,
    pub verdict: Verdict,
    /// Over all the tests together.
    pub p_value: f64,
    /// In nats. `None` if a draw is impossible or the chain is too big to score whole.
    pub log_likelihood: Option<f64>,
    pub draws: usize,
    pub runs: usize,
    /// The first hundred draws that the rule cannot have made.
    pub impossible: Vec<Impossible>,
    pub impossible_count: usize,
    pub method: Scope,
    /// The verdict and its reasons, in sentences.
    pub summary: Vec<String>,
    /// The relative change in a typical item's rate that this log would catch 9 times in 10.
    pub detectable_bias: Option<f64>,
    pub tests: Vec<Test>,
    pub rates: Vec<Observed>,
    /// How often a draw equals one of those just before it.
    pub repeats: Vec<Observed>,
    /// How often the rarest item comes, by the draws since it last did.
    pub waits: Vec<Observed>,
    /// What follows what, where there are few items.
    pub pairs: Vec<Observed>,
    pub notes: Vec<String>,
    /// The share of runs that were taken to start where the rule does.
    #[serde(skip)]
    pub(crate) fresh: f64,
    /// How many chains were run along the log.
    #[serde(skip)]
    pub(crate) followed: usize,
    #[serde(skip)]
    pub(crate) power: Option<Power>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Consistent,
    Inconsistent,
}

/// How much of the rule could be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Its whole chain.
    Whole,
    /// One item at a time, against all the others.
    Reduced,
    /// None of it: the log was compared with simulated ones.
    Simulated,
}

#[derive(Clone, Debug, Serialize)]
pub struct Impossible {
    pub run: String,
    pub row: u64,
    pub item: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Test {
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
pub struct Observed {
    pub label: String,
    pub trials: f64,
    pub observed: f64,
    pub expected: f64,
    pub sd: f64,
    #[serde(skip)]
    pub(crate) event: Event,
}

#[derive(Default)]
pub(crate) struct Caches {
    chains: Cache<View, Exact<Arc<Chain>>>,
    references: Cache<by_simulation::Design, Arc<Vec<Vec<f64>>>>,
}

impl AuditOptions {
    fn slips(self) -> Result<f64, Error> {
        let slips = self.slips.unwrap_or(0.0);
        (0.0..=0.5)
            .contains(&slips)
            .then_some(slips)
            .ok_or(Error::new("the rate of slips is from 0% to 50%"))
    }
}

/// One verdict on a log, with a false-alarm rate of 1% at most.
pub fn audit(
    model: &Model,
    log: &Log,
    options: AuditOptions,
    progress: &Progress,
) -> Result<Audit, Error> {
    let (classes, slips) = (Classes::new(model, log)?, options.slips()?);
    let usual = audit_from(model, &classes, log, options.fresh.into(), slips, progress)?;
    if usual.verdict == Verdict::Consistent
        || options.fresh
        || model.hints.memory == Some(Memory::Draws(0))
    {
        return Ok(usual);
    }
    // The unknown moment may be the very start, and for many runs it often is.
    let blended = || {
        let score = |fresh: f64| {
            Scorer::new(classes.whole_chain()?, &classes, None, fresh, slips)?
                .run(log, false, progress)
        };
        let (anywhere, fresh) = (score(0.0)?, score(1.0)?);
        let (share, blended) = anywhere.best_blend(&fresh);
        Exact::Ok(if blended > anywhere.log_likelihood() + 1.0 { share } else { 0.0 })
    };
    let fresh = if usual.method == Scope::Whole { blended().unwrap_or(0.0) } else { 1.0 };
    let other = (fresh > 0.0)
        .then(|| audit_from(model, &classes, log, fresh, slips, progress))
        .transpose()?;
    let better =
        other.filter(|other| other.p_value > usual.p_value && other.method == usual.method);
    Ok(better
        .map(|better| Audit { log_likelihood: usual.log_likelihood, ..better })
        .unwrap_or(usual))
}

/// `fresh` is the share of runs that start where the rule does.
fn audit_from(
    model: &Model,
    classes: &Classes,
    log: &Log,
    fresh: f64,
    slips: f64,
    progress: &Progress,
) -> Result<Audit, Error> {
    let run = |chain: Arc<Chain>, only| {
        Scorer::new(chain, classes, only, fresh, slips)?.run(log, true, progress)
    };
    progress.begin(log.draws() as u64);
    let whole = classes.whole_chain().and_then(|chain| run(chain, None));
    let log_likelihood =
        whole.as_ref().ok().filter(|score| score.impossible_count == 0).map(Score::log_likelihood);
    let separate = || {
        let mut followed = classes.commonest();
        followed.truncate((MAX_SEPARATE.1 / log.draws()).clamp(8, MAX_SEPARATE.0));
        progress.begin((log.draws() * followed.len()) as u64);
        let (allowance, mut scores) = (Allowance::of(SECOND), Vec::new());
        for class in followed.into_iter().take_while(|_| allowance.is_left()) {
            scores.push(classes.single_chain(class).and_then(|chain| run(chain, Some(class)))?);
        }
        Exact::Ok(scores)
    };
    let (method, scores) = match whole {
        Ok(score) => (Scope::Whole, vec![score]),
        Err(_) => {
            separate().map_or((Scope::Simulated, Vec::new()), |scores| (Scope::Reduced, scores))
        }
    };
    progress.advance(0)?;
    let findings = match method {
        Scope::Simulated => by_simulation::findings(classes, log, fresh == 1.0, slips)?,
        _ => Findings::of(&scores, classes),
    };

    let mut places: Vec<(usize, usize)> =
        scores.iter().flat_map(|score| score.impossible.clone()).collect();
    places.sort_unstable();
    places.dedup();
    let impossible_count =
        scores.iter().map(|score| score.impossible_count).fold(places.len(), usize::max);
    let located = places.into_iter().take(MAX_LISTED).map(|(run, draw)| log.locate(run, draw));
    let mut impossible: Vec<_> = located
        .map(|(run, row, item)| Impossible { run: run.into(), row, item: item.into() })
        .collect();
    impossible.sort_by_key(|draw| draw.row);

    let Findings { tests, rates, repeats, waits, pairs } = findings;
    let p_value = if impossible.is_empty() {
        tests.iter().map(|test| test.p_value).fold(1.0, f64::min)
    } else {
        0.0
    };
    let power = Power::of(&rates);
    Ok(Audit {
        spec: model.name().into(),
        log: log.name().into(),
        verdict: if p_value <= FALSE_ALARMS { Verdict::Inconsistent } else { Verdict::Consistent },
        p_value,
        log_likelihood,
        draws: log.draws(),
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
        notes: log.notes.clone(),
        fresh,
        followed: scores.len(),
        power,
    })
}
