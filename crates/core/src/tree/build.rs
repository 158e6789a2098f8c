use super::order::parents_first;
use super::{Details, DropRule, Link, MAIN, Node, Tree};
use crate::save::{check_distinct, fingerprint_and_shape};
use crate::{Error, Named, Renames, Saveable, Setting, Step, Table};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// Gathers what a [`Tree`] is built from. [`DropRule`] has an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeBuilder<T> {
    top: Option<Table<T>>,
    tables: Vec<(T, Table<T>)>,
    drops: Vec<DropRule<T>>,
    order: Vec<T>,
    setting: Setting,
    renames: Renames,
}

impl<T: Ord + Clone + Named> Tree<T> {
    /// From the top table and the named ones. Refuses a cycle, and a table that nothing names.
    pub fn new(
        top: impl Into<Table<T>>,
        tables: impl IntoIterator<Item = (T, Table<T>)>,
    ) -> Result<Self, Error> {
        TreeBuilder { tables: tables.into_iter().collect(), ..Self::builder().top(top) }.build()
    }

    /// For a tree with drops or renames, or with no top table.
    pub fn builder() -> TreeBuilder<T> {
        TreeBuilder {
            top: None,
            tables: Vec::new(),
            drops: Vec::new(),
            order: Vec::new(),
            setting: Setting::default(),
            renames: Renames::default(),
        }
    }
}

impl<T: Ord + Clone + Named> From<Table<T>> for Tree<T> {
    fn from(table: Table<T>) -> Self {
        Self::builder().top(table).link().expect("one table has no cycle")
    }
}

impl<T: Ord + Clone + Named> TreeBuilder<T> {
    /// The table that is drawn from. It may be left out where there are drops.
    pub fn top(self, table: impl Into<Table<T>>) -> Self {
        Self { top: Some(table.into()), ..self }
    }

    /// Adds a table, which any entry of this name leads to.
    pub fn table(mut self, name: T, table: impl Into<Table<T>>) -> Self {
        self.tables.push((name, table.into()));
        self
    }

    /// Adds a reward made of several draws.
    pub fn drop(mut self, drop: DropRule<T>) -> Self {
        self.drops.push(drop);
        self
    }

    /// The order in which to list the items. Those left out follow, as the tables list them.
    pub fn order(self, items: impl IntoIterator<Item = T>) -> Self {
        Self { order: items.into_iter().collect(), ..self }
    }

    /// The inputs and exclusions that the tables were built for, to be kept in saves.
    pub fn setting(self, setting: Setting) -> Self {
        Self { setting, ..self }
    }

    /// What has become of the names that older saves hold.
    pub fn renames(self, renames: Renames) -> Self {
        Self { renames, ..self }
    }

    /// Refuses a cycle, a table that nothing names, and names that a save could not tell apart.
    pub fn build(self) -> Result<Tree<T>, Error> {
        let tree = self.link()?;
        tree.check_names()?;
        let renames = tree.renames();
        if !renames.was.is_empty() {
            for table in tree.tables() {
                renames.check_among(&table.names())?;
            }
            renames.check_among(&tree.setting().inputs.keys().cloned().collect())?;
        }
        Ok(tree)
    }

    fn link(mut self) -> Result<Tree<T>, Error> {
        let ranks = parents_first(&self.tables, self.entry_points())?;
        let (links, items) = self.links(&ranks);
        let link = |name: &T| links.get(name).copied();
        let drops: Vec<_> =
            self.drops.iter().map(|drop| drop.link(link)).collect::<Result<_, _>>()?;
        let root = match (&self.top, drops.first()) {
            (Some(_), _) => Link::Table(0),
            (None, Some(drop)) => drop.rolls[0].0,
            (None, None) => return Err(Error::new("there is neither a top table nor a drop")),
        };

        let mut ranked: Vec<_> = ranks.into_iter().zip(self.tables).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let mut nodes =
            Vec::from_iter(self.top.take().map(|top| Node::new(MAIN.into(), top, link)));
        let mut groups = Vec::new();
        for (_, (name, table)) in ranked {
            nodes.push(Node::new(name.name(), table, link));
            groups.push(name);
        }
        let names = check_distinct(items.iter().chain(&groups));
        let details =
            Details { groups, drops, setting: self.setting, renames: self.renames, names };
        Ok(Tree {
            nodes: nodes.into(),
            items: items.into(),
            root,
            details: details.into(),
            variants: None,
        })
    }

    fn rolled(&self) -> impl Iterator<Item = &T> {
        self.drops.iter().flat_map(|drop| &drop.rolls).map(|(name, _)| name)
    }

    /// The names at which a draw or a drop can begin.
    fn entry_points(&self) -> impl Iterator<Item = &T> {
        self.top.iter().flat_map(Table::items).chain(self.rolled())
    }

    /// The name by which a drop rolls the top table, unless some table has an item of that name.
    fn top_name(&self) -> Option<&T> {
        let top = self.top.as_ref()?;
        let name = self.rolled().find(|&name| name.name() == MAIN)?;
        let mut tables = self.tables.iter().map(|(_, table)| table).chain([top]);
        tables.all(|table| !table.items().contains(name)).then_some(name)
    }

    /// Where each name leads, and the items in order.
    fn links(&self, ranks: &[u32]) -> (BTreeMap<T, Link>, Vec<T>) {
        let first_node = u32::from(self.top.is_some());
        let entries = || {
            let listed = self.tables.iter().flat_map(|(_, table)| table.items());
            self.entry_points().chain(listed)
        };
        let mut links: BTreeMap<&T, Option<Link>> = entries().map(|name| (name, None)).collect();
        for ((name, _), rank) in self.tables.iter().zip(ranks) {
            links.insert(name, Some(Link::Table(first_node + rank)));
        }
        if let Some(name) = self.top_name() {
            links.insert(name, Some(Link::Table(0)));
        }
        let mut items = Vec::new();
        for name in self.order.iter().chain(entries()) {
            if let Some(link @ None) = links.get_mut(name) {
                *link = Some(Link::Item(items.len() as u32));
                items.push(name.clone());
            }
        }
        let links = links.into_iter().filter_map(|(name, link)| Some((name.clone(), link?)));
        (links.collect(), items)
    }
}

impl<T: Named> Node<T> {
    fn new(name: String, table: Table<T>, link: impl Fn(&T) -> Option<Link>) -> Self {
        let (fingerprint, state_shape) = fingerprint_and_shape(&table);
        let links = table.items().iter().filter_map(link).collect();
        Self { name, table, links, fingerprint, state_shape }
    }
}
