//! The loot tables of a Minecraft data pack (Java Edition), as drops.

mod conditions;
mod functions;
mod numbers;
mod pools;

use crate::source::{self, in_spec};
use crate::{Error, Spec, layout};
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;
use walkdir::WalkDir;

const BLANK: &str = "nothing";

/// Why a loot table cannot be carried over exactly.
type Cause = String;

/// A data pack's loot tables, as one spec.
#[derive(Debug)]
pub struct DataPack {
    /// It has a drop for each table.
    pub spec: Spec,
    /// Each table that cannot be carried over exactly, and why.
    pub left_out: Vec<(String, String)>,
}

impl DataPack {
    /// From a pack's folder, or from the `data` folder in it.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let name = folder.as_ref().to_string_lossy();
        let files = loot_tables(folder.as_ref()).map_err(|error| in_spec(&name, error))?;
        let mut inputs = conditions::Inputs::default();
        let mut keys = json!({});
        let mut left_out = Vec::new();
        for table in files.keys() {
            match pools::translate(table, &files, &mut inputs).and_then(checked) {
                Ok(own) => merge(&mut keys, own),
                Err(cause) => left_out.push((table.clone(), cause)),
            }
        }
        if keys.get("drops").is_none() {
            let problem = match left_out.first() {
                Some((table, cause)) => {
                    format!("no loot table can be carried over; of {table}, {cause}")
                }
                None => "this folder has no loot tables, such as data/minecraft/loot_table/*.json"
                    .into(),
            };
            return Err(in_spec(&name, Error::new(problem)));
        }
        Ok(Self { spec: Spec::named(&name, &layout::written(&keys))?, left_out })
    }
}

/// Refuses the keys of one loot table if they pass a limit of specs.
fn checked(keys: Value) -> Result<Value, Cause> {
    Spec::named("", &keys.to_string()).map(|_| keys).map_err(|error| error.message)
}

/// Loot tables that lead to the same one bring the same definitions of it.
fn merge(all: &mut Value, own: Value) {
    let Value::Object(sections) = own else { return };
    for (section, definitions) in sections {
        match (&mut all[&section], definitions) {
            (Value::Object(known), Value::Object(definitions)) => known.extend(definitions),
            (known, definitions) => *known = definitions,
        }
    }
}

/// By name, each one's JSON, or why it cannot be read.
type Files = BTreeMap<String, Result<Value, Cause>>;

fn loot_tables(folder: &Path) -> Result<Files, Error> {
    let data = Some(folder.join("data")).filter(|data| data.is_dir()).unwrap_or(folder.into());
    let mut files = Files::new();
    for file in WalkDir::new(&data) {
        let file = file.map_err(Error::new)?;
        let parts = file.path().strip_prefix(&data).into_iter().flatten();
        let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
        if let [namespace, kind, path @ ..] = &parts[..]
            && (kind == "loot_table" || kind == "loot_tables")
            && let Some(path) = path.join("/").strip_suffix(".json")
            && file.file_type().is_file()
        {
            let json = serde_json::from_slice(&source::read(file.path())?);
            let json = json.map_err(|error| format!("its JSON cannot be read: {error}"));
            files.insert(short(&format!("{namespace}:{path}")).into(), json);
        }
    }
    Ok(files)
}

/// A name without the game's own namespace.
fn short(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}

/// The name under `key`, without the game's own namespace.
fn id<'a>(json: &'a Value, key: &str) -> Result<&'a str, Cause> {
    json[key].as_str().map(short).ok_or_else(|| format!("{key:?} is missing, or is not a name"))
}

/// The list under `key`, which may be left out.
fn list<'a>(json: &'a Value, key: &str) -> Result<&'a [Value], Cause> {
    match &json[key] {
        Value::Null => Ok(&[]),
        Value::Array(list) => Ok(list),
        _ => Err(format!("{key:?} is not a list")),
    }
}

/// The names and definitions in one section of a spec.
type Section = IndexMap<String, Value>;
