//! Tarjan's strongly connected components. No recursion, since a path can be a million states long.

use super::{EXIT, Graph};

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// A state on the path of the search.
struct Visit {
    state: u32,
    /// Its place among the open states, from 1.
    rank: usize,
    next_edge: usize,
}

struct Search {
    /// For each state, the lowest rank that it reaches.
    lows: Vec<u32>,
    /// The states that have been seen, and are in no component yet.
    open: Vec<u32>,
    path: Vec<Visit>,
}

impl Search {
    fn enter(&mut self, state: u32) {
        self.open.push(state);
        self.lows[state as usize] = self.open.len() as u32;
        self.path.push(Visit { state, rank: self.open.len(), next_edge: 0 });
    }

    fn low(&self, state: u32) -> u32 {
        if state == EXIT { DONE } else { self.lows[state as usize] }
    }
}

impl Graph {
    /// Each component comes after all that it leads to.
    pub(super) fn for_each_component(&self, mut visit: impl FnMut(&[u32])) {
        let mut search =
            Search { lows: vec![UNSEEN; self.len()], open: Vec::new(), path: Vec::new() };
        for root in self.states() {
            if search.low(root) == UNSEEN {
                search.enter(root);
            }
            while let Some(&Visit { state, rank, next_edge }) = search.path.last() {
                match self.row(state).get(next_edge) {
                    Some(edge) if search.low(edge.to) == UNSEEN => search.enter(edge.to),
                    Some(edge) => {
                        search.lows[state as usize] = search.low(state).min(search.low(edge.to));
                        search.path.last_mut().expect("it was just read").next_edge += 1;
                    }
                    None => {
                        if search.low(state) as usize == rank {
                            visit(&search.open[rank - 1..]);
                            for member in search.open.drain(rank - 1..) {
                                search.lows[member as usize] = DONE;
                            }
                        }
                        search.path.pop();
                    }
                }
            }
        }
    }
}
