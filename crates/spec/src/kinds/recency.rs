use super::{Example, Kind};
use crate::build::Context;
use crate::keys::{EntryKeys, Items, Name, Shared, Weight, keys};
use fairdraw::{Error, Ratio, Recency, RecencyEntry, Table};
use std::collections::BTreeMap;

keys! {
    /// Weights that depend on how long each item has been away.
    pub struct Keys {
        pub items: Items<TimedKeys>,
        /// The other draws for which an item cannot come again.
        #[serde(default)]
        pub cooldown: u32,
        /// Added to an item's weight for each draw that it has been away.
        pub grow: Option<Weight>,
        /// The most times that `grow` is added.
        pub cap: Option<u32>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    /// An entry of a recency table. What it leaves out is as the table has it.
    pub struct TimedKeys {
        /// 1 if left out.
        pub weight: Option<Weight>,
        /// It never comes unless this holds.
        pub when: Option<String>,
        /// The other draws for which it cannot come again.
        pub cooldown: Option<u32>,
        /// Added to its weight for each draw that it has been away.
        pub grow: Option<Weight>,
        /// The most times that `grow` is added.
        pub cap: Option<u32>,
    }
}

impl EntryKeys for TimedKeys {
    fn shared(&self) -> Shared<'_> {
        Shared { weight: self.weight.as_ref(), when: self.when.as_deref(), ..Shared::default() }
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example {
            keys: "items = { a = 3, b = 2, c = 1 }\ncooldown = 1\ngrow = 0.5\ncap = 3",
            pin: 1_810_567_852,
        },
        Example { keys: "items = ['a', 'b']\ncooldown = 3\nfallback = 'c'", pin: 2_159_842_997 },
        Example {
            keys: "items = { a = 5, b = { weight = 2, cooldown = 2 }, c = { weight = 0, grow = 1, cap = 4 } }",
            pin: 3_670_079_219,
        },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let mut entries = BTreeMap::<String, RecencyEntry>::new();
        for (name, weight) in context.listed_amounts(&self.items)? {
            let entry = self.entry(&name, weight, context)?;
            let known = entries.entry(name).or_default();
            *known = RecencyEntry { weight: &known.weight + &entry.weight, ..entry };
        }
        if entries.is_empty() {
            return Err(Error::at("items", "there are no items; list at least one"));
        }
        self.check_cap()?;
        let fallback = self.fallback.as_ref().map(|name| context.entry(name.text()));
        Ok(Recency::new(entries, fallback)?.into())
    }
}

impl Keys {
    fn own_keys(&self) -> impl Iterator<Item = (&String, &TimedKeys)> {
        self.items
            .keys()
            .into_iter()
            .flatten()
            .filter_map(|(name, entry)| Some((name, entry.keys()?)))
    }

    fn entry(&self, name: &str, weight: Ratio, context: &Context) -> Result<RecencyEntry, Error> {
        let own = self.items.keys().and_then(|map| map.get(name)?.keys());
        let cap = own.and_then(|own| own.cap).or(self.cap);
        let grown = |grow: Option<&Weight>| match (grow, cap) {
            (Some(grow), Some(_)) => {
                let grow = context.value(&grow.0.text()).map_err(|error| error.under("grow"))?;
                if grow < Ratio::ZERO {
                    return Err(Error::at("grow", "grow is added to a weight, and is 0 or more"));
                }
                Ok(grow)
            }
            (Some(grow), None) if grow.0.text() != "0" => {
                Err(Error::at("grow", "grow needs a cap, which is the most times that it is added"))
            }
            _ => Ok(Ratio::ZERO),
        };
        let grow = match own.and_then(|own| own.grow.as_ref()) {
            Some(grow) => grown(Some(grow)).map_err(|error| error.under(name).under("items"))?,
            None => grown(self.grow.as_ref())?,
        };
        let can_come =
            !context.excludes(name) && context.holds(own.and_then(|own| own.when.as_deref()))?;
        Ok(RecencyEntry {
            weight,
            cooldown: own.and_then(|own| own.cooldown).unwrap_or(self.cooldown),
            grow: if can_come { grow } else { Ratio::ZERO },
            cap: cap.unwrap_or(0),
        })
    }

    /// Refuses a `cap` that would do nothing.
    fn check_cap(&self) -> Result<(), Error> {
        if self.grow.is_some() {
            return Ok(());
        }
        let idle = || Error::at("cap", "cap limits grow, and nothing here grows; add grow");
        if let Some((name, _)) =
            self.own_keys().find(|(_, own)| own.cap.is_some() && own.grow.is_none())
        {
            return Err(idle().under(name).under("items"));
        }
        if self.cap.is_some() && self.own_keys().all(|(_, own)| own.grow.is_none()) {
            return Err(idle());
        }
        Ok(())
    }
}
