use crate::{Ending, output};
use fairdraw::presets::Preset;
use fairdraw_spec::Spec;
use serde_json::{Value, json};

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
    pub fn run(self) -> Ending {
        let mut entries = Vec::new();
        let mut lines = String::new();
        for &Preset { name, about, .. } in Preset::ALL {
            entries
                .push(json!({ "name": name, "about": about, "spec": Spec::preset(name)?.text() }));
            lines += &format!("{name:15}{about}\n");
        }
        output::print(&if self.json { format!("{:#}\n", Value::from(entries)) } else { lines })?;
        Ok(true)
    }
}
