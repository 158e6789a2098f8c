use super::Context;
use crate::file::File;
use crate::keys::{self, DropKeys, GuaranteeKeys, Name, OrKeys, RollKeys, Term, Whole};
use crate::text::{advice, is_one_slip, toml_key};
use fairdraw::{Catalog, DropRule, Error, Guarantee, Ratio, Roll, Step, Tree};
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

/// Builds a file's drops, once its tables have been.
pub(super) struct DropBuilder<'a> {
    context: &'a Context<'a>,
    file: &'a File,
    catalog: &'a Catalog,
    /// Every item and table.
    names: OnceCell<BTreeSet<String>>,
}

impl<'a> DropBuilder<'a> {
    pub fn new(context: &'a Context, file: &'a File, catalog: &'a Catalog) -> Self {
        Self { context, file, catalog, names: OnceCell::new() }
    }

    pub fn drop(&self, name: &str, keys: &DropKeys) -> Result<DropRule<String>, Error> {
        let mut drop = DropRule::new(name, []);
        for (name, roll) in &keys.rolls {
            let roll = match roll {
                OrKeys::Plain(short) => self.roll(name, &short.keys()),
                OrKeys::Keys(keys) => self.roll(name, keys),
            };
            let roll = roll.map_err(|error| error.under(name).under("rolls"))?;
            self.context.attribute_to(Some(&roll.item));
            drop.rolls.push(roll);
        }
        for (item, count) in &keys.quantities {
            let in_place = |error: Error| error.under(item).under("quantities");
            let mut quantity = self.context.quantity(Some(count)).map_err(in_place)?;
            if let keys::Count::One(Whole(Term::Number(_))) = count {
                // Here a plain number takes luck as a range does, and a spec's draws never change.
                quantity = quantity.range().into();
            }
            self.context.attribute_to(Some(item));
            drop.quantities.push((item.clone(), quantity));
        }
        Ok(drop)
    }

    fn roll(&self, name: &str, keys: &RollKeys) -> Result<Roll<String>, Error> {
        let context = self.context;
        let item = keys.item.as_ref().map_or(name.into(), Name::text);
        if item.is_empty() {
            return Err(Error::new("an item has an empty name"));
        }
        let is_made = context.holds(keys.when.as_deref())? && !context.excludes(&item);
        let mut roll =
            Roll { name: name.into(), unique: keys.unique, hand: keys.hand, ..Roll::of(item) };
        if let Some(chance) = &keys.chance {
            let chance = context.gated(is_made, &chance.0, |_| context.chance(chance));
            roll.chance = chance.map_err(|error| error.under("chance"))?;
        }
        if is_made {
            roll.times =
                context.times(keys.times.as_ref()).map_err(|error| error.under("times"))?;
            roll.quantity = context
                .quantity(keys.quantity.as_ref())
                .map_err(|error| error.under("quantity"))?;
        } else {
            context.read_count(keys.times.as_ref()).map_err(|error| error.under("times"))?;
            context.read_count(keys.quantity.as_ref()).map_err(|error| error.under("quantity"))?;
            roll.times = 0.into();
            roll.chance = Ratio::ONE;
        }
        if let Some(guarantee) = &keys.guarantee {
            let guarantee = self.guarantee(guarantee, &roll.item);
            roll.guarantee = Some(guarantee.map_err(|error| error.under("guarantee"))?);
        }
        Ok(roll)
    }

    fn guarantee(
        &self,
        keys: &OrKeys<Name, GuaranteeKeys>,
        own: &str,
    ) -> Result<Guarantee<String>, Error> {
        let (of, from) = match keys {
            OrKeys::Plain(name) => (name.text(), name.text()),
            OrKeys::Keys(keys) => (keys.of.text(), keys.from.text()),
        };
        let of = self.members(&of).map_err(|error| error.under("of"))?;
        if !self.names().contains(&from) {
            let problem = format!(
                "a guarantee is made from one item or table, and there is no {from:?}; {}",
                advice(&from, self.names())
            );
            return Err(Error::at("from", problem));
        }
        // What is excluded cannot be guaranteed, so the last time is then a plain one.
        if self.context.excludes(&from) {
            return Ok(Guarantee { of, from: own.into() });
        }
        Ok(Guarantee { of, from })
    }

    /// The items and tables that `text` names, itself or by their tags.
    fn members(&self, text: &str) -> Result<Vec<String>, Error> {
        if self.names().contains(text) {
            return Ok(vec![text.into()]);
        }
        let mut members = BTreeSet::new();
        for name in text.split('|').map(str::trim) {
            let listings = self.catalog.listings.iter();
            let tagged = listings.filter(|(_, listing)| listing.tags.iter().any(|tag| tag == name));
            let tagged = Vec::from_iter(tagged.map(|(name, _)| name));
            match self.names().get(name) {
                Some(name) => _ = members.insert(name),
                None if !tagged.is_empty() => members.extend(tagged),
                None => {
                    let advice = advice(name, self.names());
                    return Err(Error::new(format!(
                        "there is no item, table or tag {name:?}; {advice}"
                    )));
                }
            }
        }
        Ok(members.into_iter().cloned().collect())
    }

    fn names(&self) -> &BTreeSet<String> {
        self.names.get_or_init(|| {
            let tables = self.file.tables.iter().map(|(name, _)| name);
            let rolled = self.file.drops().flat_map(|(_, drop)| drop.targets());
            self.context.entries().iter().chain(tables).cloned().chain(rolled).collect()
        })
    }
}

/// Refuses a roll that looks like a table's name mistyped, which would pass for a new item.
pub(super) fn check_slips(file: &File, tree: &Tree<String>) -> Result<(), Error> {
    if file.drops().next().is_none() {
        return Ok(());
    }
    let mut mentions = HashMap::<String, usize>::new();
    let listed = tree.nodes().iter().flat_map(|node| &node.links).map(|&link| tree.name_of(link));
    let described = tree.groups().iter().chain(file.extras.catalog.keys());
    let rolled =
        file.drops().flat_map(|(_, drop)| drop.targets().chain(drop.quantities.keys().cloned()));
    for name in listed.chain(described.cloned()).chain(rolled) {
        *mentions.entry(name).or_default() += 1;
    }

    for (path, drop) in file.drops() {
        let is_other = |table: &&String| {
            path.last() != Some(&table.as_str()) && drop.targets().all(|target| target != **table)
        };
        for (name, _) in drop.items().filter(|(name, item)| item.is_none() && mentions[*name] == 1)
        {
            let tables = tree.groups().iter().chain(&file.spare_tables);
            let mut near = tables.filter(|table| is_one_slip(name, table));
            let Some(table) = near.find(is_other) else { continue };
            let problem = format!(
                "nothing else names {name:?}; did you mean the table {table:?}? If it is an item, \
                 say so, as in {} = {{ item = {name:?} }}",
                toml_key(name),
            );
            let error = Error::at(name, problem).under("rolls");
            return Err(path.iter().rev().fold(error, Error::under));
        }
    }
    Ok(())
}
