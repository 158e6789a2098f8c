//! Writes a spec's keys as a person would: a section for each table, and a line for each entry.

use serde_json::Value;

/// TOML where this build can read it, and otherwise JSON.
#[cfg(not(feature = "toml"))]
pub fn written(keys: &Value) -> String {
    keys.to_string()
}

/// TOML where this build can read it, and otherwise JSON.
#[cfg(feature = "toml")]
pub fn written(keys: &Value) -> String {
    let mut text = String::new();
    write_section(&mut Vec::new(), keys, &mut text);
    text.trim_start().into()
}

#[cfg(feature = "toml")]
fn write_section<'a>(path: &mut Vec<&'a str>, keys: &'a Value, text: &mut String) {
    use crate::text::toml_key;

    let holds_entries = matches!(
        path[..],
        ["items" | "rolls" | "catalog" | "inputs"] | ["tables" | "drops", _, _] | ["spawner", _]
    );
    let given = keys.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let (sections, lines): (Vec<_>, Vec<_>) =
        given.partition(|(_, value)| value.is_object() && !holds_entries && path.len() < 3);
    if !path.is_empty() && (!lines.is_empty() || sections.is_empty()) {
        let keys: Vec<String> = path.iter().map(|key| toml_key(key)).collect();
        *text += &format!("\n[{}]\n", keys.join("."));
    }
    for (key, value) in lines {
        *text += &format!("{} = {}\n", toml_key(key), inline(value));
    }
    for (key, section) in sections {
        path.push(key);
        write_section(path, section, text);
        path.pop();
    }
}

#[cfg(feature = "toml")]
fn inline(value: &Value) -> String {
    use crate::text::{toml_key, toml_string};

    match value {
        Value::String(text) => toml_string(text),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(inline)).join(", ")),
        Value::Object(keys) => {
            let given = keys.iter().filter(|(_, value)| !value.is_null());
            let pairs = given.map(|(key, value)| format!("{} = {}", toml_key(key), inline(value)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
