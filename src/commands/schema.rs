use crate::{Outcome, output};

/// Print the JSON Schema of specs, for editors
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw schema > fairdraw.schema.json")]
pub struct Schema {}

impl Schema {
    pub fn run(self) -> Outcome {
        output::print(&format!("{:#}\n", fairdraw_spec::json_schema()))?;
        Ok(true)
    }
}
