//! Estimating a spec from a log.

use super::contender::Contender;
use super::contest::Contest;
use super::likelihood::Likelihood;
use super::plain::Family;
use super::{AuditOptions, Verdict, auditor};
use crate::audit::log::{Form, Log, Reading};
use crate::knobs::Knobs;
use crate::{Budget, Error, Model, Progress, Situation};
use fairdraw_spec::{Knob, Spec, Unit};
use serde::Serialize;

/// A chance or a weight that is fitted below this is written as 0.
const VANISHED: f64 = 1e-10;

/// A spec that was estimated from a log.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fit {
    /// The spec, as TOML or JSON.
    pub spec: String,
    /// What was fitted, in words.
    pub model: String,
    /// In the log.
    pub draws: usize,
    /// The numbers that were varied, if the spec was given.
    pub values: Vec<FittedValue>,
    /// Of the fitted spec's own audit, which is lenient since the log chose the numbers.
    pub verdict: Verdict,
    /// In nats, if it can be had.
    pub log_likelihood: Option<f64>,
    #[serde(skip)]
    pub(crate) family: Option<Family>,
    /// Whether the numbers are just the log's own, so that the verdict says nothing.
    #[serde(skip)]
    pub(crate) restates: bool,
    #[serde(skip)]
    pub(crate) reading: Option<Box<Reading>>,
}

/// The likeliest value of one number.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FittedValue {
    /// Its keys, joined by dots.
    pub path: String,
    /// A chance is from 0 to 1.
    pub value: f64,
    /// At 95%.
    pub interval: [f64; 2],
    /// What kind of number it is.
    pub unit: Unit,
}

/// Weights, a Markov chain or a bag, whichever explains the log best for its number of parameters.
pub fn fit(
    log: &Log,
    options: AuditOptions,
    budget: &Budget,
    progress: &Progress,
) -> Result<Fit, Error> {
    options.slips()?;
    let contest = Contest { log, options, budget, progress };
    let mut contenders = Contender::plain(log, options.fresh, budget)?;
    contest.screen(&mut contenders)?;
    let mut contenders = contest.scored(contenders);
    contenders.sort_by(Contender::best_first);
    let mut best = &contenders[0];
    let mut audit = best.audit(log, options.fresh, progress)?;
    // A slight bias can fail an audit before it pays for its parameters.
    if audit.verdict == Verdict::Inconsistent && !best.is_fitted() {
        best = &contenders[1];
        audit = best.audit(log, options.fresh, progress)?;
    }
    let (family, spec) = best.plain.clone().unzip();
    Ok(Fit {
        spec: spec.unwrap_or_default(),
        model: String::new(),
        draws: log.draws(),
        values: Vec::new(),
        verdict: audit.verdict,
        log_likelihood: audit.log_likelihood,
        family,
        restates: best.restates(log),
        reading: log.reading.clone().map(Box::new),
    })
}

/// The maximum-likelihood values of the numbers at `paths`, with intervals.
pub fn fit_numbers(
    spec: &Spec,
    paths: &[impl AsRef<str>],
    log: &Log,
    situation: &Situation,
    options: AuditOptions,
    budget: &Budget,
    progress: &Progress,
) -> Result<Fit, Error> {
    let knobs = &Knobs::new(spec, paths)?;
    let smooth = knobs.places(false);
    progress.begin(0);
    let (best, intervals) =
        Likelihood { knobs, smooth, log, situation, options, budget, progress }.maximise()?;

    let short = |(knob, &value): (&Knob, &f64)| {
        let has_vanished = value < VANISHED && matches!(knob.unit, Unit::Chance | Unit::Weight);
        knob.format(if has_vanished { 0.0 } else { value }, 4)
    };
    let texts: Vec<String> = knobs.list.iter().zip(&best).map(short).collect();
    let written = knobs.write(&texts).or_else(|_| knobs.write(&knobs.texts(&best)))?;
    let audit = auditor::verdict(&Model::of(&written, situation, budget)?, log, options, progress)?;
    let value = |(place, knob): (usize, &Knob)| FittedValue {
        path: knob.path.clone(),
        value: best[place],
        interval: intervals[place],
        unit: knob.unit,
    };
    Ok(Fit {
        spec: written.text().into(),
        model: spec.name().into(),
        draws: log.draws(),
        values: knobs.list.iter().enumerate().map(value).collect(),
        verdict: audit.verdict,
        log_likelihood: audit.log_likelihood,
        family: None,
        restates: log.form == Form::Tallies
            && log.runs() == 1
            && log.values().len() <= knobs.list.len() + usize::from(!log.is_partial),
        reading: log.reading.clone().map(Box::new),
    })
}
