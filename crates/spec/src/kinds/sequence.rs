use super::{Example, Kind};
use crate::build::Context;
use crate::keys::{Name, keys};
use fairdraw::{Error, Sequence, Table};

keys! {
    /// Entries in a fixed order.
    pub struct Keys {
        /// The entries, first to last. They may repeat.
        pub order: Vec<Name>,
        /// What comes for ever after the order. Without it, the order goes round again.
        pub then: Option<Name>,
    }
}

impl Kind for Keys {
    const EXAMPLES: &[Example] = &[
        Example { keys: "order = ['a', 'b', 'a', 'c']", pin: 356_665_381 },
        Example { keys: "order = ['a', 'a', 'b']\nthen = 'c'", pin: 1_869_722_952 },
        Example { keys: "order = ['b', 'a', 'c', 'c', 'b']\nthen = 'a'", pin: 2_757_133_605 },
    ];

    fn build(&self, context: &mut Context) -> Result<Table<String>, Error> {
        let mut order = Vec::new();
        for (position, name) in self.order.iter().enumerate() {
            order.push(entry(name, context).map_err(|error| error.under(position).under("order"))?);
        }
        let then = match &self.then {
            Some(name) => Some(entry(name, context).map_err(|error| error.under("then"))?),
            None => None,
        };
        Ok(Sequence::excluding(order, then, |name| context.excludes(name))?.into())
    }
}

fn entry(name: &Name, context: &mut Context) -> Result<String, Error> {
    let name = name.text();
    if name.is_empty() {
        return Err(Error::new("an item has an empty name"));
    }
    Ok(context.entry(name))
}
