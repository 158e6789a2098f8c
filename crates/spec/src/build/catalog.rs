use crate::file::{CatalogEntry, Extras};
use crate::keys::Name;
use crate::text::advice;
use fairdraw::{Catalog, Error, Listing, Renames, Step, Tree};
use std::collections::BTreeSet;

pub(super) fn catalog(extras: &Extras) -> Result<Catalog, Error> {
    let mut catalog =
        Catalog { focus: extras.focus.iter().map(Name::text).collect(), ..Catalog::default() };
    for (name, entry) in &extras.catalog {
        let listing = listing(entry).map_err(|error| error.under(name).under("catalog"))?;
        if listing != Listing::default() {
            catalog.listings.insert(name.clone(), listing);
        }
    }
    Ok(catalog)
}

fn listing(entry: &CatalogEntry) -> Result<Listing, Error> {
    let value = entry.value.as_ref().map(|value| value.0.text().parse()).transpose();
    Ok(Listing {
        label: entry.label.clone(),
        tags: entry.tags.iter().map(Name::text).collect(),
        value: value.map_err(|error: Error| error.under("value"))?,
    })
}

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
    let listable: BTreeSet<&String> = tree.items().iter().chain(tree.groups()).collect();
    let mut known = tree.saved_names();
    known.extend(listable.iter().copied().chain(extras.inputs.keys()).cloned());
    for (name, entry) in &extras.catalog {
        let has_no_past = entry.was.is_empty() || known.contains(name);
        let is_only_a_label = entry.tags.is_empty() && entry.value.is_none() && has_no_past;
        let takes_a_label = extras.drops.contains_key(name) || extras.inputs.contains_key(name);
        let problem = if takes_a_label && is_only_a_label {
            continue;
        } else if extras.drops.contains_key(name) && !known.contains(name) {
            format!("{name:?} is a drop, so it takes only a label")
        } else if !known.contains(name) {
            format!("there is no item, table, counter or input {name:?}; {}", advice(name, known))
        } else if tree.catalog().listings.contains_key(name) && !listable.contains(name) {
            format!("{name:?} is not an item or a table, so it takes no label, tags or value")
        } else {
            continue;
        };
        return Err(Error::at(name, problem).under("catalog"));
    }
    Ok(())
}
