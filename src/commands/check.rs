use crate::Outcome;
use crate::arguments::SettingArgs;
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::check;
use fairdraw_spec::Spec;
use std::path::PathBuf;

/// Prove or refute the promises; exit with 1 unless all are proved
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw check loot/*.toml")]
pub struct Check {
    /// Spec files with promises
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn run(self) -> Outcome {
        let specs: Vec<Spec> = self.specs.iter().map(Spec::load).collect::<Result<_, _>>()?;
        let (setting, drop) = (self.setting.setting(), self.setting.drop.as_deref());
        let checks = watch("checking", |progress| {
            specs
                .iter()
                .map(|spec| check(spec, &setting, drop, progress))
                .collect::<Result<Vec<_>, _>>()
        })?;
        self.output.show(&checks)?;
        Ok(checks.iter().all(|check| check.holds))
    }
}
