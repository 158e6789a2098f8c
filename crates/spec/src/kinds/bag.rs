use super::{Example, Kind};
use crate::build::{Context, entries_among};
use crate::keys::{Counts, Name, keys};
use fairdraw::{Bag, BagOptions, Error, Ratio, Table};

keys! {
    /// Draws without replacement.
    pub struct Keys {
        pub items: Counts,
        /// Multiplies every count.
        pub copies: Option<u64>,
        /// Start over with a full bag when this many are left.
        #[serde(default)]
        pub refill_at: u64,
        /// At least this many other draws lie between two of the same.
        #[serde(default)]
        pub gap: u32,
        /// The very first draw is one of these.
        pub first: Option<Vec<Name>>,
        /// The bag is refilled as soon as one of these comes.
        #[serde(default)]
        pub reset_by: Vec<Name>,
        /// Keeps every item within one of its fair count, all through each bagful.
        #[serde(default)]
        pub even: bool,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example { keys: "items = { a = 3, b = 2, c = 1 }", pin: 768_164_931 },
        Example {
            keys: "items = ['a', 'b']\ncopies = 3\nrefill_at = 2\nfallback = 'c'",
            pin: 1_720_169_045,
        },
        Example {
            keys: "items = { a = 2, b = 2, c = 2 }\ngap = 1\nfirst = ['b']",
            pin: 1_788_074_272,
        },
        Example { keys: "items = { a = 3, b = 2, c = 1 }\nreset_by = ['c']", pin: 2_581_765_028 },
        Example {
            keys: "items = { a = 2, b = 2, c = 2 }\nreset_by = ['a']\ngap = 1",
            pin: 1_547_404_376,
        },
        Example { keys: "items = { a = 5, b = 3, c = 1 }\neven = true", pin: 262_026_738 },
        Example {
            keys: "items = { a = 4, b = 2, c = 2 }\neven = true\ngap = 2",
            pin: 1_382_621_093,
        },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let amounts = context.counts(&self.items, self.fallback.as_ref())?;
        let entries = amounts.iter().map(|(name, _)| name).collect();
        let mut options = BagOptions {
            copies: self.copies.unwrap_or(1),
            refill_at: self.refill_at,
            gap: self.gap as usize,
            first: context.first(self.first.as_deref(), &amounts)?,
            reset_by: entries_among("reset_by", &self.reset_by, &entries)?,
            even: self.even,
        };
        let count = |amount: Ratio| amount.to_i64().map_or(u64::MAX, i64::cast_unsigned);
        let counts: Vec<_> = amounts.into_iter().map(|(name, n)| (name, count(n))).collect();
        if context.has_exclusions() {
            // A bag that exclusions have shrunk still gives one draw between refills.
            let total = counts
                .iter()
                .map(|(_, count)| count)
                .fold(0, |total: u64, &count| total.saturating_add(count));
            options.refill_at =
                options.refill_at.min(total.saturating_mul(options.copies).saturating_sub(1));
            let fallback = self.fallback.as_ref().map(Name::text);
            if counts.iter().all(|(name, count)| *count == 0 || Some(name) == fallback.as_ref()) {
                options.gap = 0;
            }
        }
        Ok(Bag::with(counts, options)?.into())
    }
}
