//! From a file's keys to checked tables, under one setting of the inputs and exclusions.

mod amounts;
mod catalog;
mod context;
mod counts;
mod drops;
mod level;

pub(crate) use context::{Context, InputUse, entries_among};
pub use level::level;

use crate::file::File;
use crate::kinds::TableSpec;
use drops::DropBuilder;
use fairdraw::{Catalog, Error, MAIN, Setting, Tree, TreeBuilder};
use std::collections::BTreeMap;
use std::sync::Arc;

/// `base` is the tree under the default setting, once there is one.
pub fn tree(
    file: &File,
    setting: &Setting,
    base: Option<&Tree<String>>,
) -> Result<Tree<String>, Error> {
    let (tree, _) = linked(file, setting, base, base.is_none())?;
    if base.is_none() {
        catalog::check(&file.extras, &tree)?;
        drops::check_slips(file, &tree)?;
    }
    Ok(tree)
}

type Traced = (Tree<String>, Vec<InputUse>);

/// The default tree of a part of a file that has been checked whole, and where inputs come into it.
pub fn traced_tree(file: &File, defaults: &Setting) -> Result<Traced, Error> {
    let (tree, mut uses) = linked(file, defaults, None, false)?;
    if let Some(spawner) = &file.extras.spawner {
        let context = Context::new(&file.extras.inputs, defaults);
        level::options(spawner, &file.extras, &tree, &context)?;
        context.attribute_to(None);
        uses.extend(context.take_uses());
    }
    Ok((tree, uses))
}

fn linked(
    file: &File,
    setting: &Setting,
    base: Option<&Tree<String>>,
    is_first: bool,
) -> Result<Traced, Error> {
    let catalog = match base {
        Some(base) => base.catalog().clone(),
        None => Arc::new(catalog::catalog(&file.extras)?),
    };
    let mut context = Context::new(&file.extras.inputs, setting);
    context.is_first = is_first;
    let mut builder = with_tables(file, base, &mut context, &catalog)?;
    if let Some(blank) = &file.extras.blank {
        builder = builder.blank(blank.text());
    }
    let builder = builder.setting(setting.clone()).renames(catalog::renames(&file.extras));
    let uses = context.take_uses();
    Ok((builder.catalog(catalog).order(context.into_entries()).build()?, uses))
}

/// A builder that has the file's tables and drops.
fn with_tables<'a>(
    file: &File,
    base: Option<&'a Tree<String>>,
    context: &mut Context<'a>,
    catalog: &Catalog,
) -> Result<TreeBuilder<String>, Error> {
    let nodes = base.iter().flat_map(|tree| tree.nodes());
    let by_default: BTreeMap<&str, _> = nodes.map(|node| (&node.name[..], &node.table)).collect();
    let top = file.top.iter().map(|top| (None, top));
    let specs: Vec<(Option<&String>, &TableSpec)> =
        top.chain(file.tables.iter().map(|(name, spec)| (Some(name), spec))).collect();
    let in_place = |name: Option<&String>, error: Error| match name {
        Some(name) => error.under(name).under("tables"),
        None => error,
    };

    // They are built in the file's order, which reports keep to, and linked in name order.
    let mut builder = Tree::builder();
    let mut built = BTreeMap::new();
    for (name, spec) in specs {
        let known_as = name.map_or(MAIN, String::as_str);
        context.by_default = by_default.get(known_as).copied();
        built.insert(name, (spec, spec.build(context).map_err(|error| in_place(name, error))?));
        context.attribute_to(Some(known_as));
        for (entry, item, quantity) in context.gives.drain(..) {
            builder = builder.entry(known_as, entry, item, quantity);
        }
    }

    let drops = DropBuilder::new(context, file, catalog);
    for (name, (spec, table)) in built {
        let drop = spec.as_drop().map(|keys| drops.drop(name.map_or(MAIN, String::as_str), keys));
        builder = match (name, table, drop.transpose().map_err(|error| in_place(name, error))?) {
            (Some(name), Some(table), _) => builder.table(name.clone(), table),
            (Some(name), _, Some(drop)) => builder.drop_table(name.clone(), drop),
            (None, Some(table), _) => builder.top(table),
            (None, _, Some(drop)) => builder.top_drop(drop),
            (_, None, None) => builder,
        };
    }
    for (name, keys) in &file.extras.drops {
        builder =
            builder.drop(drops.drop(name, keys).map_err(|error| error.under(name).under("drops"))?);
    }
    Ok(builder)
}
