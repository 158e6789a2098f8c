use crate::arguments::JobArgs;
use crate::output::{self, Output};
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::PathBuf;

/// Write the drop-rate disclosure for players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw odds banner.toml --markdown
  fairdraw odds boss.toml --drop boss --with level=30 --csv
  fairdraw odds game.xlsx --item fang")]
pub struct Odds {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    /// List instead where this item drops, best source first; may be repeated
    #[arg(long = "item", value_name = "X", conflicts_with = "drop")]
    items: Vec<String>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Odds {
    pub fn run(self) -> Ending {
        self.output.spare([&self.spec])?;
        let job =
            if self.items.is_empty() { Job::Odds {} } else { Job::Sources { items: self.items } };
        let reply = jobs::run(&self.job.request(job)?, &self.job.read().subjects([&self.spec])?)?;
        if reply.is_for_players() && !self.output.is_text() {
            reply.readings.iter().for_each(|reading| output::remark(reading));
        }
        self.output.reply(&reply)
    }
}
