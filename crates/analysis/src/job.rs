//! Any analysis as one JSON request and reply, so that bindings need no logic of their own.

use crate::audit::log::{Expect, Log, LogOptions};
use crate::report::{Report, Terminal};
use crate::{AuditOptions, Balance, Error, Model, PictureOptions, Progress, Skill, Timeline};
use fairdraw::{Save, Setting, Step};
use fairdraw_spec::{Player, Spec};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub job: Job,
    #[serde(default)]
    pub setting: Setting,
    pub drop: Option<String>,
    /// The state to start from.
    pub save: Option<Save>,
    #[serde(default)]
    pub picture: PictureOptions,
    #[serde(default)]
    pub reading: LogOptions,
    #[serde(default)]
    pub recording: AuditOptions,
}

/// Named as the commands are. Seeds are text, since JavaScript would round them.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
pub enum Job {
    /// What an editor needs to know of a spec.
    Describe,
    /// The spec's text with one number changed.
    Edit {
        path: String,
        value: f64,
    },
    Ask {
        questions: Vec<String>,
    },
    Analyze {
        players: Option<Vec<Skill>>,
    },
    Sweep {
        input: String,
    },
    Simulate {
        draws: u64,
        seed: String,
    },
    Compare,
    /// A second spec is the one whose saves must lose nothing.
    Check,
    Tune {
        vary: Vec<String>,
        goals: Vec<String>,
    },
    Odds,
    Spawn {
        seed: String,
    },
    Audit,
    Identify,
    Fit {
        vary: Vec<String>,
    },
}

/// What a job is about.
#[derive(Clone)]
pub enum Subject {
    Spec(Arc<Spec>),
    /// A user's own step.
    Step(Arc<Model>),
}

/// Where a job's log comes from.
pub enum LogSource<'a> {
    Read(String, Box<dyn std::io::Read + 'a>),
    Ready(Log),
}

fn shown(report: &impl Report) -> Value {
    let document = report.document();
    json!({
        "data": report,
        "text": document.text(Terminal::default()),
        "markdown": document.markdown(),
        "html": document.html(),
        "fragment": document.html_fragment(),
        "tables": document.tables(),
    })
}

impl Request {
    pub fn parse(json: &str) -> Result<Self, Error> {
        serde_json::from_str(json).map_err(Error::new)
    }

    /// An option that the job would ignore is an error.
    fn refuse_unused(&self, has_spec: bool) -> Result<(), Error> {
        use Job::{Analyze, Ask, Audit, Compare, Describe, Edit, Fit, Identify};
        use Job::{Odds, Simulate, Spawn, Sweep};
        let job = &self.job;
        let takes_setting = has_spec && !matches!(job, Describe | Edit { .. });
        let takes_drop = takes_setting && !matches!(job, Spawn { .. });
        let takes_save = has_spec
            && matches!(
                job,
                Ask { .. }
                    | Analyze { .. }
                    | Sweep { .. }
                    | Simulate { .. }
                    | Odds
                    | Audit
                    | Identify
            );
        let takes_order = matches!(job, Analyze { .. } | Simulate { .. } | Compare);
        let takes_items = takes_order || matches!(job, Sweep { .. });
        let takes_log = matches!(job, Audit | Identify | Fit { .. });
        let has_log_options =
            self.reading != LogOptions::default() || self.recording != AuditOptions::default();
        let options = [
            ("inputs or exclusions", !self.setting.is_empty(), takes_setting),
            ("a drop", self.drop.is_some(), takes_drop),
            ("a state", self.save.is_some(), takes_save),
            ("items", !self.picture.items.is_empty(), takes_items),
            ("an order", self.picture.order != 1, takes_order),
            ("the options of a log", has_log_options, takes_log),
        ];
        match options.iter().find(|&&(_, is_given, is_taken)| is_given && !is_taken) {
            Some((option, ..)) => {
                Err(Error::new(format!("this job makes no use of {option}; leave that out")))
            }
            None => Ok(()),
        }
    }

    fn player(&self, spec: &Spec) -> Result<Player, Error> {
        let mut player = self
            .save
            .as_ref()
            .map_or_else(|| Ok(spec.randomizer(0)), |save| spec.resume(save).map(|pair| pair.0))?;
        spec.add_setting(&mut player, &self.setting).map(|()| player)
    }

    fn model(&self, subject: &Subject) -> Result<Arc<Model>, Error> {
        match subject {
            Subject::Spec(spec) => {
                Model::of_player(spec.name(), &self.player(spec)?, self.drop.as_deref())
                    .map(Arc::new)
            }
            Subject::Step(model) => Ok(model.clone()),
        }
    }

    /// A report's reply has its `data`, and the same as `text`, `markdown`, `html`, an HTML
    /// `fragment` and `tables`. Other replies have `data` alone.
    pub fn run(
        &self,
        subjects: &[Subject],
        log: Option<LogSource>,
        progress: &Progress,
    ) -> Result<Value, Error> {
        let specs: Vec<&Spec> = subjects
            .iter()
            .filter_map(|s| if let Subject::Spec(spec) = s { Some(&**spec) } else { None })
            .collect();
        self.refuse_unused(!specs.is_empty())?;
        let spec = || specs.first().copied().ok_or(Error::new("this needs a spec"));
        let model =
            || self.model(subjects.first().ok_or(Error::new("this needs a spec or a step"))?);
        let read = |expect: Expect| match log.ok_or(Error::new("this needs a log"))? {
            LogSource::Read(name, input) => Log::read(&name, input, &self.reading, expect),
            LogSource::Ready(log) => Ok(log),
        };
        let seeded = |seed: &str| {
            seed.parse::<u64>()
                .map_err(|_| Error::new("a seed is a whole number from 0 to 2^64 - 1"))
        };
        let (setting, drop) = (&self.setting, self.drop.as_deref());
        Ok(match &self.job {
            Job::Describe => json!({ "data": describe(spec()?) }),
            Job::Edit { path, value } => {
                let (spec, knobs) = spec()?.freed(&[path])?;
                let texts: Vec<String> = knobs.iter().map(|knob| knob.format(*value, 3)).collect();
                json!({ "data": spec.text_with(&knobs, &texts) })
            }
            Job::Ask { questions } => {
                let answers = model()?.ask_all(questions)?;
                json!({ "data": answers, "text": answers.iter().map(|asked| asked.line() + "\n").collect::<String>() })
            }
            Job::Analyze { players } => {
                let mut picture = model()?.analyze(&self.picture)?;
                if let Some(spec) = specs.first().filter(|spec| spec.has_spawner()) {
                    let level = spec.level(self.player(spec)?.rule())?;
                    picture.level =
                        Some(Balance::of(&level, players.as_deref().unwrap_or(&Skill::TYPICAL))?);
                }
                shown(&picture)
            }
            Job::Sweep { input } => {
                crate::refuse_fixed(input, &self.setting)?;
                let player = self.player(spec()?)?;
                shown(&crate::sweep(spec()?, &player, drop, input, &self.picture.items)?)
            }
            Job::Simulate { draws, seed } => {
                shown(&model()?.simulate(*draws, seeded(seed)?.into(), &self.picture, progress)?)
            }
            Job::Compare => shown(&crate::compare(&specs, setting, drop, &self.picture)?),
            Job::Check => {
                let mut check = crate::check(spec()?, setting, drop, progress)?;
                if let Some(old) = specs.get(1) {
                    check = check.and_saves(crate::check_saves(old, spec()?, progress)?);
                }
                shown(&check)
            }
            Job::Tune { vary, goals } => {
                shown(&crate::tune(spec()?, vary, goals, setting, drop, progress)?)
            }
            Job::Odds => shown(&crate::odds(spec()?.name(), &self.player(spec()?)?, drop)?),
            Job::Spawn { seed } => shown(&Timeline::of(
                &spec()?.level(self.player(spec()?)?.rule())?,
                seeded(seed)?.into(),
            )?),
            Job::Audit => {
                let model = model()?;
                shown(&model.audit(
                    &read(Expect::Only(model.names()))?,
                    self.recording,
                    progress,
                )?)
            }
            Job::Identify => {
                let models: Vec<_> =
                    subjects.iter().map(|subject| self.model(subject)).collect::<Result<_, _>>()?;
                let names = crate::expected_names(&models);
                let log = read(if models.is_empty() {
                    Expect::Perhaps(&names)
                } else {
                    Expect::Only(&names)
                })?;
                shown(&crate::identify(&log, models, self.recording, progress)?)
            }
            Job::Fit { vary } => shown(&match specs.first() {
                Some(spec) => crate::fit_numbers(
                    spec,
                    vary,
                    &read(Expect::Only(spec.names()))?,
                    (setting, drop),
                    self.recording,
                    progress,
                )?,
                None => crate::fit(
                    &read(Expect::Perhaps(&crate::expected_names(&[])))?,
                    self.recording,
                    progress,
                )?,
            }),
        })
    }
}

fn describe(spec: &Spec) -> Value {
    let tree = spec.tree();
    json!({
        "json": spec.json(),
        "text": spec.text(),
        "items": tree.items(),
        "knobs": spec.knobs(),
        "inputs": spec.inputs(),
        "drops": Vec::from_iter(tree.drops().iter().map(|drop| &drop.name)),
        "hasTop": tree.has_top(),
        "hasSpawner": spec.has_spawner(),
        "promises": spec.promises().len(),
    })
}
