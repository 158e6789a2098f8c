use crate::{Ending, output};
use fairdraw_spec::Spec;
use std::path::PathBuf;

/// Print a sheet of weights as TOML, or a spec with all that it includes as one file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw convert loot.xlsx > loot.toml")]
pub struct Convert {
    /// A CSV, TSV or xlsx file with columns of items, weights or chances, and optionally tables;
    /// or a spec
    file: PathBuf,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Print JSON instead
    #[arg(long)]
    json: bool,
}

impl Convert {
    pub fn run(self) -> Ending {
        let is_spec =
            self.file.extension().is_some_and(|ending| ending == "toml" || ending == "json");
        if is_spec && self.sheet.is_some() {
            return Err("--sheet is for a workbook".into());
        }
        let spec = if is_spec {
            Spec::load(&self.file)
        } else {
            Spec::load_sheet(&self.file, self.sheet.as_deref())
        }?;
        output::print_spec(&spec, self.json)?;
        Ok(true)
    }
}
