use super::Context;
use crate::file::{DropSpec, OneOrTwo, Roll};
use crate::text::{is_one_slip, toml_key};
use fairdraw::{DropRule, Error, Step, Tree};
use std::collections::{BTreeMap, HashMap};

fn target((name, roll): (&String, &Roll)) -> String {
    roll.item().unwrap_or_else(|| name.clone())
}

impl Context<'_> {
    pub(super) fn drop(&self, name: &str, spec: &DropSpec) -> DropRule<String> {
        let roll = |(name, roll): (&String, &Roll)| {
            let target = target((name, roll));
            let times = if self.excludes(&target) { 0 } else { roll.times() };
            (target, times)
        };
        let range = |(name, quantity): (&String, &OneOrTwo)| match *quantity {
            OneOrTwo::One(quantity) => (name.clone(), quantity..=quantity),
            OneOrTwo::Two([least, most]) => (name.clone(), least..=most),
        };
        DropRule {
            name: name.into(),
            rolls: spec.rolls.iter().map(roll).collect(),
            quantities: spec.quantities.iter().map(range).collect(),
        }
    }
}

/// Refuses a roll that looks like a table's name mistyped, which would pass for a new item.
pub(super) fn check_slips(
    drops: &BTreeMap<String, DropSpec>,
    tree: &Tree<String>,
) -> Result<(), Error> {
    if drops.is_empty() {
        return Ok(());
    }
    let mut mentions = HashMap::<String, usize>::new();
    let listed = tree.nodes().iter().flat_map(|node| node.table.items().iter().chain([&node.name]));
    let rolled = drops.values().flat_map(|drop| drop.rolls.iter().map(target));
    let counted = drops.values().flat_map(|drop| drop.quantities.keys());
    for name in listed.chain(counted).cloned().chain(rolled) {
        *mentions.entry(name).or_default() += 1;
    }

    for (drop_name, drop) in drops {
        let is_rolled = |table: &str| drop.rolls.iter().any(|roll| target(roll) == table);
        for (name, roll) in &drop.rolls {
            if roll.item().is_some() || mentions[name] > 1 {
                continue;
            }
            let mut tables = tree.groups().iter();
            if let Some(table) = tables.find(|table| is_one_slip(name, table) && !is_rolled(table))
            {
                let problem = format!(
                    "nothing else names {name:?}; did you mean the table {table:?}? If it is an \
                     item, write {} = {{ times = {}, item = {name:?} }}",
                    toml_key(name),
                    roll.times()
                );
                return Err(Error::at(name, problem)
                    .under("rolls")
                    .under(drop_name)
                    .under("drops"));
            }
        }
    }
    Ok(())
}
