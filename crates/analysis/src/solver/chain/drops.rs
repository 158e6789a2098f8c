//! From a chain whose step is one roll to one whose step is a whole drop.

use super::{Chain, EXIT, Edge, Exact, Graph};
use fairdraw::Gift;
use fairdraw::chance::both;
use std::collections::BTreeMap;

const MAP_ENTRY_COST: usize = 80;

/// What is remembered along one drop, and the label that it comes to.
pub trait Fold {
    type Memory: Copy + Ord + Default;

    /// How many calls [`add`](Self::add) makes.
    fn ways(&self, _gift: Gift) -> usize {
        1
    }

    /// Calls `next` with each memory that a gift can lead to, and its chance.
    fn add(&self, memory: Self::Memory, gift: Gift, next: impl FnMut(Self::Memory, f64));
    fn label(&self, memory: Self::Memory) -> Exact<u32>;
}

/// Joins the rolls' labels as sets of bits.
pub struct Union;

impl Fold for Union {
    type Memory = u32;

    fn add(&self, labels: u32, gift: Gift, mut next: impl FnMut(u32, f64)) {
        next(labels | gift.label, 1.0);
    }

    fn label(&self, labels: u32) -> Exact<u32> {
        Ok(labels)
    }
}

impl Chain {
    /// A number for each state, which rises along a drop.
    pub fn ranks(&self) -> Vec<u32> {
        let mut within = Graph::default();
        for state in self.graph.states() {
            let to = |edge: &Edge| if self.gift(edge.label).ends { EXIT } else { edge.to };
            within
                .push_row(self.graph.row(state).iter().map(|edge| Edge::unlabelled(to(edge), 0.0)));
        }
        let mut ranks = vec![0; within.len()];
        let mut rank = within.len() as u32;
        within.for_each_component(|states| {
            rank -= 1;
            ranks[states[0] as usize] = rank;
        });
        ranks
    }

    /// For each state, whether a draw or a drop begins there.
    pub fn beginnings(&self) -> Vec<bool> {
        let mut begins = vec![false; self.graph.len()];
        begins[0] = true;
        for (_, edge) in self.graph.edges().filter(|(_, edge)| self.gift(edge.label).ends) {
            begins[edge.to as usize] = true;
        }
        begins
    }

    /// The chain whose one step is a whole draw or drop of this one's.
    pub fn folded<F: Fold>(&self, fold: &F) -> Exact<Self> {
        let ranks = self.ranks();
        let mut work = self.budget.work();
        let (graph, _) =
            Graph::explore([0], self.budget.states(), &self.budget, |&from, edges| {
                let mut open = BTreeMap::from([((0, from, F::Memory::default()), 1.0)]);
                let mut ended = BTreeMap::new();
                while let Some(((_, state, memory), chance)) = open.pop_first() {
                    for edge in self.graph.row(state) {
                        let gift = self.gift(edge.label);
                        work.add(fold.ways(gift).saturating_mul(MAP_ENTRY_COST))?;
                        let reached = if gift.ends { &mut ended } else { &mut open };
                        fold.add(memory, gift, |memory, share| {
                            let point = (ranks[edge.to as usize], edge.to, memory);
                            *reached.entry(point).or_insert(0.0) +=
                                both(chance, both(edge.chance, share));
                        });
                    }
                }
                for ((_, to, memory), chance) in ended {
                    edges.push((Some(to), fold.label(memory)?, chance));
                }
                Ok(())
            })?;
        Ok(Self::new(graph, self.cut, &self.budget))
    }
}
