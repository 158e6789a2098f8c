use crate::log::LogOptions;
use crate::{AuditOptions, Error, PictureOptions, Situation, Skill};
use fairdraw::Seed;
use serde::{Deserialize, Deserializer, de};

/// One command, with its options. An unknown key is an error, and so is an option of no use to the job.
#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    /// Where the player stands.
    // This comes first, so that the job is left with just the keys that nothing else knows.
    #[serde(flatten)]
    pub situation: Situation,
    /// What to do.
    #[serde(flatten)]
    pub job: Job,
    /// The [`Budget`](crate::Budget) in seconds, if not the usual one.
    pub effort: Option<f64>,
    /// What a picture shows.
    #[serde(default)]
    pub picture: PictureOptions,
    /// Which part of a file is the log.
    #[serde(default)]
    pub reading: LogOptions,
    /// How the log was recorded.
    #[serde(default)]
    pub recording: AuditOptions,
}

/// Named as the commands are. Each has braces, since serde lets a bare variant ignore unknown keys.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "job", rename_all = "lowercase", deny_unknown_fields)]
pub enum Job {
    /// What an editor needs to know of a spec.
    Describe {},
    /// The spec's text with one number changed.
    Edit {
        /// The number's keys, joined by dots.
        path: String,
        /// Its new value, which is written to nine digits.
        value: f64,
    },
    /// The true rate of each row of some tables and drops.
    Rates {
        /// The keys of each in the spec. The top table has none.
        paths: Vec<Vec<String>>,
    },
    /// Answers questions.
    Ask {
        /// Such as `rate(I)`.
        questions: Vec<String>,
    },
    /// The whole picture.
    Analyze {
        /// Those to try a level with, if not the typical ones.
        players: Option<Vec<Skill>>,
    },
    /// What each value of an input buys.
    Sweep {
        /// The input's name.
        input: String,
        /// Those to try a level with, if not the typical ones.
        players: Option<Vec<Skill>>,
    },
    /// The picture, counted from real draws.
    Simulate {
        /// How many.
        draws: u64,
        /// It fixes them.
        #[serde(deserialize_with = "seed_from_text")]
        seed: Seed,
    },
    /// All the specs side by side.
    Compare {},
    /// Proves or refutes the promises. A second spec is the one whose saves must lose nothing.
    Check {},
    /// Varies numbers to meet goals.
    Tune {
        /// Each number's keys, joined by dots.
        vary: Vec<String>,
        /// Such as `rate(5) = 1.6%`.
        goals: Vec<String>,
    },
    /// The disclosure for players.
    Odds {},
    /// Where some items drop, best source first.
    Sources {
        /// Items, tables or tags.
        items: Vec<String>,
    },
    /// A level's timeline when nobody hits anything.
    Spawn {
        /// It fixes the level.
        #[serde(deserialize_with = "seed_from_text")]
        seed: Seed,
    },
    /// Could the subject have made the log?
    Audit {},
    /// Which of the subjects made the log? With none, the presets and plain models are tried.
    Identify {
        /// Whether those are tried beside the subjects too.
        #[serde(default)]
        and_usual: bool,
    },
    /// Estimates a spec's numbers from the log, or with no spec, a plain model.
    Fit {
        /// Each number's keys, joined by dots.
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

impl Request {
    /// With the default options.
    pub fn new(job: Job, situation: Situation) -> Self {
        Self {
            situation,
            job,
            effort: None,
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
        use Job::{Simulate, Sources, Spawn, Sweep, Tune};
        let job = &self.job;
        let Situation { setting, drop, save } = &self.situation;
        if let Sweep { input, .. } = job
            && setting.inputs.contains_key(input)
        {
            return Err(Error::new(format!("{input:?} is swept, so it cannot also be set")));
        }
        let takes_setting = has_spec && !matches!(job, Describe {} | Edit { .. });
        let is_played = matches!(job, Spawn { .. });
        let takes_drop = takes_setting && !is_played && !matches!(job, Sources { .. });
        let takes_save = takes_setting
            && !is_played
            && !matches!(job, Compare {} | Check {} | Tune { .. } | Fit { .. });
        let takes_order = matches!(job, Analyze { .. } | Simulate { .. } | Compare {});
        let takes_items = takes_order || matches!(job, Sweep { .. });
        let takes_effort = !matches!(job, Describe {} | Edit { .. } | Spawn { .. });
        let takes_log = matches!(job, Audit {} | Identify { .. } | Fit { .. });
        let has_log_options =
            self.reading != LogOptions::default() || self.recording != AuditOptions::default();
        let options = [
            ("inputs or exclusions", !setting.is_empty(), takes_setting),
            ("a drop", drop.is_some(), takes_drop),
            ("a state", save.is_some(), takes_save),
            ("an effort", self.effort.is_some(), takes_effort),
            ("items", !self.picture.items.is_empty(), takes_items),
            ("an order", self.picture.order != 1, takes_order),
            ("the full text", self.picture.full, takes_order),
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
