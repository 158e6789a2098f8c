//! The types of a spec's numbers. A plain integer is a whole number, and needs no type of its own.
//!
//! Keys serialize to their *outline*, in which each of these numbers stands as its [`Role`] and each
//! name as nothing. Tuning and sliders read a number's unit from there, so it follows from the type.

use fairdraw::{Error, Ratio};
use serde::{Deserialize, Serialize};
use serde_json::Number;

/// What a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Chance,
    /// A chance that totals 100% with those beside it.
    Share,
    Weight,
    Value,
    Whole,
}

/// A number, or an expression in quotes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number, or an expression in quotes")]
pub enum Term {
    Number(Number),
    Text(String),
}

impl Term {
    pub fn one() -> Self {
        Self::Number(1.into())
    }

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
        #[derive(Clone, Debug, PartialEq, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(transparent)]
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

/// A whole number, [least, most], or text with dice and inputs, such as "2d6 + level".
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = r#"expected a whole number, [least, most], or dice such as "2d6 + 1""#
)]
pub enum Count {
    One(Whole),
    Range([Whole; 2]),
}

/// A number, which may be below 0.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Signed(pub Term);

impl Serialize for Signed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Role::Value.serialize(serializer)
    }
}
