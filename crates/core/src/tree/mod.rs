//! Tables that draw from other tables.

mod build;
mod drops;
mod lump;
mod order;
mod saves;
mod settings;

pub use build::TreeBuilder;
pub use drops::{DropRule, LinkedDrop};
pub use settings::Variants;

use crate::chance::both;
use crate::reduce::{Hints, Labels, Lumped};
use crate::{Dice, Error, Renames, Setting, Step, Table, TableState};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

/// The name of the top table, in saves and counters.
pub const MAIN: &str = "main";

/// Nested tables. An entry with the same name as a table is drawn from that table in turn.
///
/// ```
/// use fairdraw::{Bag, Randomizer, Tree, Weighted};
///
/// let chest = Weighted::new([("gold", 1), ("gear", 1)])?;
/// let gear = Bag::of(["helm", "boots"])?;
/// let loot = Randomizer::new(Tree::new(chest, [("gear", gear.into())])?, 7);
/// assert_eq!(loot.items(), ["gold", "helm", "boots"]);
/// assert_eq!(loot.odds(), [0.5, 0.25, 0.25]);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// A table steps only when it is drawn from, and has one state however many places name it.
/// A draw costs one step for each table that it passes through.
#[derive(Clone, Debug)]
pub struct Tree<T> {
    /// Each comes before all those that it draws from.
    nodes: Arc<[Node<T>]>,
    items: Arc<[T]>,
    root: Link,
    details: Arc<Details<T>>,
    variants: Option<Arc<dyn Variants<T>>>,
}

/// What a plain draw has no need of.
#[derive(Debug)]
struct Details<T> {
    /// The names of the nodes, the top one left out.
    groups: Vec<T>,
    drops: Vec<LinkedDrop>,
    setting: Setting,
    renames: Renames,
    /// Whether the names differ as text.
    names: Result<(), Error>,
}

/// One table of a [`Tree`].
#[derive(Clone, Debug)]
pub struct Node<T> {
    /// Its name; [`MAIN`] for the top one.
    pub name: String,
    /// Its rule.
    pub table: Table<T>,
    /// Where each of its entries leads.
    pub links: Box<[Link]>,
    fingerprint: u64,
    /// Tables with the same one can use each other's states.
    state_shape: u64,
}

/// Where an entry leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// To this position in the tree's items.
    Item(u32),
    /// To this position in the tree's nodes.
    Table(u32),
}

impl<T> Node<T> {
    /// Where an entry leads, in a tree with no other table.
    #[inline(always)]
    fn item(&self, entry: usize) -> usize {
        let (Link::Item(item) | Link::Table(item)) = self.links[entry];
        item as usize
    }
}

impl<T> Tree<T> {
    /// The tables, each before all those that it draws from. A state has one part for each.
    #[doc(hidden)]
    pub fn nodes(&self) -> &[Node<T>] {
        &self.nodes
    }

    /// Whether there is a top table. Without one, a draw is the first roll of the first drop.
    pub fn has_top(&self) -> bool {
        self.nodes.len() > self.details.groups.len()
    }

    /// Where a draw begins.
    #[doc(hidden)]
    pub fn root(&self) -> Link {
        self.root
    }

    /// The inputs and exclusions that this tree was built for.
    pub fn setting(&self) -> &Setting {
        &self.details.setting
    }

    /// The same tree, sharing its tables, for which `variants` builds the other settings.
    #[must_use]
    #[doc(hidden)]
    pub fn with_variants(&self, variants: Arc<dyn Variants<T>>) -> Self {
        Self {
            nodes: self.nodes.clone(),
            items: self.items.clone(),
            root: self.root,
            details: self.details.clone(),
            variants: Some(variants),
        }
    }

    /// Follows one draw down from `from`, where `shares` gives the shares of a node's entries.
    /// Returns the chance of reaching each item, and then each node.
    #[doc(hidden)]
    pub fn flow(&self, from: Link, mut shares: impl FnMut(usize) -> Vec<f64>) -> Vec<f64> {
        let mut reached = vec![0.0; self.items.len() + self.nodes.len()];
        reached[self.place(from)] = 1.0;
        for (number, node) in self.nodes.iter().enumerate() {
            let visits = reached[self.items.len() + number];
            if visits > 0.0 {
                for (&link, share) in node.links.iter().zip(shares(number)) {
                    reached[self.place(link)] += both(visits, share);
                }
            }
        }
        reached
    }

    /// A link's position in the result of [`flow`](Self::flow).
    #[doc(hidden)]
    pub fn place(&self, link: Link) -> usize {
        match link {
            Link::Item(item) => item as usize,
            Link::Table(node) => self.items.len() + node as usize,
        }
    }

    fn item_flow(&self, shares: impl FnMut(usize) -> Vec<f64>) -> Vec<f64> {
        let mut reached = self.flow(self.root, shares);
        reached.truncate(self.items.len());
        reached
    }

    #[inline(never)]
    fn follow(&self, mut link: Link, states: &mut [TableState], dice: &mut impl Dice) -> usize {
        loop {
            match link {
                Link::Item(item) => return item as usize,
                Link::Table(number) => {
                    let node = &self.nodes[number as usize];
                    link = node.links[node.table.step(&mut states[number as usize], dice)];
                }
            }
        }
    }
}

impl<T> Step for Tree<T> {
    type Item = T;
    type State = Box<[TableState]>;

    #[inline]
    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> Self::State {
        self.nodes.iter().map(|node| node.table.start()).collect()
    }

    #[inline]
    fn step(&self, states: &mut Self::State, dice: &mut impl Dice) -> usize {
        match (&self.nodes[..], &mut states[..], self.root) {
            ([node], [state], Link::Table(_)) => node.item(node.table.step(state, dice)),
            (_, states, root) => self.follow(root, states, dice),
        }
    }

    fn fill<O>(
        &self,
        states: &mut Self::State,
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        if let ([node], Link::Table(_)) = (&self.nodes[..], self.root) {
            node.table.fill(&mut states[0], dice, out, |entry| convert(node.item(entry)));
        } else {
            out.fill_with(|| convert(self.step(states, dice)));
        }
    }

    fn odds(&self, states: &Self::State) -> Vec<f64> {
        self.item_flow(|number| self.nodes[number].table.odds(&states[number]))
    }

    fn groups(&self) -> &[T] {
        &self.details.groups
    }

    fn canonical(&self, states: &mut Self::State) {
        for (node, state) in self.nodes.iter().zip(states) {
            node.table.canonical(state);
        }
    }

    fn lumped(&self, states: &Self::State, labels: &Labels) -> Option<Lumped> {
        Some(self.lump(states, labels))
    }

    fn hints(&self, states: &Self::State) -> Hints {
        self.gather_hints(states)
    }
}
