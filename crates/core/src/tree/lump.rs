//! A tree's hooks: only the tables that bear on a question are explored.

use super::{Link, Node, Tree};
use crate::reduce::{Hints, Labels, Lump, Lumped, Memory, Target, classes};
use crate::{Step, TableState};
use alloc::vec;
use alloc::vec::Vec;

impl<T> Tree<T> {
    /// A table whose entries all come to the same label is replaced by that label.
    pub(super) fn lump(&self, states: &[TableState], labels: &Labels) -> Lumped {
        let single = [(self.root, 1)];
        let rolls = labels.drop.map_or(&single[..], |drop| &self.drops()[drop].rolls);
        let is_reached = self.reached_from(rolls);
        let mut tables = Vec::new();
        let mut start = Vec::new();
        let mut known = vec![Target::new(0, None); self.nodes.len()];
        let target = |link: Link, known: &[Target]| match link {
            Link::Item(item) => Target::new(labels.of[item as usize], None),
            Link::Table(node) => known[node as usize],
        };
        let first_group = usize::from(self.has_top());
        let reached = self.nodes.iter().enumerate().filter(|&(number, _)| is_reached[number]);
        for (number, Node { table, links, .. }) in reached.rev() {
            let own =
                number.checked_sub(first_group).map_or(0, |g| labels.of[self.items.len() + g]);
            let targets = labels.entries(links.iter().map(|&link| target(link, &known)));
            known[number] = if targets.iter().all(|&other| other == targets[0]) {
                Target { label: (labels.combine)(own, targets[0].label), ..targets[0] }
            } else {
                let (table, state) = table.lump(&states[number], &targets);
                tables.push(table);
                start.push(state);
                Target::new(own, Some(tables.len() - 1))
            };
        }
        let rolls = rolls.iter().map(|&(link, times)| (target(link, &known), times)).collect();
        Lumped::new(tables, start, rolls, labels)
    }

    /// For each table, whether some way leads to it from `rolls`. Others belong to other drops.
    fn reached_from(&self, rolls: &[(Link, u64)]) -> Vec<bool> {
        let mut is_reached = vec![false; self.nodes.len()];
        let mut ahead: Vec<Link> = rolls.iter().map(|&(link, _)| link).collect();
        while let Some(link) = ahead.pop() {
            if let Link::Table(node) = link
                && !core::mem::replace(&mut is_reached[node as usize], true)
            {
                ahead.extend(&self.nodes[node as usize].links);
            }
        }
        is_reached
    }

    pub(super) fn gather_hints(&self, states: &[TableState]) -> Hints {
        let tables = || self.nodes.iter().map(|node| &node.table).zip(states);
        let hints: Vec<Hints> = tables().map(|(table, state)| table.hints(state)).collect();
        let alone = self.nodes.len() == 1 && self.has_top();
        let typed = |number: usize| {
            let entries = self.nodes[number].links.len();
            hints[number].shares.clone().unwrap_or_else(|| vec![1.0 / entries as f64; entries])
        };

        // Items are symmetric if they are so in the one table that holds them.
        let mut homes = vec![Vec::new(); self.items.len()];
        for (number, (node, hints)) in self.nodes.iter().zip(&hints).enumerate() {
            for (entry, &link) in node.links.iter().enumerate() {
                if let Link::Item(item) = link {
                    let class =
                        hints.symmetry.as_ref().map_or(entry as u32, |symmetry| symmetry[entry]);
                    homes[item as usize].push((number, class));
                }
            }
        }
        for &(link, _) in self.drops().iter().flat_map(|drop| &drop.rolls) {
            if let Link::Item(item) = link {
                homes[item as usize].push((usize::MAX, item));
            }
        }
        let key = |(item, homes): (usize, &Vec<(usize, u32)>)| match homes[..] {
            [home] => Ok(home),
            _ => Err(item),
        };
        let forgets = hints.iter().all(|hints| hints.memory == Some(Memory::Draws(0)));
        let memory = forgets.then_some(Memory::Draws(0));
        Hints {
            shares: (!alone || hints[0].shares.is_some()).then(|| self.item_flow(typed)),
            symmetry: Some(classes(homes.iter().enumerate().map(key)).0),
            memory: if alone { hints[0].memory } else { memory },
            ..Hints::default()
        }
    }
}
