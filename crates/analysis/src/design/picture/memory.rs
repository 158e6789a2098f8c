//! How many past draws the odds depend on.

use crate::Model;
use crate::solver::chain::Chain;
use fairdraw::reduce::Memory;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};

/// The longest history that is tried.
const SHORT: usize = 8;
const MAX_WORK: usize = 3_000_000;
const MAX_STATES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    /// This many of the latest draws settle the odds of the next.
    Draws(usize),
    /// No short history does.
    Long,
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
            return Dependence::Unknown;
        }
        let found = match (self.hints.memory, self.small_chain()) {
            (Some(Memory::Draws(0) | Memory::Long), _)
                if self.twins.len() < self.names.items().len() =>
            {
                None
            }
            (_, Some(chain)) => shortest_history(chain),
            (None, None) => self
                .source
                .explore(&self.marks(&self.identity()), MAX_STATES, self.approach.part(0.07))
                .ok()
                .and_then(|c| shortest_history(&c)),
            (Some(_), None) => None,
        };
        match (found, self.hints.memory) {
            (Some(Dependence::Draws(draws)), _) | (_, Some(Memory::Draws(draws))) => {
                Dependence::Draws(draws)
            }
            (Some(_), _) | (_, Some(Memory::Long)) => Dependence::Long,
            (None, None) => Dependence::Unknown,
        }
    }
}

/// A history is enough if all the states in which it can end have the same odds.
fn shortest_history(chain: &Chain) -> Option<Dependence> {
    let odds = |state: u32| {
        let by_mark = chain.graph.row(state).chunk_by(|a, b| a.mark == b.mark);
        // Rounded to 40 bits, so that sums taken in another order agree.
        by_mark
            .map(|edges| {
                (
                    edges[0].mark,
                    (edges.iter().map(|e| e.chance).sum::<f64>().to_bits() + 0x800) >> 12,
                )
            })
            .collect()
    };
    let odds: Vec<Vec<(u32, u64)>> = chain.graph.states().map(odds).collect();
    // Every set of states in which a history of this length can end.
    let (mut endings, mut work) = (BTreeSet::from([chain.graph.closed_classes().concat()]), 0);
    for draws in 0..=SHORT {
        let agree = |states: &Vec<u32>| {
            states.iter().all(|&s| odds[s as usize] == odds[states[0] as usize])
        };
        if endings.iter().all(agree) {
            return Some(Dependence::Draws(draws));
        }
        for states in std::mem::take(&mut endings) {
            let mut after = BTreeMap::<u32, BTreeSet<u32>>::new();
            for edge in states.iter().flat_map(|&state| chain.graph.row(state)) {
                after.entry(edge.mark).or_default().insert(edge.to);
                work += 1;
            }
            (work <= MAX_WORK).then_some(())?;
            endings.extend(after.into_values().map(Vec::from_iter));
        }
    }
    Some(Dependence::Long)
}
