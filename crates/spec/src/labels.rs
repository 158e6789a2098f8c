//! What a spec's keys are called, for someone who has never seen its text.

use serde_json::Value;

/// The keys that hold things by name, rather than more keys.
const LISTS: [&str; 9] =
    ["tables", "drops", "items", "rolls", "quantities", "catalog", "inputs", "scores", "lifetimes"];

/// Of a key, or of one inside another, such as `ramp.from`.
pub fn label(key: &str) -> &str {
    match key {
        "certain" => "certain by try",
        "ramp.from" => "rises from try",
        "ramp.step" => "rise on each try",
        "reset_by" => "restarted by",
        "otherwise" => "what comes otherwise",
        "copies" => "copies of everything",
        "refill_at" => "refill with this many left",
        "gap" => "others between repeats",
        "even" => "spread evenly",
        "window" => "recent draws to avoid",
        "rolls" => "most rolls to avoid them",
        "cooldown" => "draws to stay away",
        "grow" => "weight gained while away",
        "cap" => "most draws of gain",
        "when" => "only if",
        "unique" => "no duplicates",
        "then" => "then for ever",
        "tick_ms" => "milliseconds a tick",
        "lifetime" | "lifetimes" => "ticks an object stays",
        "draws" => "length in ticks",
        "scores" => "score",
        "quantities" => "quantity",
        "blank" => "item that means nothing",
        "label" => "name for players",
        "default" => "usual value",
        "min" => "least",
        "max" => "most",
        key => key,
    }
}

/// Of the number at `path` in `root`, such as "sword in gear: weight". `unit` stands for a key that
/// a short form leaves out.
pub fn number_label(root: &Value, path: &[String], unit: &str) -> String {
    let mut names = Vec::new();
    let mut keys = Vec::new();
    let mut end = None;
    let mut value = root;
    let mut steps = path.iter();
    while let Some(key) = steps.next() {
        if let Some(list) = value.as_array() {
            let place = key.parse().unwrap_or(0);
            value = &list[place];
            match &value["item"] {
                Value::String(name) => names.push(name.clone()),
                Value::Number(name) => names.push(name.to_string()),
                _ if value.is_object() => names.push(format!("row {}", place + 1)),
                _ if keys == ["promises"] => return format!("promise {}", place + 1),
                _ if keys == ["slots"] => end = ["rows", "columns"].get(place),
                _ => end = ["least", "most"].get(place),
            }
            continue;
        }
        value = &value[key];
        if LISTS.contains(&key.as_str()) && value.is_object() {
            let Some(name) = steps.next() else { break };
            value = &value[name];
            names.push(name.clone());
            keys.extend(["quantities", "scores", "lifetimes"].into_iter().find(|own| own == key));
        } else if !["tiers", "spawner", "rows", "outcomes"].contains(&key.as_str()) {
            keys.push(key);
        }
    }
    names.reverse();
    let keys = keys.join(".");
    let what = if keys.is_empty() { unit } else { label(&keys) };
    let what = end.map_or(what.into(), |end| format!("{what}, {end}"));
    let parts = [names.join(" in "), what].into_iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts).join(": ")
}
