use super::{Details, DropRule, Link, MAIN, Node, Tree};
use crate::save::{check_distinct, fingerprint};
use crate::{Error, Named, Renames, Saveable, Setting, Step, Table};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

/// All that a [`Tree`] is built from.
#[derive(Clone, Debug)]
pub struct Parts<T> {
    /// The table that is drawn from. It may be left out where there are drops.
    pub top: Option<Table<T>>,
    /// The other tables, with their names.
    pub tables: Vec<(T, Table<T>)>,
    /// Rewards made of several draws.
    pub drops: Vec<DropRule<T>>,
    /// The order in which to list the items. Those left out follow, as the tables list them.
    pub order: Vec<T>,
    /// The inputs and exclusions that the tables were built for, to be kept in saves.
    pub setting: Setting,
    /// What has become of the names that older saves hold.
    pub renames: Renames,
}

impl<T> Default for Parts<T> {
    fn default() -> Self {
        Self {
            top: None,
            tables: Vec::new(),
            drops: Vec::new(),
            order: Vec::new(),
            setting: Setting::default(),
            renames: Renames::default(),
        }
    }
}

impl<T: Ord + Clone + Named> Tree<T> {
    /// From the top table and the named ones. Refuses a cycle, and a table that nothing names.
    pub fn new(
        top: impl Into<Table<T>>,
        tables: impl IntoIterator<Item = (T, Table<T>)>,
    ) -> Result<Self, Error> {
        let tables = tables.into_iter().collect();
        Self::from_parts(Parts { top: Some(top.into()), tables, ..Parts::default() })
    }

    /// As [`new`](Self::new), with drops and an order of items.
    pub fn from_parts(parts: Parts<T>) -> Result<Self, Error> {
        let tree = Self::link(parts)?;
        tree.check_names()?;
        if !tree.renames().was.is_empty() {
            tree.tables()
                .iter()
                .try_for_each(|table| tree.renames().check_among(&table.names()))?;
            tree.renames().check_among(&tree.setting().inputs.keys().cloned().collect())?;
        }
        Ok(tree)
    }

    fn link(parts: Parts<T>) -> Result<Self, Error> {
        let Parts { top, tables, drops, order, setting, renames } = parts;
        let rolled = || drops.iter().flat_map(|drop| &drop.rolls).map(|(name, _)| name);
        let is_listed = |name: &T| {
            let mut all = top.iter().chain(tables.iter().map(|(_, table)| table));
            all.any(|table| table.items().contains(name))
        };
        let main = rolled().find(|&name| name.name() == MAIN);
        let main = main.filter(|name| top.is_some() && !is_listed(name));
        let entry_points: Vec<&T> = top.iter().flat_map(Table::items).chain(rolled()).collect();
        let ranks = parents_first(&tables, &entry_points)?;

        let first_node = u32::from(top.is_some());
        let names = tables.iter().map(|(name, _)| name);
        let mut links: BTreeMap<&T, Option<Link>> = names
            .zip(&ranks)
            .map(|(name, rank)| (name, Some(Link::Table(first_node + rank))))
            .chain(main.map(|name| (name, Some(Link::Table(0)))))
            .collect();
        let entries =
            || entry_points.iter().copied().chain(tables.iter().flat_map(|t| t.1.items()));
        entries().for_each(|entry| _ = links.entry(entry).or_default());
        let mut items = Vec::new();
        for name in order.iter().chain(entries()) {
            if let Some(link @ None) = links.get_mut(name) {
                *link = Some(Link::Item(items.len() as u32));
                items.push(name.clone());
            }
        }
        let link = |name: &T| links.get(name).copied().flatten();

        let drops: Vec<_> = drops.iter().map(|drop| drop.link(link)).collect::<Result<_, _>>()?;
        let first_roll = drops.first().map(|drop| drop.rolls[0].0);
        let root = top.as_ref().map(|_| Link::Table(0)).or(first_roll);
        let root = root.ok_or(Error::new("there is neither a top table nor a drop"))?;
        let linked = |table: &Table<T>| table.items().iter().filter_map(link).collect();
        let top_links = top.as_ref().map(linked);
        let table_links: Vec<_> = tables.iter().map(|(_, table)| linked(table)).collect();

        let mut named: Vec<_> =
            ranks.into_iter().zip(tables.into_iter().zip(table_links)).collect();
        named.sort_by_key(|&(rank, _)| rank);
        let groups: Vec<T> = named.iter().map(|(_, ((name, _), _))| name.clone()).collect();
        let top = top.zip(top_links).map(|(table, links)| (MAIN.into(), table, links));
        let rest = named.into_iter().map(|(_, ((name, table), links))| (name.name(), table, links));
        let node = |(name, table, links): (String, Table<T>, _)| Node {
            fingerprint: fingerprint(&table),
            name,
            table,
            links,
        };
        let nodes = top.into_iter().chain(rest).map(node).collect();
        let names = check_distinct(items.iter().chain(&groups));
        let details = Details { groups, drops, setting, renames, names }.into();
        Ok(Self { nodes, items: items.into(), root, details, variants: None })
    }
}

/// Each table's rank in an order that puts it before those it draws from.
fn parents_first<T: Ord + Named>(
    tables: &[(T, Table<T>)],
    entry_points: &[&T],
) -> Result<Vec<u32>, Error> {
    let fault =
        |table: usize, problem: &str| Error::at(tables[table].0.name(), problem).under("tables");
    let mut numbers = BTreeMap::new();
    for (number, (name, _)) in tables.iter().enumerate() {
        if name.name() == MAIN || numbers.insert(name, number).is_some() {
            return Err(fault(
                number,
                &format!("the name {:?} is taken; choose another", name.name()),
            ));
        }
    }
    let children = |table: usize| tables[table].1.items().iter().filter_map(|e| numbers.get(e));
    let mut parents = vec![Vec::new(); tables.len()];
    (0..tables.len()).for_each(|t| children(t).for_each(|&child| parents[child].push(t)));
    let mut used: Vec<bool> = parents.iter().map(|parents| !parents.is_empty()).collect();
    entry_points.iter().filter_map(|name| numbers.get(name)).for_each(|&table| used[table] = true);
    if let Some(unused) = used.iter().position(|&used| !used) {
        return Err(fault(unused, "nothing draws from this table; list its name among some items"));
    }

    let mut waiting: Vec<usize> = parents.iter().map(Vec::len).collect();
    let mut order: Vec<usize> = (0..tables.len()).filter(|&table| waiting[table] == 0).collect();
    let mut ranks = vec![0; tables.len()];
    for rank in 0.. {
        let Some(&table) = order.get(rank) else { break };
        ranks[table] = rank as u32;
        for &child in children(table) {
            waiting[child] -= 1;
            order.extend((waiting[child] == 0).then_some(child));
        }
    }
    let Some(stuck) = waiting.iter().position(|&parents| parents > 0) else { return Ok(ranks) };
    // Going up from a table that is stuck ends up on a cycle.
    let up =
        |table: usize| parents[table].iter().copied().find(|&p| waiting[p] > 0).unwrap_or(table);
    let looped = (0..tables.len()).fold(stuck, |table, _| up(table));
    let through = tables[up(looped)].0.name();
    Err(fault(looped, &format!("this table draws from itself, by way of \"{through}\"")))
}

impl<T: Ord + Clone + Named> From<Table<T>> for Tree<T> {
    fn from(table: Table<T>) -> Self {
        Self::link(Parts { top: Some(table), ..Parts::default() }).expect("one table has no cycle")
    }
}
