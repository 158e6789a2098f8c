//! What the keys of a spec are made of, and how they are read.

mod numbers;

pub use numbers::{Amount, Chance, Counts, Gated, Items, Role, Term, Whole, unambiguous};

use crate::text::advice;
use fairdraw::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Declares parts of a spec, in which an unknown key is an error. Their comments are the
/// descriptions in the JSON Schema.
macro_rules! keys {
    ($($part:item)*) => {$(
        #[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        $part
    )*};
}
pub(crate) use keys;

/// An item or a table.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a name in quotes")]
pub enum Name {
    Text(String),
    Numeral(i64),
}

impl Name {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Numeral(number) => number.to_string(),
        }
    }
}

/// A name such as 5 is not a number to vary, so an outline leaves it out.
impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

/// Deserializes, and puts serde's complaints in a spec writer's words.
pub fn read<T: DeserializeOwned>(value: Value, neighbours: &[&str]) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path: Vec<String> = error.path().iter().map(segment).collect();
        let message = error.inner().to_string();
        let quoted = |text: &'_ str| {
            text.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>()
        };
        let message = match (message.split_once(" field "), path.last()) {
            (Some(("unknown", rest)), Some(key)) => {
                let mut valid = quoted(rest.rsplit_once(", expected").map_or("", |(_, list)| list));
                valid.extend(
                    neighbours.iter().skip(1).filter(|_| path.len() == 1).map(|&k| k.into()),
                );
                format!("unknown key {key:?}; {}", advice(key, valid))
            }
            (Some(("missing", key)), _) => format!("the key {} is missing", key.replace('`', "\"")),
            _ => [
                ("u64", "a whole number, 0 or more"),
                ("u32", "a whole number, from 0 to 4 billion"),
                ("i64", "a whole number"),
                ("a sequence", "a list in brackets"),
            ]
            .iter()
            .fold(message.clone(), |text, (ours, theirs)| {
                text.replace(&format!("expected {ours}"), &format!("expected {theirs}"))
            }),
        };
        Error { path, message }
    })
}

fn segment(segment: &serde_path_to_error::Segment) -> String {
    match segment {
        serde_path_to_error::Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    }
}
