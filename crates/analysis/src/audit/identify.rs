//! Which rule made this log?

use super::bags::{self, log_sum};
use super::classes::Classes;
use super::score::{Score, Scorer};
use super::{AuditOptions, Verdict, audit, plain};
use crate::audit::log::{Log, Vocabulary};
use crate::solver::chain::Exact;
use crate::{Error, Model, Progress};
use fairdraw::presets::{Piece, Preset};
use fairdraw::{Step, Table};
use fairdraw_spec::Spec;
use fairdraw_spec::question::Names;
use rayon::prelude::*;
use serde::Serialize;
use std::sync::Arc;

/// Unless told otherwise, a log is as likely to have this share of slips as none.
const USUAL_SLIPS: f64 = 0.005;
/// A leader this probable is the answer.
pub const CLEAR: f64 = 0.95;
/// The draws from which two rules' difference is estimated.
const TRIAL_DRAWS: usize = 20_000;

#[derive(Clone, Debug, Serialize)]
pub struct Identification {
    pub log: String,
    pub draws: usize,
    pub runs: usize,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Those whose likelihood is out of reach, each with its audit's verdict.
    pub unranked: Vec<Candidate>,
    /// Whether the best one passes its audit.
    pub fits: bool,
    /// About how many more draws would separate the two leaders, if these do not.
    pub more_draws: Option<f64>,
    pub summary: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    pub name: String,
    /// Given that one of the ranked candidates made the log.
    pub probability: Option<f64>,
    /// In nats, averaged over fitted parameters and slips.
    pub log_likelihood: Option<f64>,
    pub verdict: Option<Verdict>,
}

/// A candidate being weighed.
pub(super) struct Contender {
    pub model: Arc<Model>,
    /// For a fitted one, its spec.
    pub toml: Option<String>,
    pub is_fitted: bool,
    pub evidence: Option<f64>,
    /// The slips that suit it best.
    pub slips: f64,
}

/// The names that a log for [`identify`] probably holds: those of the models, or else the presets'.
pub fn expected_names(models: &[Arc<Model>]) -> Names {
    let names: indexmap::IndexSet<&String> =
        models.iter().flat_map(|model| model.names.all()).collect();
    match names.is_empty() {
        true => Names::new(&Piece::ALL, &[]),
        false => Names::new(&Vec::from_iter(names), &[]),
    }
}

impl Contender {
    fn scored(model: Arc<Model>, log: &Log, options: AuditOptions, progress: &Progress) -> Self {
        let rates = options.slips.map_or(vec![0.0, USUAL_SLIPS], |slips| vec![slips]);
        let scores: Vec<(f64, f64)> = match Classes::new(&model, log) {
            Ok(classes) => rates
                .iter()
                .filter_map(|&slips| {
                    Some((score(&classes, log, options.fresh, slips, progress)?, slips))
                })
                .collect(),
            // The log holds something that this rule does not have.
            Err(_) => rates.iter().map(|&slips| (f64::NEG_INFINITY, slips)).collect(),
        };
        let total = log_sum(&scores.iter().map(|score| score.0).collect::<Vec<_>>())
            - (rates.len() as f64).ln();
        // A log that is impossible as written may still be possible with the slips that could not be scored.
        let evidence = (total.is_finite() || scores.len() == rates.len()).then_some(total);
        let best =
            scores.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| evidence.is_some());
        Self {
            model,
            toml: None,
            is_fitted: false,
            evidence,
            slips: best.map_or(rates[rates.len() - 1], |best| best.1),
        }
    }

    pub fn plain(
        log: &Log,
        options: AuditOptions,
        progress: &Progress,
    ) -> Result<Vec<Self>, Error> {
        let contender = |plain: plain::Plain| {
            let model = Arc::new(Model::of_spec(&Spec::named(&plain.name, &plain.toml)?)?);
            let scored = match plain.evidence {
                Some(_) => Self {
                    model,
                    toml: None,
                    is_fitted: false,
                    evidence: plain.evidence,
                    slips: 0.0,
                },
                None => Self::scored(model, log, options, progress),
            };
            Ok(Self {
                toml: Some(plain.toml),
                is_fitted: plain.is_fitted,
                evidence: scored.evidence.map(|e| e + plain.charge),
                ..scored
            })
        };
        plain::models(log, options.fresh).into_iter().map(contender).collect()
    }

    pub fn verdict(&self, log: &Log, fresh: bool, progress: &Progress) -> Result<Verdict, Error> {
        if Classes::new(&self.model, log).is_err() {
            return Ok(Verdict::Inconsistent);
        }
        let options = AuditOptions { fresh, slips: Some(self.slips) };
        Ok(audit(&self.model, log, options, progress)?.verdict)
    }
}

/// The log-likelihood of the whole log, if it can be had.
fn score(
    classes: &Classes,
    log: &Log,
    fresh: bool,
    slips: f64,
    progress: &Progress,
) -> Option<f64> {
    let run = |fresh: f64| {
        Scorer::new(classes.whole_chain()?, classes, None, fresh, slips)?.run(log, false, progress)
    };
    let total = |score: Score| {
        if score.impossible_count > 0 { f64::NEG_INFINITY } else { score.log_likelihood() }
    };
    // Across many runs, whether they start afresh outweighs most else, so both are allowed for.
    let starts: &[f64] = if fresh {
        &[1.0]
    } else if log.runs() > 4 && slips == 0.0 {
        &[0.0, 0.5, 1.0]
    } else {
        &[0.0]
    };
    let totals: Exact<Vec<f64>> = starts.iter().map(|&fresh| run(fresh).map(total)).collect();
    let by_chain = totals.map(|totals| log_sum(&totals) - (totals.len() as f64).ln());
    by_chain.ok().or_else(|| {
        let model = classes.model;
        let merged = model.source.merged(&model.marks(&model.identity()))?;
        let [Table::Bag(bag)] = &merged.tables[..] else { return None };
        (slips == 0.0 && bag.is_shuffle() && !classes.names_tables() && model.drop.is_none())
            .then_some(())?;
        let mut counts = vec![0; classes.len()];
        bag.items()
            .iter()
            .zip(bag.counts())
            .for_each(|(outcome, &count)| counts[outcome.mark as usize] = count);
        bags::log_likelihood(&counts, log, &classes.of_value, fresh)
    })
}

/// Ranks `models` by how probable the log makes them. With none, ranks the presets, if the log holds
/// their pieces, and plain models fitted to it.
pub fn identify(
    log: &Log,
    mut models: Vec<Arc<Model>>,
    options: AuditOptions,
    progress: &Progress,
) -> Result<Identification, Error> {
    options.slips()?;
    progress.begin(0);
    let mut contenders = Vec::new();
    if models.is_empty() {
        contenders = Contender::plain(log, options, progress)?;
        let pieces = expected_names(&[]);
        if log.values().all(|(value, _)| Vocabulary::new(&pieces).place(value).is_some()) {
            models = Preset::ALL
                .iter()
                .map(|preset| Model::of_spec(&Spec::preset(preset.name)?).map(Arc::new))
                .collect::<Result<_, _>>()?;
            contenders.retain(|plain| {
                plain.is_fitted && !plain.model.name().contains("bag") || log.values().len() < 7
            });
        }
    }
    contenders.par_extend(
        models.into_par_iter().map(|model| Contender::scored(model, log, options, progress)),
    );
    progress.advance(0)?;
    let (mut ranked, unranked): (Vec<_>, Vec<_>) =
        contenders.into_iter().partition(|c| c.evidence.is_some());
    ranked.sort_by(|a, b| b.evidence.partial_cmp(&a.evidence).unwrap_or(std::cmp::Ordering::Equal));

    let total =
        log_sum(&ranked.iter().filter_map(|contender| contender.evidence).collect::<Vec<_>>());
    let candidate = |contender: &Contender, audited: bool| {
        Ok::<_, Error>(Candidate {
            name: contender.model.name().into(),
            probability: contender
                .evidence
                .map(|evidence| if total.is_finite() { (evidence - total).exp() } else { 0.0 }),
            log_likelihood: contender.evidence.filter(|evidence| evidence.is_finite()),
            verdict: audited
                .then(|| contender.verdict(log, options.fresh, progress))
                .transpose()?,
        })
    };
    let candidates: Vec<_> = ranked
        .iter()
        .enumerate()
        .map(|(place, c)| candidate(c, place == 0))
        .collect::<Result<_, _>>()?;
    let unclear = candidates
        .first()
        .is_some_and(|best| best.probability.is_some_and(|p| p > 0.0 && p < CLEAR));
    Ok(Identification {
        log: log.name().into(),
        draws: log.draws(),
        runs: log.runs(),
        fits: candidates.first().is_some_and(|best| best.verdict == Some(Verdict::Consistent)),
        more_draws: unclear.then(|| more_draws(&ranked[0], &ranked[1], log)).flatten(),
        unranked: unranked
            .par_iter()
            .map(|contender| candidate(contender, true))
            .collect::<Result<_, _>>()?,
        candidates,
        summary: Vec::new(),
        notes: log.notes.clone(),
    })
}

/// If the leader is right, its lead grows at a rate that a simulated log shows.
fn more_draws(leader: &Contender, second: &Contender, log: &Log) -> Option<f64> {
    let lead = leader.evidence? - second.evidence?;
    if second.is_fitted && !leader.is_fitted {
        // A fitted rival keeps up, and only its charge grows: by half a nat a parameter as the log grows e-fold.
        let parameters = (log.values().len() - 1).max(1) as f64;
        return Some(log.draws() as f64 * ((2.0 * (99f64.ln() - lead) / parameters).exp() - 1.0));
    }
    let (classes, mut marks) = (Classes::new(&leader.model, log).ok()?, vec![0; TRIAL_DRAWS]);
    classes.sampler().game(0.into()).fill(&mut marks);
    let trial = Log::from_runs([marks.iter().map(|&mark| classes.name(mark as usize - 1))]).ok()?;
    let of = |contender: &Contender| {
        let (classes, progress) =
            (Classes::new(&contender.model, &trial).ok()?, Progress::default());
        score(&classes, &trial, false, USUAL_SLIPS, &progress)
            .or_else(|| score(&classes, &trial, false, 0.0, &progress))
    };
    let rate = (of(leader)? - of(second)?) / TRIAL_DRAWS as f64;
    (rate > 1e-9 && rate.is_finite()).then(|| ((99f64.ln() - lead) / rate).ceil())
}
