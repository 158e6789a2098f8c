//! A rule spelled out state by state, so that a draw is a look-up. Markov chains and custom rules
//! both compile to this.

use crate::dice::Weights;
use crate::digest::Digest;
use crate::{Dice, Error, Ratio};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

#[derive(Debug)]
pub(super) struct Automaton<K> {
    /// What each state stands for. The first is the start.
    pub keys: Vec<K>,
    pub numbers: BTreeMap<K, u32>,
    rows: Vec<Row>,
    /// Shared between the states that have the same odds.
    weights: Vec<Weights>,
}

#[derive(Debug)]
struct Row {
    weights: u32,
    /// For each weight, the entry drawn and the next state.
    moves: Box<[(u32, u32)]>,
}

impl<K: Ord + Clone> Automaton<K> {
    /// Visits every state that can be reached from `starts`, nearest first, unless there are over
    /// `limit`. `moves` lists a state's moves as a positive weight, an entry and the next state.
    pub fn explore(
        starts: Vec<K>,
        limit: usize,
        mut moves: impl FnMut(&K) -> Result<Vec<(Ratio, u32, K)>, Error>,
    ) -> Result<Option<Self>, Error> {
        let (keys, numbers, rows, weights) = Default::default();
        let mut automaton = Self { keys, numbers, rows, weights };
        let mut known_odds = BTreeMap::new();
        for start in starts {
            automaton.number(start);
        }
        while let Some(key) = automaton.keys.get(automaton.rows.len()) {
            if automaton.keys.len() > limit {
                return Ok(None);
            }
            let (odds, moves): (Vec<Ratio>, Vec<_>) = moves(key)?
                .into_iter()
                .map(|(weight, entry, next)| (weight, (entry, automaton.number(next))))
                .unzip();
            let fresh = automaton.weights.len() as u32;
            if !known_odds.contains_key(&odds) {
                automaton.weights.push(Weights::from_whole(Ratio::lowest_terms(&odds)?));
            }
            let weights = *known_odds.entry(odds).or_insert(fresh);
            automaton.rows.push(Row { weights, moves: moves.into() });
        }
        Ok(Some(automaton))
    }

    fn number(&mut self, key: K) -> u32 {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.keys.len() as u32 - 1
        })
    }

    #[inline(always)]
    pub fn step(&self, state: &mut u32, dice: &mut impl Dice) -> usize {
        let row = &self.rows[*state as usize];
        let (entry, next) = row.moves[dice.choose(&self.weights[row.weights as usize])];
        *state = next;
        entry as usize
    }

    pub fn fingerprint(&self, digest: &mut Digest) {
        for weights in &self.weights {
            weights.fingerprint(digest);
        }
        for row in &self.rows {
            let moves = row.moves.iter().map(|&(e, next)| u64::from(e) << 32 | u64::from(next));
            digest.number(row.weights.into()).numbers(moves);
        }
    }
}
