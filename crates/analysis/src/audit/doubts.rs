//! Other ways in which a log that fails may have been meant. None of them changes the verdict.

use super::auditor::verdict;
use super::{Audit, AuditOptions, Drawn, Event, Verdict};
use crate::audit::log::{Form, Log, Shape};
use crate::{Model, Progress};

/// A longer log is not audited again for the sake of a hint.
const MAX_DRAWS: usize = 2_000_000;
/// So many misses must have been due, for their absence to tell.
const MISSES_DUE: f64 = 5.0;
/// No greater share of impossible draws is put down to slips.
const MAX_SLIPS: f64 = 0.05;

#[derive(Clone, Debug)]
pub enum Doubt {
    /// It passes when it is read from its other end.
    Backwards,
    /// It passes when it says only what each drop held.
    NoQuantities,
    /// This should be most of the draws, and is never there.
    NoMisses(String),
    /// A running count has its first success over halfway through, as if it was not watched till then.
    LateStart,
    /// Each drop holds one thing at most, as if it were spread over rows.
    SplitDrops,
    /// It is one run of a rule with a memory. These columns might tell several apart.
    SeveralRuns(Vec<String>),
    /// Only a few draws are impossible.
    Slips,
}

/// For an `audit` of `log` that has failed.
pub fn doubts(
    audit: &Audit,
    model: &Model,
    log: &Log,
    options: AuditOptions,
    progress: &Progress,
) -> Vec<Doubt> {
    let Some(reading) = &log.reading else { return Vec::new() };
    let passes = |other: &dyn Fn() -> Log| {
        let is_consistent = |audit: Audit| audit.verdict == Verdict::Consistent;
        log.draws() <= MAX_DRAWS
            && verdict(model, &other(), options, progress).is_ok_and(is_consistent)
    };
    let has_order = audit.has_memory && log.form != Form::Tallies;
    let has_drops = log.form == Form::Hauls && model.drop.is_some() && !log.is_partial;
    let has_no_quantities = log.hauls().flatten().all(|&(_, amount)| amount == 1);
    if has_order && passes(&|| log.backwards()) {
        return vec![Doubt::Backwards];
    }
    if log.form == Form::Hauls
        && log.counts_things
        && has_no_quantities
        && passes(&|| log.without_quantities())
    {
        return vec![Doubt::NoQuantities];
    }
    if let Some(miss) = missing_miss(audit).filter(|_| !log.is_partial) {
        return vec![Doubt::NoMisses(miss)];
    }

    let mut doubts = Vec::new();
    if reading.shape == (Shape::Successes { since_last: false }) && starts_late(log) {
        doubts.push(Doubt::LateStart);
    }
    if has_drops
        && log.hauls().all(|haul| haul.len() <= 1)
        && audit.rates.len() > 1
        && !audit.impossible.is_empty()
    {
        doubts.push(Doubt::SplitDrops);
    }
    if has_order
        && log.runs() == 1
        && !(audit.impossible.is_empty() && reading.could_be_runs.is_empty())
    {
        doubts.push(Doubt::SeveralRuns(reading.could_be_runs.clone()));
    }
    let are_few = audit.impossible_count as f64 <= (MAX_SLIPS * audit.draws as f64).max(2.0);
    if !audit.impossible.is_empty() && are_few {
        doubts.push(Doubt::Slips);
    }
    doubts
}

fn starts_late(log: &Log) -> bool {
    let is_success = Vec::from_iter(log.hauls().map(|haul| u32::from(!haul.is_empty())));
    let mut entries = Vec::new();
    (0..log.runs()).any(|run| {
        log.labels(run, &is_success, &mut entries);
        entries.iter().position(|&entry| entry == 1).is_some_and(|first| 2 * first > entries.len())
    })
}

fn missing_miss(audit: &Audit) -> Option<String> {
    audit.rates.iter().find_map(|rate| {
        let is_due = rate.expected >= MISSES_DUE.max(rate.trials / 2.0);
        match &rate.event {
            Event::Draw { item: Drawn::Item(item), .. } if is_due && rate.observed == 0.0 => {
                Some(item.clone())
            }
            _ => None,
        }
    })
}
