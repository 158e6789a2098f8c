use crate::arguments::JobArgs;
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::job::{Content, Job};
use std::path::PathBuf;

/// Prove or refute the promises; exit with 1 unless all are proved
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw check loot/*.toml
  fairdraw check banner.toml --saves-from released/banner.toml")]
pub struct Check {
    /// Spec files with promises
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// Also prove that no save made under this older spec loses a pity count or a counter
    #[arg(long, value_name = "SPEC")]
    saves_from: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn run(self) -> Ending {
        self.output.spare(self.specs.iter().chain(&self.saves_from))?;
        let request = self.job.request(Job::Check {})?;
        let old = self.job.read().subjects(&self.saves_from)?;
        let mut checks = Vec::new();
        for spec in self.job.read().subjects(&self.specs)? {
            let reply = jobs::run(&request, &[&[spec], &old[..]].concat())?;
            reply.readings.iter().for_each(|reading| crate::output::remark(reading));
            let Content::Check(check) = reply.content else {
                unreachable!("a check replies with a check")
            };
            checks.push(check);
        }
        self.output.show(&checks)?;
        Ok(checks.iter().all(|check| check.holds))
    }
}
