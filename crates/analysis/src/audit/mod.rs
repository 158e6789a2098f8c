//! Could this rule have produced this log?
//!
//! The rule's chain is run along the log, hidden state and all, so that each draw has exact odds
//! given those before it. What came is then held against those odds in several ways.

mod auditor;
mod bags;
mod by_simulation;
mod cells;
mod classes;
mod contender;
mod contest;
mod contexts;
mod doubts;
mod events;
mod evidence;
mod filter;
mod findings;
mod fit;
mod forecast;
mod hauls;
mod identify;
mod likelihood;
pub mod log;
mod plain;
mod power;
mod rank;
mod score;
mod simulated_amounts;
mod spread;
mod starts;
mod tallies;
mod view;

pub use doubts::Doubt;
pub use events::{Drawn, Event, Finding};
pub use fit::{Fit, FittedValue, fit, fit_numbers};
pub use identify::{CLEAR, Candidate, Field, Identification, identify};
pub use plain::Family;
pub use power::Power;
pub use starts::Shares;

use crate::solver::Cache;
use crate::solver::chain::{Chain, Exact};
use crate::{Error, Model, Per, Progress};
use classes::ChainKey;
use log::{Log, Reading};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The share of faithful logs that are called inconsistent, at most.
pub const FALSE_ALARMS: f64 = 0.01;
const MAX_LISTED: usize = 100;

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
    /// Whether those are single draws or whole drops.
    pub per: Per,
    /// Those that the verdict rests on. They are fewer only where the method is `simulated`.
    pub draws_tested: usize,
    /// Those that the log is silent on, or that the budget did not reach.
    pub items_untested: Vec<String>,
    /// The games or players in the log.
    pub runs: usize,
    /// False for a tally, of which only the amounts are tested.
    pub has_order: bool,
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
    pub(crate) reading: Option<Reading>,
    /// Whether the log is silent on all but its own items.
    #[serde(skip)]
    pub(crate) is_partial: bool,
    /// Whether it may matter where a run starts.
    #[serde(skip)]
    pub(crate) has_memory: bool,
    /// Whether the rule may begin in a state that never comes again.
    #[serde(skip)]
    pub(crate) has_start_up: bool,
    #[serde(skip)]
    pub(crate) starts: Shares,
    #[serde(skip)]
    pub(crate) doubts: Vec<Doubt>,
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
    /// What the log says came. It is empty for a drop of nothing.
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
    chains: Cache<ChainKey, Exact<Arc<Chain>>>,
    haul_chains: Cache<ChainKey, Exact<Arc<hauls::HaulChain>>>,
    /// By the setting's number, the tries, and whether they start fresh.
    spreads: Cache<(ChainKey, usize, u64, bool), Exact<spread::Spread>>,
    totals: Cache<simulated_amounts::Design, Arc<Vec<Vec<f64>>>>,
    references: Cache<by_simulation::Design, Arc<Vec<Vec<f64>>>>,
}

impl Test {
    fn new(name: &'static str, p_value: f64, strongest: Finding) -> Self {
        Self { name, p_value: p_value.min(1.0), finding: String::new(), strongest }
    }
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
    let mut audit = auditor::verdict(model, log, options, progress)?;
    if audit.verdict == Verdict::Inconsistent {
        audit.doubts = doubts::doubts(&audit, model, log, options, progress);
    }
    Ok(audit)
}
