//! A tree of one table is the commonest, and its draws skip the way through the tree.

use super::{Link, Node};
use crate::Table;
use crate::dice::Weights;

/// What a draw from the only table needs, with its entries already turned into items.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Lone {
    /// The tree has several tables, or none to draw from.
    No,
    Weighted(Weights),
    /// A bag of few entries, and the item of each.
    Bag([u8; 256]),
    Other,
}

impl Lone {
    pub fn of<T>(nodes: &[Node<T>], root: Link, items: usize) -> Self {
        let ([node], Link::Table(0)) = (nodes, root) else { return Self::No };
        let entries = node.links.len();
        match &node.table {
            Table::Weighted(table) => {
                Self::Weighted(table.weights().renamed(items, |entry| node.item(entry)))
            }
            Table::Bag(_) if entries.max(items) <= 256 => {
                Self::Bag(core::array::from_fn(|entry| node.item(entry % entries) as u8))
            }
            _ => Self::Other,
        }
    }
}
