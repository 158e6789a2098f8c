//! The JSON Schema of results, from which the TypeScript types are generated.

use crate::job::Content;
use crate::{Check, Dependence};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;

/// The command line checks several specs at once.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Results {
    OfJob(Content),
    Checks(Vec<Check>),
    /// What an editor shows.
    Sections(Vec<fairdraw_spec::form::Section>),
    Doubt(fairdraw_spec::Doubt),
}

/// The JSON Schema of every job's result, which is what `--json` prints of a report.
pub fn results_schema() -> serde_json::Value {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    generator.into_root_schema_for::<Results>().to_value()
}

/// Of an answer's value.
pub(crate) fn value(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [{ "type": "number" }, { "const": "inf" }, { "type": "null" }] })
}

impl JsonSchema for Dependence {
    fn schema_name() -> Cow<'static, str> {
        "Dependence".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "integer" }, { "const": "long" }, { "type": "null" }] })
    }
}
