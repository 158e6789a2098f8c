//! One file for each `kind` of table: its keys, and how they become a rule.

mod bag;
mod history;
mod markov;
mod pity;
mod prd;
mod recency;
mod rules;
mod sequence;
mod weighted;

use crate::build::Context;
use crate::file::EXTRAS;
use crate::keys::{DropKeys, read, unknown_key};
use crate::presets::{self, PresetKeys};
use crate::text::advice;
use fairdraw::{Error, Table};
use serde::Serialize;
use serde_json::{Map, Value};

/// What the `Keys` of each kind provide.
pub(crate) trait Kind {
    /// Small tables over the items `a`, `b` and `c`, which between them use every key.
    const EXAMPLES: &[Example];

    /// The rule, under the inputs and exclusions of `context`.
    fn build(&self, context: &mut Context) -> Result<Table<String>, Error>;
}

/// A table for the conformance tests.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// As TOML, without the `kind`.
    pub keys: &'static str,
    /// A hash of its draws, which no release may change.
    pub pin: u32,
}

macro_rules! declare {
    ($($file:ident: $kind:ident),*) => {
        /// A table: its rule, and that rule's keys.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
        #[serde(tag = "kind", rename_all = "lowercase")]
        pub enum TableSpec {
            $($kind($file::Keys),)*
            Drop(DropKeys),
            #[serde(untagged)]
            Preset(PresetKeys),
        }

        /// Each kind's name, with its examples.
        pub const KINDS: &[(&str, &[Example])] = &[$((stringify!($file), $file::Keys::EXAMPLES)),*];

        impl TableSpec {
            /// `None` for a drop, which is built once all the tables are.
            pub(crate) fn build(&self, context: &mut Context) -> Result<Option<Table<String>>, Error> {
                match self {
                    $(Self::$kind(keys) => keys.build(context).map(Some),)*
                    Self::Drop(_) => Ok(None),
                    Self::Preset(keys) => keys.build(context).map(Some),
                }
            }

            fn of_kind(kind: &str, keys: Value, neighbours: &[&str]) -> Result<Self, Error> {
                match kind {
                    $(stringify!($file) => read(keys, neighbours).map(Self::$kind),)*
                    "drop" => read(keys, neighbours).map(Self::Drop),
                    _ => Err(unknown_kind(kind)),
                }
            }
        }
    };
}
fairdraw::list_kinds!(declare);

impl TableSpec {
    pub(crate) fn as_drop(&self) -> Option<&DropKeys> {
        if let Self::Drop(drop) = self { Some(drop) } else { None }
    }

    /// Picks the kind by hand, because a tagged enum would lose the place of an error inside it.
    /// `neighbours` are the other keys that may stand beside the table's own.
    pub(crate) fn read(value: Value, neighbours: &[&str]) -> Result<Self, Error> {
        let mut keys: Map<String, Value> = read(value, &[])?;
        if let Some(kind) = keys.shift_remove("kind") {
            return Self::of_kind(kind.as_str().unwrap_or(""), keys.into(), neighbours)
                .map_err(misplaced);
        }
        if !keys.contains_key("preset") {
            return Err(no_kind(&keys));
        }
        let keys: PresetKeys = read(keys.into(), neighbours)?;
        match presets::as_table(presets::find(&keys.preset)?) {
            Some(table) => Self::read(table, neighbours),
            None => Ok(Self::Preset(keys)),
        }
    }
}

fn names() -> Vec<&'static str> {
    KINDS.iter().map(|&(name, _)| name).chain(["drop"]).collect()
}

/// In TOML, a key at the foot of a file belongs to the last heading.
fn misplaced(error: Error) -> Error {
    match &error.path[..] {
        [items, key, ..] if items == "items" && EXTRAS.contains(&key.as_str()) => {
            let hint = format!("the spec's own keys, such as {key}, go above its first [heading]");
            Error { message: format!("{}; {hint}", error.message), ..error }
        }
        _ => error,
    }
}

fn unknown_kind(kind: &str) -> Error {
    Error::at("kind", format!("unknown kind {kind:?}; {}", advice(kind, names())))
}

fn no_kind(keys: &Map<String, Value>) -> Error {
    const WANTED: [&str; 2] = ["kind", "preset"];
    let is_mistyped = |key: &&String| {
        WANTED.iter().any(|wanted| strsim::osa_distance(wanted, &key.to_lowercase()) < 2)
    };
    match keys.keys().find(is_mistyped) {
        Some(key) => unknown_key(key, &WANTED),
        None => Error::new(format!("a table needs a preset, or a kind: {}", names().join(", "))),
    }
}
