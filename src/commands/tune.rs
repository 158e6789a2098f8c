use crate::arguments::JobArgs;
use crate::output::Output;
use crate::{Ending, files, jobs};
use fairdraw_analysis::job::Job;
use std::path::PathBuf;

/// Vary numbers to meet goals, and print the tuned spec
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw tune banner.toml --vary tiers.0.ramp.step --goal 'rate(5) = 1.6%'
  fairdraw tune waves.toml --vary items.grunt --goal 'rate(grunt) <= 40%' --write")]
pub struct Tune {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    /// A number to vary, by its keys joined with dots; lists count from 0
    #[arg(long, required = true, num_args = 1.., value_name = "PATH")]
    vary: Vec<String>,
    /// A question, a comparison and a number
    #[arg(long = "goal", required = true, num_args = 1.., value_name = "GOAL")]
    goals: Vec<String>,
    /// If every goal is met, replace the spec file instead of printing it
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Tune {
    pub fn run(self) -> Ending {
        self.output.spare([&self.spec])?;
        let spec = self.job.read().load(&self.spec)?;
        let is_sheet = spec.readings().any(|reading| reading.file == spec.name());
        if self.write && (is_sheet || !self.spec.is_file()) {
            return Err(
                "--write needs a TOML or JSON file; send the output to a new one instead".into()
            );
        }
        let request = self.job.request(Job::Tune { vary: self.vary, goals: self.goals })?;
        let reply = jobs::run(&request, &[jobs::subject(spec)])?;
        match reply.spec() {
            Some(tuned) if self.write && reply.is_yes() => {
                files::replace(&self.spec, tuned)?;
                self.output.show_spec(&reply, "")?;
                Ok(true)
            }
            _ => self.output.reply(&reply),
        }
    }
}
