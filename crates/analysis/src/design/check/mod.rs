//! Proving and refuting a spec's promises.

mod judge;

pub(crate) use judge::Cause;

use crate::{Answer, Budget, Error, Model, Per, Progress, SavesCheck, Situation, chosen_drop};
use fairdraw::Setting;
use fairdraw_spec::question::Claim;
use fairdraw_spec::{Cases, Dependence, Part, Player, Spec, describe, drops_named};
use judge::Judgement;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;

/// How a spec's promises stand.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Check {
    /// The spec's name.
    pub name: String,
    /// Whether every promise is proved, and that older saves lose nothing, if that was asked.
    pub holds: bool,
    /// The most combinations of inputs that bear on any one promise.
    pub settings: usize,
    /// The drop that was asked for as the unit of the promises that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drop: Option<String>,
    /// In the spec's order.
    pub promises: Vec<Promise>,
    /// What becomes of older saves, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saves: Option<SavesCheck>,
}

impl Check {
    /// The same check, together with one of older saves.
    #[must_use]
    pub fn and_saves(self, saves: SavesCheck) -> Self {
        Self { holds: self.holds && saves.status == Standing::Proved, saves: Some(saves), ..self }
    }
}

/// How one promise stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Promise {
    /// As it was written.
    pub promise: String,
    /// Whether it holds.
    pub status: Standing,
    /// The question's answer where the promise is broken worst, or else where it comes closest.
    #[serde(flatten)]
    pub answer: Answer,
    /// The drop in which that answer holds.
    pub drop: Option<String>,
    /// The inputs at which it holds, of those that bear on it.
    pub inputs: BTreeMap<String, i64>,
    /// For a promise about several drops, all that break it.
    pub broken_in: Vec<String>,
    /// A shortest sequence of draws that breaks a worst-case promise. Where drops vary in size, each
    /// entry is all that one drop gives.
    pub witness: Option<Vec<String>>,
    /// Why it stands so, if the answer does not show that.
    pub reason: Option<String>,
    #[serde(skip)]
    pub(crate) cause: Option<Cause>,
    #[serde(skip)]
    pub(crate) claim: Claim,
    /// What one entry of the witness is.
    #[serde(skip)]
    pub(crate) witness_step: Per,
}

/// Whether something holds. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It holds in every case.
    Proved,
    /// That is not known.
    NotProved,
    /// There is a case in which it does not.
    Broken,
}

/// The promises about one unit, each by its position and in the part's own names.
struct Docket {
    part: Part,
    /// Those on which inputs bear alike share their models.
    groups: Vec<(Cases, Vec<(usize, Claim)>)>,
}

/// How a promise stands in one unit, at its worst there.
struct Finding {
    judgement: Judgement,
    drop: Option<usize>,
    setting: Setting,
}

/// Checks every promise, for every constant value of the inputs that the situation leaves free.
pub fn check(
    spec: &Spec,
    situation: &Situation,
    budget: &Budget,
    progress: &Progress,
) -> Result<Check, Error> {
    let player = spec.player(&situation.setting, 0)?;
    let units = promises_by_unit(spec, &player, situation.drop.as_deref())?;
    let docket = |(&drop, promises): (&Option<usize>, &Vec<usize>)| {
        (drop, Docket::new(spec, drop, promises, &situation.setting))
    };
    let dockets: Vec<_> = units.par_iter().map(docket).collect();
    let cases = || dockets.iter().flat_map(|(_, docket)| &docket.groups).map(|(cases, _)| cases);
    let settings = cases().map(|cases| cases.settings).max().unwrap_or(1);
    progress.begin(cases().map(|cases| cases.list.len() as u64).sum());

    let heard = dockets.into_par_iter().map(|(drop, docket)| docket.hear(drop, budget, progress));
    let mut findings = BTreeMap::<usize, Vec<Finding>>::new();
    for unit in heard.collect::<Vec<_>>() {
        for (promise, finding) in unit? {
            findings.entry(promise).or_default().push(finding);
        }
    }
    let promise = |(&place, findings): (&usize, &Vec<Finding>)| {
        Promise::of(spec, &spec.promises()[place], findings, budget)
    };
    let promises: Vec<Promise> = findings.iter().map(promise).collect::<Result<_, _>>()?;
    Ok(Check {
        name: spec.name().into(),
        holds: promises.iter().all(|promise| promise.status == Standing::Proved),
        settings,
        drop: situation.drop.clone(),
        promises,
        saves: None,
    })
}

/// `usual` is the drop for the promises that name none.
fn promises_by_unit(
    spec: &Spec,
    player: &Player,
    usual: Option<&str>,
) -> Result<BTreeMap<Option<usize>, Vec<usize>>, Error> {
    let mut units = BTreeMap::<_, Vec<usize>>::new();
    for (place, (text, claim)) in spec.promises().iter().enumerate() {
        let unnamed = |error: Error| match usual {
            Some(_) => error,
            None => Error::new(format!(
                "{text:?} names no drop; open it with a drop's name and a colon, or with \"each drop:\""
            )),
        };
        let drops = match &claim.drop {
            Some(name) => drops_named(spec.tree(), name)?.map(Some).collect(),
            None => vec![chosen_drop(player, usual).map_err(unnamed)?],
        };
        for drop in drops {
            units.entry(drop).or_default().push(place);
        }
    }
    Ok(units)
}

fn restated(claim: &Claim, spec: &Spec, part: &Part) -> Claim {
    Claim { question: claim.question.restated(spec.names(), part.spec.names()), ..claim.clone() }
}

impl Docket {
    fn new(spec: &Spec, drop: Option<usize>, promises: &[usize], fixed: &Setting) -> Self {
        let part = spec.part(drop);
        let mut groups: Vec<(Dependence, Vec<(usize, Claim)>)> = Vec::new();
        for &place in promises {
            let claim = restated(&spec.promises()[place].1, spec, &part);
            let dependence = part.dependence_of(&claim.question);
            match groups.iter_mut().find(|(known, _)| *known == dependence) {
                Some((_, claims)) => claims.push((place, claim)),
                None => groups.push((dependence, vec![(place, claim)])),
            }
        }
        let fixed = part.own(fixed);
        let sorted = |(dependence, claims)| (Cases::of(&[dependence], &fixed), claims);
        Self { groups: groups.into_iter().map(sorted).collect(), part }
    }

    fn hear(
        self,
        drop: Option<usize>,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Vec<(usize, Finding)>, Error> {
        let mut findings = Vec::new();
        for (cases, claims) in &self.groups {
            let judge_all = |setting: &Setting| {
                let model = Model::of_part(&self.part, &self.part.player(setting)?, budget)?;
                claims.iter().try_for_each(|(_, claim)| model.check(&claim.question))?;
                progress.advance(1)?;
                Ok(Vec::from_iter(claims.iter().map(|(_, claim)| model.judge(claim))))
            };
            let judged: Vec<Result<_, Error>> =
                cases.list.par_iter().map(|case| judge_all(&case.setting)).collect();
            let judged: Vec<Vec<Judgement>> = judged.into_iter().collect::<Result<_, _>>()?;
            for (number, (place, _)) in claims.iter().enumerate() {
                let case = worst(judged.iter().map(|judgements| &judgements[number]));
                let mut judgement = judged[case][number];
                if judgement.status == Standing::Proved && !cases.is_every {
                    (judgement.status, judgement.cause) = Cause::TooManySettings.ruling();
                }
                let setting = cases.list[case].setting.clone();
                findings.push((*place, Finding { judgement, drop, setting }));
            }
        }
        Ok(findings)
    }
}

/// The position of the first that no other is worse than.
fn worst<'a>(judgements: impl Iterator<Item = &'a Judgement>) -> usize {
    let worse = |a: (usize, &'a Judgement), b: (usize, &'a Judgement)| {
        if b.1.is_worse_than(a.1) { b } else { a }
    };
    judgements.enumerate().reduce(worse).map_or(0, |(place, _)| place)
}

impl Promise {
    /// From its finding in each unit. What costs too much to work out everywhere is added here: a
    /// way to break it, or an estimate.
    fn of(
        spec: &Spec,
        (text, claim): &(String, Claim),
        findings: &[Finding],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let Finding { judgement, drop, setting } =
            &findings[worst(findings.iter().map(|finding| &finding.judgement))];
        let name = |drop: Option<usize>| drop.map(|drop| spec.tree().drops()[drop].name.clone());
        let is_broken =
            |finding: &&Finding| finding.judgement.status == Standing::Broken && findings.len() > 1;
        let part = spec.part(*drop);
        let model = Model::of_part(&part, &part.player(setting)?, budget)?;
        let own = restated(claim, spec, &part);
        let mut answer = judgement.answer;
        if judgement.status == Standing::NotProved && !answer.is_exact() {
            answer = model.estimate(&own.question);
        }
        let breaking = answer.value.filter(|_| judgement.status == Standing::Broken);
        Ok(Self {
            promise: text.clone(),
            status: judgement.status,
            answer,
            drop: name(*drop),
            inputs: setting.inputs.clone(),
            broken_in: findings.iter().filter(is_broken).filter_map(|at| name(at.drop)).collect(),
            witness: breaking.and_then(|value| model.witness(&own, value)),
            reason: None,
            cause: judgement.cause,
            claim: claim.clone(),
            witness_step: model.witness_step(),
        })
    }

    /// The inputs at which the answer holds, in words.
    pub fn setting(&self) -> String {
        describe(&Setting { inputs: self.inputs.clone(), ..Setting::default() })
    }
}
