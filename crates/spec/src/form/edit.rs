//! What a form can do to a spec. Each edit is made to its keys, and then carried into its text.

use super::rows::{Layout, NAME, Row};
use super::{cells, kind_at, sync};
use crate::Error;
use crate::document::Node;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// One change. A section is named by its path, and a row by its place.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "edit", rename_all = "camelCase", deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Edit {
    SetField {
        path: Vec<String>,
        key: String,
        text: String,
    },
    SetCell {
        path: Vec<String>,
        row: usize,
        key: String,
        text: String,
    },
    /// With no name, it is given one.
    AddRow {
        path: Vec<String>,
        name: Option<String>,
    },
    RemoveRow {
        path: Vec<String>,
        row: usize,
    },
    /// Among the kinds that have `items`.
    SetKind {
        path: Vec<String>,
        kind: String,
    },
    /// A drop, or a table of this kind.
    AddSection {
        kind: String,
        name: String,
    },
    RemoveSection {
        path: Vec<String>,
    },
}

/// The text with one change. TOML keeps its comments and layout, and JSON becomes TOML.
pub fn edited(text: &str, edit: &Edit) -> Result<String, Error> {
    let old = Node::parse(text)?.value();
    let mut new = old.clone();
    apply(&mut new, edit)?;
    Ok(sync::rewritten(text, &old, &new).unwrap_or_else(|| crate::layout::written(&new)))
}

fn apply(root: &mut Value, edit: &Edit) -> Result<(), Error> {
    match edit {
        Edit::SetField { path, key, text } => {
            cells::set(keys_at(root, path)?, key, cells::read(key, text))
        }
        Edit::SetCell { path, row, key, text } if key == NAME => {
            rename(root, path, *row, text.trim())?
        }
        Edit::SetCell { path, row, key, text } => {
            change_rows(root, path, |layout, rows| {
                layout.set_cell(rows.get_mut(*row).ok_or_else(gone)?, key, text);
                Ok(())
            })?;
        }
        Edit::AddRow { path, name } => add_row(root, path, name.clone())?,
        Edit::RemoveRow { path, row } => {
            let name = change_rows(root, path, |_, rows| {
                if *row < rows.len() { Ok(rows.remove(*row).name) } else { Err(gone()) }
            })?;
            if is_a_table(path) && !is_listed(root, &name) {
                follow(root, &name, None);
            }
        }
        Edit::SetKind { path, kind } => set_kind(root, path, kind)?,
        Edit::AddSection { kind, name } => add_section(root, kind, name.trim())?,
        Edit::RemoveSection { path } => {
            let (name, list) = path.split_last().ok_or_else(gone)?;
            keys_at(root, list)?.shift_remove(name);
        }
    }
    Ok(())
}

fn gone() -> Error {
    Error::new("that part of the design is no longer there")
}

/// What is missing on the way is added.
fn keys_at<'a>(root: &'a mut Value, path: &[String]) -> Result<&'a mut Map<String, Value>, Error> {
    let mut keys = root.as_object_mut().ok_or_else(gone)?;
    for key in path {
        keys = keys.entry(key).or_insert(json!({})).as_object_mut().ok_or_else(gone)?;
    }
    Ok(keys)
}

fn value_at<'a>(root: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(root, |value, key| &value[key])
}

/// A drop counts as one too.
fn is_a_table(path: &[String]) -> bool {
    path.len() != 1
}

fn change_rows<T>(
    root: &mut Value,
    path: &[String],
    change: impl FnOnce(&Layout, &mut Vec<Row>) -> Result<T, Error>,
) -> Result<T, Error> {
    let keys = value_at(root, path);
    let layout = Layout::of(&kind_at(path, keys));
    let mut rows = layout.rows(keys);
    let result = change(&layout, &mut rows)?;
    let list = Vec::from_iter(path.iter().cloned().chain(layout.list.map(Into::into)));
    let written = layout.written(rows, value_at(root, &list).is_array());
    let (key, parent) = list.split_last().ok_or_else(gone)?;
    keys_at(root, parent)?.insert(key.clone(), written);
    Ok(result)
}

fn add_row(root: &mut Value, path: &[String], name: Option<String>) -> Result<(), Error> {
    let stem = if path == ["inputs"] { "input_" } else { "item " };
    change_rows(root, path, |layout, rows| {
        let is_free = |name: &String| rows.iter().all(|row| row.name != *name);
        let mut numbered = (rows.len() + 1..).map(|number| format!("{stem}{number}"));
        let name = name.or_else(|| numbered.find(is_free)).unwrap_or_default();
        if layout.has_distinct_names() && !is_free(&name) {
            return Err(taken(&name));
        }
        rows.push(layout.new_row(name, rows));
        Ok(())
    })
}

fn taken(name: &str) -> Error {
    Error::new(format!("there is already a row called {name:?}"))
}

fn rename(root: &mut Value, path: &[String], row: usize, name: &str) -> Result<(), Error> {
    let old = change_rows(root, path, |layout, rows| {
        let is_taken = rows.iter().enumerate().any(|(place, own)| place != row && own.name == name);
        if name.is_empty() {
            return Err(Error::new("a row needs a name"));
        }
        if is_taken && layout.has_distinct_names() {
            return Err(taken(name));
        }
        let row = rows.get_mut(row).ok_or_else(gone)?;
        let old = row.name.clone();
        row.rename(name);
        Ok(old)
    })?;
    if is_a_table(path) && !is_listed(root, &old) {
        follow(root, &old, Some(name));
    }
    Ok(())
}

/// Whether any table or drop has a row or a field that gives this name.
fn is_listed(root: &Value, name: &str) -> bool {
    let named = |list: &'static str| {
        let all = root[list].as_object().into_iter().flatten();
        all.map(move |(own, keys)| (vec![list.to_owned(), own.clone()], keys))
    };
    let mut tables = [(Vec::new(), root)].into_iter().chain(named("tables")).chain(named("drops"));
    tables.any(|(path, keys)| {
        let rows = Layout::of(&kind_at(&path, keys)).rows(keys);
        let gives =
            |row: &Row| row.name == name || row.keys.get("item").is_some_and(|item| item == name);
        rows.iter().any(gives)
            || ["otherwise", "fallback", "then"].iter().any(|key| keys[key] == name)
    })
}

/// Makes all that describes a name follow it to a `new` one, or else go with it. A table stays.
fn follow(root: &mut Value, old: &str, new: Option<&str>) {
    if root["blank"] == old {
        cells::set(root.as_object_mut().expect("it has a key"), "blank", new.into());
    }
    for list in ["/catalog", "/spawner/scores", "/spawner/lifetimes", "/tables"] {
        let Some(Value::Object(named)) = root.pointer_mut(list) else { continue };
        let Some(place) = named.keys().position(|name| name == old) else { continue };
        match new {
            Some(new) if !named.contains_key(new) => {
                let keys = named.shift_remove(old).unwrap_or_default();
                named.shift_insert(place, new.into(), keys);
            }
            _ if list != "/tables" => _ = named.shift_remove(old),
            _ => {}
        }
    }
}

fn set_kind(root: &mut Value, path: &[String], kind: &str) -> Result<(), Error> {
    let old = Layout::of(&kind_at(path, value_at(root, path)));
    let keys = keys_at(root, path)?;
    keys.retain(|key, _| !old.fields.contains(&key.as_str()));
    keys.insert("kind".into(), kind.into());
    match kind {
        "history" => _ = keys.insert("window".into(), 1.into()),
        "recency" => _ = keys.insert("cooldown".into(), 1.into()),
        _ => {}
    }
    Ok(())
}

fn add_section(root: &mut Value, kind: &str, name: &str) -> Result<(), Error> {
    let [first, second] = [1, 2].map(|number| format!("{name} {number}"));
    let (list, keys) = match kind {
        "drop" => ("drops", json!({ "rolls": { "gold": { "quantity": [1, 10] } } })),
        "pity" => {
            let tier = json!({ "item": first, "chance": "1%", "certain": 50 });
            ("tables", json!({ "kind": kind, "otherwise": second, "tiers": [tier] }))
        }
        _ => ("tables", json!({ "kind": kind, "items": { first: 1, second: 1 } })),
    };
    if name.is_empty() || root[list].get(name).is_some() {
        return Err(Error::new("give it a name that no other has"));
    }
    // A table that nothing draws from would be refused.
    if list == "tables" && !is_listed(root, name) {
        let first_drop = root["drops"].as_object().and_then(|drops| drops.keys().next());
        let home = match first_drop {
            Some(drop) if root.get("kind").is_none() => vec!["drops".into(), drop.clone()],
            _ => Vec::new(),
        };
        add_row(root, &home, Some(name.into()))?;
    }
    keys_at(root, &[list.into()])?.insert(name.into(), keys);
    Ok(())
}
