//! From a file's keys to checked tables, under one setting of the inputs and exclusions.

mod amounts;
mod catalog;
mod drops;
mod level;
mod rules;
mod tables;

pub use level::level;

use crate::expression::Formula;
use crate::file::{File, Input, TableSpec, Term};
use fairdraw::{Error, MAIN, Parts, Ratio, Setting, Tree};
use std::collections::BTreeMap;

/// What a table is built under.
struct Context<'a> {
    declared: &'a BTreeMap<String, Input>,
    names: Vec<String>,
    values: Vec<i64>,
    setting: &'a Setting,
    /// Every entry met so far, in the file's order.
    order: Vec<String>,
}

/// `base` is the tree under the default setting, once there is one.
pub fn tree(
    file: &File,
    setting: &Setting,
    base: Option<&Tree<String>>,
) -> Result<Tree<String>, Error> {
    let (names, values) = setting.inputs.clone().into_iter().unzip();
    let mut context =
        Context { declared: &file.extras.inputs, names, values, setting, order: Vec::new() };
    let earlier: BTreeMap<&str, _> =
        base.iter().flat_map(|tree| tree.nodes()).map(|n| (n.name.as_str(), &n.table)).collect();
    let mut build = |name: &str, spec: &TableSpec| context.table(spec, earlier.get(name).copied());

    let top = file.top.as_ref().map(|spec| build(MAIN, spec)).transpose()?;
    let named = |(name, spec): &(String, TableSpec)| {
        Ok((name.clone(), build(name, spec).map_err(|error| error.under(name).under("tables"))?))
    };
    let mut tables: Vec<_> = file.tables.iter().map(named).collect::<Result<_, Error>>()?;
    tables.sort_by(|(a, _), (b, _)| a.cmp(b));

    let drops = file.extras.drops.iter().map(|(name, drop)| context.drop(name, drop)).collect();
    let renames = catalog::renames(&file.extras);
    let order = context.order;
    let tree =
        Tree::from_parts(Parts { top, tables, drops, order, setting: setting.clone(), renames })?;
    if base.is_none() {
        catalog::check(&file.extras, &tree)?;
        drops::check_slips(&file.extras.drops, &tree)?;
    }
    Ok(tree)
}

impl Context<'_> {
    fn excludes(&self, name: &str) -> bool {
        self.setting.excluded.contains(name)
    }

    /// Notes an entry's place in the file.
    fn meet(&mut self, name: String) -> String {
        self.order.push(name.clone());
        name
    }

    fn value(&self, text: &str) -> Result<Ratio, Error> {
        text.parse().or_else(|_| Formula::parse(text, &self.names)?.value(&self.values))
    }

    fn chance(&self, term: &Term) -> Result<Ratio, Error> {
        self.value(&unambiguous(term)?)
    }
}

/// The text of a chance, unless it is a bare number that could be a percentage or a fraction.
fn unambiguous(term: &Term) -> Result<String, Error> {
    let text = term.text();
    match text.parse::<f64>() {
        Ok(number) if number != 0.0 && number != 1.0 && number.is_finite() => {
            let scaled = text.parse::<Ratio>().ok().filter(|ratio| *ratio < Ratio::ONE);
            let other =
                scaled.map_or(String::new(), |ratio| format!(" or \"{}\"", ratio.percent()));
            Err(Error::new(format!(
                "a bare {text} is ambiguous as a chance; write \"{text}%\"{other}"
            )))
        }
        _ => Ok(text),
    }
}
