use super::{Chain, Exact, Graph, TooBig};
use crate::solver::{Budget, Work};
use fairdraw::dice::Explorer;
use fairdraw::reduce::Lumped;
use fairdraw::{Dice, Step, TableState};
use std::hash::{Hash, Hasher};

/// What one branch costs beyond copying its state, in bytes.
const BRANCH_COST: usize = 100;

/// The bytes of state that can be copied in the time of four steps.
const BYTES_IN_FOUR_STEPS: usize = 7;

/// A rule that draws labels.
pub trait Walk: Send + Sync {
    type State: Clone + Eq + Hash;

    fn start(&self) -> Self::State;
    fn step(&self, state: &mut Self::State, dice: &mut impl Dice) -> u32;
    fn canonical(&self, state: &mut Self::State);
    /// At least this many states can be reached.
    fn fewest_states(&self) -> f64;

    fn is_cut(&self) -> bool {
        false
    }
}

/// One step is one roll.
impl Walk for Lumped {
    /// Which roll of the drop is next and how often it has been made, and each table's state.
    type State = ((usize, u64), Vec<TableState>);

    fn start(&self) -> Self::State {
        ((0, 0), self.start.clone())
    }

    #[inline]
    fn step(&self, ((roll, made), states): &mut Self::State, dice: &mut impl Dice) -> u32 {
        let (from, times) = self.rolls[*roll];
        *made += 1;
        if *made == times {
            *roll = if *roll + 1 == self.rolls.len() { 0 } else { *roll + 1 };
            *made = 0;
        }
        self.roll(from, states, dice)
    }

    fn canonical(&self, (_, states): &mut Self::State) {
        for (table, state) in self.tables.iter().zip(states) {
            table.canonical(state);
        }
    }

    fn fewest_states(&self) -> f64 {
        // A table that is never drawn from stays in one state, so only the top ones count for sure.
        let tops = self.rolls.iter().filter_map(|(root, _)| root.table);
        tops.map(|table| self.tables[table].hints(&self.start[table]).states).fold(0.0, f64::max)
    }

    fn is_cut(&self) -> bool {
        Lumped::is_cut(self)
    }
}

/// A rule with no reduction, from a given state, with a label for each item.
pub struct Labelled<'a, S: Step> {
    pub rule: &'a S,
    pub state: &'a S::State,
    pub labels: &'a [u32],
}

impl<S: Step<State: Sync> + Sync> Walk for Labelled<'_, S> {
    type State = S::State;

    fn start(&self) -> S::State {
        self.state.clone()
    }

    #[inline]
    fn step(&self, state: &mut S::State, dice: &mut impl Dice) -> u32 {
        self.labels[self.rule.step(state, dice)]
    }

    fn canonical(&self, state: &mut S::State) {
        self.rule.canonical(state);
    }

    fn fewest_states(&self) -> f64 {
        self.rule.hints(self.state).states
    }
}

/// Runs the step down every branch from every state, unless there are more than `states`.
pub fn explore(walk: &impl Walk, states: usize, budget: &Budget) -> Exact<Chain> {
    if walk.fewest_states() > states as f64 {
        return Err(TooBig);
    }
    let mut start = walk.start();
    walk.canonical(&mut start);
    let mut dice = Explorer::default();
    let mut work = budget.work();
    let (graph, _) = Graph::explore([start], states, budget, |state, edges| {
        successors(walk, state, &mut dice, &mut work, |next, label, chance| {
            edges.push((Some(next), label, chance));
        })
    })?;
    Ok(Chain::new(graph, walk.is_cut(), budget))
}

/// Every way that one step can go: the next state, the label and the chance.
pub fn successors<W: Walk>(
    walk: &W,
    state: &W::State,
    dice: &mut Explorer,
    work: &mut Work,
    mut visit: impl FnMut(W::State, u32, f64),
) -> Exact<()> {
    let mut size = ByteCount(BRANCH_COST);
    state.hash(&mut size);
    while dice.next_branch() {
        let mut next = state.clone();
        let label = walk.step(&mut next, dice);
        walk.canonical(&mut next);
        visit(next, label, dice.branch_chance());
        work.add(4 * size.0 / BYTES_IN_FOUR_STEPS)?;
    }
    if dice.gave_up() { Err(TooBig) } else { Ok(()) }
}

/// Measures a state by what hashing it reads.
struct ByteCount(usize);

impl Hasher for ByteCount {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
