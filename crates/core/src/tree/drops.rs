//! A tree's drops.

use super::{Link, Tree};
use crate::drops::{LinkedDrop, Tables};
use crate::reduce::Target;
use crate::{Count, Table};
use alloc::vec::Vec;

impl<T> Tree<T> {
    /// The drops that the game can roll by name.
    #[doc(hidden)]
    pub fn drops(&self) -> &[LinkedDrop] {
        &self.details.drops.all[self.details.inner_drops..]
    }

    /// The link to one of [`drops`](Self::drops).
    #[doc(hidden)]
    pub fn drop_link(&self, position: usize) -> Link {
        Link::Drop((self.details.inner_drops + position) as u32)
    }

    /// Any drop, those among the tables included.
    #[doc(hidden)]
    pub fn drop(&self, number: u32) -> &LinkedDrop {
        &self.details.drops.all[number as usize]
    }

    /// The position of the drop [`MAIN`](super::MAIN), where the top table is played as that.
    #[doc(hidden)]
    pub fn main_drop(&self) -> Option<usize> {
        self.details.main_drop
    }

    /// How many an entry of a table stands for, unless that is always 1.
    #[doc(hidden)]
    pub fn quantity(&self, node: usize, entry: usize) -> Option<&Count> {
        let number = self.target(node, entry).quantity?;
        Some(&self.details.drops.quantities[number as usize])
    }

    /// For each guarantee of a roll, the positions of the names that meet it.
    #[doc(hidden)]
    pub fn guaranteed(&self) -> Vec<Vec<usize>> {
        let meeting = |bit: u32| {
            let places = self.details.guaranteed.iter().enumerate();
            let places = places.filter(|&(_, bits)| bits >> bit & 1 == 1);
            places.filter_map(|(place, _)| self.name_position(self.link_at(place))).collect()
        };
        (0..u64::BITS).map(meeting).filter(|names: &Vec<usize>| !names.is_empty()).collect()
    }

    /// The position of the item that stands for no reward.
    pub fn blank(&self) -> Option<usize> {
        self.details.drops.blank.map(|item| item as usize)
    }

    /// A link, with the guarantees that it meets.
    #[inline(always)]
    pub(super) fn target_of(&self, link: Link) -> Target {
        let guaranteed = &self.details.guaranteed;
        let guarantees = if guaranteed.is_empty() { 0 } else { guaranteed[self.place(link)] };
        Target { guarantees, ..Target::new(0, link) }
    }
}

impl<T> Tables for Tree<T> {
    type Item = T;

    #[inline(always)]
    fn table(&self, number: usize) -> &Table<T> {
        &self.nodes[number].table
    }

    #[inline(always)]
    fn target(&self, number: usize, entry: usize) -> Target {
        let node = &self.nodes[number];
        let quantity = node.quantities.get(entry).copied().flatten();
        Target { quantity, ..self.target_of(node.links[entry]) }
    }

    #[inline(always)]
    fn combine(&self, _: u32, _: u32) -> u32 {
        0
    }
}
