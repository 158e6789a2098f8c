//! What the keys of a spec are made of, and how they are read.

mod drops;
mod items;
mod numbers;
mod or_keys;
mod read;

pub use drops::{DropKeys, GuaranteeKeys, RollKeys};
pub use items::{Amount, Counts, EntryKeys, Giving, Held, Items, Shared};
pub use numbers::{Chance, Count, Role, Signed, Term, Weight, Whole, unambiguous};
pub use or_keys::OrKeys;
pub use read::{read, unknown_key};

use serde::{Deserialize, Serialize};

/// Declares parts of a spec, in which an unknown key is an error. Their comments are the
/// descriptions in the JSON Schema.
macro_rules! keys {
    ($($part:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        $part
    )*};
}
pub(crate) use keys;

/// An item or a table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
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
