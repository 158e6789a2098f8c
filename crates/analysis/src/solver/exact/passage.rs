//! The steps until something happens: droughts, streaks, waits and collections.
//!
//! With start α and the steps Q that do not end it, P(T > k) = αQᵏ1. Only sums and products of
//! chances are taken, so the relative error stays near k roundings however small the tail.

use super::stepper::{Point, Stepper};
use super::{Distribution, Split, acyclic, squaring};
use crate::solver::chain::{Chain, EDGE_COST, EXIT, Exact, FAINT, Graph, TooBig, visits};
use crate::solver::{Budget, Shortcut, Work};
use fairdraw::chance::{FAINTEST, both};
use std::borrow::Cow;
use std::hash::Hash;
use std::sync::{Mutex, OnceLock};

/// Less than this is 0.
pub const NEGLIGIBLE: f64 = 1e-318;

/// About what it takes to reach one far value by squaring.
const LEAP_COST: usize = 100_000;

pub struct Passage {
    pub(super) graph: Graph,
    /// The chance of starting in each state. All 0 if it does not occur in the long run.
    start: Vec<f64>,
    /// It can start in any of the first so many states, if only while a game starts up.
    roots: usize,
    /// 1 if the step that ends it counts, and else 0.
    least: u64,
    cut: bool,
    budget: Budget,
    never: OnceLock<Exact<Option<f64>>>,
    /// Without the spread, and with it.
    moments: [OnceLock<Exact<(f64, f64)>>; 2],
    /// Each question goes on from where the last left off.
    stepper: Mutex<Option<Stepper>>,
}

impl Passage {
    /// Follows `chain` with a watcher, which gives its next memory or `None` when it is over.
    pub fn watch<M: Hash + Eq + Copy>(
        chain: &Chain,
        starts: &[(u32, f64)],
        memory: M,
        watcher: impl Fn(M, u32) -> Option<M>,
    ) -> Exact<Self> {
        Ok(Self::watch_with_memories(chain, starts, memory, watcher)?.0)
    }

    /// As [`watch`](Self::watch), with the watcher's memory in each state.
    pub fn watch_with_memories<M: Hash + Eq + Copy>(
        chain: &Chain,
        starts: &[(u32, f64)],
        memory: M,
        watcher: impl Fn(M, u32) -> Option<M>,
    ) -> Exact<(Self, Vec<M>)> {
        let roots = starts.iter().map(|&(state, _)| (state, memory));
        let states = 2 * chain.budget.states();
        let (graph, keys) =
            Graph::explore(roots, states, &chain.budget, |&(state, memory), edges| {
                let next = |to: u32, label: u32| watcher(memory, label).map(|memory| (to, memory));
                edges.extend(
                    chain.graph.row(state).iter().map(|e| (next(e.to, e.label), 0, e.chance)),
                );
                Ok(())
            })?;
        let memories = keys.into_iter().map(|(_, memory)| memory).collect();
        Ok((Self::within(chain, graph, starts)?, memories))
    }

    /// Follows `chain` until a label that `ends` it.
    fn until(chain: &Chain, starts: &[(u32, f64)], ends: impl Fn(u32) -> bool) -> Exact<Self> {
        let roots = starts.iter().map(|&(state, _)| state).collect();
        let mut graph = Graph::default();
        graph.add_part(&chain.graph, roots, |edge| !ends(edge.label), EXIT);
        chain.budget.spend(EDGE_COST * graph.size());
        Self::within(chain, graph, starts)
    }

    /// The first states of `graph` stand for the `starts` in `chain`.
    fn within(chain: &Chain, graph: Graph, starts: &[(u32, f64)]) -> Exact<Self> {
        let chances: Vec<f64> = starts.iter().map(|&(_, chance)| chance).collect();
        let total: f64 = chances.iter().sum();
        if total > 0.0 && total < FAINT {
            return Err(TooBig);
        }
        Ok(Self { cut: chain.cut, ..Self::new(graph, &chances, &chain.budget) })
    }

    /// From the first states of `graph`, in proportion to `chances`, to its exit.
    pub fn new(graph: Graph, chances: &[f64], budget: &Budget) -> Self {
        let total = chances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let mut start: Vec<f64> = chances.iter().map(|&chance| both(chance, 1.0 / total)).collect();
        start.resize(graph.len(), 0.0);
        Self {
            graph,
            start,
            roots: chances.len(),
            least: 1,
            cut: false,
            budget: budget.clone(),
            never: OnceLock::new(),
            moments: Default::default(),
            stepper: Mutex::default(),
        }
    }

    /// The states in which it starts with any chance.
    fn live_roots(&self) -> Vec<u32> {
        self.graph.states().filter(|&state| self.start[state as usize] > 0.0).collect()
    }

    /// The least and the most, starting in one of `roots`.
    fn extremes_from(&self, roots: &[u32]) -> Exact<Option<(f64, f64)>> {
        if self.cut {
            return Err(TooBig);
        }
        let shift = self.least as f64 - 1.0;
        let longest = self.graph.longest_exits();
        let most = roots.iter().map(|&root| longest[root as usize]).reduce(f64::max);
        Ok(most.map(|most| (self.graph.shortest_exit(roots) + shift, most + shift)))
    }

    /// The states that it can be in after so many steps, however unlikely.
    pub fn states_after(&self, steps: u64) -> Exact<Vec<u32>> {
        if self.cut {
            return Err(TooBig);
        }
        self.graph.reached_in(&self.live_roots(), steps, &self.budget)
    }

    /// The chance of ending on each step, if that never changes.
    pub fn steady_chance(&self) -> Option<f64> {
        let ending = |state: u32| -> f64 {
            self.graph
                .row(state)
                .iter()
                .filter(|edge| edge.to == EXIT)
                .map(|edge| edge.chance)
                .sum()
        };
        let first = ending(0);
        self.graph
            .states()
            .all(|state| (ending(state) - first).abs() <= 1e-12 * first)
            .then_some(first)
    }

    /// Begins after each X, which has label 1.
    pub fn drought(chain: &Chain) -> Exact<Self> {
        let shares = chain.push(&chain.long_run()?.shares, |label| label == 1);
        let starts = entered(chain, &shares, |_, label| label == 1);
        Ok(Self { least: 0, ..Self::until(chain, &starts, |label| label != 0)? })
    }

    /// Begins after each X that does not follow another. The draw that ends it stands in for that X.
    pub fn streak(chain: &Chain) -> Exact<Self> {
        let mut calm = vec![false; chain.graph.len()];
        calm[0] = true;
        for (_, e) in chain.graph.edges().filter(|(_, edge)| edge.label == 0) {
            calm[e.to as usize] = true;
        }
        let before = chain.push(&chain.long_run()?.shares, |label| label == 0);
        let shares = chain.push(&before, |label| label == 1);
        let starts = entered(chain, &shares, |from, label| label == 1 && calm[from as usize]);
        Self::until(chain, &starts, |label| label != 1)
    }

    /// Each label is how many have come.
    pub fn wait(chain: &Chain, times: u64) -> Exact<Self> {
        if times == 1 {
            return Self::until(chain, &[(0, 1.0)], |label| label != 0);
        }
        Self::watch(chain, &[(0, 1.0)], 0, |seen, label| {
            Some(seen + u64::from(label)).filter(|&n| n < times)
        })
    }

    /// The chance that it never ends, if that can happen.
    fn never(&self) -> Exact<Option<f64>> {
        *self.never.get_or_init(|| self.find_never())
    }

    fn find_never(&self) -> Exact<Option<f64>> {
        let able = self.graph.can_exit();
        let depths = self.graph.depths(&self.live_roots());
        if able.iter().zip(depths).all(|(&able, depth)| able || depth.is_none()) {
            return Ok(None);
        }
        let visits = visits(&self.graph, &self.start, |state| able[state as usize], &self.budget)?;
        let arrivals = self.graph.push(&visits, |_| true);
        let stuck = (0..able.len()).filter(|&state| !able[state]);
        Ok(Some(stuck.map(|state| self.start[state] + arrivals[state]).sum::<f64>().max(FAINTEST)))
    }

    /// The first point at which `stop` holds, as it does ever after.
    fn first(&self, work: &mut Work, stop: &dyn Fn(&Point) -> bool) -> Exact<Point> {
        let mut kept = self.stepper.lock().expect("nothing panics while it is held");
        let stepper = kept.get_or_insert_with(|| {
            match acyclic::endings(&self.graph, &self.start, &self.budget) {
                Some(chances) => Stepper::finished(&chances),
                None => Stepper::new(&self.start),
            }
        });
        if let Some(point) = stepper.trail.get(stepper.trail.partition_point(|point| !stop(point)))
        {
            return Ok(*point);
        }
        // It may have gone past that point, which is too far out to be remembered.
        if stop(&stepper.point) {
            *stepper = Stepper::new(&self.start);
        }
        Ok(self.go_on(stepper, work, stop)?.0)
    }

    /// The chance of each state after so many steps.
    pub fn mass_after(&self, steps: u64) -> Exact<Vec<f64>> {
        let stepper = &mut Stepper::new(&self.start);
        let (_, mass) =
            self.go_on(stepper, &mut self.budget.work(), &|point| point.steps >= steps)?;
        Ok(mass.into_owned())
    }

    /// To where `stop` holds. Gives the chance of each state there too.
    fn go_on<'a>(
        &self,
        stepper: &'a mut Stepper,
        work: &mut Work,
        stop: &dyn Fn(&Point) -> bool,
    ) -> Exact<(Point, Cow<'a, [f64]>)> {
        let size = self.graph.len();
        let can_square = size <= squaring::MAX_STATES && self.budget.takes(Shortcut::Squaring);
        let before = stepper.work;
        while !stop(&stepper.point) && !stepper.is_finished() {
            if !can_square {
                // Earlier questions' steps count too, so that their order does not decide what is exact.
                self.budget.afford(stepper.work)?;
            } else if stepper.work - before > 20_000 + 4 * size.pow(3) {
                // Squaring overtakes stepping at about this much work.
                work.add(LEAP_COST)?;
                let mass = stepper.mass.clone();
                let (point, mass) = squaring::first(&self.graph, mass, stepper.point, work, stop)?;
                return Ok((point, mass.into()));
            }
            work.add(stepper.step(&self.graph))?;
        }
        Ok((stepper.point, Cow::Borrowed(&stepper.mass)))
    }

    /// The chances that it takes fewer than, just, and more than `steps`.
    pub fn after(&self, steps: u64, work: &mut Work) -> Exact<Split> {
        let point = self.first(work, &|point| point.steps >= steps)?;
        Ok(if point.steps == steps {
            Split { below: point.before, at: point.now, above: point.open }
        } else {
            Split { below: point.before + point.now, at: 0.0, above: point.open }
        })
    }

    /// With D = T - 1, the visits x = αQ(I - Q)⁻¹ sum to E[D], and x(I - Q)⁻¹ to E[D(D + 1)/2].
    fn find_moments(&self, with_sd: bool) -> Exact<(f64, f64)> {
        if self.never()?.is_some() {
            return Ok((f64::INFINITY, f64::INFINITY));
        }
        let visits = |start: &[f64]| visits(&self.graph, start, |_| true, &self.budget);
        let once = visits(&self.graph.push(&self.start, |_| true))?;
        let mean: f64 = once.iter().sum();
        if !with_sd || mean == 0.0 {
            return Ok((mean + self.least as f64, 0.0));
        }
        // The variance is kept divided by the mean, since it can be past the range of a float.
        let scaled: Vec<f64> = once.iter().map(|visits| visits / mean).collect();
        let dispersion = 2.0 * visits(&scaled)?.iter().sum::<f64>() - 1.0 - mean;
        let sd = if dispersion < 1e-3 * mean {
            self.variance_by_steps(mean)?.sqrt()
        } else {
            mean.sqrt() * dispersion.sqrt()
        };
        Ok((mean + self.least as f64, sd))
    }

    /// By adding up the squares, for when the difference of two moments would cancel. They are taken
    /// about a whole number, so that the mean's own rounding adds nothing.
    fn variance_by_steps(&self, mean: f64) -> Exact<f64> {
        let mut stepper = Stepper::new(&self.start);
        let mut work = self.budget.work();
        let mut offset = 0.0;
        let mut squares = 0.0;
        while stepper.point.open > 1e-30 * squares / (1.0 + mean * mean) && !stepper.is_finished() {
            work.add(stepper.step(&self.graph))?;
            let distance = (stepper.point.steps - 1) as f64 - mean.round();
            offset += stepper.point.now * distance;
            squares += stepper.point.now * distance * distance;
        }
        Ok(squares - offset * offset)
    }
}

/// The states that some passing edge enters, with their shares.
fn entered(chain: &Chain, shares: &[f64], passes: impl Fn(u32, u32) -> bool) -> Vec<(u32, f64)> {
    let mut entered = vec![false; shares.len()];
    for (_, e) in chain.graph.edges().filter(|(from, e)| passes(*from, e.label)) {
        entered[e.to as usize] = true;
    }
    chain
        .graph
        .states()
        .filter(|&state| entered[state as usize])
        .map(|s| (s, shares[s as usize]))
        .collect()
}

impl Distribution for Passage {
    fn moments(&self, with_sd: bool) -> Exact<(f64, f64)> {
        *self.moments[usize::from(with_sd)].get_or_init(|| self.find_moments(with_sd))
    }

    fn extremes(&self) -> Exact<Option<(f64, f64)>> {
        self.extremes_from(&Vec::from_iter(0..self.roots as u32))
    }

    fn range(&self) -> Exact<(f64, f64)> {
        self.extremes_from(&self.live_roots())?.ok_or(TooBig)
    }

    fn can_be(&self, value: i64) -> Exact<bool> {
        let states = self.states_after(value as u64 - self.least)?;
        Ok(states.iter().flat_map(|&state| self.graph.row(state)).any(|edge| edge.to == EXIT))
    }

    fn split(&self, value: i64) -> Exact<Split> {
        Ok(self.splits(&[value])?[0])
    }

    fn splits(&self, values: &[i64]) -> Exact<Vec<Split>> {
        let mut work = self.budget.work();
        let split = |value: &i64| {
            let steps = u64::try_from(value.saturating_add(1 - self.least as i64)).unwrap_or(0);
            self.after(steps, &mut work)
        };
        values.iter().map(split).collect()
    }

    fn quantile(&self, reached: &dyn Fn(f64, f64) -> bool) -> Exact<f64> {
        if self.never()?.is_some_and(|never| !reached(1.0 - never, never)) {
            return Ok(f64::INFINITY);
        }
        let point = self.first(&mut self.budget.work(), &|point| {
            reached(point.before + point.now, point.open)
        })?;
        Ok((point.steps + self.least).saturating_sub(1) as f64)
    }

    fn endless(&self) -> Exact<f64> {
        Ok(self.never()?.unwrap_or(0.0))
    }

    fn is_defined(&self) -> bool {
        self.start.iter().any(|&chance| chance > 0.0)
    }
}
