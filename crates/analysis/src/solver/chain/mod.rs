//! A rule's exact Markov chain, and where it spends its time.

mod branches;
mod components;
mod cores;
mod drops;
mod explore;
mod graph;
mod iterate;
mod numbering;
mod stationary;
mod sweep;

pub use branches::Brancher;
pub use drops::{Fold, Union};
pub use explore::explore;
pub use graph::{EDGE_COST, EXIT, Edge, Graph};
pub use iterate::{Pair, iterate};
pub use stationary::visits;

use crate::Budget;
use fairdraw::Gift;
use fairdraw::chance::{FAINTEST, both};
use std::sync::OnceLock;

/// The work is past the budget, so the answer has to come some other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooBig;

pub type Exact<T> = Result<T, TooBig>;

/// Figures that rest on a chance below this, or come out above its reciprocal, may have lost digits.
pub const FAINT: f64 = 1e-290;

/// Every state that a rule can reach from its start, which is state 0. An edge is one draw, one
/// drop, or one roll of a drop.
#[derive(Debug)]
pub struct Chain {
    pub graph: Graph,
    /// Where an edge is one roll, what each label stands for. Otherwise empty.
    pub gifts: Vec<Gift>,
    /// Whether the rarest states were left out.
    pub cut: bool,
    /// How to answer questions of it.
    pub budget: Budget,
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
    pub fn new(graph: Graph, cut: bool, budget: &Budget) -> Self {
        Self { graph, gifts: Vec::new(), cut, budget: budget.clone(), long_run: OnceLock::new() }
    }

    pub fn long_run(&self) -> Exact<&LongRun> {
        self.long_run
            .get_or_init(|| long_run(&self.graph, &self.budget))
            .as_ref()
            .map_err(|&big| big)
    }

    /// What an edge with this label gives.
    #[inline]
    pub fn gift(&self, label: u32) -> Gift {
        self.gifts.get(label as usize).copied().unwrap_or(Gift::draw(label))
    }

    /// The same states, with other labels on the draws.
    pub fn relabelled(&self, label: impl Fn(u32) -> u32) -> Self {
        let mut graph = Graph::default();
        for state in self.graph.states() {
            graph.push_row(
                self.graph.row(state).iter().map(|&e| Edge { label: label(e.label), ..e }),
            );
        }
        self.budget.spend(EDGE_COST * graph.size());
        Self {
            long_run: self.long_run().cloned().into(),
            ..Self::new(graph, self.cut, &self.budget)
        }
    }

    /// Moves `mass` on by one draw, keeping only the draws whose label passes.
    pub fn push(&self, mass: &[f64], keep: impl Fn(u32) -> bool) -> Vec<f64> {
        self.graph.push(mass, |edge| keep(edge.label))
    }

    /// The long-run share of each label below `labels`.
    pub fn rates(&self, labels: usize) -> Exact<Vec<f64>> {
        Ok(self.label_chances(&self.long_run()?.shares, labels))
    }

    /// The chance of each label below `labels` on one draw from `mass`.
    pub fn label_chances(&self, mass: &[f64], labels: usize) -> Vec<f64> {
        let mut chances = vec![0.0; labels];
        for (from, edge) in self.graph.edges() {
            chances[edge.label as usize] += both(mass[from as usize], edge.chance);
        }
        chances
    }
}

fn long_run(graph: &Graph, budget: &Budget) -> Exact<LongRun> {
    let closed = graph.closed_classes();
    let chances = chances_of_ending_in(&closed, graph, budget)?;
    let mut shares = vec![0.0; graph.len()];
    // Each state's number within its class.
    let mut place = vec![0; graph.len()];
    for (states, chance) in closed.iter().zip(&chances) {
        for (&state, number) in states.iter().zip(0..) {
            place[state as usize] = number;
        }
        let mut class = Graph::default();
        for &state in states {
            let renumbered = |edge: &Edge| Edge::unlabelled(place[edge.to as usize], edge.chance);
            class.push_row(graph.row(state).iter().map(renumbered));
        }
        for (&state, share) in states.iter().zip(stationary::stationary(&class, budget)?) {
            shares[state as usize] = (share * chance).max(FAINTEST);
        }
    }
    Ok(LongRun { shares, classes: closed.into_iter().zip(chances).collect() })
}

/// For each of the `closed` classes, the chance that a game from state 0 ends up in it.
fn chances_of_ending_in(closed: &[Vec<u32>], graph: &Graph, budget: &Budget) -> Exact<Vec<f64>> {
    if closed.len() == 1 {
        return Ok(vec![1.0]);
    }
    let mut class_of = vec![None; graph.len()];
    for (class, states) in closed.iter().enumerate() {
        for &state in states {
            class_of[state as usize] = Some(class);
        }
    }
    let mut start = vec![0.0; graph.len()];
    start[0] = 1.0;
    let visits = visits(graph, &start, |state| class_of[state as usize].is_none(), budget)?;
    let mut chances = vec![0.0; closed.len()];
    for (from, edge) in graph.edges() {
        if let Some(class) = class_of[edge.to as usize] {
            chances[class] += visits[from as usize] * edge.chance;
        }
    }
    Ok(chances.into_iter().map(|chance: f64| chance.max(FAINTEST)).collect())
}
