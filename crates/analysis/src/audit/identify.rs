//! Which rule made this log?

use super::bags::log_sum;
use super::classes::Classes;
use super::contender::{Contender, USUAL_SLIPS, log_likelihood, shuffled_counts};
use super::contest::Contest;
use super::plain::{Family, sorted_values};
use super::{Audit, AuditOptions, Verdict};
use crate::audit::log::{Form, Log, Reading, Vocabulary};
use crate::{Budget, Error, Model, Progress, Situation};
use fairdraw::presets::{Piece, Preset};
use fairdraw_spec::Spec;
use fairdraw_spec::question::Names;
use rayon::prelude::*;
use serde::Serialize;
use std::sync::Arc;

/// A leader this probable is the answer.
pub const CLEAR: f64 = 0.95;
/// The odds between two leaders that more draws should bring about.
const WANTED_ODDS: f64 = 99.0;
/// The draws from which two rules' difference is estimated.
const TRIAL_DRAWS: usize = 20_000;

/// The candidates for a log, ranked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Identification {
    /// The log's name.
    pub log: String,
    /// In all runs.
    pub draws: usize,
    /// The games or players in the log.
    pub runs: usize,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Those whose likelihood is out of reach, each with its audit's verdict; and those that the
    /// opening of a long log has ruled out.
    pub unranked: Vec<Candidate>,
    /// Whether the best one passes its audit. One that only restates the log does not.
    pub fits: bool,
    /// Whether the log passes as independent draws with equal chances. It is asked only where no
    /// candidates were given, and the log is long enough to tell.
    pub looks_fair: Option<bool>,
    /// About how many more draws would separate the two leaders, if these do not.
    pub more_draws: Option<f64>,
    /// The answer, in sentences.
    pub summary: Vec<String>,
    /// How the log was read.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) reading: Option<Box<Reading>>,
    /// The audit that `looks_fair` rests on, and whether some other candidate is clearly likelier.
    #[serde(skip)]
    pub(crate) fairness: Option<(Box<Audit>, bool)>,
    #[serde(skip)]
    pub(crate) has_order: bool,
    /// The different values in the log.
    #[serde(skip)]
    pub(crate) seen: Vec<String>,
}

/// One rule that may have made the log.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Candidate {
    /// A spec's name, or a plain model in words.
    pub name: String,
    /// Given that one of the ranked candidates made the log.
    pub probability: Option<f64>,
    /// In nats, averaged over fitted parameters and slips.
    pub log_likelihood: Option<f64>,
    /// Of its audit, for the best one and those that are unranked, unless it only restates the log.
    pub verdict: Option<Verdict>,
    #[serde(skip)]
    pub(crate) family: Option<Family>,
}

impl Candidate {
    /// `total` is the evidence for all the ranked candidates together.
    fn of(contender: &Contender, total: f64) -> Self {
        let probability =
            |evidence: f64| if total.is_finite() { (evidence - total).exp() } else { 0.0 };
        Self {
            name: contender.model.name().into(),
            probability: contender.evidence.map(probability),
            log_likelihood: contender.evidence.filter(|evidence| evidence.is_finite()),
            verdict: None,
            family: contender.family(),
        }
    }
}

/// The rules that may have made a log.
pub struct Field {
    pub models: Vec<Arc<Model>>,
    /// Whether the presets and plain models are among them.
    pub has_usual: bool,
}

/// Ranks `models` by how probable the log makes them. With none, ranks the presets and sums of dice
/// that have the log's values, and plain models fitted to it.
pub fn identify(
    log: &Log,
    Field { models, has_usual }: Field,
    options: AuditOptions,
    budget: &Budget,
    progress: &Progress,
) -> Result<Identification, Error> {
    options.slips()?;
    for model in &models {
        model.names.check_distinct()?;
    }
    progress.begin(0);
    let contest = Contest { log, options, budget, progress };
    let mut contenders = Vec::new();
    let mut ruled_out = Vec::new();
    let mut equal = None;
    if has_usual {
        contenders = Contender::plain(log, options.fresh, budget)?;
        if !contenders[0].restates(log) {
            let audit = contenders[0].audit(log, options.fresh, progress)?;
            equal = Some((audit, contenders[0].evidence));
        }
        let presets = presets_for(log, budget)?;
        drop_twins(&mut contenders, &presets, log);
        contenders.extend(presets.into_iter().chain(dice_for(log, budget)?).map(Contender::of));
        ruled_out = contest.screen(&mut contenders)?;
    }
    contenders.splice(..0, models.into_iter().map(Contender::of));
    let contenders = contest.scored(contenders);
    progress.advance(0)?;
    let (mut ranked, unranked): (Vec<_>, Vec<_>) =
        contenders.into_iter().partition(|contender| contender.evidence.is_some());
    ranked.sort_by(Contender::best_first);

    let total = log_sum(&Vec::from_iter(ranked.iter().filter_map(|contender| contender.evidence)));
    let audited = |contender: &Contender| {
        let verdict = (!contender.restates(log)).then(|| contest.verdict(contender)).transpose()?;
        Ok::<_, Error>(Candidate { verdict, ..Candidate::of(contender, total) })
    };
    let mut candidates = Vec::from_iter(ranked.first().map(audited).transpose()?);
    candidates.extend(ranked.iter().skip(1).map(|contender| Candidate::of(contender, total)));
    let mut unranked: Vec<_> = unranked.par_iter().map(audited).collect::<Result<_, _>>()?;
    let verdict = Some(Verdict::Inconsistent);
    unranked.extend(
        ruled_out.iter().map(|contender| Candidate { verdict, ..Candidate::of(contender, total) }),
    );
    let lead = candidates.first().and_then(|best| best.probability).unwrap_or(0.0);
    let is_unclear = lead > 0.0 && lead < CLEAR && log.form == Form::Draws;
    let is_outdone =
        |evidence: Option<f64>| evidence.is_some_and(|own| (own - total).exp() < 1.0 - CLEAR);
    Ok(Identification {
        log: log.name().into(),
        draws: log.draws(),
        runs: log.runs(),
        fits: candidates.first().is_some_and(|best| best.verdict == Some(Verdict::Consistent)),
        more_draws: if is_unclear { more_draws(&ranked[0], &ranked[1], log) } else { None },
        unranked,
        candidates,
        summary: Vec::new(),
        notes: Vec::new(),
        reading: log.reading.clone().map(Box::new),
        looks_fair: equal.as_ref().map(|(audit, _)| audit.verdict == Verdict::Consistent),
        fairness: equal.map(|(audit, evidence)| (audit.into(), is_outdone(evidence))),
        has_order: log.form != Form::Tallies,
        seen: sorted_values(log).into_iter().map(Into::into).collect(),
    })
}

/// The presets already have equal chances, and some bags of their pieces.
fn drop_twins(plain: &mut Vec<Contender>, presets: &[Arc<Model>], log: &Log) {
    if presets.is_empty() || log.values().len() < Piece::ALL.len() {
        return;
    }
    let counts = |model: &Model| shuffled_counts(&Classes::new(model, log).ok()?);
    let bags = Vec::from_iter(presets.iter().filter_map(|model| counts(model)));
    plain.retain(|plain| {
        plain.family() != Some(Family::Equal)
            && counts(&plain.model).is_none_or(|own| !bags.contains(&own))
    });
}

/// All of them if the log is a sequence of their pieces, and otherwise none.
fn presets_for(log: &Log, budget: &Budget) -> Result<Vec<Arc<Model>>, Error> {
    let pieces = Names::new(&Piece::ALL, &[]);
    let vocabulary = Vocabulary::new(&pieces);
    if log.form != Form::Draws || log.values().any(|(value, _)| vocabulary.place(value).is_none()) {
        return Ok(Vec::new());
    }
    let model =
        |preset: &Preset| Model::of(&Spec::preset(preset.name)?, &Situation::default(), budget);
    Preset::ALL.iter().map(|preset| model(preset).map(Arc::new)).collect()
}

/// The sums of a few like dice that could give each of the log's values, and not many more.
fn dice_for(log: &Log, budget: &Budget) -> Result<Vec<Arc<Model>>, Error> {
    let totals: Option<Vec<usize>> = log.values().map(|(value, _)| value.parse().ok()).collect();
    let totals = totals.unwrap_or_default();
    let mut models = Vec::new();
    for (dice, sides) in (2..=4).flat_map(|dice| [4, 6, 8, 10, 12, 20].map(|sides| (dice, sides))) {
        let range = dice..=dice * sides;
        if totals.iter().all(|total| range.contains(total)) && 3 * totals.len() >= 2 * range.count()
        {
            let spec = Spec::parse(&format!("{dice}d{sides}"))?;
            models.push(Model::of(&spec, &Situation::default(), budget)?.into());
        }
    }
    Ok(models)
}

/// If the leader is right, its lead grows at a rate that a simulated log shows.
fn more_draws(leader: &Contender, second: &Contender, log: &Log) -> Option<f64> {
    let wanted = WANTED_ODDS.ln() - (leader.evidence? - second.evidence?);
    if second.is_fitted() && !leader.is_fitted() {
        // A fitted rival keeps up, and only its charge grows: by half a nat a parameter as the log grows e-fold.
        let parameters = (log.values().len() - 1).max(1) as f64;
        return Some(log.draws() as f64 * ((2.0 * wanted / parameters).exp() - 1.0));
    }
    let classes = Classes::new(&leader.model, log).ok()?;
    let mut labels = vec![0; TRIAL_DRAWS];
    classes.sampler(classes.model()).game(0.into()).fill(&mut labels);
    let trial =
        Log::from_runs([labels.iter().map(|&label| classes.name(label as usize - 1))]).ok()?;
    let score = |contender: &Contender| {
        let classes = Classes::new(&contender.model, &trial).ok()?;
        let with = |slips| log_likelihood(&classes, false, slips, &Progress::default());
        with(USUAL_SLIPS).or_else(|_| with(0.0)).ok()
    };
    let rate = (score(leader)? - score(second)?) / TRIAL_DRAWS as f64;
    (rate > 1e-9 && rate.is_finite()).then(|| (wanted / rate).ceil())
}
