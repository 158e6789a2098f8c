use super::{Example, Kind};
use crate::build::{Context, entries_among};
use crate::keys::{Chance, Name, keys};
use fairdraw::{Error, Pity, Ramp, Ratio, Table, Tier};
use std::collections::BTreeSet;

keys! {
    /// Chances that grow until the prize comes.
    pub struct Keys {
        /// The prizes, best first.
        pub tiers: Vec<TierKeys>,
        /// What comes when no tier does.
        pub otherwise: Name,
        /// What comes instead, if the `otherwise` item is excluded.
        pub fallback: Option<Name>,
    }

    pub struct TierKeys {
        pub item: Name,
        /// The chance before any ramp, such as "0.6%".
        pub chance: Chance,
        pub ramp: Option<RampKeys>,
        /// The try from which the chance is 100%.
        pub certain: Option<u64>,
        /// Other items that restart this tier's count.
        #[serde(default)]
        pub reset_by: Vec<Name>,
    }

    /// From try `from` on, each try adds `step` to the chance.
    pub struct RampKeys {
        pub from: u64,
        pub step: Chance,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example {
            keys: "tiers = [{ item = 'a', chance = '10%', certain = 5 }]\notherwise = 'b'\nfallback = 'c'",
            pin: 2_504_548_627,
        },
        Example {
            keys: "otherwise = 'c'\ntiers = [
                { item = 'a', chance = '5%', ramp = { from = 3, step = '20%' } },
                { item = 'b', chance = '20%', certain = 3, reset_by = ['a'] }]",
            pin: 845_193_404,
        },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let names = self.tiers.iter().map(|tier| &tier.item).chain([&self.otherwise]);
        let entries: Vec<String> =
            names.chain(&self.fallback).map(|name| context.entry(name.text())).collect();
        let entries = entries.iter().collect();
        let mut tiers = Vec::new();
        for (number, tier) in self.tiers.iter().enumerate() {
            let tier = tier.build(context, &entries);
            tiers.push(tier.map_err(|error| error.under(number).under("tiers"))?);
        }

        let mut otherwise = self.otherwise.text();
        let mut unused = self.fallback.as_ref().map(Name::text);
        if context.excludes(&otherwise) {
            let Some(fallback) = &mut unused else {
                let problem = "this item is excluded; give the table a fallback";
                return Err(Error::at("otherwise", problem));
            };
            std::mem::swap(&mut otherwise, fallback);
        }
        // Whichever of the two is not in use stays an entry, with no chance.
        tiers.extend(unused.map(|item| Tier::new(item, Ratio::ZERO)));
        Ok(Pity::new(tiers, otherwise)?.into())
    }
}

impl TierKeys {
    fn build(&self, context: &Context, entries: &BTreeSet<&String>) -> Result<Tier<String>, Error> {
        let item = self.item.text();
        let reset_by = entries_among("reset_by", &self.reset_by, entries)?;
        if context.excludes(&item) {
            return Ok(Tier { reset_by, ..Tier::new(item, Ratio::ZERO) });
        }
        let chance = context.chance(&self.chance).map_err(|error| error.under("chance"))?;
        let ramp = self.ramp.as_ref().map(|ramp| ramp.build(context)).transpose()?;
        Ok(Tier { item, chance, ramp, certain: self.certain, reset_by })
    }
}

impl RampKeys {
    fn build(&self, context: &Context) -> Result<Ramp, Error> {
        let step = context.chance(&self.step).map_err(|error| error.under("step").under("ramp"))?;
        Ok(Ramp { from: self.from, step })
    }
}
