//! Any [`Step`], behind one interface with no type parameters.

use super::{Budget, witness};
use crate::solver::chain::{Chain, Exact, Labelled, Walk, explore};
use fairdraw::dice::Played;
use fairdraw::rand_core::Rng;
use fairdraw::reduce::{Hints, Labels, Lumped};
use fairdraw::{Generator, Named, Randomizer, Seed, Step};
use fairdraw_spec::question::Names;
use std::sync::Arc;

/// One game being played.
pub trait Game {
    /// Back to the state that the analysis starts from. The dice roll on.
    fn restart(&mut self);
    fn fill(&mut self, out: &mut [u32]);
}

pub trait Source: Send + Sync {
    fn names(&self) -> Names;
    fn odds(&self) -> Vec<f64>;
    fn hints(&self) -> Hints;
    fn lumped(&self, labels: &Labels) -> Option<Lumped>;
    fn explore(&self, labels: &Labels, states: usize, budget: &Budget) -> Exact<Chain>;
    /// Draws that can come from the start, whose labels agree with `wanted` on the bits of `mask`.
    fn realise(
        &self,
        labels: &Labels,
        mask: u32,
        wanted: &[u32],
        budget: &Budget,
    ) -> Option<Vec<u32>>;
    /// The rule itself, drawing positions in its items.
    fn game(&self, seed: Seed) -> Box<dyn Game + '_>;
}

/// A rule, and the state that the analysis starts from.
pub struct Started<S: Step> {
    rule: Arc<S>,
    state: S::State,
}

impl<S: Step> Started<S> {
    pub fn of(randomizer: &Randomizer<S, impl Rng>) -> Arc<Self> {
        Arc::new(Self { rule: randomizer.rule().clone(), state: randomizer.state().clone() })
    }

    fn labelled<'a>(&'a self, labels: &'a Labels) -> Labelled<'a, S> {
        Labelled { rule: &self.rule, state: &self.state, labels: &labels.of }
    }
}

impl<S: Step<Item: Named, State: Send + Sync> + Send + Sync> Source for Started<S> {
    fn names(&self) -> Names {
        Names::new(self.rule.items(), self.rule.groups())
    }

    fn odds(&self) -> Vec<f64> {
        self.rule.odds(&self.state)
    }

    fn hints(&self) -> Hints {
        self.rule.hints(&self.state)
    }

    fn lumped(&self, labels: &Labels) -> Option<Lumped> {
        self.rule.lumped(&self.state, labels)
    }

    fn explore(&self, labels: &Labels, states: usize, budget: &Budget) -> Exact<Chain> {
        match self.lumped(labels) {
            Some(lumped) => explore(&lumped, states, budget),
            None => explore(&self.labelled(labels), states, budget),
        }
    }

    fn realise(
        &self,
        labels: &Labels,
        mask: u32,
        wanted: &[u32],
        budget: &Budget,
    ) -> Option<Vec<u32>> {
        match self.lumped(labels) {
            Some(lumped) => witness::realise(&lumped, mask, wanted, budget),
            None => witness::realise(&self.labelled(labels), mask, wanted, budget),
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

impl Game for Playing<'_, Lumped, <Lumped as Walk>::State> {
    fn restart(&mut self) {
        self.state = Walk::start(self.rule);
    }

    fn fill(&mut self, out: &mut [u32]) {
        out.fill_with(|| self.rule.step(&mut self.state, &mut self.dice));
    }
}

/// Starts games that draw labels, one for each roll.
pub enum Sampler<'a> {
    /// Each item's label is its position.
    Items(&'a dyn Source),
    /// A rule that cannot be lumped, and the label of each of its items.
    Labelled(&'a dyn Source, Vec<u32>),
    Lumped(Lumped),
}

impl<'a> Sampler<'a> {
    pub fn new(source: &'a dyn Source, labels: Labels) -> Self {
        source.lumped(&labels).map_or(Self::Labelled(source, labels.of), Self::Lumped)
    }

    pub fn game(&self, seed: Seed) -> Box<dyn Game + '_> {
        match self {
            Self::Items(source) => source.game(seed),
            Self::Labelled(source, labels) => {
                Box::new(LabelledGame { items: source.game(seed), labels })
            }
            Self::Lumped(rule) => {
                let dice = Played::new(seed.generator());
                Box::new(Playing { rule, state: Walk::start(rule), dice })
            }
        }
    }
}

struct LabelledGame<'a> {
    items: Box<dyn Game + 'a>,
    labels: &'a [u32],
}

impl Game for LabelledGame<'_> {
    fn restart(&mut self) {
        self.items.restart();
    }

    fn fill(&mut self, out: &mut [u32]) {
        self.items.fill(out);
        for item in out {
            *item = self.labels[*item as usize];
        }
    }
}
