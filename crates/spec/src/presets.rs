//! The presets, as specs.

use crate::build::Context;
use crate::keys::keys;
use crate::text::advice;
use fairdraw::presets::{Piece, Preset, Recipe};
use fairdraw::{Error, Step, Table};
use serde_json::{Value, json};

keys! {
    /// A built-in randomizer.
    pub struct PresetKeys {
        /// A name from `fairdraw presets`.
        pub preset: String,
    }
}

impl PresetKeys {
    pub(crate) fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let table = find(&self.preset)?.table::<String>();
        for piece in table.items() {
            context.entry(piece.clone());
            if context.excludes(piece) {
                return Err(Error::at(
                    "preset",
                    "this game's rule has no way to leave a piece out",
                ));
            }
        }
        Ok(table)
    }
}

pub fn find(name: &str) -> Result<Preset, Error> {
    Preset::named(name).ok_or_else(|| {
        let advice = advice(name, Preset::ALL.iter().map(|preset| preset.name));
        Error::at("preset", format!("there is no preset {name:?}; {advice}"))
    })
}

/// A preset's keys as an ordinary table, where it is one, so that it can be edited and take exclusions.
pub fn as_table(preset: Preset) -> Option<Value> {
    let items = Piece::ALL.map(String::from);
    Some(match preset.recipe {
        Recipe::Uniform => json!({ "kind": "weighted", "items": items }),
        Recipe::Bag(copies) => json!({ "kind": "bag", "items": items, "copies": copies }),
        Recipe::History { rolls, start, first } => json!({
            "kind": "history",
            "items": items,
            "window": start.len(),
            "rolls": rolls,
            "start": start.map(String::from),
            "first": first.map(String::from),
        }),
        Recipe::Console(_) => return None,
    })
}

/// A preset as a spec to start from.
#[cfg(feature = "toml")]
pub fn preset_toml(name: &str) -> Result<String, crate::Error> {
    let preset = find(name).map_err(|error| crate::Error::new(error.message))?;
    let body = match as_table(preset) {
        Some(keys) => toml::to_string(&keys).map_err(crate::Error::new)?,
        None => {
            format!("# Its rule is a program, so it has no keys to change.\npreset = {name:?}\n")
        }
    };
    Ok(format!("# {}\n{body}", preset.about))
}
