use crate::{Ending, output};
use fairdraw_spec::Spec;

/// Print a preset as a spec to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw show tgm2 > mine.toml")]
pub struct Show {
    /// A name from `fairdraw presets`
    preset: String,
    /// Print JSON instead of TOML
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn run(self) -> Ending {
        let spec = Spec::preset(&self.preset)?;
        output::print_spec(&spec, self.json)?;
        Ok(true)
    }
}
