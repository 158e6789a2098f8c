use crate::arguments::{SeedArgs, SettingArgs, count};
use crate::{Outcome, files};
use fairdraw_analysis::chosen_drop;
use fairdraw_analysis::report::inert;
use fairdraw_spec::text::printable;
use fairdraw_spec::{Player, Spec};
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
        let saved = self.state.as_ref().filter(|path| path.exists());
        let mut player = self.setting.player(&spec, saved)?;
        let drop = chosen_drop(&player, self.setting.drop.as_deref())?
            .map(|n| player.rule().drops()[n].name.clone());
        if saved.is_none() {
            player = player.sibling(self.seed.seed()?);
        }
        if let Some(path) = &self.state {
            // The save comes first, so that no draw is shown twice, whatever goes wrong.
            let mut ahead = player.clone();
            self.write(&mut ahead, drop.as_deref(), &mut io::sink())?;
            files::save(&ahead, path)?;
        }
        self.write(
            &mut player,
            drop.as_deref(),
            &mut BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        )?;
        Ok(true)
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
