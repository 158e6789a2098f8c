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
use fairdraw::{Error, MAIN, Setting, Tree};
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

    let mut tree = Tree::builder().setting(setting.clone()).renames(catalog::renames(&file.extras));
    if let Some(top) = &file.top {
        tree = tree.top(build(MAIN, top)?);
    }
    // They are built in the file's order, which reports keep to, and linked in name order.
    let mut tables = BTreeMap::new();
    for (name, spec) in &file.tables {
        tables.insert(name, build(name, spec).map_err(|error| error.under(name).under("tables"))?);
    }
    for (name, table) in tables {
        tree = tree.table(name.clone(), table);
    }
    for (name, drop) in &file.extras.drops {
        tree = tree.drop(context.drop(name, drop));
    }
    let tree = tree.order(context.into_entries()).build()?;
    if base.is_none() {
        catalog::check(&file.extras, &tree)?;
        drops::check_slips(&file.extras.drops, &tree)?;
    }
    Ok(tree)
}
