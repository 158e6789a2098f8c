//! What a tree knows of itself without exploring.

use super::{Link, Tree};
use crate::drops::Tables;
use crate::reduce::{Glossary, Hints, Memory, Target, classes};
use crate::{Step, TableState};
use alloc::vec;
use alloc::vec::Vec;

impl<T> Tree<T> {
    pub(super) fn gather_glossary(&self) -> Glossary {
        let mut contents = vec![Vec::new(); self.details.groups.len()];
        for &link in &self.details.order {
            let Some(name) = self.name_position(link) else { continue };
            let children = self.children(link).into_iter();
            contents[name - self.items.len()]
                .extend(children.filter_map(|child| self.name_position(child)));
        }
        Glossary { contents, blank: self.blank(), catalog: self.catalog().clone() }
    }

    pub(super) fn gather_hints(&self, states: &[TableState]) -> Hints {
        let tables = || self.nodes.iter().map(|node| &node.table).zip(states);
        let hints: Vec<Hints> = tables().map(|(table, state)| table.hints(state)).collect();
        let alone = self.nodes.len() == 1 && self.has_top();
        let typed = |number: usize| {
            let entries = self.nodes[number].links.len();
            hints[number].shares.clone().unwrap_or_else(|| vec![1.0 / entries as f64; entries])
        };

        let forgets = hints.iter().all(|hints| hints.memory == Some(Memory::Draws(0)));
        let memory = forgets.then_some(Memory::Draws(0));
        Hints {
            shares: (!alone || hints[0].shares.is_some()).then(|| self.item_flow(typed)),
            symmetry: Some(self.symmetry(&hints)),
            cost: hints.iter().map(|hints| hints.cost).fold(0, usize::max),
            main_drop: self.main_drop().map(|main| (main, self.drops()[main].clone())),
            memory: if alone { hints[0].memory } else { memory },
            ..Hints::default()
        }
    }

    /// Items are symmetric if they are so in the one table that holds them, and no drop singles
    /// them out.
    fn symmetry(&self, hints: &[Hints]) -> Vec<u32> {
        let mut homes = vec![Vec::new(); self.items.len()];
        for (number, (node, hints)) in self.nodes.iter().zip(hints).enumerate() {
            for entry in 0..node.links.len() {
                let Target { next, quantity, guarantees, .. } = self.target(number, entry);
                if let Link::Item(item) = next {
                    let class = hints.symmetry.as_ref().map_or(entry as u32, |all| all[entry]);
                    homes[item as usize].push((number, class, quantity, guarantees));
                }
            }
        }
        let drops = &self.details.drops;
        let rolled = (0..drops.all.len() as u32).flat_map(|drop| self.children(Link::Drop(drop)));
        let counted = drops.all.iter().flat_map(|drop| drop.quantities.keys()).chain(&drops.blank);
        for link in rolled.chain(counted.copied().map(Link::Item)) {
            if let Link::Item(item) = link {
                homes[item as usize].clear();
            }
        }
        let key = |(item, homes): (usize, &Vec<_>)| match homes[..] {
            [home] => Ok(home),
            _ => Err(item),
        };
        classes(homes.iter().enumerate().map(key)).0
    }
}
