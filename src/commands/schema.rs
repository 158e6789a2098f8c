use crate::{Ending, output};
use fairdraw_analysis::results_schema;
use fairdraw_spec::json_schema;

/// Print the JSON Schema of specs, for editors
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw schema > fairdraw.schema.json")]
pub struct Schema {
    /// Print the schema of the reports that --json prints instead
    #[arg(long)]
    results: bool,
}

impl Schema {
    pub fn run(self) -> Ending {
        let schema = if self.results { results_schema() } else { json_schema() };
        output::print(&format!("{schema:#}\n"))?;
        Ok(true)
    }
}
