use super::{Example, Kind};
use crate::build::{Context, entries_among};
use crate::keys::{Items, Name, keys};
use fairdraw::{Error, History, HistoryOptions, Table};

keys! {
    /// Rolls again to avoid recent draws.
    pub struct Keys {
        pub items: Items,
        /// How many past draws are avoided.
        pub window: u32,
        /// The roll that stands whatever it is. Without it, a recent item never comes.
        pub rolls: Option<u32>,
        /// The imagined past, oldest first.
        #[serde(default)]
        pub start: Vec<Name>,
        /// The very first draw is one of these.
        pub first: Option<Vec<Name>>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example { keys: "items = ['a', 'b', 'c']\nwindow = 1", pin: 74_287_009 },
        Example { keys: "items = ['a', 'b']\nwindow = 1\nfallback = 'c'", pin: 2_527_435_365 },
        Example {
            keys: "items = { a = 5, b = 3, c = 2 }\nwindow = 2\nrolls = 3\nstart = ['c']\nfirst = ['a']",
            pin: 106_661_063,
        },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let amounts = context.amounts(&self.items, self.fallback.as_ref())?;
        let entries = amounts.iter().map(|(name, _)| name).collect();
        let options = HistoryOptions {
            window: self.window as usize,
            rolls: self.rolls,
            start: entries_among("start", &self.start, &entries)?,
            first: context.first(self.first.as_deref(), &amounts)?,
            fallback: self.fallback.as_ref().map(Name::text),
        };
        Ok(History::new(amounts, options)?.into())
    }
}
