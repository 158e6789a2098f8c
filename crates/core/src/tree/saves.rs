use super::{Node, Tree};
use crate::save::{Loader, NamedTable, Saveable, Tables};
use crate::{Error, Named, Randomizer, Renames, Setting, Step, Table, TableState};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

impl<T> Node<T> {
    fn named(&self) -> NamedTable<'_, Table<T>> {
        NamedTable { name: &self.name, rule: &self.table, fingerprint: self.fingerprint }
    }
}

impl<T: Named> Tree<T> {
    /// The tables, and all of their entries and counters.
    #[doc(hidden)]
    pub fn saved_names(&self) -> BTreeSet<String> {
        let within = self.nodes.iter().flat_map(|node| node.named().names());
        within.chain(self.nodes.iter().map(|node| node.name.clone())).collect()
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
        // A game may set an input on every frame, and mostly that changes only some chances.
        let mut pairs = tree.nodes.iter().zip(self.rule.nodes.iter());
        let keeps_states = tree.nodes.len() == self.rule.nodes.len()
            && pairs.all(|(new, old)| new.can_use_state_of(old));
        if !keeps_states {
            self.move_states_to(&tree);
        }
        self.rule = tree;
    }

    /// Saves and loads each table whose state cannot stay as it is, and carries what a load would.
    fn move_states_to(&mut self, tree: &Tree<T>) {
        let stays = |place: usize| match (self.rule.nodes.get(place), tree.nodes.get(place)) {
            (Some(old), Some(new)) => new.can_use_state_of(old),
            _ => false,
        };
        let mut leaving = Tables::new();
        for (place, node) in self.rule.nodes.iter().enumerate() {
            if !stays(place) {
                leaving.insert(node.name.clone(), node.named().save(&self.state[place]));
            }
        }
        let coming = (0..tree.nodes.len()).filter(|&place| !stays(place));
        let coming: Vec<_> = coming.map(|place| tree.nodes[place].named()).collect();

        let mut loader = Loader::new(tree.renames(), self.carried());
        let starts = |_| coming.iter().map(|table| table.rule.start()).collect();
        let mut loaded = loader.load(&coming, &leaving).unwrap_or_else(starts).into_iter();
        let state = |place: usize| {
            if stays(place) { Some(self.state[place].clone()) } else { loaded.next() }
        };
        self.state = (0..tree.nodes.len()).filter_map(state).collect();
        self.carried = loader.finish().0.boxed();
        self.dice.has_drawn = false;
    }
}
