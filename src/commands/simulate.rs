use crate::arguments::{JobArgs, PictureArgs, SeedArgs, count};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::{Job, Request};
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
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Simulate {
    pub fn run(self) -> Ending {
        self.output.spare([&self.spec])?;
        let subjects = self.job.read().subjects([&self.spec])?;
        let picture = self.picture.options(&self.output);
        let reply = self.seed.using(|seed| {
            let request = self.job.request(Job::Simulate { draws: self.n, seed })?;
            jobs::run(&Request { picture, ..request }, &subjects)
        })?;
        self.output.reply(&reply)
    }
}
