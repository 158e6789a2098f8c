use crate::arguments::{JobArgs, PictureArgs};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::{Job, Request};
use std::path::PathBuf;

/// Show what differs between specs, the biggest change first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw compare nes gameboy 7-bag
  fairdraw compare old.toml new.toml --html changes.html")]
pub struct Compare {
    /// Spec files, sheets or presets; the others are compared with the first
    #[arg(num_args = 2.., required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self) -> Ending {
        self.output.spare(&self.specs)?;
        let picture = self.picture.options(&self.output);
        let request = Request { picture, ..self.job.request(Job::Compare {})? };
        self.output.reply(&jobs::run(&request, &self.job.read().subjects(&self.specs)?)?)
    }
}
