//! The shape of a spec file, apart from the keys of each kind of table.

use crate::keys::{Name, keys, read};
use crate::kinds::TableSpec;
use fairdraw::Error;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

keys! {
    /// What only the top level has.
    pub struct Extras {
        /// Where editors find this schema.
        #[serde(rename = "$schema")]
        pub _schema: Option<String>,
        /// Named tables. An entry with a table's name is drawn from that table in turn.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, TableSpec>"))]
        pub tables: Map<String, Value>,
        /// Claims for `fairdraw check` to prove, such as "max(drought(I)) <= 12".
        #[serde(default)]
        pub promises: Vec<String>,
        /// Whole numbers that the game sets as it runs.
        #[serde(default)]
        pub inputs: BTreeMap<String, Input>,
        /// Rewards made of several draws.
        #[serde(default)]
        pub drops: BTreeMap<String, DropSpec>,
        /// Makes this spec a whack-a-mole level.
        pub spawner: Option<SpawnerSpec>,
        /// More about items, tables, counters and inputs, by name.
        #[serde(default)]
        pub catalog: BTreeMap<String, CatalogEntry>,
        /// Names whose saved progress may stop counting.
        #[serde(default)]
        pub retired: Vec<Name>,
    }

    pub struct CatalogEntry {
        /// Its former names, the latest first, so that saves follow a rename.
        #[serde(default)]
        pub was: Vec<Name>,
    }

    pub struct DropSpec {
        /// Tables or items, and how many times each is rolled. "main" is the top table.
        pub rolls: BTreeMap<String, Roll>,
        /// How many of an item come each time: a number, or [least, most].
        #[serde(default)]
        pub quantities: BTreeMap<String, OneOrTwo>,
    }

    #[serde(untagged, expecting = "expected a whole number, 0 or more, or { times = ..., item = ... }")]
    pub enum Roll {
        Times(u64),
        Keys(RollKeys),
    }

    pub struct RollKeys {
        /// 1 if left out.
        pub times: Option<u64>,
        /// The item or table that it gives, if not the one that it is named after.
        pub item: Option<Name>,
    }

    pub struct SpawnerSpec {
        /// A number, or [rows, columns].
        pub slots: OneOrTwo,
        pub tick_ms: u64,
        /// The ticks that an object stays.
        pub lifetime: u64,
        /// Items with a lifetime of their own.
        #[serde(default)]
        pub lifetimes: BTreeMap<String, u64>,
        /// The item that spawns nothing.
        pub blank: Option<Name>,
        #[serde(default)]
        pub scores: BTreeMap<String, i64>,
        /// The level's length. For a bag, one bagful by default.
        pub draws: Option<u64>,
    }

    #[serde(untagged, expecting = "expected a whole number, or two in brackets")]
    pub enum OneOrTwo {
        One(u64),
        Two([u64; 2]),
    }

    /// A whole number that the game sets as it runs.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Input {
        /// Its value until it is set.
        pub default: i64,
        /// The least value allowed.
        pub min: i64,
        /// The greatest value allowed.
        pub max: i64,
    }
}

impl Roll {
    pub fn times(&self) -> u64 {
        match self {
            Self::Times(times) => *times,
            Self::Keys(keys) => keys.times.unwrap_or(1),
        }
    }

    /// What it gives, if that is spelled out.
    pub fn item(&self) -> Option<String> {
        match self {
            Self::Times(_) => None,
            Self::Keys(keys) => keys.item.as_ref().map(Name::text),
        }
    }
}

/// A whole spec file.
#[derive(Clone, Debug)]
pub struct File {
    pub top: Option<TableSpec>,
    pub tables: Vec<(String, TableSpec)>,
    pub extras: Extras,
}

/// The keys of [`Extras`]. The first is for editors, and is never suggested.
pub const EXTRAS: [&str; 8] =
    ["$schema", "tables", "promises", "inputs", "drops", "spawner", "catalog", "retired"];

impl File {
    pub fn read(value: Value) -> Result<Self, Error> {
        let keys: Map<String, Value> = read(value, &[])?;
        let (extras, top): (Map<_, _>, Map<_, _>) =
            keys.into_iter().partition(|(key, _)| EXTRAS.contains(&key.as_str()));
        let mut extras: Extras = read(extras.into(), &[])?;
        let has_top = !top.is_empty() || extras.drops.is_empty();
        let top = has_top.then(|| TableSpec::read(top.into(), &EXTRAS[1..])).transpose()?;
        let table = |(name, value): (String, Value)| {
            let table = TableSpec::read(value, &[]).map_err(|e| e.under(&name).under("tables"))?;
            Ok((name, table))
        };
        let tables = std::mem::take(&mut extras.tables).into_iter().map(table);
        Ok(Self { top, tables: tables.collect::<Result<_, Error>>()?, extras })
    }

    /// The file's keys, with each number's role in place of its value.
    pub fn outline(&self) -> Value {
        let mut outline = json!(self.extras);
        outline["tables"] = self.tables.iter().map(|(name, table)| (name, json!(table))).collect();
        if let Value::Object(top) = json!(self.top) {
            for (key, value) in top {
                outline[key] = value;
            }
        }
        outline
    }
}
