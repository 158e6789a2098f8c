//! The one way in for the command line and the bindings: a [`Request`], and its [`Reply`].

mod reply;
mod request;

pub use reply::{Content, Description, Format, Reply};
pub use request::{Job, Request};

use crate::audit::Field;
use crate::design::entries::row_rates;
use crate::log::{Expect, Log, LogOptions};
use crate::report::sentences::Worded;
use crate::{Budget, Check, Error, Fit, Identification, Model, Picture, Progress, Skill};
use crate::{SweepOptions, Timeline};
use fairdraw::Change;
use fairdraw_spec::{Player, Spec};
use std::cell::OnceCell;
use std::sync::Arc;

/// What a job is about.
#[derive(Clone)]
pub enum Subject {
    /// A loaded spec.
    Spec(Arc<Spec>),
    /// A user's own step.
    Step(Arc<Model>),
}

/// Reads a log, once the job knows which names to expect in it.
pub type LogReader<'a> = Box<dyn FnOnce(&LogOptions, &Expect) -> Result<Log, Error> + 'a>;

/// Where a job's log comes from.
pub enum LogSource<'a> {
    /// A name, and the bytes.
    Read(String, Box<dyn std::io::Read + 'a>),
    /// The caller's own way of reading it.
    Reader(LogReader<'a>),
    /// It has been read.
    Ready(Box<Log>),
}

impl Request {
    /// Does the job. Most are about the first of the `subjects`.
    pub fn run(
        &self,
        subjects: &[Subject],
        log: Option<LogSource>,
        progress: &Progress,
    ) -> Result<Reply, Error> {
        let mut specs = Vec::new();
        for subject in subjects {
            if let Subject::Spec(spec) = subject {
                specs.push(&**spec);
            }
        }
        self.refuse_unused(!specs.is_empty())?;
        let budget = &self.effort.map_or(Ok(Budget::default()), Budget::of_seconds)?;
        let run =
            Run { request: self, subjects, specs, budget, progress, resumed: OnceCell::new() };
        let content = run.content(log)?;
        let readings =
            run.specs.iter().flat_map(|spec| spec.readings()).map(ToString::to_string).collect();
        let changes = run.resumed.into_inner().map(|(_, changes)| changes).unwrap_or_default();
        Ok(Reply { content, changes, readings })
    }
}

/// A request, with what it is about.
struct Run<'a> {
    request: &'a Request,
    subjects: &'a [Subject],
    specs: Vec<&'a Spec>,
    budget: &'a Budget,
    progress: &'a Progress,
    /// The first spec's player, once a job has needed it, and how the save did not fit.
    resumed: OnceCell<(Player, Vec<Change>)>,
}

impl Run<'_> {
    fn content(&self, log: Option<LogSource>) -> Result<Content, Error> {
        let Self { budget, progress, .. } = *self;
        let Request { job, situation, picture, recording, .. } = self.request;
        let drop = situation.drop.as_deref();
        Ok(match job {
            Job::Describe {} => Content::Description(Description::of(self.spec()?)),
            Job::Edit { path, value } => Content::Edited(edited(self.spec()?, path, *value)?),
            Job::Rates { paths } => {
                let (spec, player) = (self.spec()?, self.player()?);
                let rates = paths.iter().map(|path| row_rates(spec, player, path, budget));
                Content::Rates(rates.collect::<Result<_, _>>()?)
            }
            Job::Ask { questions } => Content::Answers(self.model()?.ask_all(questions)?),
            Job::Analyze { players } => Content::Picture(self.analyze(players.as_deref())?.into()),
            Job::Sweep { input, players } => {
                let options =
                    SweepOptions { input, items: &picture.items, skills: players.as_deref() };
                Content::Sweep(crate::sweep(self.spec()?, self.player()?, drop, options, budget)?)
            }
            Job::Simulate { draws, seed } => {
                Content::Picture(self.model()?.simulate(*draws, *seed, picture, progress)?.into())
            }
            Job::Compare {} => {
                Content::Comparison(crate::compare(&self.specs, situation, picture, budget)?.into())
            }
            Job::Check {} => Content::Check(self.check()?),
            Job::Tune { vary, goals } => Content::Tuning(crate::tune(
                self.spec()?,
                vary,
                goals,
                situation,
                budget,
                progress,
            )?),
            Job::Odds {} => {
                Content::Odds(crate::odds(self.spec()?, self.player()?, drop, budget)?.into())
            }
            Job::Sources { items } => {
                let (spec, player) = (self.spec()?, self.player()?);
                let sources = items.iter().map(|item| crate::sources(spec, player, item, budget));
                Content::Sources(sources.collect::<Result<_, _>>()?)
            }
            Job::Spawn { seed } => {
                Content::Timeline(Timeline::of(&self.spec()?.level(self.player()?.rule())?, *seed)?)
            }
            Job::Audit {} => {
                let model = self.model()?;
                let log = self.read(log, &[&model])?;
                Content::Audit(model.audit(&log, *recording, progress)?.into())
            }
            Job::Identify { and_usual } => Content::Identification(self.identify(log, *and_usual)?),
            Job::Fit { vary } => Content::Fit(self.fit(vary, log)?),
        })
    }

    fn spec(&self) -> Result<&Spec, Error> {
        self.specs.first().copied().ok_or_else(|| Error::new("this needs a spec"))
    }

    fn player(&self) -> Result<&Player, Error> {
        if let Some((player, _)) = self.resumed.get() {
            return Ok(player);
        }
        let resumed = self.request.situation.resume(self.spec()?)?;
        Ok(&self.resumed.get_or_init(|| resumed).0)
    }

    /// Of the first subject.
    fn model(&self) -> Result<Arc<Model>, Error> {
        match self.subjects.first() {
            Some(Subject::Spec(spec)) => {
                let drop = self.request.situation.drop.as_deref();
                Model::of_resumed(spec, self.player()?, drop, self.budget).map(Arc::new)
            }
            Some(step) => self.model_of(step),
            None => Err(Error::new("this needs a spec or a step")),
        }
    }

    fn model_of(&self, subject: &Subject) -> Result<Arc<Model>, Error> {
        Ok(match subject {
            Subject::Spec(spec) => Model::of(spec, &self.request.situation, self.budget)?.into(),
            Subject::Step(model) if self.request.effort.is_some() => {
                model.with_budget(self.budget).into()
            }
            // It keeps the chains that earlier jobs have explored.
            Subject::Step(model) => model.clone(),
        })
    }

    /// `models` are those that it may have come from.
    fn read(&self, log: Option<LogSource>, models: &[&Model]) -> Result<Log, Error> {
        let Request { reading, situation, .. } = self.request;
        let log = match log.ok_or_else(|| Error::new("this needs a log"))? {
            LogSource::Read(name, input) => Log::read(&name, input, reading, &Expect::of(models))?,
            LogSource::Reader(read) => read(reading, &Expect::of(models))?,
            LogSource::Ready(log) => *log,
        };
        match log.inputs().iter().find(|&input| situation.setting.inputs.contains_key(input)) {
            Some(input) => Err(Error::new(format!(
                "a column of the log sets {input:?}, so it cannot also be set for all of it"
            ))),
            None => Ok(log),
        }
    }

    fn analyze(&self, players: Option<&[Skill]>) -> Result<Picture, Error> {
        let Request { situation, picture, .. } = self.request;
        if self.specs.is_empty() && players.is_none() {
            return self.model()?.analyze(picture);
        }
        let drop = situation.drop.as_deref();
        crate::analyze(self.spec()?, self.player()?, drop, picture, players, self.budget)
    }

    fn check(&self) -> Result<Check, Error> {
        let spec = self.spec()?;
        let check = crate::check(spec, &self.request.situation, self.budget, self.progress)?;
        match self.specs.get(1) {
            Some(old) => Ok(check.and_saves(crate::check_saves(old, spec, self.progress)?)),
            None => Ok(check),
        }
    }

    fn identify(&self, log: Option<LogSource>, and_usual: bool) -> Result<Identification, Error> {
        let models = self.subjects.iter().map(|subject| self.model_of(subject));
        let models: Vec<_> = models.collect::<Result<_, _>>()?;
        let log = self.read(log, &Vec::from_iter(models.iter().map(Arc::as_ref)))?;
        let field = Field { has_usual: and_usual || models.is_empty(), models };
        crate::audit::identify(&log, field, self.request.recording, self.budget, self.progress)
            .map(Worded::worded)
    }

    fn fit(&self, vary: &[String], log: Option<LogSource>) -> Result<Fit, Error> {
        let Request { situation, recording, .. } = self.request;
        let Some(spec) = self.specs.first() else {
            let log = self.read(log, &[])?;
            return crate::fit(&log, *recording, self.budget, self.progress);
        };
        let log = self.read(log, &[&*self.model()?])?;
        crate::fit_numbers(spec, vary, &log, situation, *recording, self.budget, self.progress)
    }
}

fn edited(spec: &Spec, path: &str, value: f64) -> Result<String, Error> {
    let (spec, knobs) = spec.freed(&[path])?;
    let texts: Vec<String> = knobs.iter().map(|knob| knob.format(value, 9)).collect();
    Ok(spec.text_with(&knobs, &texts))
}
