use crate::log::LogOptions;
use crate::{AuditOptions, Error, Model, PictureOptions, Skill};
use fairdraw::{Save, Seed, Setting};
use fairdraw_spec::{Player, Spec};
use serde::{Deserialize, Deserializer, de};

/// One command, with its options. An unknown key is an error, and so is an option of no use to the job.
#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    /// This comes first, so that the job is left with just the keys that nothing else knows.
    #[serde(flatten)]
    pub situation: Situation,
    #[serde(flatten)]
    pub job: Job,
    #[serde(default)]
    pub picture: PictureOptions,
    #[serde(default)]
    pub reading: LogOptions,
    #[serde(default)]
    pub recording: AuditOptions,
}

/// Where a player stands, and what counts as one unit.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Situation {
    /// On top of those of the save.
    #[serde(default)]
    pub setting: Setting,
    /// The drop that is the unit, instead of a draw.
    pub drop: Option<String>,
    /// The state to start from.
    pub save: Option<Save>,
}

/// Named as the commands are. Each has braces, since serde lets a bare variant ignore unknown keys.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "job", rename_all = "lowercase", deny_unknown_fields)]
pub enum Job {
    /// What an editor needs to know of a spec.
    Describe {},
    /// The spec's text with one number changed.
    Edit {
        path: String,
        value: f64,
    },
    Ask {
        questions: Vec<String>,
    },
    /// `players` are those to try a level with, if not the typical ones.
    Analyze {
        players: Option<Vec<Skill>>,
    },
    Sweep {
        input: String,
    },
    Simulate {
        draws: u64,
        #[serde(deserialize_with = "seed_from_text")]
        seed: Seed,
    },
    Compare {},
    /// A second spec is the one whose saves must lose nothing.
    Check {},
    Tune {
        vary: Vec<String>,
        goals: Vec<String>,
    },
    Odds {},
    Spawn {
        #[serde(deserialize_with = "seed_from_text")]
        seed: Seed,
    },
    Audit {},
    Identify {},
    Fit {
        vary: Vec<String>,
    },
}

/// A seed travels as text, since JavaScript would round it.
fn seed_from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Seed, D::Error> {
    match String::deserialize(deserializer)?.parse::<u64>() {
        Ok(number) => Ok(number.into()),
        Err(_) => Err(de::Error::custom("a seed is a whole number from 0 to 2^64 - 1")),
    }
}

impl Situation {
    pub(super) fn player(&self, spec: &Spec) -> Result<Player, Error> {
        let mut player = match &self.save {
            Some(save) => spec.resume(save)?.0,
            None => spec.randomizer(0),
        };
        spec.add_setting(&mut player, &self.setting)?;
        Ok(player)
    }

    pub(super) fn model(&self, spec: &Spec) -> Result<Model, Error> {
        Model::of_player(spec.name(), &self.player(spec)?, self.drop.as_deref())
    }
}

impl Request {
    /// With the default options.
    pub fn new(job: Job, situation: Situation) -> Self {
        Self {
            situation,
            job,
            picture: PictureOptions::default(),
            reading: LogOptions::default(),
            recording: AuditOptions::default(),
        }
    }

    /// From JSON.
    pub fn parse(json: &str) -> Result<Self, Error> {
        serde_json::from_str(json).map_err(Error::new)
    }

    pub(super) fn refuse_unused(&self, has_spec: bool) -> Result<(), Error> {
        use Job::{Analyze, Audit, Check, Compare, Describe, Edit, Fit, Identify};
        use Job::{Simulate, Spawn, Sweep, Tune};
        let job = &self.job;
        let Situation { setting, drop, save } = &self.situation;
        if let Sweep { input } = job
            && setting.inputs.contains_key(input)
        {
            return Err(Error::new(format!("{input:?} is swept, so it cannot also be set")));
        }
        let takes_setting = has_spec && !matches!(job, Describe {} | Edit { .. });
        let takes_drop = takes_setting && !matches!(job, Spawn { .. });
        let takes_save =
            takes_drop && !matches!(job, Compare {} | Check {} | Tune { .. } | Fit { .. });
        let takes_order = matches!(job, Analyze { .. } | Simulate { .. } | Compare {});
        let takes_items = takes_order || matches!(job, Sweep { .. });
        let takes_log = matches!(job, Audit {} | Identify {} | Fit { .. });
        let has_log_options =
            self.reading != LogOptions::default() || self.recording != AuditOptions::default();
        let options = [
            ("inputs or exclusions", !setting.is_empty(), takes_setting),
            ("a drop", drop.is_some(), takes_drop),
            ("a state", save.is_some(), takes_save),
            ("items", !self.picture.items.is_empty(), takes_items),
            ("an order", self.picture.order != 1, takes_order),
            ("the options of a log", has_log_options, takes_log),
        ];
        let job = if has_spec { "this job" } else { "with no spec, this job" };
        match options.iter().find(|&&(_, is_given, is_taken)| is_given && !is_taken) {
            Some((option, ..)) => {
                Err(Error::new(format!("{job} makes no use of {option}; leave that out")))
            }
            None => Ok(()),
        }
    }
}
