use super::{Exact, TooBig};
use indexmap::IndexSet;
use std::hash::Hash;
use std::ops::Range;

/// The target of an edge that leaves the graph.
pub const EXIT: u32 = u32::MAX;

const MAX_EDGES: usize = 12_000_000;

/// Something that can happen, even if its chance has rounded to 0.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: u32,
    pub mark: u32,
    pub chance: f64,
}

impl Edge {
    pub fn unmarked(to: u32, chance: f64) -> Self {
        Self { to, mark: 0, chance }
    }
}

/// Each state's edges, sorted by mark and then by target.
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
    /// a target (`None` leaves the graph), a mark and a chance.
    pub fn explore<K: Hash + Eq>(
        roots: impl IntoIterator<Item = K>,
        max_states: usize,
        mut list: impl FnMut(&K, &mut Vec<(Option<K>, u32, f64)>) -> Exact<()>,
    ) -> Exact<(Self, Keys<K>)> {
        let (mut graph, mut keys, mut edges) =
            (Self::default(), Keys::from_iter(roots), Vec::new());
        while let Some(key) = keys.get_index(graph.len()) {
            list(key, &mut edges)?;
            graph.push_row(edges.drain(..).map(|(to, mark, chance)| Edge {
                to: to.map_or(EXIT, |key| keys.insert_full(key).0 as u32),
                mark,
                chance,
            }));
            if keys.len() > max_states || graph.size() > MAX_EDGES {
                return Err(TooBig);
            }
        }
        Ok((graph, keys))
    }

    /// Adds a state. Edges with the same mark and target become one.
    pub fn push_row(&mut self, edges: impl IntoIterator<Item = Edge>) {
        let start = self.edges.len();
        self.edges.extend(edges);
        self.edges[start..].sort_unstable_by_key(|edge| (edge.mark, edge.to));
        let mut end = start;
        for place in start..self.edges.len() {
            let edge = self.edges[place];
            match self.edges[start..end].last_mut() {
                Some(last) if (last.mark, last.to) == (edge.mark, edge.to) => {
                    last.chance += edge.chance
                }
                _ => (self.edges[end], end) = (edge, end + 1),
            }
        }
        self.edges.truncate(end);
        self.starts.push(end as u32);
        crate::effort::spend(8 * (end - start));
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
            next[edge.to as usize] += mass[from as usize] * edge.chance;
        }
        next
    }

    /// For each state, whether it can reach the exit.
    pub fn can_exit(&self) -> Vec<bool> {
        let mut able = vec![false; self.len()];
        self.for_each_component(|states| {
            let exits = |edge: &Edge| edge.to == EXIT || able[edge.to as usize];
            let can = states.iter().any(|&state| self.row(state).iter().any(exits));
            states.iter().for_each(|&state| able[state as usize] = can);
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

    /// The fewest steps in which one of the first `roots` states can exit.
    pub fn shortest_exit(&self, roots: usize) -> f64 {
        // States are numbered nearest first, so a state's first edge in comes from the level before.
        let mut depths = vec![f64::INFINITY; self.len()];
        depths[..roots].fill(0.0);
        for (from, edge) in self.edges() {
            let depth = depths[from as usize] + 1.0;
            match depths.get_mut(edge.to as usize) {
                Some(known) => *known = known.min(depth),
                None => return depth,
            }
        }
        f64::INFINITY
    }

    /// The sets of states that are never left, each in order.
    pub fn closed_classes(&self) -> Vec<Vec<u32>> {
        let (mut done, mut classes) = (vec![false; self.len()], Vec::new());
        self.for_each_component(|states| {
            if states.iter().flat_map(|&state| self.row(state)).all(|edge| !done[edge.to as usize])
            {
                classes.push(states.to_vec());
            }
            states.iter().for_each(|&state| done[state as usize] = true);
        });
        classes.iter_mut().for_each(|class| class.sort_unstable());
        classes
    }

    /// Tarjan's strongly connected components, each after all that it leads to. No recursion, since
    /// a path here can be a million states long.
    fn for_each_component(&self, mut visit: impl FnMut(&[u32])) {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        // A state's rank is its place on `open`, from 1; its low is the lowest rank that it reaches.
        let (mut lows, mut open) = (vec![UNSEEN; self.len()], Vec::new());
        let mut path: Vec<(u32, usize, usize)> = Vec::new();
        for root in self.states() {
            let mut entering = (lows[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(state) = entering.take() {
                    open.push(state);
                    lows[state as usize] = open.len() as u32;
                    path.push((state, 0, open.len()));
                }
                let Some((state, next, rank)) = path.last_mut() else { break };
                match self.row(*state).get(*next).map(|e| (e.to, lows.get(e.to as usize).copied()))
                {
                    Some((to, Some(UNSEEN))) => entering = Some(to),
                    Some((_, low)) => {
                        lows[*state as usize] = lows[*state as usize].min(low.unwrap_or(DONE));
                        *next += 1;
                    }
                    None => {
                        if lows[*state as usize] as usize == *rank {
                            visit(&open[*rank - 1..]);
                            open.drain(*rank - 1..).for_each(|member| lows[member as usize] = DONE);
                        }
                        path.pop();
                    }
                }
            }
        }
    }
}
