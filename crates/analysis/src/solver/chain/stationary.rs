//! Solves π = πP for an irreducible chain, with a small relative error in every entry.
//!
//! Nothing is ever subtracted: the chance of leaving a state is the sum of its other edges, as in
//! the elimination of Grassmann, Taksar and Heyman. Most chains here are counters that only go
//! round through a few states. Those are the *cuts*: the chain is watched only there, solved, and
//! carried to the rest in one sweep. Where that would fill in, the sweep is iterated instead.

use super::sweep::Sweep;
use super::{EDGE_COST, EXIT, Edge, Exact, FAINT, Graph, TooBig};
use crate::{Budget, Shortcut};
use std::collections::BinaryHeap;

/// Up to this many states, dense elimination is the fastest way.
const FEW_STATES: usize = 60;
/// Up to this many, it is the last resort.
const DENSE_STATES: usize = 2000;
/// Censoring that takes more hops than this is slower than iterating usually is.
const MAX_QUICK_WORK: usize = 2_000_000;

/// The expected visits to each state, from the mass `start`, before leaving those that are
/// `inside`. Every state inside can leave. Restarting on each exit makes this a stationary problem.
pub fn visits(
    graph: &Graph,
    start: &[f64],
    inside: impl Fn(u32) -> bool,
    budget: &Budget,
) -> Exact<Vec<f64>> {
    let mut visits = vec![0.0; graph.len()];
    let roots = Vec::from_iter(graph.states().filter(|&s| start[s as usize] > 0.0 && inside(s)));
    let total: f64 = roots.iter().map(|&state| start[state as usize]).sum();
    if roots.is_empty() {
        return Ok(visits);
    }
    // State 0 is the restart.
    let mut looped = Graph::default();
    let restart = |(&root, place): (&u32, _)| Edge::unlabelled(place, start[root as usize] / total);
    looped.push_row(roots.iter().zip(1..).map(restart));
    let states = looped.add_part(graph, roots, |edge| edge.to != EXIT && inside(edge.to), 0);
    let shares = stationary(&looped, budget)?;
    if shares[0] < FAINT {
        return Err(TooBig);
    }
    for (&state, share) in states.iter().zip(&shares[1..]) {
        visits[state as usize] = share / shares[0] * total;
    }
    Ok(visits)
}

pub fn stationary(graph: &Graph, budget: &Budget) -> Exact<Vec<f64>> {
    budget.spend(EDGE_COST * graph.size());
    let is_affordable = |states: usize| (states as f64).powi(3) <= 20.0 * budget.steps() as f64;
    let censors = budget.takes(Shortcut::Censoring);
    if graph.len() == 1 || (censors && graph.len() <= FEW_STATES && is_affordable(graph.len())) {
        return dense(graph);
    }
    let order = CutOrder::new(graph);
    if order.leaving.iter().any(|&leaving| leaving < FAINT) {
        return if graph.len() <= FEW_STATES { dense(graph) } else { Err(TooBig) };
    }
    let cuts = order.cuts.len();
    let shrinks = cuts * 4 <= graph.len() * 3;
    let direct = |work: usize| {
        let censored = order.censored(work).ok_or(TooBig)?;
        if shrinks {
            stationary(&censored, budget)
        } else if cuts <= DENSE_STATES && is_affordable(cuts) {
            dense(&censored)
        } else {
            Err(TooBig)
        }
    };
    let is_quick = censors && (shrinks || cuts <= 200);
    let quick = if censors && cuts == 1 {
        Ok(vec![1.0])
    } else if is_quick {
        direct((8 * graph.size()).min(MAX_QUICK_WORK) + 20_000)
    } else {
        Err(TooBig)
    };
    let at_cuts = quick
        .or_else(|_| Sweep::new(&order).settled_flows(budget))
        .or_else(|_| direct(budget.steps() / 13))?;
    Ok(normalised(order.shares(&at_cuts)))
}

fn normalised(mut values: Vec<f64>) -> Vec<f64> {
    let total: f64 = values.iter().sum();
    for value in values.iter_mut() {
        *value /= total;
    }
    values
}

fn dense(graph: &Graph) -> Exact<Vec<f64>> {
    let n = graph.len();
    let mut matrix = vec![0.0; n * n];
    let mut leaving = vec![1.0; n];
    for (from, edge) in graph.edges() {
        matrix[from as usize * n + edge.to as usize] += edge.chance;
    }
    for last in (1..n).rev() {
        let (above, row) = matrix.split_at_mut(last * n);
        leaving[last] = row[..last].iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for chance in row[..last].iter_mut() {
            *chance /= leaving[last];
        }
        for other in above.chunks_exact_mut(n).filter(|other| other[last] > 0.0) {
            let via = other[last];
            for (chance, onward) in other.iter_mut().zip(&row[..last]) {
                *chance += via * onward;
            }
        }
    }
    let mut shares = vec![1.0];
    for state in 1..n {
        let arriving: f64 =
            shares.iter().zip(matrix[state..].iter().step_by(n)).map(|(s, p)| s * p).sum();
        if leaving[state] < FAINT && arriving < 1e-9 {
            // The earlier states may matter, and their share would rest on digits that are lost.
            return Err(TooBig);
        }
        // Keeping the largest share at 1 stops an overflow when state 0 is very rare.
        if arriving > leaving[state] {
            for share in shares.iter_mut() {
                *share *= leaving[state] / arriving;
            }
        }
        shares.push((arriving / leaving[state]).min(1.0));
    }
    Ok(normalised(shares))
}

/// An order of the states in which every edge goes forward, or else into a cut.
pub struct CutOrder<'a> {
    pub graph: &'a Graph,
    pub cuts: Vec<u32>,
    /// Each state's place in `cuts`, or `EXIT`.
    cut_of: Vec<u32>,
    /// The other states, in order.
    pub rest: Vec<u32>,
    /// The chance of moving to another state.
    pub leaving: Vec<f64>,
}

impl<'a> CutOrder<'a> {
    /// Sorts topologically. When stuck, cuts the state with the most edges still to come in.
    fn new(graph: &'a Graph) -> Self {
        let mut pending = vec![0u32; graph.len()];
        let mut leaving = vec![f64::MIN_POSITIVE; graph.len()];
        for (from, edge) in graph.edges().filter(|(from, edge)| edge.to != *from) {
            pending[edge.to as usize] += 1;
            leaving[from as usize] += edge.chance;
        }
        let mut order =
            Self { graph, cuts: vec![], cut_of: vec![EXIT; graph.len()], rest: vec![], leaving };
        // State 0 goes first: it is where bags refill and counters restart.
        let rank = |state: u32, pending: u32| (state == 0, pending, std::cmp::Reverse(state));
        let mut stuck: BinaryHeap<_> =
            graph.states().map(|s| rank(s, pending[s as usize])).collect();
        let mut ready = Vec::new();
        while order.cuts.len() + order.rest.len() < graph.len() {
            let (_, noted, std::cmp::Reverse(cut)) = stuck.pop().expect("states are left");
            match pending[cut as usize] {
                0 if noted > 0 => continue,
                now if now < noted => stuck.push(rank(cut, now)),
                _ => {
                    pending[cut as usize] = 0;
                    order.cut_of[cut as usize] = order.cuts.len() as u32;
                    order.cuts.push(cut);
                    ready.push(cut);
                }
            }
            while let Some(state) = ready.pop() {
                for &Edge { to, .. } in graph.row(state) {
                    let count = &mut pending[to as usize];
                    if *count == 1 {
                        order.rest.push(to);
                        ready.push(to);
                    }
                    *count = count.saturating_sub(1);
                }
            }
        }
        order
    }

    /// The time in each state, in proportion, given the flow out of each cut.
    fn shares(&self, at_cuts: &[f64]) -> Vec<f64> {
        let mut shares = vec![0.0; self.graph.len()];
        let mut arriving = vec![0.0; self.graph.len()];
        for (place, &state) in self.cuts.iter().chain(&self.rest).enumerate() {
            let flow = at_cuts.get(place).copied().unwrap_or(arriving[state as usize]);
            let leaving = self.leaving[state as usize];
            shares[state as usize] = flow / leaving;
            for edge in self.graph.row(state) {
                arriving[edge.to as usize] += flow * (edge.chance / leaving);
            }
        }
        shares
    }

    /// The chain that hops from cut to cut, unless it takes more than `work` to find.
    fn censored(&self, mut work: usize) -> Option<Graph> {
        // For each state, the chance of each cut being the next.
        let mut onward = vec![0..0; self.graph.len()];
        let mut hops: Vec<Edge> = Vec::new();
        // Where in `hops` each cut last stood, so that a state lists it once.
        let mut latest = vec![None; self.cuts.len()];
        for &state in self.rest.iter().rev().chain(&self.cuts) {
            let start = hops.len();
            let mut add = |hops: &mut Vec<Edge>, cut: u32, chance: f64| match latest[cut as usize]
                .filter(|&place: &usize| place >= start)
            {
                Some(place) => hops[place].chance += chance,
                None => {
                    latest[cut as usize] = Some(hops.len());
                    hops.push(Edge::unlabelled(cut, chance));
                }
            };
            for edge in self.graph.row(state).iter().filter(|edge| edge.to != state) {
                let chance = edge.chance / self.leaving[state as usize];
                match self.cut_of[edge.to as usize] {
                    EXIT => {
                        let further = onward[edge.to as usize].clone();
                        work = work.checked_sub(further.len())?;
                        for place in further {
                            let hop = hops[place];
                            add(&mut hops, hop.to, chance * hop.chance);
                        }
                    }
                    cut => {
                        work = work.checked_sub(1)?;
                        add(&mut hops, cut, chance);
                    }
                }
            }
            onward[state as usize] = start..hops.len();
        }
        let mut censored = Graph::default();
        for &cut in &self.cuts {
            censored.push_row(hops[onward[cut as usize].clone()].iter().copied());
        }
        Some(censored)
    }
}
