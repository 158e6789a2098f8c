//! A rule that may have made a log, with the evidence for it.

use super::bags::{self, log_sum};
use super::classes::Classes;
use super::plain::{self, Family, Plain};
use super::score::Scorer;
use super::starts::Start;
use super::tallies::Tallies;
use super::{Audit, AuditOptions, Verdict, auditor};
use crate::audit::log::{Form, Log};
use crate::solver::chain::{Exact, TooBig};
use crate::{Budget, Error, Model, Progress, Situation};
use fairdraw::{Step, Table};
use fairdraw_spec::Spec;
use std::cmp::Ordering;
use std::sync::Arc;

/// Unless told otherwise, a log is as likely to have this share of slips as none.
pub const USUAL_SLIPS: f64 = 0.005;

/// With fewer than this, a log shows little but which values there are.
const MIN_DRAWS_A_VALUE: usize = 2;

#[derive(Clone)]
pub struct Contender {
    pub model: Arc<Model>,
    /// For a plain model, which it is, and its spec.
    pub plain: Option<(Family, String)>,
    /// The log-likelihood, averaged over slips and fitted parameters, if it can be had.
    pub evidence: Option<f64>,
    /// The slips that suit it best.
    pub slips: f64,
    /// The logarithm of the chance of guessing its parameters.
    charge: f64,
}

impl Contender {
    /// With no evidence yet.
    pub fn of(model: Arc<Model>) -> Self {
        Self { model, plain: None, evidence: None, slips: 0.0, charge: 0.0 }
    }

    /// With the evidence that its chain gives.
    pub fn scored(&self, log: &Log, options: AuditOptions, progress: &Progress) -> Self {
        let rates = match options.slips {
            Some(slips) => vec![slips],
            None if log.form == Form::Draws => vec![0.0, USUAL_SLIPS],
            None => vec![0.0],
        };
        let classes = Classes::new(&self.model, log);
        let mut scores = Vec::new();
        let mut best = (f64::NEG_INFINITY, None);
        for &slips in &rates {
            let score = match &classes {
                Ok(classes) => log_likelihood(classes, options.fresh, slips, progress),
                // The log holds something that this rule does not have.
                Err(_) => Ok(f64::NEG_INFINITY),
            };
            let Ok(score) = score else { continue };
            scores.push(score);
            if score > best.0 || best.1.is_none() {
                best = (score, Some(slips));
            }
        }
        let total = log_sum(&scores) - (rates.len() as f64).ln();
        // A log that is impossible as written may still be possible with the slips that could not be scored.
        let evidence = (total.is_finite() || scores.len() == rates.len()).then_some(total);
        let slips = evidence.and(best.1).unwrap_or(rates[rates.len() - 1]);
        Self { evidence: evidence.map(|evidence| evidence + self.charge), slips, ..self.clone() }
    }

    /// The plain models, fitted to the log, with equal chances first. Those with a formula for their
    /// evidence have it.
    pub fn plain(log: &Log, fresh: bool, budget: &Budget) -> Result<Vec<Self>, Error> {
        let contender = |Plain { family, toml, evidence, charge }| {
            let model = Model::of(&Spec::parse(&toml)?, &Situation::default(), budget)?.into();
            Ok(Self { model, plain: Some((family, toml)), evidence, slips: 0.0, charge })
        };
        plain::models(log, fresh, budget).into_iter().map(contender).collect()
    }

    pub fn family(&self) -> Option<Family> {
        self.plain.as_ref().map(|&(family, _)| family)
    }

    /// Whether the log chose its numbers.
    pub fn is_fitted(&self) -> bool {
        self.family().is_some_and(|family| family != Family::Equal)
    }

    /// Whether its numbers are just the log's own, so that no audit could fail it.
    pub fn restates(&self, log: &Log) -> bool {
        let is_thin = log.draws() < MIN_DRAWS_A_VALUE * log.values().len();
        self.plain.is_some() && (is_thin || (self.is_fitted() && log.form == Form::Tallies))
    }

    pub fn best_first(a: &Self, b: &Self) -> Ordering {
        b.evidence.partial_cmp(&a.evidence).unwrap_or(Ordering::Equal)
    }

    pub fn audit(&self, log: &Log, fresh: bool, progress: &Progress) -> Result<Audit, Error> {
        auditor::verdict(
            &self.model,
            log,
            AuditOptions { fresh, slips: Some(self.slips) },
            progress,
        )
    }

    pub fn verdict(&self, log: &Log, fresh: bool, progress: &Progress) -> Result<Verdict, Error> {
        if Classes::new(&self.model, log).is_err() {
            return Ok(Verdict::Inconsistent);
        }
        Ok(self.audit(log, fresh, progress)?.verdict)
    }
}

/// Of the whole log.
pub fn log_likelihood(
    classes: &Classes,
    fresh: bool,
    slips: f64,
    progress: &Progress,
) -> Exact<f64> {
    let log = classes.log;
    if log.form == Form::Tallies {
        return Tallies::new(classes).log_likelihood();
    }
    // Across many runs, whether they start afresh outweighs most else, so both are allowed for.
    let fresh_shares: &[f64] = if fresh {
        &[1.0]
    } else if log.runs() > 4 && slips == 0.0 {
        &[0.0, 0.5, 1.0]
    } else {
        &[0.0]
    };
    let total = |&share: &f64| {
        let view = classes.whole_view()?;
        let start =
            Start::blend(&[Start::anywhere(&view.chain)?, Start::fresh()], &[1.0 - share, share]);
        let score = Scorer::new(&view, &start, slips)?.likelihood(log, progress)?;
        Ok(if score.impossible_count > 0 { f64::NEG_INFINITY } else { score.log_likelihood() })
    };
    match fresh_shares.iter().map(total).collect::<Exact<Vec<f64>>>() {
        Ok(totals) => Ok(log_sum(&totals) - (totals.len() as f64).ln()),
        Err(TooBig) if slips == 0.0 => {
            let counts = shuffled_counts(classes).ok_or(TooBig)?;
            bags::log_likelihood(&counts, log, &classes.of_value, fresh, &classes.model().budget)
        }
        Err(TooBig) => Err(TooBig),
    }
}

/// How many of each class there are, if the rule is one plain bag.
pub fn shuffled_counts(classes: &Classes) -> Option<Vec<u64>> {
    let model = classes.model();
    let lumped = model.source.lumped(&model.labels(&model.identity()))?;
    let [Table::Bag(bag)] = &lumped.tables[..] else { return None };
    if !bag.is_shuffle()
        || classes.names_tables()
        || model.drop.is_some()
        || classes.log.form != Form::Draws
    {
        return None;
    }
    let mut counts = vec![0; classes.len()];
    for (target, &count) in bag.items().iter().zip(bag.counts()) {
        counts[target.label as usize] = count;
    }
    Some(counts)
}
