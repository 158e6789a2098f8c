use crate::arguments::ReadArgs;
use crate::{Ending, output};
use fairdraw_spec::DataPack;
use std::path::PathBuf;

/// Print a sheet, a Minecraft data pack or a spec with its includes as one TOML file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw convert loot.xlsx > loot.toml
  fairdraw convert monsters.csv --read pick=each > monsters.toml
  fairdraw convert my-data-pack > loot.toml")]
pub struct Convert {
    /// A sheet (CSV, TSV, xlsx, xls or ods), a data pack's folder, or a spec
    file: PathBuf,
    /// The one tab of a workbook to read, as with --read sheet=NAME
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Print JSON instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

impl Convert {
    pub fn run(mut self) -> Ending {
        self.read.pairs.extend(self.sheet.map(|tab| ("sheet".into(), tab)));
        let spec = if self.file.is_dir() {
            if !self.read.pairs.is_empty() {
                return Err("a data pack has no columns or tabs to name".into());
            }
            let DataPack { spec, left_out } = DataPack::load(&self.file)?;
            for (table, cause) in left_out {
                output::remark(&format!("left out {table}: {cause}"));
            }
            spec
        } else {
            self.read.load(&self.file)?
        };
        spec.readings().for_each(|reading| output::remark(&reading.to_string()));
        output::print_spec(&spec, self.json)?;
        Ok(true)
    }
}
