use crate::{Outcome, output};
use fairdraw::presets::Preset;
use fairdraw_spec::Spec;

/// List the built-in randomizers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw presets
  fairdraw show tgm2")]
pub struct Presets {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Presets {
    pub fn run(self) -> Outcome {
        let entry = |preset: &Preset| serde_json::json!({ "name": preset.name, "about": preset.about, "spec": Spec::preset(preset.name).ok().map(|spec| spec.text().to_owned()) });
        output::print(&match self.json {
            true => format!("{:#}\n", serde_json::Value::from_iter(Preset::ALL.iter().map(entry))),
            false => Preset::ALL
                .iter()
                .map(|preset| format!("{:15}{}\n", preset.name, preset.about))
                .collect(),
        })?;
        Ok(true)
    }
}
