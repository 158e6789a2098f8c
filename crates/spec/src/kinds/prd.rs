use super::{Example, Kind};
use crate::build::Context;
use crate::keys::{Chance, Name, keys};
use fairdraw::{Error, Prd, Ratio, Table};

keys! {
    /// A chance that grows evenly, with a given long-run rate.
    pub struct Keys {
        /// The long-run rate of hits, such as "25%".
        pub chance: Chance,
        pub hit: Option<Name>,
        pub miss: Option<Name>,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example { keys: "chance = '25%'\nhit = 'a'\nmiss = 'b'", pin: 3_004_381_382 },
        Example { keys: "chance = '60%'\nhit = 'a'\nmiss = 'c'", pin: 1_291_972_135 },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let hit = context.entry(self.hit.as_ref().map_or("hit".into(), Name::text));
        let miss = context.entry(self.miss.as_ref().map_or("miss".into(), Name::text));
        let chance = match (context.excludes(&hit), context.excludes(&miss)) {
            (true, true) => return Err(Error::new("nothing is left to draw")),
            (true, false) => Ratio::ZERO,
            (false, true) => Ratio::ONE,
            (false, false) => {
                context.chance(&self.chance).map_err(|error| error.under("chance"))?
            }
        };
        Ok(Prd::new(chance, hit, miss)?.into())
    }
}
