//! Carries the flow out of a chain's cuts through the rest of it, and back into the cuts.

use super::stationary::CutOrder;
use super::{Exact, FAINT, TooBig};
use crate::Budget;

/// Iteration ends when no entry can be further off than this, relatively.
const TOLERANCE: f64 = 1e-12;
/// The rounds over which it is seen how fast the changes shrink.
const SPAN: usize = 8;
const MAX_ROUNDS: usize = 5000;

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

    /// Writes the flow into each state. Several sets of flows go through side by side.
    fn carry<const N: usize>(&self, at_cuts: &[[f64; N]], arriving: &mut [[f64; N]]) {
        arriving.fill([0.0; N]);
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

    /// The flow out of every state, in order.
    pub fn all_flows(&self, at_cuts: &[f64]) -> Vec<f64> {
        let mut flows = vec![0.0; self.widths.len()];
        self.carry::<1>(at_cuts.as_chunks().0, flows.as_chunks_mut().0);
        flows[..self.cuts].copy_from_slice(at_cuts);
        flows
    }

    /// Repeats the sweep until the change, summed over all the sweeps to come, is within tolerance.
    ///
    /// Parts of a chain that barely touch keep whatever they start with, and seem to have settled.
    /// So two starts must lead to the same flows.
    pub fn iterate(&self, budget: &Budget) -> Exact<Vec<f64>> {
        let tilted = |place: usize| 1.0 + 1e-2 * (place as f64 * 0.618).fract();
        let totals = [self.cuts as f64, (0..self.cuts).map(tilted).sum()];
        let mut flows = Vec::from_iter(
            (0..self.cuts).map(|place| [1.0 / totals[0], tilted(place) / totals[1]]),
        );
        let mut arriving = vec![[0.0; 2]; self.widths.len()];
        let mut changes = Vec::new();
        for round in 0..(budget.steps() / self.targets.len() * 3 / 2).min(MAX_ROUNDS) {
            budget.spend(self.targets.len());
            self.carry(&flows, &mut arriving);
            let mut change = 0f64;
            for (flow, arriving) in flows.as_flattened_mut().iter_mut().zip(arriving.as_flattened())
            {
                // Keeping a tenth stops a periodic chain from going round for ever.
                let next = 0.1 * *flow + 0.9 * arriving;
                change = change.max((next - *flow).abs() / (next + 1e-300));
                *flow = next;
            }
            changes.push(change);
            let shrinks = round.checked_sub(SPAN).map_or(1.0, |earlier| change / changes[earlier]);
            if change < 4e-15 || change * SPAN as f64 <= TOLERANCE * (1.0 - shrinks) {
                let agree = |[even, tilted]: [f64; 2]| {
                    (even - tilted).abs() <= 10.0 * TOLERANCE * even + FAINT
                };
                return flows
                    .into_iter()
                    .map(|both| if agree(both) { Ok(both[0]) } else { Err(TooBig) })
                    .collect();
            }
        }
        Err(TooBig)
    }
}
