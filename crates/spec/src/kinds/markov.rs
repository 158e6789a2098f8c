use super::{Example, Kind};
use crate::build::{Context, entries_among};
use crate::keys::{Items, Name, keys};
use fairdraw::{Error, Markov, Row, Table};

keys! {
    /// The latest draws give the odds.
    pub struct Keys {
        /// The imagined past, oldest first.
        pub start: Vec<Name>,
        pub rows: Vec<RowKeys>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }

    pub struct RowKeys {
        /// The latest draws, oldest first.
        pub after: Vec<Name>,
        pub items: Items,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[Example {
        keys: "start = ['a']\nfallback = 'c'\nrows = [
            { after = ['a'], items = { a = 4, b = 1 } },
            { after = ['b'], items = { a = '25%', b = '25%', c = '50%' } },
            { after = ['c'], items = ['a'] }]",
        pin: 1_229_135_917,
    }];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let in_row = |number: usize| move |error: Error| error.under(number).under("rows");
        let mut odds = Vec::new();
        for (number, row) in self.rows.iter().enumerate() {
            odds.push(context.amounts(&row.items, self.fallback.as_ref()).map_err(in_row(number))?);
        }
        let entries = odds.iter().flatten().map(|(name, _)| name).collect();
        let mut rows = Vec::new();
        for (number, (row, odds)) in self.rows.iter().zip(&odds).enumerate() {
            let after = entries_among("after", &row.after, &entries).map_err(in_row(number))?;
            rows.push(Row::new(after, odds.iter().cloned()));
        }
        Ok(Markov::new(entries_among("start", &self.start, &entries)?, rows)?.into())
    }
}
