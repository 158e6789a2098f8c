//! Deserializes keys, with serde's complaints as data, to be put in a spec writer's words.

use crate::text::{advice, or_list};
use fairdraw::Error;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;
use serde_path_to_error::Segment;
use std::fmt::{self, Display};

/// `neighbours` are the other keys that may stand beside those of `T`.
pub fn read<T: DeserializeOwned>(value: Value, neighbours: &[&str]) -> Result<T, Error> {
    serde_path_to_error::deserialize(Keys(value)).map_err(|error| {
        let path: Vec<String> = error.path().iter().map(key_of).collect();
        let neighbours = if path.len() == 1 { neighbours } else { &[] };
        let error = match error.into_inner() {
            Complaint::UnknownKey { key, valid } => {
                unknown_key(&key, &[valid, neighbours].concat())
            }
            other => Error::new(other),
        };
        Error { path, ..error }
    })
}

pub fn unknown_key(key: &str, valid: &[&str]) -> Error {
    let message = format!("unknown key {key:?}; {}", advice(key, valid));
    Error { blames_key: true, ..Error::at(key, message) }
}

fn key_of(segment: &Segment) -> String {
    match segment {
        Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    }
}

#[derive(Debug)]
enum Complaint {
    UnknownKey { key: String, valid: &'static [&'static str] },
    Other(String),
}

/// What serde says that it expected, as a spec writer would.
fn in_plain_words(expected: &dyn Expected) -> String {
    match expected.to_string().as_str() {
        "u64" => "a whole number, 0 or more",
        "u32" => "a whole number, from 0 to 4 billion",
        "i64" => "a whole number",
        "a sequence" => "a list in brackets",
        other => other,
    }
    .into()
}

impl de::Error for Complaint {
    fn custom<T: Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn unknown_field(key: &str, valid: &'static [&'static str]) -> Self {
        Self::UnknownKey { key: key.into(), valid }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Other(format!("the key {key:?} is missing"))
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::Other(format!("invalid type: {found}, expected {}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::Other(format!("invalid value: {found}, expected {}", in_plain_words(expected)))
    }
}

impl Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKey { key, .. } => write!(f, "unknown key {key:?}"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Complaint {}

/// A value whose errors are [`Complaint`]s.
struct Keys(Value);

impl IntoDeserializer<'_, Complaint> for Keys {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Keys {
    type Error = Complaint;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(flag),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_string(text),
            Value::Array(list) => {
                SeqDeserializer::new(list.into_iter().map(Keys)).deserialize_any(visitor)
            }
            Value::Object(map) => {
                let entries = map.into_iter().map(|(key, value)| (key, Keys(value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Complaint> {
        visitor.visit_newtype_struct(self)
    }

    /// A spec's enums are plain words.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Complaint> {
        match self.0.as_str() {
            Some(word) if words.contains(&word) => visitor.visit_enum(word.into_deserializer()),
            _ => Err(Complaint::Other(format!("expected {}", or_list(words)))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
