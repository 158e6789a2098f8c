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
use fairdraw::{Dice, Link, Seed, Step, Table, TableState};
use std::collections::BTreeMap;

/// The least and the most rolls in a warm-up.
const SHORTEST: f64 = 4096.0;
const LONGEST: usize = 1_000_000;
/// For a user's own step that is too big to explore, of which nothing is known.
const ASSUMED: f64 = 100_000.0;
/// A table with a smaller share of the rolls changes no rate by as much as an interval's least width.
const UNSEEN: f64 = 2e-7;
/// The drops in which it shows how often a guarantee is needed.
const TRIAL_DROPS: usize = 2000;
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

/// For each table, the share of drops in which it moves. It is measured only where there is a
/// guarantee, as nothing else says how often that is needed.
fn upgrade_shares(lumped: &Lumped) -> Vec<f64> {
    let mut shares = vec![0.0; lumped.tables.len()];
    let mut rolls = lumped.drops.all.iter().flat_map(|drop| &drop.rolls);
    let Some(mut cursor) = lumped.cursor().filter(|_| rolls.any(|roll| roll.upgrade().is_some()))
    else {
        return shares;
    };
    let mut dice = Played::new(Seed::from(0).generator());
    let mut states = lumped.start.clone();
    for _ in 0..TRIAL_DROPS {
        let before = states.clone();
        while !lumped.roll(&mut cursor, &mut states, &mut dice).ends {}
        for (share, (now, before)) in shares.iter_mut().zip(states.iter().zip(&before)) {
            *share += f64::from(now != before) / TRIAL_DROPS as f64;
        }
    }
    shares
}

/// How often a table or a drop is reached, and how soon those above it have settled.
#[derive(Clone, Copy, Default)]
struct Traffic {
    share: f64,
    wait: f64,
}

/// In draws or drops, unless it is more than `limit`.
fn tree_settling(lumped: &Lumped, limit: f64, budget: &Budget) -> f64 {
    let mut traffic = BTreeMap::from([(lumped.root.next, Traffic { share: 1.0, wait: 0.0 })]);
    let upgrades = upgrade_shares(lumped);
    let mut longest = 0f64;
    for &link in lumped.order.iter().rev() {
        let Traffic { mut share, mut wait } = traffic.get(&link).copied().unwrap_or_default();
        let mut onward = Vec::new();
        if let Link::Drop(number) = link {
            for roll in &lumped.drops.all[number as usize].rolls {
                let upgraded = f64::from(roll.upgrade().is_some());
                onward.push((roll.target, (roll.times.mean() - upgraded).max(0.0)));
            }
        } else if let Link::Table(number) = link {
            share = share.max(upgrades[number as usize]);
            if share < UNSEEN {
                continue;
            }
            let table = &lumped.tables[number as usize];
            let state = &lumped.start[number as usize];
            let own = table_settling(table, state, budget);
            wait += own / share;
            longest = longest.max(wait);
            if longest > limit {
                break;
            }
            if table.items().iter().any(|target| !matches!(target.next, Link::Item(_))) {
                onward.extend(
                    table.items().iter().copied().zip(rough_rates(table, state, own, budget)),
                );
            }
        }
        for (target, rate) in onward {
            let below = traffic.entry(target.next).or_default();
            *below = Traffic { share: below.share + share * rate, wait: below.wait.max(wait) };
        }
    }
    longest
}

impl Model {
    /// The rolls after which what `labelling` shows has reached its long run, unless that is too long.
    pub(crate) fn warm_up(&self, labelling: &[(usize, u32)]) -> Option<usize> {
        self.sampled.warm_ups.get(self.canonical(labelling), || {
            let rolls = self.rolls() as f64;
            let limit = self.budget.stretched(LONGEST) as f64;
            let needed = match (self.lumped(labelling), self.hints.settling) {
                (Some(lumped), _) => {
                    rolls * tree_settling(&lumped, limit / rolls, &self.budget.at_least_usual())
                }
                (None, Some(draws)) => draws,
                (None, None) => match self.chain(labelling) {
                    Ok(chain) => chain_settling(&chain).ok()?,
                    Err(TooBig) => ASSUMED,
                },
            };
            // A whole number of bagfuls, so that a random part of it is a random place in a bag.
            let needed = needed.max(1.0);
            (needed <= limit).then(|| (needed * (SHORTEST / needed).ceil()) as usize)
        })
    }
}

/// Plays a game through its warm-up and a random part of another, so that games that go round in a
/// cycle stand at any place in it. `unit` is the most rolls in a draw or a drop.
pub fn play_warm_up(game: &mut dyn Game, rolls: usize, unit: usize, seed: Seed) {
    let mut dice = Played::new(seed.stream("warm-up").generator());
    let units = rolls.div_ceil(unit).max(64);
    let mut left = units + dice.index(units);
    let mut labels = vec![0; super::CHUNK];
    while left > 0 {
        let part = left.min(labels.len());
        game.fill_units(&mut labels[..part]);
        left -= part;
    }
}
