use crate::file::{EXTRAS, Extras};
use serde_json::Value;

/// The JSON Schema of a spec, for editors.
pub fn json_schema() -> Value {
    let mut generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let mut schema = generator.root_schema_for::<Extras>().to_value();
    let extras = schema["properties"].clone();
    let tables = &schema["definitions"]["TableSpec"];
    // The top level is any table with the extras beside it, or the extras alone: drops, or a file to include.
    let resolve =
        |variant: &Value| match variant["$ref"].as_str().or(variant["allOf"][0]["$ref"].as_str()) {
            Some(target) => schema.pointer(&target[1..]).cloned().unwrap_or_default(),
            None => variant.clone(),
        };
    let mut tops: Vec<Value> =
        tables["anyOf"].as_array().into_iter().flatten().map(resolve).collect();
    tops.push(serde_json::json!({ "properties": {}, "additionalProperties": false }));
    for top in &mut tops {
        for &key in &EXTRAS {
            top["properties"][key] = true.into();
        }
    }
    schema["title"] = "fairdraw spec".into();
    schema["description"] = "A randomizer for fairdraw.".into();
    schema["properties"] = extras;
    schema["additionalProperties"] = true.into();
    schema["anyOf"] = tops.into();
    schema
}
