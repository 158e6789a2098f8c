use super::{Node, Tree};
use crate::save::{Loader, NamedTable, Persist, Saveable, Tables};
use crate::{Error, Named, Randomizer, Renames, Setting, Table, TableState};
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

impl<T> Node<T> {
    fn named(&self) -> NamedTable<'_, Table<T>> {
        NamedTable { name: &self.name, rule: &self.table, fingerprint: self.fingerprint }
    }
}

impl<T: Named> Node<T> {
    /// The state of `old` as one of this table's, if that leaves nothing behind. A game may set
    /// an input on every frame, and this is the usual case.
    fn takes_whole(&self, old: &Self, state: &TableState) -> Option<TableState> {
        if self.name != old.name || self.table.kind() != old.table.kind() {
            return None;
        }
        if self.fingerprint == old.fingerprint {
            return Some(state.clone());
        }
        let saved = old.named().save(state);
        if !saved.layout.is_empty() {
            return None;
        }
        let state = self.table.load(&saved, &mut Vec::new()).ok()?;
        self.named().save(&state).holds(&saved).then_some(state)
    }
}

impl<T: Named> Saveable for Tree<T> {
    type Table = Table<T>;

    fn tables(&self) -> Vec<NamedTable<'_, Table<T>>> {
        self.nodes.iter().map(Node::named).collect()
    }

    fn split(states: &Self::State) -> &[TableState] {
        states
    }

    fn join(states: Vec<TableState>) -> Self::State {
        states.into()
    }

    fn check_names(&self) -> Result<(), Error> {
        self.details.names.clone()
    }

    fn setting(&self) -> Setting {
        self.details.setting.clone()
    }

    fn nearest(self: Arc<Self>, wanted: &Setting) -> Arc<Self> {
        match &self.variants {
            Some(variants) if self.details.setting != *wanted => variants.clone().nearest(wanted),
            _ => self,
        }
    }

    fn renames(&self) -> &Renames {
        &self.details.renames
    }

    fn drop_fingerprints(&self) -> Vec<(&str, u64)> {
        self.drops().iter().map(|drop| (drop.name.as_str(), drop.fingerprint)).collect()
    }
}

impl<T: Named, R> Randomizer<Tree<T>, R> {
    /// Goes on under another tree, such as the same tables with other chances. Counts and histories
    /// carry over by name, and the dice roll on. What has no place there is carried along, so
    /// switching back before the next draw changes nothing.
    pub fn switch(&mut self, tree: Arc<Tree<T>>) {
        let is_alike = tree.nodes.len() == self.rule.nodes.len() && self.carried.is_none();
        let each = self.rule.nodes.iter().zip(&self.state).zip(tree.nodes.iter());
        let moved = || each.map(|((old, state), new)| new.takes_whole(old, state)).collect();
        self.state = match is_alike.then(moved).flatten() {
            Some(states) => states,
            None => self.reload(&tree),
        };
        self.rule = tree;
    }

    /// The states under `tree`, as a load would give them, and with what a load would carry.
    fn reload(&mut self, tree: &Tree<T>) -> Box<[TableState]> {
        // Most tables stay as they are, in the same place, and need not be saved and loaded.
        let stays = |place: usize| match (self.rule.nodes.get(place), tree.nodes.get(place)) {
            (Some(old), Some(new)) => old.name == new.name && old.fingerprint == new.fingerprint,
            _ => false,
        };
        let leaving: Tables = (0..self.state.len())
            .filter(|&place| !stays(place))
            .map(|place| (&self.rule.nodes[place], &self.state[place]))
            .map(|(node, state)| (node.name.clone(), node.named().save(state)))
            .collect();
        let coming = (0..tree.nodes.len()).filter(|&place| !stays(place));
        let coming: Vec<_> = coming.map(|place| tree.nodes[place].named()).collect();

        let mut loader = Loader::new(tree.renames(), self.carried());
        let starts = |_| coming.iter().map(|table| crate::Step::start(table.rule)).collect();
        let mut loaded = loader.load(&coming, &leaving).unwrap_or_else(starts).into_iter();
        let state = |place: usize| match stays(place) {
            true => self.state[place].clone(),
            false => loaded.next().expect("each table that comes has a state"),
        };
        let states = (0..tree.nodes.len()).map(state).collect();
        self.carried = loader.finish().0.boxed();
        states
    }
}
