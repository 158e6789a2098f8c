use crate::arguments::{JobArgs, PictureArgs, share};
use crate::output::Output;
use crate::{Ending, jobs};
use fairdraw_analysis::Skill;
use fairdraw_analysis::job::Job;
use std::path::PathBuf;

/// What a player will notice: waits, worth, scores, bias and droughts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw analyze gameboy --order 2
  fairdraw analyze banner.toml --item 5 --state player.json --html report.html
  fairdraw analyze boss.toml --sweep luck")]
pub struct Analyze {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    #[command(flatten)]
    picture: PictureArgs,
    /// Start from this save
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Show instead what each value of this input buys
    #[arg(long, value_name = "INPUT", conflicts_with_all = ["order", "full"])]
    sweep: Option<String>,
    /// For a spawner: a simulated player's time for each try, in milliseconds
    #[arg(long, value_name = "MS")]
    reaction: Option<u64>,
    /// For a spawner: the share of that player's tries that land, such as 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    accuracy: Option<f64>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: Output,
}

impl Analyze {
    pub fn run(self) -> Ending {
        self.output.spare(self.state.iter().chain([&self.spec]))?;
        let players = self.skill().map(|skill| vec![skill]);
        let mut request = self.job.request(match &self.sweep {
            Some(input) => Job::Sweep { input: input.clone(), players },
            None => Job::Analyze { players },
        })?;
        request.picture = self.picture.options(&self.output);
        self.output.reply(&jobs::run_from_save(
            request,
            &self.job.read().subjects([&self.spec])?,
            self.state.as_deref(),
        )?)
    }

    fn skill(&self) -> Option<Skill> {
        let usual = Skill::ORDINARY;
        (self.reaction.is_some() || self.accuracy.is_some()).then(|| Skill {
            reaction_ms: self.reaction.unwrap_or(usual.reaction_ms),
            accuracy: self.accuracy.unwrap_or(usual.accuracy),
        })
    }
}
