//! The length of a passage that never comes back to a state, as a wait with a guarantee does not.
//!
//! Each state is left just once, with its chances for every step of arrival side by side. That is
//! the work of stepping, in an order that a processor does many times quicker.

use super::listed::Listed;
use super::stepper::MAX_TRAIL;
use super::summaries::{Addend, Summary};
use crate::solver::chain::{EXIT, Graph};
use crate::{Budget, Shortcut};

/// It pays where an edge can be taken on this many different steps, on average.
const LEAST_WIDTH: usize = 16;
/// A question may need only the first few steps, so this gets a small share of the budget.
const SHARE: f64 = 0.05;
/// How many of its additions take the time of one step.
const ADDITIONS_A_STEP: usize = 4;

const ONE_STEP: Addend = Addend { step: 1, least: 1, most: 1 };

/// The chance of ending on each step from 0, unless there is a cycle or stepping is as quick.
pub fn endings(graph: &Graph, start: &[f64], budget: &Budget) -> Option<Vec<f64>> {
    let least_additions = LEAST_WIDTH * graph.size();
    let most_additions = ADDITIONS_A_STEP * budget.part(SHARE).steps();
    if !budget.takes(Shortcut::Acyclic) || least_additions > most_additions {
        return None;
    }
    let order = graph.topological_order()?;
    let mut additions = 0;
    let count = |state, &(soonest, latest): &(f64, f64)| {
        let width = (latest - soonest) as usize + 1;
        additions = width.saturating_mul(graph.row(state).len()).saturating_add(additions);
    };
    let (_, longest) = follow(graph, &order, start, count)?;
    if !(least_additions..=most_additions).contains(&additions) || longest >= MAX_TRAIL as f64 {
        return None;
    }
    budget.spend(additions / ADDITIONS_A_STEP);
    let Listed { least, chances, .. } = follow(graph, &order, start, |_, _| {})?;
    Some([vec![0.0; least as usize], chances].concat())
}

/// Sums up the steps to the exit, and shows `visit` those to each state.
fn follow<S: Summary>(
    graph: &Graph,
    order: &[u32],
    start: &[f64],
    mut visit: impl FnMut(u32, &S),
) -> Option<S> {
    let mut arriving: Vec<Option<S>> = graph.states().map(|_| None).collect();
    for (into, &chance) in arriving.iter_mut().zip(start).filter(|(_, chance)| **chance > 0.0) {
        S::mix(into, &S::nothing_yet(), chance, Addend::ZERO).ok()?;
    }
    let mut ended = None;
    for &state in order {
        let Some(steps) = arriving[state as usize].take() else { continue };
        visit(state, &steps);
        for edge in graph.row(state) {
            let into = if edge.to == EXIT { &mut ended } else { &mut arriving[edge.to as usize] };
            S::mix(into, &steps, edge.chance, ONE_STEP).ok()?;
        }
    }
    ended
}
