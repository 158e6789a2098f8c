use crate::Outcome;
use crate::arguments::{PictureArgs, SettingArgs, share};
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::{Balance, Model, Skill, refuse_fixed, sweep};
use fairdraw_spec::Spec;
use std::path::PathBuf;

/// The whole picture: rates and bias, droughts, streaks, what follows what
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
    #[arg(long, value_name = "INPUT", conflicts_with_all = ["order", "reaction", "accuracy"])]
    sweep: Option<String>,
    /// For a spawner: a simulated player's time for each try, in milliseconds
    #[arg(long, value_name = "MS")]
    reaction: Option<u64>,
    /// For a spawner: the share of that player's tries that land, such as 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    accuracy: Option<f64>,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Analyze {
    pub fn run(self) -> Outcome {
        self.output.spare(self.state.iter().chain([&self.spec]))?;
        let spec = Spec::load(&self.spec)?;
        let (player, drop) =
            (self.setting.player(&spec, self.state.as_ref())?, self.setting.drop.as_deref());
        if let Some(input) = &self.sweep {
            refuse_fixed(input, &self.setting.setting())?;
            self.output.show(&watch("analysing", |_| {
                sweep(&spec, &player, drop, input, &self.picture.items)
            })?)?;
            return Ok(true);
        }
        let usual = Skill::TYPICAL[1];
        let given = Skill {
            reaction_ms: self.reaction.unwrap_or(usual.reaction_ms),
            accuracy: self.accuracy.unwrap_or(usual.accuracy),
        };
        let has_skill = self.reaction.is_some() || self.accuracy.is_some();
        let picture = watch("analysing", |_| {
            let mut picture = Model::of_player(spec.name(), &player, drop)?
                .analyze(&self.picture.options(&self.output))?;
            if spec.has_spawner() || has_skill {
                let skills = if has_skill { &[given][..] } else { &Skill::TYPICAL };
                picture.level = Some(Balance::of(&spec.level(player.rule())?, skills)?);
            }
            Ok::<_, fairdraw_spec::Error>(picture)
        })?;
        self.output.show(&picture)?;
        Ok(true)
    }
}
