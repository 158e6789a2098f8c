use crate::Outcome;
use crate::arguments::{PictureArgs, SettingArgs};
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::compare;
use fairdraw_spec::Spec;
use std::path::PathBuf;

/// Put specs side by side, with what differs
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
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self) -> Outcome {
        self.output.spare(&self.specs)?;
        let specs: Vec<Spec> = self.specs.iter().map(Spec::load).collect::<Result<_, _>>()?;
        let (setting, options) = (self.setting.setting(), self.picture.options(&self.output));
        let specs: Vec<&Spec> = specs.iter().collect();
        self.output.show(&watch("comparing", |_| {
            compare(&specs, &setting, self.setting.drop.as_deref(), &options)
        })?)?;
        Ok(true)
    }
}
