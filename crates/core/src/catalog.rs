use crate::Ratio;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// What a game knows of its items and tables, apart from their odds. It never changes a draw.
///
/// ```
/// use fairdraw::{Catalog, Listing, Tree, Weighted};
///
/// let mut catalog = Catalog::default();
/// let fang = Listing { label: Some("Wolf fang".into()), value: Some(15.into()), ..Listing::default() };
/// catalog.listings.insert("fang".into(), fang);
///
/// let loot = Tree::builder().top(Weighted::of(["fang", "fur"])?).catalog(catalog).build()?;
/// assert_eq!(loot.catalog().label("fang"), "Wolf fang");
/// assert_eq!(loot.catalog().label("fur"), "fur");
/// # Ok::<(), fairdraw::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    /// By the name of an item or a table.
    pub listings: BTreeMap<String, Listing>,
    /// What reports lead with: items, tables or tags.
    pub focus: Vec<String>,
}

/// One item or table of a [`Catalog`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// Its name for players.
    pub label: Option<String>,
    /// Questions can name these as they name tables.
    pub tags: Vec<String>,
    /// What one is worth. A table's value goes to what it gives that has none of its own.
    pub value: Option<Ratio>,
}

impl Catalog {
    /// Whether anything has a value.
    pub fn has_values(&self) -> bool {
        self.listings.values().any(|listing| listing.value.is_some())
    }

    /// A name's label, or else the name itself.
    pub fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.listings.get(name).and_then(|listing| listing.label.as_deref()).unwrap_or(name)
    }
}
