use super::{Node, Tree};
use crate::save::{Saveable, Tables, carry_over, load_table, save_table};
use crate::{Error, Randomizer, Setting, Step};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::Display;

impl<T: Display> Saveable for Tree<T> {
    fn save_tables(&self, states: &Self::State) -> Tables {
        let saved = |(node, state): (&Node<T>, _)| {
            (node.name.clone(), save_table(&node.table, node.fingerprint, state))
        };
        self.nodes.iter().zip(states).map(saved).collect()
    }

    fn load_tables(&self, saved: &Tables, changes: &mut Vec<String>) -> Result<Self::State, Error> {
        let load = |Node { name, table, fingerprint, .. }: &Node<T>| {
            load_table(table, *fingerprint, name, saved, changes)
        };
        let states = self.nodes.iter().map(load).collect::<Result<_, _>>()?;
        let kept = self.nodes.iter().filter(|node| saved.contains_key(&node.name)).count();
        if kept == 0 && !saved.is_empty() {
            return Err(Error::new("this save is from another spec: it has none of these tables"));
        }
        if kept < saved.len() {
            let gone =
                saved.keys().filter(|&name| self.nodes.iter().all(|node| node.name != *name));
            changes.extend(gone.map(|name| format!("table {name:?} is no longer in the spec")));
        }
        Ok(states)
    }

    fn setting(&self) -> Setting {
        self.setting.clone()
    }
}

impl<T: Display, R> Randomizer<Tree<T>, R> {
    /// Goes on under another tree, such as the same tables with other chances. Counts and histories
    /// carry over by name, and the dice roll on.
    pub fn switch(&mut self, tree: Arc<Tree<T>>) {
        let carry = |(number, new): (usize, &Node<T>)| {
            let mut old = self.rule.nodes.iter().zip(&self.state).cycle().skip(number);
            match old.by_ref().take(self.state.len()).find(|(old, _)| old.name == new.name) {
                Some((old, state)) if old.fingerprint == new.fingerprint => state.clone(),
                Some((old, state)) => carry_over(&old.table, state, &new.table),
                None => new.table.start(),
            }
        };
        self.state = tree.nodes.iter().enumerate().map(carry).collect();
        self.rule = tree;
    }
}
