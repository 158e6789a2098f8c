//! The shape of a spec file. The comments here are the descriptions in the JSON Schema.

use crate::text::advice;
use fairdraw::Error;
use indexmap::IndexMap;
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Number, Value};
use std::collections::BTreeMap;
use std::fmt;

/// Declares a part of the file, in which an unknown key is an error.
macro_rules! parts {
    ($($part:item)*) => {$(
        #[derive(Clone, Debug, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        $part
    )*};
}

parts! {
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

    /// A table: its rule, and that rule's keys.
    #[serde(tag = "kind", rename_all = "lowercase")]
    pub enum TableSpec {
        /// Independent draws.
        Weighted(WeightedSpec),
        /// Draws without replacement.
        Bag(BagSpec),
        /// Rolls again to avoid recent draws.
        History(HistorySpec),
        /// The latest draws give the odds.
        Markov(MarkovSpec),
        /// Chances that grow until the prize comes.
        Pity(PitySpec),
        /// A chance that grows evenly, with a given long-run rate.
        Prd(PrdSpec),
        /// A custom rule over counters.
        Rules(RulesSpec),
        /// A built-in randomizer.
        #[serde(untagged)]
        Preset(PresetSpec),
    }

    pub struct WeightedSpec {
        pub items: Items,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct BagSpec {
        pub items: Items,
        /// Multiplies every count.
        pub copies: Option<u64>,
        /// Start over with a full bag when this many are left.
        #[serde(default)]
        pub refill_at: u64,
        /// At least this many other draws lie between two of the same.
        #[serde(default)]
        pub gap: u32,
        /// The very first draw is one of these.
        pub first: Option<Vec<Name>>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct HistorySpec {
        pub items: Items,
        /// How many past draws are avoided.
        pub window: u32,
        /// The roll that stands whatever it is. Without it, a recent item never comes.
        pub rolls: Option<u32>,
        /// The imagined past, oldest first.
        #[serde(default)]
        pub start: Vec<Name>,
        /// The very first draw is one of these.
        pub first: Option<Vec<Name>>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct MarkovSpec {
        /// The imagined past, oldest first.
        pub start: Vec<Name>,
        pub rows: Vec<RowSpec>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct RowSpec {
        /// The latest draws, oldest first.
        pub after: Vec<Name>,
        pub items: Items,
    }

    pub struct PitySpec {
        /// The prizes, best first.
        pub tiers: Vec<TierSpec>,
        /// What comes when no tier does.
        pub otherwise: Name,
        /// What comes instead, if the `otherwise` item is excluded.
        pub fallback: Option<Name>,
    }

    pub struct TierSpec {
        pub item: Name,
        /// The chance before any ramp, such as "0.6%".
        pub chance: Term,
        pub ramp: Option<RampSpec>,
        /// The try from which the chance is 100%.
        pub certain: Option<u64>,
        /// Other items that restart this tier's count.
        #[serde(default)]
        pub reset_by: Vec<Name>,
    }

    /// From try `from` on, each try adds `step` to the chance.
    pub struct RampSpec {
        pub from: u64,
        pub step: Term,
    }

    pub struct PrdSpec {
        /// The long-run rate of hits, such as "25%".
        pub chance: Term,
        pub hit: Option<Name>,
        pub miss: Option<Name>,
    }

    pub struct RulesSpec {
        /// Each counter's starting value.
        #[serde(default)]
        pub counters: BTreeMap<String, i64>,
        pub outcomes: Vec<OutcomeSpec>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct OutcomeSpec {
        pub item: Name,
        /// An expression over the counters, or "rest".
        pub chance: Term,
        /// New values, as expressions over the old counters.
        #[serde(default)]
        pub set: BTreeMap<String, Term>,
    }

    pub struct PresetSpec {
        /// A name from `fairdraw presets`.
        pub preset: String,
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

    /// An item or a table.
    #[serde(untagged, expecting = "expected a name in quotes")]
    pub enum Name {
        Text(String),
        Numeral(i64),
    }

    /// A number, or an expression in quotes.
    #[serde(untagged, expecting = "expected a number, or an expression in quotes")]
    pub enum Term {
        Number(Number),
        Text(String),
    }

    /// A weight, a chance in quotes ("25%", "1/52", "rest"), or a weight that depends on inputs.
    #[serde(untagged, expecting = r#"expected a weight, a chance such as "25%", or { weight = ..., when = ... }; the spec's own keys, such as promises, go above its first [heading]"#)]
    pub enum Amount {
        Plain(Term),
        Gated(Gated),
    }

    pub struct Gated {
        /// 1 if left out.
        pub weight: Option<Term>,
        /// The weight is 0 unless this holds.
        pub when: Option<String>,
    }

    /// A whole number that the game sets as it runs.
    #[derive(Copy, PartialEq, Eq, Serialize)]
    pub struct Input {
        /// Its value until it is set.
        pub default: i64,
        /// The least value allowed.
        pub min: i64,
        /// The greatest value allowed.
        pub max: i64,
    }
}

/// A list of names that count 1 each, or a map from name to amount.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(untagged))]
pub enum Items {
    List(Vec<Name>),
    Map(IndexMap<String, Amount>),
}

/// By hand, because an untagged enum would lose the place of an error inside it.
impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Items;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of names, or a map from name to amount")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Items, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Items::List)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Items, A::Error> {
                IndexMap::deserialize(MapAccessDeserializer::new(map)).map(Items::Map)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl Name {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Numeral(number) => number.to_string(),
        }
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

impl Term {
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.trim().into(),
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

const EXTRAS: [&str; 8] =
    ["$schema", "tables", "promises", "inputs", "drops", "spawner", "catalog", "retired"];
const KINDS: [&str; 7] = ["weighted", "bag", "history", "markov", "pity", "prd", "rules"];

impl File {
    pub fn read(value: Value) -> Result<Self, Error> {
        let keys: Map<String, Value> = read(value, &[])?;
        let (extras, top): (Map<_, _>, Map<_, _>) =
            keys.into_iter().partition(|(key, _)| EXTRAS.contains(&key.as_str()));
        let mut extras: Extras = read(extras.into(), &[])?;
        let has_top = !top.is_empty() || extras.drops.is_empty();
        let top = has_top.then(|| TableSpec::read(top.into(), &EXTRAS)).transpose()?;
        let table = |(name, value): (String, Value)| {
            let table = TableSpec::read(value, &[]).map_err(|e| e.under(&name).under("tables"))?;
            Ok((name, table))
        };
        let tables = std::mem::take(&mut extras.tables).into_iter().map(table);
        Ok(Self { top, tables: tables.collect::<Result<_, Error>>()?, extras })
    }
}

impl TableSpec {
    /// Picks the kind by hand, because a tagged enum would lose the place of an error inside it.
    fn read(value: Value, neighbours: &[&str]) -> Result<Self, Error> {
        let mut keys: Map<String, Value> = read(value, &[])?;
        if !keys.contains_key("kind") && !keys.contains_key("preset") {
            let near = |key: &&String| {
                ["kind", "preset"].iter().any(|k| strsim::osa_distance(k, &key.to_lowercase()) < 2)
            };
            return Err(match keys.keys().find(near) {
                Some(key) => Error::at(
                    key,
                    format!("unknown key {key:?}; {}", advice(key, ["kind", "preset"])),
                ),
                None => {
                    Error::new(format!("a table needs a preset, or a kind: {}", KINDS.join(", ")))
                }
            });
        }
        let kind = keys.shift_remove("kind");
        let keys = keys.into();
        match kind.as_ref().map(|kind| kind.as_str().unwrap_or("")) {
            None => read(keys, neighbours).and_then(crate::presets::expand),
            Some("weighted") => read(keys, neighbours).map(Self::Weighted),
            Some("bag") => read(keys, neighbours).map(Self::Bag),
            Some("history") => read(keys, neighbours).map(Self::History),
            Some("markov") => read(keys, neighbours).map(Self::Markov),
            Some("pity") => read(keys, neighbours).map(Self::Pity),
            Some("prd") => read(keys, neighbours).map(Self::Prd),
            Some("rules") => read(keys, neighbours).map(Self::Rules),
            Some(kind) => {
                Err(Error::at("kind", format!("unknown kind {kind:?}; {}", advice(kind, KINDS))))
            }
        }
    }
}

/// Deserializes, and puts serde's complaints in a spec writer's words.
fn read<T: DeserializeOwned>(value: Value, neighbours: &[&str]) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path: Vec<String> = error.path().iter().map(segment).collect();
        let message = error.inner().to_string();
        let quoted = |text: &'_ str| {
            text.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>()
        };
        let message = match (message.split_once(" field "), path.last()) {
            (Some(("unknown", rest)), Some(key)) => {
                let mut valid = quoted(rest.rsplit_once(", expected").map_or("", |(_, list)| list));
                valid.extend(
                    neighbours.iter().skip(1).filter(|_| path.len() == 1).map(|&k| k.into()),
                );
                format!("unknown key {key:?}; {}", advice(key, valid))
            }
            (Some(("missing", key)), _) => format!("the key {} is missing", key.replace('`', "\"")),
            _ => [
                ("u64", "a whole number, 0 or more"),
                ("u32", "a whole number, from 0 to 4 billion"),
                ("i64", "a whole number"),
                ("a sequence", "a list in brackets"),
            ]
            .iter()
            .fold(message.clone(), |text, (ours, theirs)| {
                text.replace(&format!("expected {ours}"), &format!("expected {theirs}"))
            }),
        };
        Error { path, message }
    })
}

fn segment(segment: &serde_path_to_error::Segment) -> String {
    match segment {
        serde_path_to_error::Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    }
}

/// The JSON Schema of a spec, for editors.
#[cfg(feature = "schema")]
pub fn json_schema() -> Value {
    let mut generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let mut schema = generator.root_schema_for::<Extras>().to_value();
    let (extras, tables) = (schema["properties"].clone(), &schema["definitions"]["TableSpec"]);
    // The top level is any table with the extras beside it, or the extras alone if there are drops.
    let resolve =
        |variant: &Value| match variant["$ref"].as_str().or(variant["allOf"][0]["$ref"].as_str()) {
            Some(target) => schema.pointer(&target[1..]).cloned().unwrap_or_default(),
            None => variant.clone(),
        };
    let mut tops: Vec<Value> =
        tables["anyOf"].as_array().into_iter().flatten().map(resolve).collect();
    tops.push(serde_json::json!({ "properties": {}, "required": ["drops"], "additionalProperties": false }));
    for top in &mut tops {
        EXTRAS.iter().for_each(|&key| top["properties"][key] = true.into());
    }
    schema["title"] = "fairdraw spec".into();
    schema["description"] = "A randomizer for fairdraw.".into();
    schema["properties"] = extras;
    schema["additionalProperties"] = true.into();
    schema["anyOf"] = tops.into();
    schema
}
