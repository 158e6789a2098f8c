use crate::arguments::{JobArgs, LogArgs};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::{Path, PathBuf};

/// Which randomizer produced this log? Exit with 1 if none fits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw identify games.csv --by game
  fairdraw identify pulls.csv old.toml new.toml")]
pub struct Identify {
    /// A log file, - for standard input, or the draws themselves
    log: Option<String>,
    /// The candidates; by default, the presets and plain models fitted to the log
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    reading: LogArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Identify {
    pub fn run(mut self) -> Ending {
        // Beside --seen, there is no log, and the first argument is a spec.
        if self.reading.is_seen() {
            self.specs.splice(..0, self.log.take().map(Into::into));
        }
        self.output.spare(
            self.specs.iter().map(PathBuf::as_path).chain(self.log.as_deref().map(Path::new)),
        )?;
        let request = self.reading.added_to(self.job.request(Job::Identify { and_usual: false })?);
        self.output.reply(&jobs::run_on_log(
            &request,
            &self.job.read().subjects(&self.specs)?,
            self.reading.given(self.log.as_deref())?,
        )?)
    }
}
