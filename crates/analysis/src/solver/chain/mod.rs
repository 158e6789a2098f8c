//! A rule's exact Markov chain, and where it spends its time.

mod explore;
mod graph;
mod stationary;

pub use explore::{Marked, Walk, explore, successors};
pub use graph::{EXIT, Edge, Graph};
pub use stationary::visits;

use crate::Approach;
use fairdraw::chance::{FAINTEST, both};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// The work is past the budget, so the answer has to come some other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooBig;

pub type Exact<T> = Result<T, TooBig>;

/// Figures that rest on a chance below this, or come out above its reciprocal, may have lost digits.
pub const FAINT: f64 = 1e-290;

/// Every state that a rule can reach from its start, which is state 0. An edge is one draw.
#[derive(Debug)]
pub struct Chain {
    pub graph: Graph,
    /// Whether the rarest states were left out.
    pub cut: bool,
    /// How to answer questions of it.
    pub approach: Approach,
    long_run: OnceLock<Exact<LongRun>>,
}

/// Where a long game ends up.
#[derive(Clone, Debug)]
pub struct LongRun {
    /// The share of time in each state, over many games. It is 0 only for a state that is left for good.
    pub shares: Vec<f64>,
    /// The sets of states that are never left, and the chance of ending in each.
    pub classes: Vec<(Vec<u32>, f64)>,
}

impl Chain {
    pub fn new(graph: Graph, cut: bool, approach: Approach) -> Self {
        Self { graph, cut, approach, long_run: OnceLock::new() }
    }

    pub fn long_run(&self) -> Exact<&LongRun> {
        self.long_run
            .get_or_init(|| long_run(&self.graph, self.approach))
            .as_ref()
            .map_err(|&big| big)
    }

    /// The same states, with other marks on the draws.
    pub fn remarked(&self, mark: impl Fn(u32) -> u32) -> Self {
        let mut graph = Graph::default();
        for state in self.graph.states() {
            graph.push_row(self.graph.row(state).iter().map(|&e| Edge { mark: mark(e.mark), ..e }));
        }
        Self {
            graph,
            cut: self.cut,
            approach: self.approach,
            long_run: self.long_run().cloned().into(),
        }
    }

    /// The chain whose one step is `rolls` of this one's, with their marks joined as sets of bits.
    pub fn grouped(&self, rolls: u64) -> Exact<Self> {
        let (states, mut work) = (self.approach.states(), 0);
        let (graph, _) = Graph::explore([0], states, self.approach, |&from, edges| {
            let mut reached = BTreeMap::from([((from, 0), 1.0)]);
            for _ in 0..rolls {
                for ((state, mark), chance) in std::mem::take(&mut reached) {
                    for edge in self.graph.row(state) {
                        *reached.entry((edge.to, mark | edge.mark)).or_insert(0.0) +=
                            both(chance, edge.chance);
                    }
                }
                work += reached.len();
                if work > 5 * states {
                    return Err(TooBig);
                }
            }
            edges.extend(reached.into_iter().map(|((to, mark), chance)| (Some(to), mark, chance)));
            Ok(())
        })?;
        Ok(Self::new(graph, self.cut, self.approach))
    }

    /// Moves `mass` on by one draw, keeping only the draws whose mark passes.
    pub fn push(&self, mass: &[f64], keep: impl Fn(u32) -> bool) -> Vec<f64> {
        self.graph.push(mass, |edge| keep(edge.mark))
    }

    /// The long-run share of each mark below `marks`.
    pub fn rates(&self, marks: usize) -> Exact<Vec<f64>> {
        let (shares, mut rates) = (&self.long_run()?.shares, vec![0.0; marks]);
        for (from, edge) in self.graph.edges() {
            rates[edge.mark as usize] += both(shares[from as usize], edge.chance);
        }
        Ok(rates)
    }
}

fn long_run(graph: &Graph, approach: Approach) -> Exact<LongRun> {
    let closed = graph.closed_classes();
    let mut class_of = vec![None; graph.len()];
    for (class, states) in closed.iter().enumerate() {
        states.iter().for_each(|&state| class_of[state as usize] = Some(class));
    }
    let mut chances = vec![if closed.len() == 1 { 1.0 } else { 0.0 }; closed.len()];
    if closed.len() > 1 {
        let mut start = vec![0.0; graph.len()];
        start[0] = 1.0;
        let visits = visits(graph, &start, |state| class_of[state as usize].is_none(), approach)?;
        for (from, edge) in graph.edges() {
            if let Some(class) = class_of[edge.to as usize] {
                chances[class] += visits[from as usize] * edge.chance;
            }
        }
    }
    chances.iter_mut().for_each(|chance| *chance = chance.max(FAINTEST));
    let mut shares = vec![0.0; graph.len()];
    let mut place = vec![0; graph.len()];
    for (states, chance) in closed.iter().zip(&chances) {
        states.iter().zip(0..).for_each(|(&state, number)| place[state as usize] = number);
        let mut class = Graph::default();
        for &state in states {
            class.push_row(
                graph.row(state).iter().map(|e| Edge::unmarked(place[e.to as usize], e.chance)),
            );
        }
        for (&state, share) in states.iter().zip(stationary::stationary(&class, approach)?) {
            shares[state as usize] = (share * chance).max(FAINTEST);
        }
    }
    Ok(LongRun { shares, classes: closed.into_iter().zip(chances).collect() })
}
