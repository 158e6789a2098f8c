use crate::arguments::{JobArgs, LogArgs};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::{Path, PathBuf};

/// Could this spec have produced this log? Exit with 1 if not
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw audit d6 rolls.txt
  fairdraw audit 1/512 --seen '0 of 900'
  fairdraw audit nes games.csv --by game
  fairdraw audit banner.toml pulls.json --where uigf_gacha_type=301
  fairdraw audit 7-bag IJLOSTZTTT")]
pub struct Audit {
    /// A spec file, a sheet, a preset, dice such as d6, or a chance such as 5%
    spec: PathBuf,
    /// A log file, - for standard input, or the draws themselves
    log: Option<String>,
    #[command(flatten)]
    reading: LogArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Audit {
    pub fn run(self) -> Ending {
        self.output.spare([&*self.spec].into_iter().chain(self.log.as_deref().map(Path::new)))?;
        let request = self.reading.added_to(self.job.request(Job::Audit {})?);
        self.output.reply(&jobs::run_on_log(
            &request,
            &self.job.read().subjects([&self.spec])?,
            self.reading.given(self.log.as_deref())?,
        )?)
    }
}
