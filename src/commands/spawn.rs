use crate::arguments::{SeedArgs, SettingArgs};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::Job;
use std::path::PathBuf;

/// Print a level's timeline when nobody hits anything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw spawn whack.toml --seed 1")]
pub struct Spawn {
    /// A spec with a [spawner]
    spec: PathBuf,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Spawn {
    pub fn run(self) -> Ending {
        self.output.spare([&self.spec])?;
        let subjects = self.setting.read.subjects([&self.spec])?;
        let spawn = |seed| jobs::run(&self.setting.request(Job::Spawn { seed })?, &subjects);
        self.output.reply(&self.seed.using(spawn)?)
    }
}
