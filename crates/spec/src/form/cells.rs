//! Between a key's value and the text of its cell.

use serde_json::{Map, Value};

pub fn is_flag(key: &str) -> bool {
    matches!(key, "even" | "unique")
}

/// What stands between the parts of a list.
fn separator(key: &str) -> Option<&'static str> {
    match key {
        "tags" | "first" | "reset_by" => Some(","),
        "slots" => Some(" by "),
        "quantity" | "times" => Some(" to "),
        _ => None,
    }
}

/// `key` may name one inside another, as `ramp.from` does.
pub fn get<'a>(keys: &'a Value, key: &'a str) -> (&'a str, &'a Value) {
    (key, key.split('.').fold(keys, |value, key| &value[key]))
}

pub fn shown((key, value): (&str, &Value)) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => {
            let between = separator(key).filter(|&between| between != ",").unwrap_or(", ");
            Vec::from_iter(parts.iter().map(|part| shown((key, part)))).join(between)
        }
        _ => value.to_string(),
    }
}

/// Null for an empty cell.
pub fn read(key: &str, text: &str) -> Value {
    let text = text.trim();
    match (key, separator(key)) {
        _ if text.is_empty() => Value::Null,
        _ if is_flag(key) => true.into(),
        ("item" | "label" | "otherwise" | "hit" | "miss" | "then" | "blank" | "when", _) => {
            text.into()
        }
        (_, Some(",")) => text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect(),
        (_, Some(between)) => {
            let is_whole = |end: &str| end.trim().parse::<u64>().is_ok();
            let dashed =
                text.split_once(['-', '–']).filter(|(from, to)| is_whole(from) && is_whole(to));
            match text.split_once(between).or(dashed) {
                Some((from, to)) => vec![scalar(from), scalar(to)].into(),
                None => scalar(text),
            }
        }
        _ => scalar(text),
    }
}

fn scalar(text: &str) -> Value {
    let text = text.trim();
    text.parse().map_or_else(|_| text.into(), Value::Number)
}

/// Sets `key`, or takes it out if `value` is null. What that leaves empty goes too.
pub fn set(keys: &mut Map<String, Value>, key: &str, value: Value) {
    let (key, value) = match key.split_once('.') {
        Some((outer, inner)) => {
            let mut within =
                keys.get(outer).and_then(Value::as_object).cloned().unwrap_or_default();
            set(&mut within, inner, value);
            (outer, if within.is_empty() { Value::Null } else { within.into() })
        }
        None => (key, value),
    };
    if value.is_null() {
        keys.shift_remove(key);
    } else {
        keys.insert(key.into(), value);
    }
}
