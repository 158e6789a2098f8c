use super::Tree;
use crate::{Catalog, Count, DropRule, Error, Named, Renames, Saveable, Setting, Table};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// Gathers what a [`Tree`] is built from. [`DropRule`] has an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeBuilder<T> {
    pub(super) top: Option<Part<T>>,
    pub(super) tables: Vec<(T, Part<T>)>,
    /// By table, and then by entry.
    pub(super) gives: BTreeMap<String, BTreeMap<T, Gives<T>>>,
    pub(super) drops: Vec<DropRule<T>>,
    pub(super) blank: Option<T>,
    pub(super) order: Vec<T>,
    pub(super) setting: Setting,
    pub(super) renames: Renames,
    pub(super) catalog: Arc<Catalog>,
}

/// What a name can lead to.
#[derive(Clone, Debug)]
pub(super) enum Part<T> {
    Table(Table<T>),
    Drop(DropRule<T>),
}

/// What an entry stands for, if not one of itself.
#[derive(Clone, Debug)]
pub(super) struct Gives<T> {
    pub item: T,
    pub quantity: Count,
}

impl<T: Ord + Clone + Named> Tree<T> {
    /// From the top table and the named ones. Refuses a cycle, and a table that nothing names.
    pub fn new(
        top: impl Into<Table<T>>,
        tables: impl IntoIterator<Item = (T, Table<T>)>,
    ) -> Result<Self, Error> {
        let add = |builder: TreeBuilder<T>, (name, table)| builder.table(name, table);
        tables.into_iter().fold(Self::builder().top(top), add).build()
    }

    /// For a tree with drops or renames, or with no top table.
    pub fn builder() -> TreeBuilder<T> {
        TreeBuilder {
            top: None,
            tables: Vec::new(),
            gives: BTreeMap::new(),
            drops: Vec::new(),
            blank: None,
            order: Vec::new(),
            setting: Setting::default(),
            renames: Renames::default(),
            catalog: Arc::default(),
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
        Self { top: Some(Part::Table(table.into())), ..self }
    }

    /// A drop in place of the top table. It is rolled as [`MAIN`](crate::MAIN).
    pub fn top_drop(self, drop: DropRule<T>) -> Self {
        Self { top: Some(Part::Drop(drop)), ..self }
    }

    /// Adds a table, which any entry of this name leads to.
    pub fn table(mut self, name: T, table: impl Into<Table<T>>) -> Self {
        self.tables.push((name, Part::Table(table.into())));
        self
    }

    /// Adds a drop as a table, so that an entry of this name leads to several things.
    pub fn drop_table(mut self, name: T, drop: DropRule<T>) -> Self {
        self.tables.push((name, Part::Drop(drop)));
        self
    }

    /// Makes an entry of a table stand for a quantity of some item, or of another table.
    pub fn entry(mut self, table: &str, entry: T, item: T, quantity: impl Into<Count>) -> Self {
        let gives = Gives { item, quantity: quantity.into() };
        self.gives.entry(table.into()).or_default().insert(entry, gives);
        self
    }

    /// The item that stands for no reward. Drops leave it out.
    pub fn blank(self, item: T) -> Self {
        Self { blank: Some(item), ..self }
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

    /// The labels, tags and values of its items and tables.
    pub fn catalog(self, catalog: impl Into<Arc<Catalog>>) -> Self {
        Self { catalog: catalog.into(), ..self }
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
}
