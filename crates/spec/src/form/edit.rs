//! What a form can do to a spec. Each edit is made to its keys, and then carried into its text.

use super::renames::{follow, follow_input, is_listed};
use super::rows::{Layout, NAME, Row};
use super::{cells, kind_at, sync};
use crate::document::Node;
use crate::inputs::check_name;
use crate::{Error, Unit};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Each cell is an edit of its own, so a long paste would be slow.
const MAX_PASTED_ROWS: usize = 500;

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
    /// Lines of cells with tabs between them, which fill the grid from this cell on.
    Paste {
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
    /// Among the kinds that have `items`, or from `weighted` to `pity`.
    SetKind {
        path: Vec<String>,
        kind: String,
    },
    /// A drop, or a table of this kind.
    AddSection {
        kind: String,
        name: String,
    },
    RenameDrop {
        old: String,
        new: String,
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
        Edit::Paste { path, row, key, text } => paste(root, path, *row, key, text)?,
        Edit::AddRow { path, name } => add_row(root, path, name.clone())?,
        Edit::RemoveRow { path, row } => {
            let name = change_rows(root, path, |_, rows| {
                if *row < rows.len() { Ok(rows.remove(*row).name) } else { Err(gone()) }
            })?;
            if is_a_table(path) && !is_listed(root, &name) {
                follow(root, &name, None);
            }
        }
        Edit::SetKind { path, kind } if kind == "pity" => give_pity(root, path)?,
        Edit::SetKind { path, kind } => set_kind(root, path, kind)?,
        Edit::AddSection { kind, name } => add_section(root, kind, name.trim())?,
        Edit::RenameDrop { old, new } => rename_drop(root, old, new.trim())?,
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
    if path == ["inputs"] {
        check_name(name).map_err(|error| Error::new(error.message))?;
        follow_input(root, &old, name);
    }
    Ok(())
}

fn rename_drop(root: &mut Value, old: &str, new: &str) -> Result<(), Error> {
    if is_listed(root, old) {
        return Err(Error::new("a row gives this drop, so rename that row"));
    }
    if new.is_empty() || root["drops"].get(new).is_some() {
        return Err(Error::new("give it a name that no other has"));
    }
    follow(root, old, Some(new));
    Ok(())
}

fn paste(
    root: &mut Value,
    path: &[String],
    first: usize,
    key: &str,
    text: &str,
) -> Result<(), Error> {
    let layout = Layout::of(&kind_at(path, value_at(root, path)));
    let rows = layout.rows(value_at(root, path)).len();
    let columns = Vec::from_iter(layout.columns.iter().skip_while(|&&column| column != key));
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    if lines.len() > MAX_PASTED_ROWS {
        let advice = "paste them outside any cell, to open them as a design";
        return Err(Error::new(format!("that is over {MAX_PASTED_ROWS} rows; {advice}")));
    }
    for (row, line) in (first..).zip(lines) {
        if line.trim_end().split('\t').count() > columns.len() {
            return Err(Error::new("the pasted rows have more cells than there are columns"));
        }
        if row >= rows {
            add_row(root, path, None)?;
        }
        for (&&key, text) in columns.iter().zip(line.split('\t')) {
            apply(
                root,
                &Edit::SetCell { path: path.into(), row, key: key.into(), text: text.into() },
            )?;
        }
    }
    Ok(())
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

/// The commonest row comes otherwise, and the others become tiers with the chances that they had.
fn give_pity(root: &mut Value, path: &[String]) -> Result<(), Error> {
    let rows = Layout::of("weighted").rows(value_at(root, path));
    let amounts = Option::<Vec<f64>>::from_iter(rows.iter().map(Row::plain_amount));
    let total: f64 = amounts.iter().flatten().sum();
    let amounts = amounts.filter(|_| total > 0.0).ok_or_else(|| {
        Error::new("to take pity, each row must have a plain weight or chance, and nothing else")
    })?;
    let mut rows = Vec::from_iter(rows.iter().zip(amounts));
    rows.sort_by(|(_, one), (_, other)| one.total_cmp(other));
    let (commonest, _) = rows.pop().ok_or_else(gone)?;
    let tier = |&(row, amount): &(&Row, f64)| json!({ "item": row.name, "chance": Unit::Chance.format(amount / total, 9) });
    let keys = keys_at(root, path)?;
    keys.shift_remove("items");
    keys.insert("kind".into(), "pity".into());
    keys.insert("otherwise".into(), commonest.name.clone().into());
    keys.insert("tiers".into(), rows.iter().map(tier).collect());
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
