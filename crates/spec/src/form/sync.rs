//! Carries a change of a spec's keys into its TOML, and leaves all else as it was written.

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, InlineTable, Item, Key, Table, TableLike};

/// `None` if the text is not TOML. `old` are its keys.
pub fn rewritten(text: &str, old: &Value, new: &Value) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    sync(document.as_item_mut(), old, new, &mut Vec::new());
    Some(document.to_string())
}

fn sync<'a>(item: &mut Item, old: &Value, new: &'a Value, path: &mut Vec<&'a str>) {
    // Equal maps may yet be in different orders, but no edit only reorders them.
    if old == new {
        return;
    }
    let is_section = item.as_table().is_some_and(|table| !table.is_dotted());
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if item.is_table_like() && !new.is_empty() => {
            let table = item.as_table_like_mut().expect("it is like one");
            sync_keys(table, old, new, is_section, path);
        }
        (Value::Array(old), Value::Array(new)) if !new.is_empty() => {
            sync_list(item, old, new, path)
        }
        (_, Value::Object(_)) if is_section => item.as_table_mut().expect("it is one").clear(),
        _ => {
            let mut value = inline(new);
            if let Some(was) = item.as_value() {
                *value.decor_mut() = was.decor().clone();
            }
            *item = value.into();
        }
    }
}

fn sync_keys<'a>(
    table: &mut dyn TableLike,
    old: &Map<String, Value>,
    new: &'a Map<String, Value>,
    is_section: bool,
    path: &mut Vec<&'a str>,
) {
    let mut entries = Vec::new();
    for (place, (name, value)) in new.iter().enumerate() {
        // A new name where one has gone is a rename, and keeps its place and its comments.
        let replaced = || old.keys().nth(place).filter(|was| !new.contains_key(*was));
        let was = if old.contains_key(name) { Some(name) } else { replaced() };
        path.push(name);
        entries.push(match was.and_then(|was| Some((table.get_key_value(was)?, &old[was]))) {
            Some(((key, item), was)) => {
                let mut item = item.clone();
                sync(&mut item, was, value, path);
                let renamed = || Key::new(name).with_leaf_decor(key.leaf_decor().clone());
                (if key.get() == name { key.clone() } else { renamed() }, item)
            }
            None => {
                (Key::new(name), if is_section { fresh(value, path) } else { inline(value).into() })
            }
        });
        path.pop();
    }
    let has_other_keys = !old.keys().eq(new.keys());
    table.clear();
    for (key, item) in entries {
        table.entry_format(&key).or_insert(item);
    }
    let is_one_line = || table.iter().all(|(_, item)| !item.to_string().contains('\n'));
    if has_other_keys && !is_section && !table.is_dotted() && is_one_line() {
        table.fmt();
    }
}

/// Edits add a row at the end, take one out, or change one.
fn sync_list<'a>(item: &mut Item, old: &[Value], new: &'a [Value], path: &mut Vec<&'a str>) {
    let mut old = Vec::from_iter(old);
    while old.len() > new.len() {
        let place = old.iter().zip(new).position(|(was, now)| *was != now).unwrap_or(new.len());
        old.remove(place);
        match item {
            Item::ArrayOfTables(tables) => _ = tables.remove(place),
            _ => _ = item.as_array_mut().map(|array| array.remove(place)),
        }
    }
    for (place, value) in new.iter().enumerate() {
        match (old.get(place), &mut *item) {
            (Some(was), _) => sync(&mut item[place], was, value, path),
            (None, Item::ArrayOfTables(tables)) => {
                tables.extend(Item::from(inline(value)).into_table())
            }
            (None, item) => _ = item.as_array_mut().map(|array| array.push(inline(value))),
        }
    }
}

/// A table, a drop and their rows get headings, and anything smaller goes on one line.
fn fresh<'a>(value: &'a Value, path: &mut Vec<&'a str>) -> Item {
    let has_heading = matches!(
        path[..],
        ["tables" | "drops" | "inputs" | "catalog"]
            | ["tables" | "drops", _]
            | ["tables" | "drops", _, "items" | "rolls"]
    );
    let Some(keys) = value.as_object().filter(|_| has_heading) else { return inline(value).into() };
    let mut table = Table::new();
    table.set_implicit(true);
    for (key, value) in keys {
        path.push(key);
        table.insert(key, fresh(value, path));
        path.pop();
    }
    table.into()
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::String(text) => text.into(),
        Value::Array(list) => list.iter().map(inline).collect(),
        Value::Object(keys) => {
            InlineTable::from_iter(keys.iter().map(|(key, value)| (key, inline(value)))).into()
        }
        _ => value.to_string().parse().unwrap_or_else(|_| value.to_string().into()),
    }
}
