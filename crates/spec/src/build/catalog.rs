use crate::file::Extras;
use crate::keys::Name;
use crate::text::advice;
use fairdraw::{Error, Renames, Step, Table, Tree};
use std::collections::BTreeSet;

pub(super) fn renames(extras: &Extras) -> Renames {
    let former = |was: &[Name]| was.iter().map(Name::text).collect();
    Renames {
        was: extras
            .catalog
            .iter()
            .map(|(name, entry)| (name.clone(), former(&entry.was)))
            .collect(),
        retired: extras.retired.iter().map(Name::text).collect(),
    }
}

/// Refuses an entry for a name that the spec does not have, since it would do nothing.
pub(super) fn check(extras: &Extras, tree: &Tree<String>) -> Result<(), Error> {
    if extras.catalog.is_empty() {
        return Ok(());
    }
    let mut known: BTreeSet<&String> = tree.items().iter().chain(extras.inputs.keys()).collect();
    for node in tree.nodes() {
        known.insert(&node.name);
        if let Table::Rules(rules) = &node.table {
            known.extend(rules.counters());
        }
    }
    match extras.catalog.keys().find(|name| !known.contains(name)) {
        Some(name) => {
            let advice = advice(name, known);
            let problem = format!("there is no item, table, counter or input {name:?}; {advice}");
            Err(Error::at(name, problem).under("catalog"))
        }
        None => Ok(()),
    }
}
