use crate::arguments::JobArgs;
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::PathBuf;

/// Write the drop-rate disclosure for players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw odds banner.toml --markdown
  fairdraw odds boss.toml --drop boss --with level=30 --csv")]
pub struct Odds {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Odds {
    pub fn run(self) -> Ending {
        self.output.spare([&self.spec])?;
        let request = self.job.request(Job::Odds {})?;
        self.output.reply(&jobs::run(&request, &self.job.read().subjects([&self.spec])?)?)
    }
}
