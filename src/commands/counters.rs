use crate::arguments::{SeedArgs, assignment};
use crate::files::LockedSave;
use crate::{Ending, files, output};
use fairdraw::MAIN;
use fairdraw_spec::{Error, Player, Spec};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Print a save's counters as JSON, or set them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw counters banner.toml --state player.json
  fairdraw counters banner.toml --state player.json --set 5=37 --set 5.featured=1")]
pub struct Counters {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    /// The save; with --set, it is made if it does not exist
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
    /// Set a counter of the top table, or TABLE.NAME of another
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, i64)>,
    #[command(flatten)]
    seed: SeedArgs,
}

impl Counters {
    pub fn run(self) -> Ending {
        let spec = Spec::load(&self.spec)?;
        let player =
            if self.set.is_empty() { files::resume(&spec, &self.state)? } else { self.set(&spec)? };
        output::print(&(serde_json::to_string_pretty(&player.counters())? + "\n"))?;
        Ok(true)
    }

    fn set(&self, spec: &Spec) -> Result<Player, Error> {
        let save = LockedSave::open(&self.state)?;
        let mut player = match save.resume(spec)? {
            Some(player) => player,
            None => spec.randomizer(self.seed.seed()?),
        };
        let mut by_table = BTreeMap::<&str, Vec<(&str, i64)>>::new();
        for (path, value) in &self.set {
            let nested = path.split_once('.').filter(|_| player.counter(MAIN, path).is_none());
            let (table, name) = nested.unwrap_or((MAIN, path));
            by_table.entry(table).or_default().push((name, *value));
        }
        by_table.iter().try_for_each(|(table, values)| player.set_counters(table, values))?;
        save.write(&player)?;
        Ok(player)
    }
}
