//! The forward algorithm: the chance of each hidden state, given the draws so far.

use crate::solver::chain::{Edge, Graph};

/// A state that is possible keeps at least this chance, so that rounding never rules a draw out.
const FLOOR: f64 = 1e-280;
/// With slips every state is possible, so those this much less likely than the total are dropped.
const PRUNE: f64 = 1e-10;

pub struct Belief<'a> {
    graph: &'a Graph,
    /// The states that are possible, with their chances.
    pub live: Vec<(u32, f64)>,
    /// All 0 between calls.
    arriving: Vec<f64>,
    reached: Vec<u32>,
    /// The edges followed so far.
    pub work: usize,
}

#[inline]
fn labelled(row: &[Edge], label: u32) -> impl Iterator<Item = &Edge> {
    let start = match row.get(label as usize) {
        // Many rules have one edge for each label.
        Some(edge)
            if edge.label == label && (label == 0 || row[label as usize - 1].label < label) =>
        {
            label as usize
        }
        _ => row.partition_point(|edge| edge.label < label),
    };
    row[start..].iter().take_while(move |edge| edge.label == label)
}

impl<'a> Belief<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            live: Vec::new(),
            arriving: vec![0.0; graph.len()],
            reached: Vec::new(),
            work: 0,
        }
    }

    pub fn set(&mut self, states: &[(u32, f64)]) {
        self.live.clear();
        self.live.extend(states);
    }

    /// Moves to the same states in another copy of `states` of them.
    pub fn move_to_copy(&mut self, copy: u32, states: u32) {
        for (state, _) in &mut self.live {
            *state = copy * states + *state % states;
        }
    }

    /// The chance that the next draw has this label.
    pub fn chance(&self, label: u32) -> f64 {
        let of_state = |&(state, weight): &(u32, f64)| {
            weight * labelled(self.graph.row(state), label).map(|e| e.chance).sum::<f64>()
        };
        self.live.iter().map(of_state).sum()
    }

    #[inline]
    fn arrive(&mut self, state: u32, weight: f64) {
        if self.arriving[state as usize] == 0.0 {
            self.reached.push(state);
        }
        self.arriving[state as usize] += weight.max(FLOOR);
    }

    /// Makes what has arrived the belief, and returns its total. If nothing has, nothing changes.
    #[inline]
    fn settle(&mut self, prune: f64) -> Option<f64> {
        let total: f64 = self.reached.iter().map(|&state| self.arriving[state as usize]).sum();
        self.work += self.live.len() + self.reached.len();
        if total == 0.0 {
            return None;
        }
        self.live.clear();
        let scale = total.recip();
        for state in self.reached.drain(..) {
            let weight = std::mem::take(&mut self.arriving[state as usize]) * scale;
            self.live.extend((weight >= prune).then_some((state, weight)));
        }
        Some(total)
    }

    /// Takes a draw, and returns its chance; or `None`, changing nothing, if it is impossible.
    #[inline]
    pub fn observe(&mut self, label: u32) -> Option<f64> {
        for place in 0..self.live.len() {
            let (state, weight) = self.live[place];
            for edge in labelled(self.graph.row(state), label) {
                self.arrive(edge.to, weight * edge.chance);
            }
        }
        self.settle(0.0)
    }

    /// Follows every edge, with `scale` of its chance, and keeps `stay` of each state where it is.
    fn spread(&mut self, stay: f64, scale: impl Fn(u32) -> f64) -> Option<f64> {
        for place in 0..self.live.len() {
            let (state, weight) = self.live[place];
            let row = self.graph.row(state);
            self.work += row.len();
            for edge in row.iter() {
                self.arrive(edge.to, weight * edge.chance * scale(edge.label));
            }
            self.arrive(state, weight * stay);
        }
        self.settle(PRUNE)
    }

    /// Allows for a draw that was made, with this chance, but not written down.
    pub fn allow_missed(&mut self, chance: f64) {
        self.spread(1.0 - chance, |_| chance);
    }

    /// Takes a draw that, with chance `mistyped`, was written down at random; `guess` is the chance
    /// of this label then.
    pub fn observe_roughly(&mut self, label: u32, mistyped: f64, guess: f64) -> Option<f64> {
        self.spread(0.0, |drawn| {
            mistyped * guess + if drawn == label { 1.0 - mistyped } else { 0.0 }
        })
    }
}
