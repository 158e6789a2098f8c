//! The keys of a drop.

use super::{Chance, Count, Name, OrKeys, Role, Term, Whole, keys};
use fairdraw::Ratio;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

keys! {
    /// Several rolls that make one reward.
    pub struct DropKeys {
        /// Tables or items, each with a chance, a number of times, or keys. "main" is the top table.
        pub rolls: BTreeMap<String, OrKeys<ShortRoll, RollKeys>>,
        /// Multiplies an item's quantity, whichever roll gives it.
        #[serde(default)]
        pub quantities: BTreeMap<String, Count>,
    }

    #[derive(Default)]
    pub struct RollKeys {
        /// The roll is made only if this holds.
        pub when: Option<String>,
        /// The chance that it is made at all.
        pub chance: Option<Chance>,
        /// 1 if left out.
        pub times: Option<Count>,
        /// Multiplies all that one time gives. It is picked anew each time.
        pub quantity: Option<Count>,
        /// The item or table that it gives, if not the one that it is named after.
        pub item: Option<Name>,
        /// No item comes twice from this roll.
        #[serde(default)]
        pub unique: bool,
        /// If its bag runs out partway, the new bagful lacks what this roll has taken.
        #[serde(default)]
        pub hand: bool,
        /// What its last time makes sure of. One name alone is both `of` and `from`.
        pub guarantee: Option<OrKeys<Name, GuaranteeKeys>>,
    }

    pub struct GuaranteeKeys {
        /// Items, tables or tags, joined by |.
        pub of: Name,
        /// What the last time is made from, if no earlier one gave any of those.
        pub from: Name,
    }
}

/// A plain percentage or fraction is the roll's chance. Anything else is its times.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct ShortRoll(Count);

impl ShortRoll {
    fn chance(&self) -> Option<Chance> {
        let Count::One(Whole(term @ Term::Text(text))) = &self.0 else { return None };
        let is_chance = text.contains(['%', '/']) && text.parse::<Ratio>().is_ok();
        is_chance.then(|| Chance(term.clone()))
    }

    pub fn keys(&self) -> RollKeys {
        let chance = self.chance();
        RollKeys { times: chance.is_none().then(|| self.0.clone()), chance, ..RollKeys::default() }
    }
}

impl Serialize for ShortRoll {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.chance() {
            Some(_) => Role::Chance.serialize(serializer),
            None => self.0.serialize(serializer),
        }
    }
}

impl DropKeys {
    /// Each roll's name, with what it gives if that is spelled out.
    pub fn items(&self) -> impl Iterator<Item = (&String, Option<String>)> {
        self.rolls.iter().map(|(name, roll)| match roll {
            OrKeys::Plain(_) => (name, None),
            OrKeys::Keys(keys) => (name, keys.item.as_ref().map(Name::text)),
        })
    }

    /// What each roll gives.
    pub fn targets(&self) -> impl Iterator<Item = String> {
        self.items().map(|(name, item)| item.unwrap_or_else(|| name.clone()))
    }
}
