//! The shape of a spec file, apart from the keys of each kind of table.

use crate::ReadOptions;
use crate::keys::{DropKeys, Name, OrKeys, Signed, Whole, keys, read};
use crate::kinds::TableSpec;
use fairdraw::Error;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

keys! {
    /// What only the top level has.
    #[derive(Default)]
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
        pub drops: BTreeMap<String, DropKeys>,
        /// Makes this spec a whack-a-mole level.
        pub spawner: Option<SpawnerSpec>,
        /// More about items, tables, counters and inputs, by name.
        #[serde(default)]
        pub catalog: BTreeMap<String, CatalogEntry>,
        /// Names whose saved progress may stop counting.
        #[serde(default)]
        pub retired: Vec<Name>,
        /// The item that stands for no reward.
        pub blank: Option<Name>,
        /// What reports lead with.
        #[serde(default)]
        pub focus: Vec<Name>,
        /// Files in this spec's folder, whose tables, drops, inputs and catalog are added to it.
        #[serde(default)]
        pub include: Vec<OrKeys<String, IncludeKeys>>,
    }

    pub struct IncludeKeys {
        /// Its path, from this spec's folder.
        pub file: String,
        /// What a sheet leaves open.
        #[serde(flatten)]
        pub options: ReadOptions,
    }

    #[serde(expecting = "keys in braces, such as { value = 4 }")]
    pub struct CatalogEntry {
        /// Its name for players.
        pub label: Option<String>,
        /// Questions can name these as they name tables.
        #[serde(default)]
        pub tags: Vec<Name>,
        /// What one is worth.
        pub value: Option<Signed>,
        /// Its former names, the latest first, so that saves follow a rename.
        #[serde(default)]
        pub was: Vec<Name>,
    }

    /// Each number may be an expression over the inputs.
    pub struct SpawnerSpec {
        /// A number, or [rows, columns].
        pub slots: OneOrTwo,
        pub tick_ms: Whole,
        /// The ticks that an object stays.
        pub lifetime: Whole,
        /// Items with a lifetime of their own.
        #[serde(default)]
        pub lifetimes: BTreeMap<String, Whole>,
        /// The item that spawns nothing, if not the spec's own blank.
        pub blank: Option<Name>,
        #[serde(default)]
        pub scores: BTreeMap<String, Whole>,
        /// The level's length. For a bag, one bagful by default.
        pub draws: Option<Whole>,
    }

    #[serde(untagged, expecting = "expected a whole number, or two in brackets")]
    pub enum OneOrTwo {
        One(Whole),
        Two([Whole; 2]),
    }

    /// A whole number that the game sets as it runs.
    #[derive(Copy, Eq)]
    pub struct Input {
        /// Its value until it is set.
        pub default: i64,
        /// The least value allowed.
        pub min: i64,
        /// The greatest value allowed.
        pub max: i64,
    }
}

/// A whole spec file.
#[derive(Clone, Debug)]
pub struct File {
    pub top: Option<TableSpec>,
    pub tables: Vec<(String, TableSpec)>,
    pub extras: Extras,
    /// Included tables that were left out, as nothing draws from them.
    pub spare_tables: Vec<String>,
}

/// The keys of [`Extras`]. The first is for editors, and is never suggested.
pub const EXTRAS: [&str; 11] = [
    "$schema", "tables", "promises", "inputs", "drops", "spawner", "catalog", "retired", "blank",
    "focus", "include",
];

impl File {
    pub fn read(value: Value) -> Result<Self, Error> {
        let file = Self::read_part(value)?;
        if file.top.is_none() && file.extras.drops.is_empty() {
            if !file.tables.is_empty() || !file.extras.inputs.is_empty() {
                return Err(Error::new(
                    "this file has nothing to draw from; give it a kind or a drop, or include it from a spec that has one",
                ));
            }
            // This says what a top table needs.
            TableSpec::read(json!({}), &[])?;
        }
        Ok(file)
    }

    /// As [`read`](Self::read), for a file that another includes, which needs nothing to draw from.
    pub fn read_part(value: Value) -> Result<Self, Error> {
        let keys: Map<String, Value> = read(value, &[])?;
        let (extras, top): (Map<_, _>, Map<_, _>) =
            keys.into_iter().partition(|(key, _)| EXTRAS.contains(&key.as_str()));
        let mut extras: Extras = read(extras.into(), &[])?;
        let has_top = !top.is_empty();
        let top = has_top.then(|| TableSpec::read(top.into(), &EXTRAS[1..])).transpose()?;
        let table = |(name, value): (String, Value)| {
            let table = TableSpec::read(value, &[]).map_err(|e| e.under(&name).under("tables"))?;
            Ok((name, table))
        };
        let tables = std::mem::take(&mut extras.tables).into_iter().map(table);
        let tables = tables.collect::<Result<_, Error>>()?;
        Ok(Self { top, tables, extras, spare_tables: Vec::new() })
    }

    /// Every drop with the keys that lead to it: those among the tables too.
    pub fn drops(&self) -> impl Iterator<Item = (Vec<&str>, &DropKeys)> {
        let named = self.tables.iter().map(|(name, table)| (vec!["tables", name], table));
        let tables = self.top.iter().map(|top| (Vec::new(), top)).chain(named);
        let inner = tables.filter_map(|(path, table)| Some((path, table.as_drop()?)));
        inner.chain(self.extras.drops.iter().map(|(name, drop)| (vec!["drops", name], drop)))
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
