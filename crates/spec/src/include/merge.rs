//! Puts what included files define into the keys of the spec itself.

use crate::Error;
use crate::file::{EXTRAS, File};
use crate::source::Source;
use fairdraw::MAIN;
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};

const SECTIONS: [&str; 4] = ["tables", "drops", "inputs", "catalog"];

/// A spec with all that it includes.
pub struct Merged {
    pub keys: Value,
    /// The included tables that it has no use for.
    pub spare_tables: Vec<String>,
}

/// A file may be shared by many specs, so the tables and catalog entries that this one has no use
/// for are left out.
pub fn merged(source: &Source) -> Result<Merged, Error> {
    let mut keys = match source.root.value() {
        Value::Object(keys) if !source.included.is_empty() => keys,
        alone => return Ok(Merged { keys: alone, spare_tables: Vec::new() }),
    };
    keys.shift_remove("include");
    let mut merger = Merger { keys, owners: HashMap::new(), own: &source.name };
    for included in source.included.iter() {
        merger.add(included).map_err(|error| included.locate_here(error))?;
    }
    let spare_tables = merger.leave_out_unused();
    Ok(Merged { keys: merger.keys.into(), spare_tables })
}

struct Merger<'a> {
    keys: Map<String, Value>,
    /// By section and name, the file that each included definition came from.
    owners: HashMap<(&'static str, String), &'a str>,
    own: &'a str,
}

impl<'a> Merger<'a> {
    fn add(&mut self, source: &'a Source) -> Result<(), fairdraw::Error> {
        let Value::Object(keys) = source.root.value() else {
            return Err(fairdraw::Error::new("expected a spec's keys"));
        };
        let file = File::read_part(keys.clone().into())?;
        if file.top.is_some()
            && file.drops().any(|(_, drop)| drop.targets().any(|name| name == MAIN))
        {
            let problem =
                "this file is included, so it has no top table to roll; move that under [tables]";
            return Err(fairdraw::Error::at("drops", problem));
        }
        let (extras, top): (Map<_, _>, Map<_, _>) =
            keys.into_iter().partition(|(key, _)| EXTRAS.contains(&key.as_str()));
        if !top.is_empty() {
            self.define("tables", source.stem(), top.into(), source)?;
        }
        for section in SECTIONS {
            for (name, value) in
                extras.get(section).and_then(Value::as_object).into_iter().flatten()
            {
                let defined = self.define(section, name.clone(), value.clone(), source);
                defined.map_err(|error| error.under(name).under(section))?;
            }
        }
        for name in extras.get("retired").and_then(Value::as_array).into_iter().flatten() {
            let retired = self.keys.entry("retired").or_insert(Value::Array(Vec::new()));
            retired.as_array_mut().into_iter().for_each(|retired| retired.push(name.clone()));
        }
        if let Some(blank) = extras.get("blank") {
            self.add_blank(blank, source)?;
        }
        Ok(())
    }

    fn define(
        &mut self,
        section: &'static str,
        name: String,
        value: Value,
        source: &'a Source,
    ) -> Result<(), fairdraw::Error> {
        // A section that is no map is refused when the spec is read.
        let Value::Object(all) = self.keys.entry(section).or_insert(Map::new().into()) else {
            return Ok(());
        };
        if all.insert(name.clone(), value).is_some() {
            let other = self.owners.get(&(section, name.clone())).unwrap_or(&self.own);
            let problem =
                format!("{name:?} is also among the {section} of {other}; keep one, or rename one");
            return Err(fairdraw::Error { blames_key: true, ..fairdraw::Error::new(problem) });
        }
        self.owners.insert((section, name), &source.name);
        Ok(())
    }

    fn add_blank(&mut self, blank: &Value, source: &'a Source) -> Result<(), fairdraw::Error> {
        let key = ("blank", String::new());
        match self.keys.get("blank") {
            None => {
                self.keys.insert("blank".into(), blank.clone());
                self.owners.insert(key, &source.name);
            }
            Some(known) if known != blank => {
                let other = self.owners.get(&key).unwrap_or(&self.own);
                let problem = format!("a spec has one blank, and that of {other} is {known}");
                return Err(fairdraw::Error::at("blank", problem));
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// Returns the tables among them.
    fn leave_out_unused(&mut self) -> Vec<String> {
        let used = self.used_names();
        let is_kept = |section, name: &String| {
            used.contains(name) || !self.owners.contains_key(&(section, name.clone()))
        };
        let tables =
            self.keys.get("tables").and_then(Value::as_object).into_iter().flat_map(Map::keys);
        let spare_tables = tables.filter(|name| !is_kept("tables", name)).cloned().collect();
        for section in ["tables", "catalog"] {
            if let Some(Value::Object(all)) = self.keys.get_mut(section) {
                all.retain(|name, _| is_kept(section, name));
            }
        }
        let is_blank_used =
            self.keys.get("blank").is_some_and(|blank| used.contains(&name_of(blank)));
        if !is_blank_used && self.owners.contains_key(&("blank", String::new())) {
            self.keys.shift_remove("blank");
        }
        spare_tables
    }

    /// The names in the top table, the drops, the inputs and the spec's own tables, and in all the
    /// tables that those lead to.
    fn used_names(&self) -> HashSet<String> {
        let section =
            |name: &str| self.keys.get(name).and_then(Value::as_object).into_iter().flatten();
        let tables: HashMap<&String, &Value> = section("tables").collect();
        let top = self.keys.iter().filter(|(key, _)| !EXTRAS.contains(&key.as_str()));
        let top = Value::Object(top.map(|(key, value)| (key.clone(), value.clone())).collect());

        let mut open = Vec::new();
        for definition in section("drops").map(|(_, drop)| drop).chain([&top]) {
            names_in(definition, &mut open);
        }
        let own_tables =
            tables.keys().filter(|name| !self.owners.contains_key(&("tables", (**name).clone())));
        open.extend(own_tables.copied().chain(section("inputs").map(|(name, _)| name)).cloned());
        let mut used = HashSet::new();
        while let Some(name) = open.pop() {
            if let (true, Some(table)) = (used.insert(name.clone()), tables.get(&name)) {
                names_in(table, &mut open);
            }
        }
        used
    }
}

fn name_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// Adds the entries and counters that a table's or a drop's keys name.
fn names_in(keys: &Value, names: &mut Vec<String>) {
    for (key, value) in keys.as_object().into_iter().flatten() {
        match (key.as_str(), value) {
            ("items" | "rolls" | "counters", Value::Object(entries)) => {
                for (name, entry) in entries {
                    names.extend(entry.get("item").is_none().then(|| name.clone()));
                    names_in(entry, names);
                }
            }
            ("items" | "order", Value::Array(list)) => names.extend(list.iter().map(name_of)),
            ("item" | "fallback" | "otherwise" | "then" | "hit" | "miss", _) => {
                names.push(name_of(value))
            }
            ("guarantee", _) => names.push(name_of(value.get("from").unwrap_or(value))),
            (_, Value::Array(list)) => list.iter().for_each(|keys| names_in(keys, names)),
            _ => {}
        }
    }
}
