//! The `items` of a table.

use super::{Chance, Count, Name, OrKeys, Role, Term, Weight, Whole, keys};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A list of names that count 1 each, or a map from name to amount. `E` is an entry's keys.
pub type Items<E = Gated> = OrKeys<Vec<Name>, IndexMap<String, OrKeys<Amount, E>>>;

/// The `items` of a bag, whose amounts are whole numbers.
pub type Counts = OrKeys<Vec<Name>, IndexMap<String, OrKeys<Whole, Held>>>;

/// A weight, or a chance in quotes: "25%", "1/52" or "rest".
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Amount(pub Term);

impl Serialize for Amount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Term::Number(_) => Role::Weight.serialize(serializer),
            Term::Text(_) => Role::Share.serialize(serializer),
        }
    }
}

keys! {
    /// An entry whose weight depends on inputs.
    pub struct Gated {
        /// 1 if left out.
        pub weight: Option<Weight>,
        /// The weight is 0 unless this holds.
        pub when: Option<String>,
    }

    /// An entry of a weighted table.
    pub struct Giving {
        /// 1 if left out.
        pub weight: Option<Weight>,
        /// In place of a weight, where the other entries have chances too.
        pub chance: Option<Chance>,
        /// It never comes unless this holds.
        pub when: Option<String>,
        /// The item or table that it gives, if not the one that it is named after.
        pub item: Option<Name>,
        /// How many it gives.
        pub quantity: Option<Count>,
    }

    /// An entry of a bag.
    pub struct Held {
        /// How many of this entry the bag holds; 1 if left out.
        pub count: Option<Whole>,
        /// Another name for the count.
        pub weight: Option<Whole>,
        /// The bag holds none unless this holds.
        pub when: Option<String>,
        /// The item or table that it gives, if not the one that it is named after.
        pub item: Option<Name>,
        /// How many it gives.
        pub quantity: Option<Count>,
    }
}

/// The keys that several kinds' entries share.
#[derive(Default)]
pub struct Shared<'a> {
    pub weight: Option<&'a Weight>,
    pub chance: Option<&'a Chance>,
    pub when: Option<&'a str>,
    pub item: Option<&'a Name>,
    pub quantity: Option<&'a Count>,
}

/// The keys of an entry with a weight.
pub trait EntryKeys {
    fn shared(&self) -> Shared<'_>;
}

impl EntryKeys for Gated {
    fn shared(&self) -> Shared<'_> {
        Shared { weight: self.weight.as_ref(), when: self.when.as_deref(), ..Shared::default() }
    }
}

impl EntryKeys for Giving {
    fn shared(&self) -> Shared<'_> {
        Shared {
            weight: self.weight.as_ref(),
            chance: self.chance.as_ref(),
            when: self.when.as_deref(),
            item: self.item.as_ref(),
            quantity: self.quantity.as_ref(),
        }
    }
}
