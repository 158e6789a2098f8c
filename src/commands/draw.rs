use crate::arguments::{SeedArgs, SettingArgs, count};
use crate::files::LockedSave;
use crate::{Ending, output};
use fairdraw::Setting;
use fairdraw_analysis::chosen_drop;
use fairdraw_analysis::log::DropPrinter;
use fairdraw_analysis::report::inert;
use fairdraw_analysis::report::words::and_list;
use fairdraw_spec::text::printable;
use fairdraw_spec::{Error, Player, Spec, describe};
use serde_json::{Value, json};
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
    pub fn run(self) -> Ending {
        let spec = self.setting.read.load(&self.spec)?;
        let setting = self.setting.setting()?;
        let save = self.state.as_deref().map(LockedSave::open).transpose()?;
        let resumed = save.as_ref().map(|save| save.resume(&spec)).transpose()?.flatten();
        let mut player = match resumed {
            Some(player) => player,
            None => spec.randomizer(self.seed.seed()?),
        };
        self.set_up(&spec, &mut player, &setting)?;
        let drop = chosen_drop(&player, self.setting.drop.as_deref())?
            .map(|n| player.rule().drops()[n].name.clone());
        if let Some(save) = save {
            // The save comes first, so that no draw is shown twice, whatever goes wrong.
            let mut ahead = player.clone();
            self.write(&spec, &mut ahead, drop.as_deref(), &mut io::sink())?;
            save.write(&ahead)?;
            say_what_stays(&player, setting);
        }
        self.write(
            &spec,
            &mut player,
            drop.as_deref(),
            &mut BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        )?;
        Ok(true)
    }

    fn set_up(&self, spec: &Spec, player: &mut Player, setting: &Setting) -> Result<(), Error> {
        for item in &self.allowed {
            if setting.excluded.contains(item) {
                return Err(Error::new(format!("{item:?} is both excluded and allowed")));
            }
            spec.set_excluded(player, item, false)?;
        }
        spec.add_setting(player, setting)
    }

    fn write(
        &self,
        spec: &Spec,
        player: &mut Player,
        drop: Option<&str>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let style = match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv,
            _ => Style::Lines,
        };
        let names: Vec<String> = player.items().iter().map(|item| style.item(item)).collect();
        let Punctuation { opening, between, after_each, closing } = style.punctuation();
        let drop = drop.map(|drop| (drop, DropPrinter::new(spec.names())));
        out.write_all(opening)?;
        for number in 0..self.n {
            if number > 0 {
                out.write_all(between)?;
            }
            match drop
                .as_ref()
                .and_then(|(drop, printer)| Some(style.drop(player.roll(drop)?, printer)))
            {
                Some(text) => out.write_all(text.as_bytes())?,
                None => out.write_all(names[player.draw_index()].as_bytes())?,
            }
            out.write_all(after_each)?;
        }
        out.write_all(closing)?;
        out.flush()
    }
}

/// The options of one run last into the next ones, which is easy to forget.
fn say_what_stays(player: &Player, given: Setting) {
    let excluded = &player.rule().setting().excluded;
    if !excluded.is_empty() {
        let items = and_list(excluded.iter().map(|item| format!("{item:?}")));
        output::remark(&format!("note: the save excludes {items}; --allow ITEM lets one back"));
    }
    let inputs = Setting { inputs: given.inputs, ..Setting::default() };
    if !inputs.is_empty() {
        output::remark(&format!(
            "note: the save keeps {} until it is set again",
            describe(&inputs)
        ));
    }
}

#[derive(Clone, Copy)]
enum Style {
    Lines,
    Csv,
    Json,
}

struct Punctuation {
    opening: &'static [u8],
    between: &'static [u8],
    after_each: &'static [u8],
    closing: &'static [u8],
}

impl Style {
    fn punctuation(self) -> Punctuation {
        let lines = Punctuation { opening: b"", between: b"", after_each: b"\n", closing: b"" };
        match self {
            Self::Lines => lines,
            Self::Csv => Punctuation { opening: b"item\n", ..lines },
            Self::Json => {
                Punctuation { opening: b"[", between: b",", after_each: b"", closing: b"]\n" }
            }
        }
    }

    fn item(self, name: &str) -> String {
        match self {
            Self::Lines => printable(name).into(),
            Self::Json => Value::from(name).to_string(),
            Self::Csv => match inert(name) {
                text if text.contains([',', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
                text => text,
            },
        }
    }

    fn drop<'a>(
        self,
        rolls: impl Iterator<Item = (&'a String, u64)>,
        printer: &DropPrinter,
    ) -> String {
        if let Self::Json = self {
            let rolls = rolls.map(|(item, quantity)| json!({ "item": item, "quantity": quantity }));
            return Value::from_iter(rolls).to_string();
        }
        let things = Vec::from_iter(rolls.map(|(item, quantity)| (item.as_str(), quantity)));
        self.item(&printer.line(&things))
    }
}
