//! Any text as a question, a promise and a rule's expression.
#![no_main]

use fairdraw_spec::Spec;
use fairdraw_spec::question::Names;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let names = Names::new(&["I", "S", "7", "a b"], &["gear"]);
    _ = names.question(text).map_err(|error| error.to_string());
    _ = names.claim(text).map_err(|error| error.to_string());
    let spec = serde_json::json!({
        "kind": "rules",
        "inputs": { "luck": { "default": 0, "min": 0, "max": 2 } },
        "counters": { "n": 0 },
        "outcomes": [
            { "item": "a", "chance": "50%", "set": { "n": format!("mod({text}, 9)") } },
            { "item": "b", "chance": "rest" },
        ],
    });
    _ = Spec::parse(&spec.to_string()).map_err(|error| error.to_string());
});
