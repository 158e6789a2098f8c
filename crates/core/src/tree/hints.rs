//! What a tree knows of itself without exploring.

use super::{Link, Tree};
use crate::drops::Tables;
use crate::reduce::{Glossary, Hints, Limits, Memory, Prize, Target, classes};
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
            limits: self.is_drawable().then(|| self.limits(&hints)),
            prizes: self.prizes(&hints),
            cost: hints.iter().map(|hints| hints.cost).fold(0, usize::max),
            main_drop: self.main_drop().map(|main| (main, self.drops()[main].clone())),
            memory: if alone { hints[0].memory } else { memory },
            ..Hints::default()
        }
    }

    /// The prizes of every table, by their positions among the tree's names.
    fn prizes(&self, hints: &[Hints]) -> Vec<Prize> {
        let mut prizes = Vec::new();
        for (node, hints) in self.nodes.iter().zip(hints) {
            let name = |&entry: &usize| self.name_position(node.links[entry]);
            for prize in &hints.prizes {
                let better = prize.better.as_ref().map(|all| all.iter().filter_map(name).collect());
                prizes.extend(name(&prize.name).map(|name| Prize { name, better, ..*prize }));
            }
        }
        prizes
    }

    /// For the items, and then the groups. Draws elsewhere only widen a table's spacing, but a
    /// second way to the same thing undoes it. Only the top table is sure to be drawn from.
    fn limits(&self, hints: &[Hints]) -> Vec<Limits> {
        let mut all = vec![None; self.items.len() + self.details.groups.len()];
        for (number, (node, hints)) in self.nodes.iter().zip(hints).enumerate() {
            let is_root = self.root == Link::Table(number as u32);
            for (entry, &link) in node.links.iter().enumerate() {
                let Some(name) = self.name_position(link) else { continue };
                let own = hints.limits.as_ref().map_or(Limits::default(), |limits| limits[entry]);
                let most = own.most.filter(|_| is_root);
                all[name] = Some(match all[name] {
                    None => Limits { least: own.least, most },
                    Some(Limits { most: known, .. }) => Limits { least: 0, most: known.or(most) },
                });
            }
        }
        all.into_iter().map(Option::unwrap_or_default).collect()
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
