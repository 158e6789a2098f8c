//! How many past draws the odds depend on.

use crate::solver::chain::{Chain, Edge};
use crate::{Budget, Model};
use fairdraw::reduce::Memory;
use serde::{Serialize, Serializer};
use std::collections::BTreeSet;

/// The longest history that is tried.
const SHORT: usize = 8;
/// The steps that following an edge into a set of states takes.
const EDGE_COST: usize = 133;

/// How many past draws the odds depend on. In JSON, a number, "long" or null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    /// This many of the latest draws settle the odds of the next.
    Draws(usize),
    /// No short history does.
    Long,
    /// The rule is too big to tell.
    Unknown,
}

impl Serialize for Dependence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Draws(draws) => draws.serialize(serializer),
            Self::Long => "long".serialize(serializer),
            Self::Unknown => serializer.serialize_none(),
        }
    }
}

impl Model {
    pub(super) fn dependence(&self) -> Dependence {
        if self.drop.is_some() {
            return self.yields().map_or(Dependence::Unknown, |_| Dependence::Draws(0));
        }
        match (self.explored_dependence(), self.hints.memory) {
            (Some(Dependence::Draws(draws)), _) | (_, Some(Memory::Draws(draws))) => {
                Dependence::Draws(draws)
            }
            (Some(_), _) | (_, Some(Memory::Long)) => Dependence::Long,
            (None, None) => Dependence::Unknown,
        }
    }

    fn explored_dependence(&self) -> Option<Dependence> {
        // A chain that uses symmetry has forgotten the items' names, and would show a shorter history.
        if self.has_symmetry() && matches!(self.hints.memory, Some(Memory::Draws(0) | Memory::Long))
        {
            return None;
        }
        // This is one sentence of a report, so it is worth only a little work.
        let chain =
            if self.hints.memory.is_some() { self.small_chain() } else { self.middling_chain() };
        shortest_history(chain?, &self.budget)
    }
}

/// The chance of each label in a state, rounded to 40 bits so that sums taken in another order agree.
fn rounded_odds(chain: &Chain, state: u32) -> Vec<(u32, u64)> {
    let rounded = |edges: &[Edge]| {
        let chance: f64 = edges.iter().map(|edge| edge.chance).sum();
        (edges[0].label, (chance.to_bits() + 0x800) >> 12)
    };
    chain.graph.row(state).chunk_by(|a, b| a.label == b.label).map(rounded).collect()
}

/// A history is enough if all the states in which it can end have the same odds.
fn shortest_history(chain: &Chain, budget: &Budget) -> Option<Dependence> {
    let odds: Vec<_> = chain.graph.states().map(|state| rounded_odds(chain, state)).collect();
    let agree = |states: &Vec<u32>| {
        states.iter().all(|&state| odds[state as usize] == odds[states[0] as usize])
    };
    // Every set of states in which a history of this length can end.
    let mut endings = BTreeSet::from([chain.graph.closed_classes().concat()]);
    let mut edges = 0;
    for draws in 0..=SHORT {
        if endings.iter().all(agree) {
            return Some(Dependence::Draws(draws));
        }
        for states in std::mem::take(&mut endings) {
            let rows = states.iter().flat_map(|&state| chain.graph.row(state));
            let mut after = Vec::from_iter(rows.map(|edge| (edge.label, edge.to)));
            edges += after.len();
            budget.afford(EDGE_COST * edges).ok()?;
            after.sort_unstable();
            after.dedup();
            let by_label = after.chunk_by(|a, b| a.0 == b.0);
            endings.extend(by_label.map(|steps| steps.iter().map(|&(_, to)| to).collect()));
        }
    }
    Some(Dependence::Long)
}
