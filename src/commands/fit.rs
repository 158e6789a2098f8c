use crate::Outcome;
use crate::arguments::{LogArgs, SettingArgs};
use crate::output::Output;
use crate::progress::watch;
use fairdraw_analysis::log::Expect;
use fairdraw_analysis::{expected_names, fit, fit_numbers};
use fairdraw_spec::Spec;
use std::path::{Path, PathBuf};

/// Print a spec estimated from a log
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw fit rolls.txt > die.toml
  fairdraw fit pulls.csv --by account --spec banner.toml --vary tiers.0.chance tiers.0.ramp.from")]
pub struct Fit {
    /// A log file, - for standard input, or the draws themselves
    log: String,
    /// The spec whose numbers to fit; without it, weights, a Markov chain or a bag
    #[arg(long, requires = "vary")]
    spec: Option<PathBuf>,
    /// A number to fit, by its keys joined with dots; lists count from 0
    #[arg(long, requires = "spec", num_args = 1.., value_name = "PATH")]
    vary: Vec<String>,
    #[command(flatten)]
    reading: LogArgs,
    #[command(flatten)]
    setting: SettingArgs,
    #[command(flatten)]
    output: Output,
}

impl Fit {
    pub fn run(self) -> Outcome {
        self.output.spare(self.spec.as_deref().into_iter().chain([Path::new(&self.log)]))?;
        if self.spec.is_none() {
            self.setting.refuse_all()?;
        }
        let (spec, pieces) = (self.spec.as_ref().map(Spec::load).transpose()?, expected_names(&[]));
        let expect =
            spec.as_ref().map_or(Expect::Perhaps(&pieces), |spec| Expect::Only(spec.names()));
        let log = watch("reading", |progress| self.reading.read(&self.log, expect, progress))?;
        let (setting, options) =
            ((&self.setting.setting(), self.setting.drop.as_deref()), self.reading.options());
        let fitted = watch("fitting", |progress| match &spec {
            Some(spec) => fit_numbers(spec, &self.vary, &log, setting, options, progress),
            None => fit(&log, options, progress),
        })?;
        self.output.show_spec(&fitted, &fitted.spec)?;
        Ok(true)
    }
}
