//! When a form renames or removes something, all else that names it follows.

use super::rows::{Layout, Row};
use super::{cells, kind_at};
use crate::expression::{Dialect, renamed};
use crate::question::{quote, split_opening};
use serde_json::Value;

/// The keys whose texts are never formulas.
const NOT_FORMULAS: [&str; 16] = [
    "kind",
    "item",
    "otherwise",
    "fallback",
    "then",
    "order",
    "first",
    "reset_by",
    "hit",
    "miss",
    "blank",
    "focus",
    "catalog",
    "promises",
    "include",
    "retired",
];

/// Whether any table or drop has a row or a field that gives this name.
pub fn is_listed(root: &Value, name: &str) -> bool {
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

/// Makes all that describes a name follow it to a `new` one, or else go with it. Tables, drops and
/// promises are too much work to lose that way, and stay.
pub fn follow(root: &mut Value, old: &str, new: Option<&str>) {
    if root["blank"] == old {
        cells::set(root.as_object_mut().expect("it has a key"), "blank", new.into());
    }
    for list in ["/catalog", "/spawner/scores", "/spawner/lifetimes", "/tables", "/drops"] {
        let Some(Value::Object(named)) = root.pointer_mut(list) else { continue };
        let Some(place) = named.keys().position(|name| name == old) else { continue };
        match new {
            Some(new) if !named.contains_key(new) => {
                let keys = named.shift_remove(old).unwrap_or_default();
                named.shift_insert(place, new.into(), keys);
            }
            _ if !["/tables", "/drops"].contains(&list) => _ = named.shift_remove(old),
            _ => {}
        }
    }
    if let (Some(new), Some(Value::Array(promises))) = (new, root.get_mut("promises")) {
        for promise in promises {
            if let Value::String(text) = promise {
                *text = promise_with(text, old, new);
            }
        }
    }
}

fn promise_with(text: &str, old: &str, new: &str) -> String {
    let claim_with = |claim| renamed(claim, Dialect::Questions, old, &quote(new));
    match split_opening(text) {
        (Some(drop), claim) if drop.trim() == old => format!("{new}:{}", claim_with(claim)),
        (Some(drop), claim) => format!("{drop}:{}", claim_with(claim)),
        (None, claim) => claim_with(claim),
    }
}

/// Makes the formulas within `value` follow an input to its new name.
pub fn follow_input(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) => *text = renamed(text, Dialect::Rules, old, new),
        Value::Array(list) => list.iter_mut().for_each(|own| follow_input(own, old, new)),
        Value::Object(keys) => {
            for (key, own) in keys {
                let is_list_of_names = key == "items" && own.is_array();
                if !is_list_of_names && !NOT_FORMULAS.contains(&key.as_str()) {
                    follow_input(own, old, new);
                }
            }
        }
        _ => {}
    }
}
