use super::{Example, Kind};
use crate::build::Context;
use crate::keys::{Giving, Items, Name, keys};
use fairdraw::{Error, Table, Weighted};

keys! {
    /// Independent draws.
    pub struct Keys {
        pub items: Items<Giving>,
        /// What comes when nothing else can.
        pub fallback: Option<Name>,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example { keys: "items = { a = 3, b = 0.5, c = 1 }", pin: 4_165_945_531 },
        Example { keys: "items = { a = '1/7', b = 'rest' }\nfallback = 'c'", pin: 3_483_428_893 },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let amounts = context.amounts(&self.items, self.fallback.as_ref())?;
        Ok(Weighted::new(amounts)?.into())
    }
}
