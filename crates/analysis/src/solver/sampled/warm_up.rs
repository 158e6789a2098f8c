//! How long a game must be played before it shows the long run.
//!
//! Each table needs some draws of its own to forget its start: as many as its kind says, or as its
//! own chain shows. A nested table gets only its share of the draws, once those above it have settled.

use crate::solver::chain::{Chain, EXIT, Edge, Exact, Graph, TooBig, explore};
use crate::solver::exact::{Distribution, Passage, rates_by_formula};
use crate::solver::source::Game;
use crate::{Budget, Model};
use fairdraw::dice::Played;
use fairdraw::reduce::{Labels, Lumped, Target};
use fairdraw::{Dice, Seed, Step, Table, TableState};

/// The least and the most rolls in a warm-up.
const SHORTEST: f64 = 4096.0;
const LONGEST: usize = 1_000_000;
/// For a user's own step that is too big to explore, of which nothing is known.
const ASSUMED: f64 = 100_000.0;
/// A table with a smaller share of the rolls changes no rate by as much as an interval's least width.
const UNSEEN: f64 = 2e-7;
/// A simulation has few games, so it could miss a way of ending up that is rarer than this.
const RAREST_CLASS: f64 = 0.1;

/// The draws by which a chain has all but surely been to the likeliest state of its long run, both
/// from its start and from any other moment. From then on, the start no longer shows.
fn chain_settling(chain: &Chain) -> Exact<f64> {
    let long_run = chain.long_run()?;
    let mut is_home = vec![false; chain.graph.len()];
    for (states, chance) in &long_run.classes {
        if *chance < RAREST_CLASS {
            return Err(TooBig);
        }
        let share = |state: &&u32| long_run.shares[**state as usize].to_bits();
        is_home[*states.iter().max_by_key(share).expect("a class has states") as usize] = true;
    }
    let mut until_home = Graph::default();
    for state in chain.graph.states() {
        let to = |edge: &Edge| if is_home[edge.to as usize] { EXIT } else { edge.to };
        until_home
            .push_row(chain.graph.row(state).iter().map(|e| Edge::unlabelled(to(e), e.chance)));
    }
    let surely = |start: &[f64]| {
        let (mean, sd) = Passage::new(until_home.clone(), start, &chain.budget).moments(true)?;
        Ok(mean + 8.0 * sd)
    };
    Ok(surely(&[1.0])? + surely(&long_run.shares)?)
}

fn table_settling(table: &Table<Target>, state: &TableState, budget: &Budget) -> f64 {
    let by_kind = table.hints(state).settling.unwrap_or(f64::INFINITY);
    if by_kind <= ASSUMED {
        return by_kind;
    }
    // Entries that lead the same way share a label, which keeps the chain as small as the question's.
    let mut ways = indexmap::IndexSet::new();
    let labels = table.items().iter().map(|&target| ways.insert_full(target).0 as u32).collect();
    let own = Lumped::of_table(table, state, &Labels::new(labels));
    let chain = explore(&own, budget.states() / 3, budget);
    chain.and_then(|chain| chain_settling(&chain)).map_or(by_kind, |draws| draws.min(by_kind))
}

/// Roughly how often each entry comes, once the table has had `settling` draws.
fn rough_rates(
    table: &Table<Target>,
    state: &TableState,
    settling: f64,
    budget: &Budget,
) -> Vec<f64> {
    let hints = table.hints(state);
    if let Some(rates) = rates_by_formula(&hints, budget) {
        return rates;
    }
    let mut state = state.clone();
    let mut dice = Played::new(Seed::from(0).generator());
    let mut entries = vec![0; settling.max(SHORTEST) as usize];
    for _ in 0..2 {
        table.fill(&mut state, &mut dice, &mut entries, |entry| entry);
    }
    let mut counted = vec![0.0; table.items().len()];
    for &entry in entries.iter() {
        counted[entry] += 1.0 / entries.len() as f64;
    }
    // An entry too rare to have come has at least its typed share.
    let typed = hints.shares.unwrap_or_else(|| table.odds(&state));
    counted
        .into_iter()
        .zip(typed)
        .map(|(seen, typed)| if seen > 0.0 { seen } else { typed })
        .collect()
}

fn tree_settling(lumped: &Lumped, budget: &Budget) -> f64 {
    let rolls: u64 = lumped.rolls.iter().map(|(_, times)| times).sum();
    // For each table, its share of the rolls, and the rolls before those above it have settled.
    let mut shares = vec![0.0; lumped.tables.len()];
    let mut waits = vec![0f64; lumped.tables.len()];
    for &(root, times) in &lumped.rolls {
        for table in root.table.into_iter() {
            shares[table] += times as f64 / rolls as f64;
        }
    }
    let mut longest = 0f64;
    for (number, (table, state)) in lumped.tables.iter().zip(&lumped.start).enumerate().rev() {
        if shares[number] < UNSEEN {
            continue;
        }
        let own = table_settling(table, state, budget);
        let settled = waits[number] + own / shares[number];
        longest = longest.max(settled);
        if longest > budget.stretched(LONGEST) as f64 {
            break;
        }
        if table.items().iter().any(|target| target.table.is_some()) {
            for (target, rate) in table.items().iter().zip(rough_rates(table, state, own, budget)) {
                let Some(below) = target.table else { continue };
                shares[below] += shares[number] * rate;
                waits[below] = waits[below].max(settled);
            }
        }
    }
    longest
}

impl Model {
    /// The rolls after which what `labelling` shows has reached its long run, unless that is too long.
    pub(crate) fn warm_up(&self, labelling: &[(usize, u32)]) -> Option<usize> {
        self.sampled.warm_ups.get(self.canonical(labelling), || {
            let needed = match (self.lumped(labelling), self.hints.settling) {
                (Some(lumped), _) => tree_settling(&lumped, &self.budget.at_least_usual()),
                (None, Some(draws)) => draws,
                (None, None) => match self.roll_chain(labelling) {
                    Ok(chain) => chain_settling(&chain).ok()?,
                    Err(TooBig) => ASSUMED,
                },
            };
            // A whole number of bagfuls, so that a random part of it is a random place in a bag.
            let needed = needed.max(1.0);
            let is_affordable = needed <= self.budget.stretched(LONGEST) as f64;
            is_affordable.then(|| (needed * (SHORTEST / needed).ceil()) as usize)
        })
    }
}

/// Plays a game through its warm-up and a random part of another, so that games that go round in a
/// cycle stand at any place in it. It ends on a whole `unit` of rolls.
pub fn play_warm_up(game: &mut dyn Game, rolls: usize, unit: usize, seed: Seed) {
    let mut dice = Played::new(seed.stream("warm-up").generator());
    let units = rolls.div_ceil(unit).max(64);
    let mut left = (units + dice.index(units)) * unit;
    let mut labels = vec![0; super::CHUNK];
    while left > 0 {
        let part = left.min(labels.len());
        game.fill(&mut labels[..part]);
        left -= part;
    }
}
