//! Deserializes keys, with serde's complaints as data, to be put in a spec writer's words.

use crate::text::{advice, or_list};
use fairdraw::Error;
use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Expected, IntoDeserializer, Unexpected, Visitor,
};
use serde_json::Value;
use std::fmt::{self, Display};

/// `neighbours` are the other keys that may stand beside those of `T`.
pub fn read<T: DeserializeOwned>(value: Value, neighbours: &[&str]) -> Result<T, Error> {
    T::deserialize(Keys(value)).map_err(|complaint| complaint.explained(neighbours))
}

pub fn unknown_key(key: &str, valid: &[&str]) -> Error {
    let message = format!("unknown key {key:?}; {}", advice(key, valid));
    Error { blames_key: true, ..Error::at(key, message) }
}

/// What is wrong, and the keys that lead to it, the innermost first.
#[derive(Debug)]
struct Complaint(Box<(Problem, Vec<String>)>);

#[derive(Debug)]
enum Problem {
    UnknownKey { key: String, valid: &'static [&'static str] },
    Other(String),
}

impl Complaint {
    fn of(problem: Problem) -> Self {
        Self(Box::new((problem, Vec::new())))
    }

    fn under(mut self, key: &str) -> Self {
        self.0.1.push(key.into());
        self
    }

    fn explained(self, neighbours: &[&str]) -> Error {
        let (problem, mut path) = *self.0;
        path.reverse();
        let neighbours = if path.len() == 1 { neighbours } else { &[] };
        let error = match problem {
            Problem::UnknownKey { key, valid } => unknown_key(&key, &[valid, neighbours].concat()),
            Problem::Other(message) => Error::new(message),
        };
        Error { path, ..error }
    }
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
        Self::of(Problem::Other(message.to_string()))
    }

    fn unknown_field(key: &str, valid: &'static [&'static str]) -> Self {
        Self::of(Problem::UnknownKey { key: key.into(), valid })
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("the key {key:?} is missing"))
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(format!("invalid type: {found}, expected {}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(format!("invalid value: {found}, expected {}", in_plain_words(expected)))
    }
}

impl Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.0 {
            Problem::UnknownKey { key, .. } => write!(f, "unknown key {key:?}"),
            Problem::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Complaint {}

/// A value whose errors are [`Complaint`]s.
struct Keys(Value);

/// A list being read.
struct Elements {
    values: std::vec::IntoIter<Value>,
    place: usize,
}

impl<'de> de::SeqAccess<'de> for Elements {
    type Error = Complaint;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Complaint> {
        let Some(value) = self.values.next() else { return Ok(None) };
        self.place += 1;
        seed.deserialize(Keys(value)).map(Some).map_err(|complaint| self.blame(complaint))
    }
}

impl Elements {
    fn blame(&self, complaint: Complaint) -> Complaint {
        complaint.under(&(self.place - 1).to_string())
    }

    /// Refuses a list that is longer than its reader wanted.
    fn end(&self) -> Result<(), Complaint> {
        match self.values.len() {
            0 => Ok(()),
            more => Err(de::Error::invalid_length(self.place + more, &&*self.place.to_string())),
        }
    }
}

/// Keys being read, and the one whose value is next.
struct Entries {
    entries: serde_json::map::IntoIter,
    key: String,
    value: Value,
}

impl<'de> de::MapAccess<'de> for Entries {
    type Error = Complaint;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Complaint> {
        let Some(entry) = self.entries.next() else { return Ok(None) };
        (self.key, self.value) = entry;
        let key = seed.deserialize(StrDeserializer::<Complaint>::new(&self.key));
        key.map(Some).map_err(|complaint| complaint.under(&self.key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Complaint> {
        seed.deserialize(Keys(self.value.take())).map_err(|complaint| complaint.under(&self.key))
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
                let mut elements = Elements { values: list.into_iter(), place: 0 };
                let value = visitor.visit_seq(&mut elements)?;
                elements.end().map(|()| value)
            }
            Value::Object(map) => {
                let entries = map.into_iter();
                visitor.visit_map(Entries { entries, key: String::new(), value: Value::Null })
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
            _ => Err(de::Error::custom(format!("expected {}", or_list(words)))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
