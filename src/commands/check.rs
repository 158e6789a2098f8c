use crate::Outcome;
use crate::arguments::SettingArgs;
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::{check, check_saves};
use fairdraw_spec::Spec;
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
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn run(self) -> Outcome {
        self.output.spare(self.specs.iter().chain(&self.saves_from))?;
        let specs: Vec<Spec> = self.specs.iter().map(Spec::load).collect::<Result<_, _>>()?;
        let (setting, drop) = (self.setting.setting(), self.setting.drop.as_deref());
        let old = self.saves_from.as_ref().map(Spec::load).transpose()?;
        let checks = watch("checking", |progress| {
            let whole = |spec: &Spec| {
                let promises = check(spec, &setting, drop, progress)?;
                match &old {
                    Some(old) => Ok(promises.and_saves(check_saves(old, spec, progress)?)),
                    None => Ok(promises),
                }
            };
            specs.iter().map(whole).collect::<Result<Vec<_>, fairdraw_spec::Error>>()
        })?;
        self.output.show(&checks)?;
        Ok(checks.iter().all(|check| check.holds))
    }
}
