//! Any [`Step`], behind one interface with no type parameters.

use super::{Approach, witness};
use crate::solver::chain::{Chain, Exact, Marked, Walk, explore};
use fairdraw::dice::Played;
use fairdraw::reduce::{Hints, Marks, Merged};
use fairdraw::{Generator, Seed, Step};
use std::sync::Arc;

/// One game being played.
pub trait Game {
    /// Back to the state that the analysis starts from. The dice roll on.
    fn restart(&mut self);
    fn fill(&mut self, out: &mut [u32]);
}

pub trait Source: Send + Sync {
    fn odds(&self) -> Vec<f64>;
    fn hints(&self) -> Hints;
    fn merged(&self, marks: &Marks) -> Option<Merged>;
    fn explore(&self, marks: &Marks, states: usize, approach: Approach) -> Exact<Chain>;
    /// Draws that can come from the start, whose marks agree with `wanted` on the bits of `mask`.
    fn realise(&self, marks: &Marks, mask: u32, wanted: &[u32]) -> Option<Vec<u32>>;
    /// The rule itself, drawing positions in its items.
    fn game(&self, seed: Seed) -> Box<dyn Game + '_>;
}

pub struct Started<S: Step> {
    pub rule: Arc<S>,
    pub state: S::State,
}

impl<S: Step> Started<S> {
    fn marked<'a>(&'a self, marks: &'a Marks) -> Marked<'a, S> {
        Marked { rule: &self.rule, state: &self.state, marks: &marks.of }
    }
}

impl<S: Step<State: Send + Sync> + Send + Sync> Source for Started<S> {
    fn odds(&self) -> Vec<f64> {
        self.rule.odds(&self.state)
    }

    fn hints(&self) -> Hints {
        self.rule.hints(&self.state)
    }

    fn merged(&self, marks: &Marks) -> Option<Merged> {
        self.rule.merged(&self.state, marks)
    }

    fn explore(&self, marks: &Marks, states: usize, approach: Approach) -> Exact<Chain> {
        match self.merged(marks) {
            Some(merged) => explore(&merged, states, approach),
            None => explore(&self.marked(marks), states, approach),
        }
    }

    fn realise(&self, marks: &Marks, mask: u32, wanted: &[u32]) -> Option<Vec<u32>> {
        match self.merged(marks) {
            Some(merged) => witness::realise(&merged, mask, wanted),
            None => witness::realise(&self.marked(marks), mask, wanted),
        }
    }

    fn game(&self, seed: Seed) -> Box<dyn Game + '_> {
        Box::new(Playing {
            rule: self,
            state: self.state.clone(),
            dice: Played::new(seed.generator()),
        })
    }
}

struct Playing<'a, R, T> {
    rule: &'a R,
    state: T,
    dice: Played<Generator>,
}

impl<S: Step> Game for Playing<'_, Started<S>, S::State> {
    fn restart(&mut self) {
        self.state.clone_from(&self.rule.state);
    }

    fn fill(&mut self, out: &mut [u32]) {
        self.rule.rule.fill(&mut self.state, &mut self.dice, out, |item| item as u32);
    }
}

impl Game for Playing<'_, Merged, <Merged as Walk>::State> {
    fn restart(&mut self) {
        self.state = Walk::start(self.rule);
    }

    fn fill(&mut self, out: &mut [u32]) {
        out.fill_with(|| self.rule.step(&mut self.state, &mut self.dice));
    }
}

/// Starts games that draw marks, one for each roll.
pub struct Sampler<'a> {
    source: &'a dyn Source,
    marks: Marks,
    merged: Option<Merged>,
}

impl<'a> Sampler<'a> {
    pub fn new(source: &'a dyn Source, marks: Marks) -> Self {
        Self { merged: source.merged(&marks), source, marks }
    }

    pub fn game(&self, seed: Seed) -> Box<dyn Game + '_> {
        match &self.merged {
            Some(rule) => Box::new(Playing {
                rule,
                state: Walk::start(rule),
                dice: Played::new(seed.generator()),
            }),
            None => Box::new((self.source.game(seed), &self.marks)),
        }
    }
}

impl Game for (Box<dyn Game + '_>, &Marks) {
    fn restart(&mut self) {
        self.0.restart();
    }

    fn fill(&mut self, out: &mut [u32]) {
        self.0.fill(out);
        out.iter_mut().for_each(|item| *item = self.1.of[*item as usize]);
    }
}
