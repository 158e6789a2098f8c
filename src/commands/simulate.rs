use crate::Outcome;
use crate::arguments::{PictureArgs, SeedArgs, SettingArgs, count};
use crate::output::Output;
use crate::progress::watch;
use fairdraw_spec::Spec;
use std::path::PathBuf;

/// Count the picture from real draws, beside the exact one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw simulate gameboy -n 1e7 --seed 1")]
pub struct Simulate {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    /// How many draws; takes 1e7 and 10_000_000
    #[arg(short, default_value = "1e7", value_parser = count)]
    n: u64,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Simulate {
    pub fn run(self) -> Outcome {
        self.output.spare([&self.spec])?;
        let model = self.setting.model(&Spec::load(&self.spec)?, None)?;
        let (seed, options) = (self.seed.seed()?, self.picture.options(&self.output));
        self.output.show(&watch("simulating", |progress| {
            model.simulate(self.n, seed, &options, progress)
        })?)?;
        Ok(true)
    }
}
