use super::{Exact, TooBig};
use crate::Budget;
use fairdraw::chance::both;
use indexmap::IndexSet;
use num_integer::gcd;
use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Range;

/// The target of an edge that leaves the graph.
pub const EXIT: u32 = u32::MAX;

/// The edges allowed for each state of the budget.
const EDGES_A_STATE: usize = 12;
/// The steps that storing an edge takes.
pub const EDGE_COST: usize = 8;

/// Something that can happen.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: u32,
    pub label: u32,
    pub chance: f64,
}

impl Edge {
    pub fn unlabelled(to: u32, chance: f64) -> Self {
        Self { to, label: 0, chance }
    }
}

/// Each state's edges, sorted by label and then by target.
#[derive(Clone, Debug)]
pub struct Graph {
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Default for Graph {
    fn default() -> Self {
        Self { starts: vec![0], edges: Vec::new() }
    }
}

pub type Keys<K> = IndexSet<K, foldhash::fast::FixedState>;

impl Graph {
    /// Numbers whatever can be reached from `roots`, nearest first. `list` gives a state's edges as
    /// a target (`None` leaves the graph), a label and a chance.
    pub fn explore<K: Hash + Eq>(
        roots: impl IntoIterator<Item = K>,
        max_states: usize,
        budget: &Budget,
        mut list: impl FnMut(&K, &mut Vec<(Option<K>, u32, f64)>) -> Exact<()>,
    ) -> Exact<(Self, Keys<K>)> {
        let mut graph = Self::default();
        let mut keys = Keys::from_iter(roots);
        let mut edges = Vec::new();
        let mut work = budget.work();
        while let Some(key) = keys.get_index(graph.len()) {
            list(key, &mut edges)?;
            graph.push_row(edges.drain(..).map(|(to, label, chance)| Edge {
                to: to.map_or(EXIT, |key| keys.insert_full(key).0 as u32),
                label,
                chance,
            }));
            work.add(EDGE_COST * graph.row(graph.len() as u32 - 1).len())?;
            if keys.len() > max_states || !graph.fits(budget) {
                return Err(TooBig);
            }
        }
        Ok((graph, keys))
    }

    pub fn fits(&self, budget: &Budget) -> bool {
        self.size() <= EDGES_A_STATE * budget.states()
    }

    /// Adds the states of `whole` that can be reached from `roots` by edges that stay, nearest first
    /// and without labels. Any other edge leads to `outside`. Returns what each state was.
    pub fn add_part(
        &mut self,
        whole: &Self,
        roots: Vec<u32>,
        stays: impl Fn(&Edge) -> bool,
        outside: u32,
    ) -> Vec<u32> {
        let first = self.len();
        let mut places = vec![None; whole.len()];
        for (&root, place) in roots.iter().zip(first as u32..) {
            places[root as usize] = Some(place);
        }
        let mut states = roots;
        while let Some(&state) = states.get(self.len() - first) {
            self.push_row(whole.row(state).iter().map(|edge| {
                if !stays(edge) {
                    return Edge::unlabelled(outside, edge.chance);
                }
                let place = places[edge.to as usize].get_or_insert_with(|| {
                    states.push(edge.to);
                    (first + states.len() - 1) as u32
                });
                Edge::unlabelled(*place, edge.chance)
            }));
        }
        states
    }

    /// Adds a state. Edges with the same label and target become one.
    pub fn push_row(&mut self, edges: impl IntoIterator<Item = Edge>) {
        let start = self.edges.len();
        self.edges.extend(edges);
        self.edges[start..].sort_unstable_by_key(|edge| (edge.label, edge.to));
        let mut end = start;
        for place in start..self.edges.len() {
            let edge = self.edges[place];
            match self.edges[start..end].last_mut() {
                Some(last) if (last.label, last.to) == (edge.label, edge.to) => {
                    last.chance += edge.chance
                }
                _ => {
                    self.edges[end] = edge;
                    end += 1;
                }
            }
        }
        self.edges.truncate(end);
        self.starts.push(end as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of edges.
    pub fn size(&self) -> usize {
        self.edges.len()
    }

    pub fn states(&self) -> Range<u32> {
        0..self.len() as u32
    }

    #[inline]
    pub fn row(&self, state: u32) -> &[Edge] {
        &self.edges[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }

    pub fn edges(&self) -> impl Iterator<Item = (u32, &Edge)> {
        self.states().flat_map(|from| self.row(from).iter().map(move |edge| (from, edge)))
    }

    /// Moves `mass` along the edges that pass and stay in the graph.
    pub fn push(&self, mass: &[f64], keep: impl Fn(&Edge) -> bool) -> Vec<f64> {
        let mut next = vec![0.0; self.len()];
        for (from, edge) in self.edges().filter(|(_, edge)| edge.to != EXIT && keep(edge)) {
            next[edge.to as usize] += both(mass[from as usize], edge.chance);
        }
        next
    }

    /// For each state, whether it can reach the exit.
    pub fn can_exit(&self) -> Vec<bool> {
        let mut able = vec![false; self.len()];
        self.for_each_component(|states| {
            let exits = |edge: &Edge| edge.to == EXIT || able[edge.to as usize];
            let can = states.iter().any(|&state| self.row(state).iter().any(exits));
            for &state in states.iter() {
                able[state as usize] = can;
            }
        });
        able
    }

    /// For each state, the most steps that it can take to exit. Infinite if it can go round a cycle.
    pub fn longest_exits(&self) -> Vec<f64> {
        let mut longest = vec![f64::INFINITY; self.len()];
        self.for_each_component(|states| {
            let after = |edge: &Edge| if edge.to == EXIT { 0.0 } else { longest[edge.to as usize] };
            if let &[state] = states {
                longest[state as usize] =
                    1.0 + self.row(state).iter().map(after).fold(0.0, f64::max);
            }
        });
        longest
    }

    /// The states, each before all that it leads to. `None` if there is a cycle.
    pub fn topological_order(&self) -> Option<Vec<u32>> {
        let mut order = Vec::new();
        self.for_each_component(|states| {
            if let &[state] = states
                && self.row(state).iter().all(|edge| edge.to != state)
            {
                order.push(state);
            }
        });
        order.reverse();
        (order.len() == self.len()).then_some(order)
    }

    /// The fewest steps from one of `roots` to each state.
    pub fn depths(&self, roots: &[u32]) -> Vec<Option<u32>> {
        let mut depths = vec![None; self.len()];
        let mut open: VecDeque<(u32, u32)> = roots.iter().map(|&root| (root, 0)).collect();
        for &root in roots.iter() {
            depths[root as usize] = Some(0);
        }
        while let Some((state, depth)) = open.pop_front() {
            for edge in self.row(state) {
                if let Some(unseen @ None) = depths.get_mut(edge.to as usize) {
                    *unseen = Some(depth + 1);
                    open.push_back((edge.to, depth + 1));
                }
            }
        }
        depths
    }

    /// The fewest steps in which one of `roots` can exit.
    pub fn shortest_exit(&self, roots: &[u32]) -> f64 {
        let depths = self.depths(roots);
        let exits = self.edges().filter(|(_, edge)| edge.to == EXIT);
        let shortest = exits.filter_map(|(from, _)| depths[from as usize]).min();
        shortest.map_or(f64::INFINITY, |depth| f64::from(depth + 1))
    }

    /// The states that can be reached from `roots` in just so many steps, however unlikely.
    pub fn reached_in(&self, roots: &[u32], steps: u64, budget: &Budget) -> Exact<Vec<u32>> {
        let mut states = roots.to_vec();
        // Brent's method: once a set comes round again, whole laps can be skipped.
        let mut noted = states.clone();
        let mut noted_at = 0;
        let mut step = 0;
        let mut work = budget.work();
        while step < steps {
            states = states.iter().flat_map(|&state| self.row(state)).map(|edge| edge.to).collect();
            work.add(EDGE_COST * (states.len() + 1))?;
            states.retain(|&state| state != EXIT);
            states.sort_unstable();
            states.dedup();
            step += 1;
            if states == noted {
                step = steps - (steps - step) % (step - noted_at);
                noted_at = step;
            } else if step.is_power_of_two() {
                noted.clone_from(&states);
                noted_at = step;
            }
        }
        Ok(states)
    }

    /// Whether a set of states that is never left goes round in a fixed rhythm.
    pub fn is_periodic(&self, class: &[u32]) -> bool {
        let depths = self.depths(&class[..1]);
        let depth = |state: u32| depths[state as usize].expect("a class is connected");
        let mut period = 0;
        for &state in class {
            for edge in self.row(state) {
                period = gcd(period, depth(state) + 1 - depth(edge.to));
            }
        }
        period > 1
    }

    /// The sets of states that are never left, each in order.
    pub fn closed_classes(&self) -> Vec<Vec<u32>> {
        let mut done = vec![false; self.len()];
        let mut classes = Vec::new();
        self.for_each_component(|states| {
            if states.iter().flat_map(|&state| self.row(state)).all(|edge| !done[edge.to as usize])
            {
                classes.push(states.to_vec());
            }
            for &state in states.iter() {
                done[state as usize] = true;
            }
        });
        for class in classes.iter_mut() {
            class.sort_unstable();
        }
        classes
    }
}
