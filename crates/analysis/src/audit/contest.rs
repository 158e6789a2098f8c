//! Scores contenders on a log. On a long one, those that its opening rules out go no further.

use super::contender::Contender;
use super::{AuditOptions, Verdict, plain};
use crate::audit::log::{Form, Log};
use crate::{Budget, Error, Progress};
use rayon::prelude::*;

/// The draws in each opening. One is tried only if the log is over ten times as long.
const OPENINGS: [usize; 3] = [2_000, 20_000, 200_000];
/// A rule trails another by this many nats on under one of its own logs in e^50.
const RULED_OUT: f64 = 50.0;
/// An audit with a p-value this low adds nothing to speak of to the false alarms.
const OVERWHELMING: f64 = 1e-6;

pub struct Contest<'a> {
    pub log: &'a Log,
    pub options: AuditOptions,
    pub budget: &'a Budget,
    pub progress: &'a Progress,
}

impl Contest<'_> {
    /// Each with its evidence, where that can be had.
    pub fn scored(&self, contenders: Vec<Contender>) -> Vec<Contender> {
        let scored = |contender: Contender| match contender.evidence {
            Some(_) => contender,
            None => contender.scored(self.log, self.options, self.progress),
        };
        contenders.into_par_iter().map(scored).collect()
    }

    /// One that the log's opening plainly refutes is spared the rest, which is slowest for just those.
    pub fn verdict(&self, contender: &Contender) -> Result<Verdict, Error> {
        let Self { log, options, progress, .. } = *self;
        let is_refuted = || {
            let audit = contender.audit(&log.opening(OPENINGS[0]), options.fresh, progress);
            audit.is_ok_and(|audit| audit.p_value < OVERWHELMING)
        };
        let is_long = log.form == Form::Draws && log.draws() > 2 * OPENINGS[0];
        // An opening leaves out the inputs, and so would be judged at their defaults.
        if contender.evidence.is_none() && is_long && log.inputs().is_empty() && is_refuted() {
            return Ok(Verdict::Inconsistent);
        }
        contender.verdict(log, options.fresh, progress)
    }

    /// Takes out and returns those that cannot have made the log's opening.
    pub fn screen(&self, contenders: &mut Vec<Contender>) -> Result<Vec<Contender>, Error> {
        let is_worth_it =
            |&draws: &usize| self.log.form == Form::Draws && self.log.draws() > 10 * draws;
        let mut out = Vec::new();
        for draws in OPENINGS.into_iter().filter(is_worth_it) {
            let verdicts =
                self.ruled_out(contenders, &self.log.opening(draws), draws == OPENINGS[0])?;
            let mut verdicts = verdicts.into_iter();
            out.extend(contenders.extract_if(.., |_| verdicts.next() == Some(true)));
        }
        Ok(out)
    }

    /// With `audits`, one that has no likelihood is audited instead. Each audit risks a false alarm.
    fn ruled_out(
        &self,
        contenders: &[Contender],
        opening: &Log,
        audits: bool,
    ) -> Result<Vec<bool>, Error> {
        let Self { options, budget, progress, .. } = *self;
        let tried = |contender: &Contender| {
            contender.evidence.is_none().then(|| contender.scored(opening, options, progress))
        };
        let tried: Vec<Option<Contender>> = contenders.par_iter().map(tried).collect();
        let plain = plain::models(opening, options.fresh, budget)
            .into_iter()
            .filter_map(|plain| plain.evidence);
        let evidence = tried.iter().flatten().filter_map(|contender| contender.evidence);
        let best = evidence.chain(plain).fold(f64::NEG_INFINITY, f64::max);
        let is_out = |tried: &Option<Contender>| match tried {
            Some(Contender { evidence: Some(own), .. }) => Ok(*own < best - RULED_OUT),
            Some(tried) if audits => {
                Ok(tried.verdict(opening, options.fresh, progress)? == Verdict::Inconsistent)
            }
            _ => Ok(false),
        };
        tried.par_iter().map(is_out).collect()
    }
}
