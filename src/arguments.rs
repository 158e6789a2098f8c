//! The options that several commands share.

use crate::{jobs, output};
use clap::Args;
use fairdraw::{Ratio, Seed, Setting};
use fairdraw_analysis::job::{Job, Request, Subject};
use fairdraw_analysis::log::LogOptions;
use fairdraw_analysis::{AuditOptions, PictureOptions, Situation};
use fairdraw_spec::{Error, ReadOptions, Spec, is_sheet_file};
use std::path::Path;

#[derive(Args)]
#[command(next_help_heading = "The spec")]
pub struct ReadArgs {
    /// Settle what a sheet leaves open: pick=one, pick=each, sheet=TAB, or a column for item, weight,
    /// chance, table, quantity, min, max, rolls, when, tags or ignore
    #[arg(long = "read", value_name = "KEY=VALUE", value_parser = pair)]
    pub pairs: Vec<(String, String)>,
}

impl ReadArgs {
    pub fn load(&self, spec: &Path) -> Result<Spec, Error> {
        let pairs = self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let in_option = |error: Error| Error::new(format!("--read: {}", error.message));
        Spec::load_with(spec, &ReadOptions::from_pairs(pairs).map_err(in_option)?)
    }

    /// Where only some of the specs are sheets, the options are for those.
    pub fn subjects(
        &self,
        specs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Vec<Subject>, Error> {
        let paths = Vec::from_iter(specs);
        let has_sheet = paths.iter().any(|path| is_sheet_file(path.as_ref()));
        let load = |path: &Path| {
            if has_sheet && !is_sheet_file(path) { Spec::load(path) } else { self.load(path) }
        };
        paths.iter().map(|path| load(path.as_ref()).map(jobs::subject)).collect()
    }
}

/// What the game would have set.
#[derive(Args)]
#[command(next_help_heading = "The spec")]
pub struct SettingArgs {
    /// Set an input
    #[arg(long = "with", value_name = "INPUT=VALUE", value_parser = assignment)]
    inputs: Vec<(String, i64)>,
    /// Make an item count as 0
    #[arg(long = "exclude", value_name = "ITEM")]
    excluded: Vec<String>,
    /// Take one of the spec's drops as the unit, instead of a draw
    #[arg(long, value_name = "NAME")]
    pub drop: Option<String>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl SettingArgs {
    pub fn setting(&self) -> Result<Setting, Error> {
        let mut setting =
            Setting { excluded: self.excluded.iter().cloned().collect(), ..Setting::default() };
        for (name, value) in &self.inputs {
            if setting.inputs.insert(name.clone(), *value).is_some_and(|earlier| earlier != *value)
            {
                return Err(Error::new(format!("--with sets {name:?} twice; keep one value")));
            }
        }
        Ok(setting)
    }

    /// For a command that plays a level.
    pub fn refuse_drop(&self) -> Result<(), Error> {
        match self.drop {
            Some(_) => Err(Error::new("a level is made of draws, so --drop does not apply")),
            None => Ok(()),
        }
    }

    /// A request for `job` under these.
    pub fn request(&self, job: Job) -> Result<Request, Error> {
        Ok(Request::new(
            job,
            Situation { setting: self.setting()?, drop: self.drop.clone(), save: None },
        ))
    }
}

/// What every analysis takes.
#[derive(Args)]
pub struct JobArgs {
    /// Roughly how long to try for each exact answer, and to simulate past that [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    effort: Option<f64>,
    #[command(flatten)]
    setting: SettingArgs,
}

impl JobArgs {
    pub fn read(&self) -> &ReadArgs {
        &self.setting.read
    }

    pub fn request(&self, job: Job) -> Result<Request, Error> {
        Ok(Request { effort: self.effort, ..self.setting.request(job)? })
    }
}

#[derive(Args)]
pub struct SeedArgs {
    /// A whole number that fixes the draws. Without it, one is picked and printed on stderr
    #[arg(long)]
    seed: Option<u64>,
    /// Use this named stream of the seed
    #[arg(long, value_name = "NAME")]
    stream: Option<String>,
}

impl SeedArgs {
    pub fn seed(&self) -> Result<Seed, Error> {
        self.using(Ok)
    }

    /// Does `work` with the seed. One that was picked is printed only if the work succeeds.
    pub fn using<T>(&self, work: impl FnOnce(Seed) -> Result<T, Error>) -> Result<T, Error> {
        let number = self.seed.map_or_else(getrandom::u64, Ok).map_err(Error::new)?;
        let seed = Seed::from(number);
        let result = work(self.stream.as_ref().map_or(seed, |name| seed.stream(name)))?;
        if self.seed.is_none() {
            output::remark(&format!("seed: {number}"));
        }
        Ok(result)
    }
}

#[derive(Args)]
pub struct PictureArgs {
    /// Show this item, table or set (such as 'S|Z') in detail; may be repeated
    #[arg(long = "item", value_name = "X")]
    pub items: Vec<String>,
    /// How many past draws the table of transitions looks at
    #[arg(long, value_name = "K", default_value_t = 1)]
    order: usize,
    /// Print every table, as the other formats do
    #[arg(long)]
    full: bool,
}

impl PictureArgs {
    pub fn options(&self, output: &output::Output) -> PictureOptions {
        PictureOptions {
            items: self.items.clone(),
            order: self.order,
            full: self.full,
            curves: output.html.is_some(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "The log")]
pub struct LogArgs {
    /// In place of a log: how many came in how many tries, such as "0 of 900" or "3 hilt in 900"
    #[arg(long, value_name = "K of N")]
    #[arg(conflicts_with_all = ["columns", "by", "count", "tries", "sheet", "filters", "reverse", "no_reverse"])]
    seen: Option<String>,
    /// The column of draws, by header or by number; repeat it if a row holds several
    #[arg(long = "column", value_name = "NAME")]
    columns: Vec<String>,
    /// The column that tells games or players apart, if its header does not; or none
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// The column that says how many came, if its header does not; or none
    #[arg(long, value_name = "NAME")]
    count: Option<String>,
    /// The column that counts the tries, such as a kill count, if its header does not; or none
    #[arg(long, value_name = "NAME")]
    tries: Option<String>,
    /// The sheet of a workbook, or the list in a JSON file
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Keep only these rows; join several values with |
    #[arg(long = "where", value_name = "NAME=VALUE")]
    filters: Vec<String>,
    /// The file lists the newest draw first
    #[arg(long)]
    reverse: bool,
    /// It lists the oldest first, whatever its dates suggest
    #[arg(long, conflicts_with = "reverse")]
    no_reverse: bool,
    /// Each run starts where the spec does, rather than at an unknown moment
    #[arg(long)]
    fresh: bool,
    /// The share of draws that were missed or mistyped, such as 0.5%
    #[arg(long, value_name = "RATE", value_parser = share)]
    slips: Option<f64>,
}

/// Where a command's log is.
pub enum GivenLog<'a> {
    /// A path, `-` for standard input, or the draws themselves.
    Named(&'a str),
    Seen(&'a str),
}

impl LogArgs {
    pub fn is_seen(&self) -> bool {
        self.seen.is_some()
    }

    /// `log` is the command's own argument.
    pub fn given<'a>(&'a self, log: Option<&'a str>) -> Result<GivenLog<'a>, Error> {
        match (log, &self.seen) {
            (Some(log), None) => Ok(GivenLog::Named(log)),
            (None, Some(seen)) => Ok(GivenLog::Seen(seen)),
            (None, None) => {
                Err(Error::new("give a log, or say what came with --seen \"3 of 900\""))
            }
            (Some(_), Some(_)) => {
                Err(Error::new("--seen stands in for a log, so give only one of them"))
            }
        }
    }

    /// `request`, with these options.
    pub fn added_to(&self, request: Request) -> Request {
        let reading = LogOptions {
            columns: self.columns.clone(),
            count: self.count.clone(),
            tries: self.tries.clone(),
            no_reverse: self.no_reverse,
            by: self.by.clone(),
            sheet: self.sheet.clone(),
            filters: self.filters.clone(),
            reverse: self.reverse,
        };
        let recording = AuditOptions { fresh: self.fresh, slips: self.slips };
        Request { reading, recording, ..request }
    }
}

/// Takes 1000, 1e7 and 10_000_000.
pub fn count(text: &str) -> Result<u64, String> {
    let number =
        text.replace(['_', ','], "").parse::<Ratio>().ok().and_then(|ratio| ratio.to_i64());
    number
        .and_then(|number| number.try_into().ok())
        .ok_or("expected a whole number, such as 1000 or 1e7".into())
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| "expected a number of seconds, such as 10 or 0.5".into())
}

/// Takes 5%, 0.05 and 1/20.
pub fn share(text: &str) -> Result<f64, String> {
    let share = text.parse::<Ratio>().ok().map(|ratio| ratio.to_f64());
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a share, such as 5%".into())
}

fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) =
        text.split_once('=').ok_or("expected a key, = and a value, such as pick=each")?;
    Ok((key.trim().to_lowercase(), value.trim().into()))
}

pub fn assignment(text: &str) -> Result<(String, i64), String> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(name, value)| Some((name.trim().into(), value.trim().parse().ok()?)));
    pair.ok_or("expected a name, = and a whole number".into())
}
