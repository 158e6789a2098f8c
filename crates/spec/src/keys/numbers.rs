//! The types of a spec's numbers. A plain integer is a whole number, and needs no type of its own.
//!
//! Keys serialize to their *outline*, in which each of these numbers stands as its [`Role`] and each
//! name as nothing. Tuning and sliders read a number's unit from there, so it follows from the type.

use super::{Name, keys};
use fairdraw::{Error, Ratio};
use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Number;
use std::fmt;

/// What a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Chance,
    /// A chance that totals 100% with those beside it.
    Share,
    Weight,
    Whole,
}

/// A number, or an expression in quotes.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number, or an expression in quotes")]
pub enum Term {
    Number(Number),
    Text(String),
}

impl Term {
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.trim().into(),
        }
    }
}

macro_rules! terms {
    ($($(#[$about:meta])* $role:ident;)*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub struct $role(pub Term);

        impl Serialize for $role {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Role::$role.serialize(serializer)
            }
        }
    )*};
}
terms! {
    /// A chance in quotes, such as "25%" or "1/52", or an expression.
    Chance;
    /// A number from 0 up, or an expression in quotes.
    Weight;
    /// A whole number, or an expression in quotes.
    Whole;
}

impl Chance {
    pub fn text(&self) -> Result<String, Error> {
        unambiguous(&self.0)
    }
}

/// The text of a chance, unless it is a bare number that could be a percentage or a fraction.
pub fn unambiguous(term: &Term) -> Result<String, Error> {
    let text = term.text();
    match text.parse::<f64>() {
        Ok(number) if number != 0.0 && number != 1.0 && number.is_finite() => {
            let scaled = text.parse::<Ratio>().ok().filter(|ratio| *ratio < Ratio::ONE);
            let other =
                scaled.map_or(String::new(), |ratio| format!(" or \"{}\"", ratio.percent()));
            Err(Error::new(format!(
                "a bare {text} is ambiguous as a chance; write \"{text}%\"{other}"
            )))
        }
        _ => Ok(text),
    }
}

/// A weight, a chance in quotes ("25%", "1/52", "rest"), or a weight that depends on inputs.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = r#"expected a weight, a chance such as "25%", or { weight = ..., when = ... }; the spec's own keys, such as promises, go above its first [heading]"#
)]
pub enum Amount {
    Plain(Term),
    Gated(Gated),
}

keys! {
    pub struct Gated {
        /// 1 if left out.
        pub weight: Option<Weight>,
        /// The weight is 0 unless this holds.
        pub when: Option<String>,
    }
}

impl Serialize for Amount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(Term::Number(_)) => Role::Weight.serialize(serializer),
            Self::Plain(Term::Text(_)) => Role::Share.serialize(serializer),
            Self::Gated(gated) => gated.serialize(serializer),
        }
    }
}

/// A list of names that count 1 each, or a map from name to amount.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Items {
    List(Vec<Name>),
    Map(IndexMap<String, Amount>),
}

/// By hand, because an untagged enum would lose the place of an error inside it.
impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Items;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of names, or a map from name to amount")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Items, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Items::List)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Items, A::Error> {
                IndexMap::deserialize(MapAccessDeserializer::new(map)).map(Items::Map)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// Items whose amounts are whole numbers.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Counts(Items);

impl Counts {
    pub fn checked(&self) -> Result<&Items, Error> {
        let is_count =
            |amount: &Amount| matches!(amount, Amount::Plain(Term::Number(n)) if n.is_u64());
        if let Items::Map(map) = &self.0
            && let Some((name, _)) = map.iter().find(|(_, amount)| !is_count(amount))
        {
            let problem =
                format!("a bag holds a whole number of {name:?}, 0 or more, with no quotes");
            return Err(Error::at(name, problem).under("items"));
        }
        Ok(&self.0)
    }
}

impl Serialize for Counts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Items::List(names) => names.serialize(serializer),
            Items::Map(map) => serializer.collect_map(map.keys().map(|name| (name, Role::Whole))),
        }
    }
}
