use crate::Outcome;
use crate::arguments::{SeedArgs, SettingArgs};
use crate::output::Output;
use fairdraw_analysis::Timeline;

use fairdraw_spec::Spec;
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
    pub fn run(self) -> Outcome {
        self.output.spare([&self.spec])?;
        self.setting.refuse_drop()?;
        let spec = Spec::load(&self.spec)?;
        let level = spec.level(&spec.tree_for(&self.setting.setting())?)?;
        self.output.show(&Timeline::of(&level, self.seed.seed()?)?)?;
        Ok(true)
    }
}
