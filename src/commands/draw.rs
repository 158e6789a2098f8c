use crate::arguments::{SeedArgs, SettingArgs, count};
use crate::files::LockedSave;
use crate::{Outcome, output};
use fairdraw::Setting;
use fairdraw_analysis::chosen_drop;
use fairdraw_analysis::report::inert;
use fairdraw_analysis::report::words::and_list;
use fairdraw_spec::text::printable;
use fairdraw_spec::{Error, Player, Spec, describe};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

/// Print draws, one a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw draw 7-bag -n 14 --seed 42
  fairdraw draw banner.toml -n 10 --state player.json
  fairdraw draw boss.toml --drop boss --with luck=20")]
pub struct Draw {
    /// A spec file, a sheet or a preset
    spec: PathBuf,
    /// How many; takes 1e7 and 10_000_000
    #[arg(short, default_value = "1", value_parser = count)]
    n: u64,
    #[command(flatten)]
    seed: SeedArgs,
    /// Resume from this file if it exists, and save to it
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Let back an item that the save excludes
    #[arg(long = "allow", value_name = "ITEM", requires = "state")]
    allowed: Vec<String>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    /// Print a CSV column, safe to open in a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    setting: SettingArgs,
}

impl Draw {
    pub fn run(self) -> Outcome {
        let spec = Spec::load(&self.spec)?;
        let save = self.state.as_deref().map(LockedSave::open).transpose()?;
        let resumed = save.as_ref().map(|save| save.resume(&spec)).transpose()?.flatten();
        let mut player = match resumed {
            Some(player) => player,
            None => spec.randomizer(self.seed.seed()?),
        };
        self.set_up(&spec, &mut player)?;
        let drop = chosen_drop(&player, self.setting.drop.as_deref())?
            .map(|n| player.rule().drops()[n].name.clone());
        if let Some(save) = save {
            // The save comes first, so that no draw is shown twice, whatever goes wrong.
            let mut ahead = player.clone();
            self.write(&mut ahead, drop.as_deref(), &mut io::sink())?;
            save.write(&ahead)?;
            self.say_what_stays(&player);
        }
        self.write(
            &mut player,
            drop.as_deref(),
            &mut BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        )?;
        Ok(true)
    }

    fn set_up(&self, spec: &Spec, player: &mut Player) -> Result<(), Error> {
        let setting = self.setting.setting();
        for item in &self.allowed {
            if setting.excluded.contains(item) {
                return Err(Error::new(format!("{item:?} is both excluded and allowed")));
            }
            spec.set_excluded(player, item, false)?;
        }
        spec.add_setting(player, &setting)
    }

    /// The options of one run last into the next ones, which is easy to forget.
    fn say_what_stays(&self, player: &Player) {
        let excluded = &player.rule().setting().excluded;
        if !excluded.is_empty() {
            let items = and_list(excluded.iter().map(|item| format!("{item:?}")));
            output::remark(&format!("note: the save excludes {items}; --allow ITEM lets one back"));
        }
        let inputs = Setting { inputs: self.setting.setting().inputs, ..Setting::default() };
        if !inputs.is_empty() {
            output::remark(&format!(
                "note: the save keeps {} until it is set again",
                describe(&inputs)
            ));
        }
    }

    fn write(
        &self,
        player: &mut Player,
        drop: Option<&str>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let field = |text: &str| match inert(text) {
            text if text.contains([',', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
            text => text,
        };
        let line = |text: &str| if self.csv { field(text) } else { printable(text).into() };
        let name = |item: &String| {
            if self.json { serde_json::Value::from(&item[..]).to_string() } else { line(item) }
        };
        let names: Vec<String> = player.items().iter().map(name).collect();
        let (between, end) = if self.json { (",", "") } else { ("", "\n") };
        out.write_all(if self.json {
            b"["
        } else if self.csv {
            b"item\n"
        } else {
            b""
        })?;
        for number in 0..self.n {
            out.write_all(if number > 0 { between } else { "" }.as_bytes())?;
            match drop.and_then(|drop| Some(player.roll(drop)?.collect::<Vec<_>>())) {
                None => out.write_all(names[player.draw_index()].as_bytes())?,
                Some(rolls) if self.json => {
                    let roll = |&(item, quantity): &(&String, u64)| serde_json::json!({ "item": item, "quantity": quantity });
                    write!(out, "{}", serde_json::Value::from_iter(rolls.iter().map(roll)))?;
                }
                Some(rolls) => {
                    let roll = |&(item, n): &(&String, u64)| {
                        if n == 1 { item.clone() } else { format!("{item} x{n}") }
                    };
                    out.write_all(
                        line(&rolls.iter().map(roll).collect::<Vec<_>>().join(", ")).as_bytes(),
                    )?;
                }
            }
            out.write_all(end.as_bytes())?;
        }
        out.write_all(if self.json { b"]\n" } else { b"" })?;
        out.flush()
    }
}
