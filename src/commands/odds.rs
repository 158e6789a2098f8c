use crate::Outcome;
use crate::arguments::SettingArgs;
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::odds;
use fairdraw_spec::Spec;
use std::path::PathBuf;

/// Write the drop-rate disclosure for players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw odds banner.toml --markdown
  fairdraw odds boss.toml --drop boss --with level=30 --csv")]
pub struct Odds {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Odds {
    pub fn run(self) -> Outcome {
        self.output.spare([&self.spec])?;
        let spec = Spec::load(&self.spec)?;
        let player = self.setting.player(&spec, None)?;
        self.output.show(&watch("working", |_| {
            odds(spec.name(), &player, self.setting.drop.as_deref())
        })?)?;
        Ok(true)
    }
}
