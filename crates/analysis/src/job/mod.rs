//! The one way in for the command line and the bindings: a [`Request`], and its [`Reply`].

mod reply;
mod request;

pub use reply::{Description, Reply};
pub use request::{Job, Request, Situation};

use crate::log::{Expect, Log, LogOptions};
use crate::{
    Balance, Check, Error, Fit, Identification, Model, Picture, Progress, Skill, Timeline,
};
use fairdraw_spec::Spec;
use std::sync::Arc;

/// What a job is about.
#[derive(Clone)]
pub enum Subject {
    Spec(Arc<Spec>),
    /// A user's own step.
    Step(Arc<Model>),
}

/// Reads a log, once the job knows which names to expect in it.
pub type LogReader<'a> = Box<dyn FnOnce(&LogOptions, Expect) -> Result<Log, Error> + 'a>;

/// Where a job's log comes from.
pub enum LogSource<'a> {
    /// A name, and the bytes.
    Read(String, Box<dyn std::io::Read + 'a>),
    Reader(LogReader<'a>),
    Ready(Log),
}

impl Request {
    /// Does the job. Most are about the first of the `subjects`.
    pub fn run(
        &self,
        subjects: &[Subject],
        log: Option<LogSource>,
        progress: &Progress,
    ) -> Result<Reply, Error> {
        let specs: Vec<&Spec> = subjects
            .iter()
            .filter_map(|subject| match subject {
                Subject::Spec(spec) => Some(&**spec),
                Subject::Step(_) => None,
            })
            .collect();
        self.refuse_unused(!specs.is_empty())?;
        Run { request: self, subjects, specs, progress }.reply(log)
    }
}

/// A request, with what it is about.
struct Run<'a> {
    request: &'a Request,
    subjects: &'a [Subject],
    specs: Vec<&'a Spec>,
    progress: &'a Progress,
}

impl Run<'_> {
    fn reply(&self, log: Option<LogSource>) -> Result<Reply, Error> {
        let Request { job, situation, picture, recording, .. } = self.request;
        let setting = &situation.setting;
        let drop = situation.drop.as_deref();
        let player = || situation.player(self.spec()?);
        Ok(match job {
            Job::Describe {} => Reply::Description(Description::of(self.spec()?)),
            Job::Edit { path, value } => Reply::Edited(edited(self.spec()?, path, *value)?),
            Job::Ask { questions } => Reply::Answers(self.model()?.ask_all(questions)?),
            Job::Analyze { players } => Reply::Picture(self.analyze(players.as_deref())?.into()),
            Job::Sweep { input } => {
                Reply::Sweep(crate::sweep(self.spec()?, &player()?, drop, input, &picture.items)?)
            }
            Job::Simulate { draws, seed } => Reply::Picture(
                self.model()?.simulate(*draws, *seed, picture, self.progress)?.into(),
            ),
            Job::Compare {} => {
                Reply::Comparison(crate::compare(&self.specs, setting, drop, picture)?)
            }
            Job::Check {} => Reply::Check(self.check()?),
            Job::Tune { vary, goals } => {
                Reply::Tuning(crate::tune(self.spec()?, vary, goals, setting, drop, self.progress)?)
            }
            Job::Odds {} => Reply::Odds(crate::odds(self.spec()?.name(), &player()?, drop)?),
            Job::Spawn { seed } => {
                Reply::Timeline(Timeline::of(&self.spec()?.level(player()?.rule())?, *seed)?)
            }
            Job::Audit {} => {
                let model = self.model()?;
                let log = self.read(log, Expect::Only(model.names()))?;
                Reply::Audit(model.audit(&log, *recording, self.progress)?.into())
            }
            Job::Identify {} => Reply::Identification(self.identify(log)?),
            Job::Fit { vary } => Reply::Fit(self.fit(vary, log)?),
        })
    }

    fn spec(&self) -> Result<&Spec, Error> {
        self.specs.first().copied().ok_or_else(|| Error::new("this needs a spec"))
    }

    fn model(&self) -> Result<Arc<Model>, Error> {
        self.model_of(
            self.subjects.first().ok_or_else(|| Error::new("this needs a spec or a step"))?,
        )
    }

    fn model_of(&self, subject: &Subject) -> Result<Arc<Model>, Error> {
        match subject {
            Subject::Spec(spec) => self.request.situation.model(spec).map(Arc::new),
            Subject::Step(model) => Ok(model.clone()),
        }
    }

    fn read(&self, log: Option<LogSource>, expect: Expect) -> Result<Log, Error> {
        let options = &self.request.reading;
        match log.ok_or_else(|| Error::new("this needs a log"))? {
            LogSource::Read(name, input) => Log::read(&name, input, options, expect),
            LogSource::Reader(read) => read(options, expect),
            LogSource::Ready(log) => Ok(log),
        }
    }

    fn analyze(&self, players: Option<&[Skill]>) -> Result<Picture, Error> {
        let mut picture = self.model()?.analyze(&self.request.picture)?;
        if players.is_some() || self.spec().is_ok_and(Spec::has_spawner) {
            let spec = self.spec()?;
            let level = spec.level(self.request.situation.player(spec)?.rule())?;
            picture.level = Some(Balance::of(&level, players.unwrap_or(&Skill::TYPICAL))?);
        }
        Ok(picture)
    }

    fn check(&self) -> Result<Check, Error> {
        let Situation { setting, drop, .. } = &self.request.situation;
        let spec = self.spec()?;
        let check = crate::check(spec, setting, drop.as_deref(), self.progress)?;
        match self.specs.get(1) {
            Some(old) => Ok(check.and_saves(crate::check_saves(old, spec, self.progress)?)),
            None => Ok(check),
        }
    }

    fn identify(&self, log: Option<LogSource>) -> Result<Identification, Error> {
        let models = self.subjects.iter().map(|subject| self.model_of(subject));
        let models: Vec<_> = models.collect::<Result<_, _>>()?;
        let names = crate::expected_names(&models);
        let expect = if models.is_empty() { Expect::Perhaps(&names) } else { Expect::Only(&names) };
        crate::identify(&self.read(log, expect)?, models, self.request.recording, self.progress)
    }

    fn fit(&self, vary: &[String], log: Option<LogSource>) -> Result<Fit, Error> {
        let Request { situation, recording, .. } = self.request;
        let Some(spec) = self.specs.first() else {
            let log = self.read(log, Expect::Perhaps(&crate::expected_names(&[])))?;
            return crate::fit(&log, *recording, self.progress);
        };
        let log = self.read(log, Expect::Only(spec.names()))?;
        let unit = (&situation.setting, situation.drop.as_deref());
        crate::fit_numbers(spec, vary, &log, unit, *recording, self.progress)
    }
}

fn edited(spec: &Spec, path: &str, value: f64) -> Result<String, Error> {
    let (spec, knobs) = spec.freed(&[path])?;
    let texts: Vec<String> = knobs.iter().map(|knob| knob.format(value, 3)).collect();
    Ok(spec.text_with(&knobs, &texts))
}
