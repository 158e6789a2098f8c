use crate::arguments::{JobArgs, LogArgs};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::{Path, PathBuf};

/// Print a spec estimated from a log
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw fit rolls.txt > die.toml
  fairdraw fit pulls.csv --by account --spec banner.toml --vary tiers.0.chance tiers.0.ramp.from")]
pub struct Fit {
    /// A log file, - for standard input, or the draws themselves
    log: Option<String>,
    /// The spec whose numbers to fit; without it, weights, a Markov chain or a bag
    #[arg(long, requires = "vary")]
    spec: Option<PathBuf>,
    /// A number to fit, by its keys joined with dots; lists count from 0
    #[arg(long, requires = "spec", num_args = 1.., value_name = "PATH")]
    vary: Vec<String>,
    #[command(flatten)]
    reading: LogArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Fit {
    pub fn run(self) -> Ending {
        self.output
            .spare(self.spec.as_deref().into_iter().chain(self.log.as_deref().map(Path::new)))?;
        let request = self.reading.added_to(self.job.request(Job::Fit { vary: self.vary })?);
        self.output.reply(&jobs::run_on_log(
            &request,
            &self.job.read().subjects(&self.spec)?,
            self.reading.given(self.log.as_deref())?,
        )?)
    }
}
