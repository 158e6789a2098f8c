//! From a file's keys to checked tables, under one setting of the inputs and exclusions.

mod amounts;
mod catalog;
mod context;
mod drops;
mod level;

pub(crate) use context::{Context, entries_among};
pub use level::level;

use crate::file::File;
use crate::kinds::TableSpec;
use fairdraw::{Error, MAIN, Parts, Setting, Tree};
use std::collections::BTreeMap;

/// `base` is the tree under the default setting, once there is one.
pub fn tree(
    file: &File,
    setting: &Setting,
    base: Option<&Tree<String>>,
) -> Result<Tree<String>, Error> {
    let mut context = Context::new(&file.extras.inputs, setting);
    let nodes = base.iter().flat_map(|tree| tree.nodes());
    let by_default: BTreeMap<&str, _> = nodes.map(|node| (&node.name[..], &node.table)).collect();
    let mut build = |name: &str, spec: &TableSpec| {
        context.by_default = by_default.get(name).copied();
        spec.build(&mut context)
    };

    let top = file.top.as_ref().map(|spec| build(MAIN, spec)).transpose()?;
    let named = |(name, spec): &(String, TableSpec)| {
        Ok((name.clone(), build(name, spec).map_err(|error| error.under(name).under("tables"))?))
    };
    let mut tables: Vec<_> = file.tables.iter().map(named).collect::<Result<_, Error>>()?;
    tables.sort_by(|(a, _), (b, _)| a.cmp(b));

    let tree = Tree::from_parts(Parts {
        top,
        tables,
        drops: file.extras.drops.iter().map(|(name, drop)| context.drop(name, drop)).collect(),
        order: context.into_entries(),
        setting: setting.clone(),
        renames: catalog::renames(&file.extras),
    })?;
    if base.is_none() {
        catalog::check(&file.extras, &tree)?;
        drops::check_slips(&file.extras.drops, &tree)?;
    }
    Ok(tree)
}
