//! Carries the flow out of a chain's cuts through the rest of it, and back into the cuts.

use super::stationary::CutOrder;
use super::{Exact, Pair, iterate};
use crate::Budget;

/// A chain with its states in the order of the sweep, the cuts first, so that it is read straight through.
pub struct Sweep {
    cuts: usize,
    /// How many edges each state has.
    widths: Vec<u32>,
    targets: Vec<u32>,
    /// Each edge's share of what leaves its state.
    shares: Vec<f64>,
}

impl Sweep {
    pub fn new(CutOrder { graph, cuts, rest, leaving, .. }: &CutOrder) -> Self {
        let states = || cuts.iter().chain(rest).copied();
        let mut place = vec![0; graph.len()];
        for (state, number) in states().zip(0..) {
            place[state as usize] = number;
        }
        let mut sweep = Self {
            cuts: cuts.len(),
            widths: Vec::with_capacity(graph.len()),
            targets: Vec::with_capacity(graph.size()),
            shares: Vec::with_capacity(graph.size()),
        };
        for state in states() {
            let before = sweep.targets.len();
            for edge in graph.row(state).iter().filter(|edge| edge.to != state) {
                sweep.targets.push(place[edge.to as usize]);
                sweep.shares.push(edge.chance / leaving[state as usize]);
            }
            sweep.widths.push((sweep.targets.len() - before) as u32);
        }
        sweep
    }

    /// The flow out of each cut, once sweeping no longer changes it.
    pub fn settled_flows(&self, budget: &Budget) -> Exact<Vec<f64>> {
        iterate(self.cuts, self.targets.len(), budget, |flows, into| self.carry(flows, into))
    }

    /// Writes the flow into each state.
    fn carry(&self, at_cuts: &[Pair], arriving: &mut Vec<Pair>) {
        arriving.clear();
        arriving.resize(self.widths.len(), [0.0; 2]);
        let arriving = &mut arriving[..];
        let mut edges = self.targets.iter().zip(&self.shares);
        for (state, &width) in self.widths.iter().enumerate() {
            let flows = at_cuts.get(state).copied().unwrap_or(arriving[state]);
            for (&to, share) in edges.by_ref().take(width as usize) {
                for (sum, flow) in arriving[to as usize].iter_mut().zip(flows) {
                    *sum += flow * share;
                }
            }
        }
    }
}
