use crate::Outcome;
use crate::arguments::{LogArgs, SettingArgs};
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::log::Expect;
use fairdraw_analysis::{expected_names, identify};
use fairdraw_spec::Spec;
use std::path::{Path, PathBuf};

/// Which randomizer produced this log? Exit with 1 if none fits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw identify games.csv --by game
  fairdraw identify pulls.csv old.toml new.toml")]
pub struct Identify {
    /// A log file, - for standard input, or the draws themselves
    log: String,
    /// The candidates; by default, the presets and plain models fitted to the log
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    reading: LogArgs,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Identify {
    pub fn run(self) -> Outcome {
        self.output.spare(self.specs.iter().map(PathBuf::as_path).chain([Path::new(&self.log)]))?;
        if self.specs.is_empty() {
            self.setting.refuse_all()?;
        }
        let model = |path: &PathBuf| self.setting.model(&Spec::load(path)?, None).map(Into::into);
        let models: Vec<_> = self.specs.iter().map(model).collect::<Result<_, _>>()?;
        let names = expected_names(&models);
        let expect = if models.is_empty() { Expect::Perhaps(&names) } else { Expect::Only(&names) };
        let log = watch("reading", |progress| self.reading.read(&self.log, expect, progress))?;
        let found =
            watch("weighing", |progress| identify(&log, models, self.reading.options(), progress))?;
        self.output.show(&found)?;
        Ok(found.fits)
    }
}
