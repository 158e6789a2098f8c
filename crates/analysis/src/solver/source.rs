//! Any [`Step`], and any [`Walk`], behind interfaces with no type parameters.

use super::chain::{Chain, Exact, explore};
use super::plan::Plan;
use super::tally::Tally;
use super::walk::{Dropping, Labelled, Walk};
use super::{Budget, witness};
use fairdraw::dice::Played;
use fairdraw::rand_core::Rng;
use fairdraw::reduce::{Hints, Labels, Lumped};
use fairdraw::{Generator, Gift, Named, Randomizer, Seed, Step};
use fairdraw_spec::question::Names;
use std::sync::Arc;

/// One game being played. A *unit* is a draw, or a whole drop.
pub trait Game {
    /// Back to the state that the analysis starts from. The dice roll on.
    fn restart(&mut self);

    /// The label of each draw, or of each roll of a drop.
    fn fill(&mut self, out: &mut [u32]);

    /// The labels of each unit, joined as sets of bits.
    fn fill_units(&mut self, out: &mut [u32]) {
        self.fill(out);
    }

    /// Hands on the label and the quantity of each thing in one unit.
    fn play_unit(&mut self, give: &mut dyn FnMut(u32, u64)) {
        let mut label = [0];
        self.fill(&mut label);
        give(label[0], 1);
    }
}

pub trait Source: Send + Sync {
    fn names(&self) -> Names;
    fn odds(&self) -> Vec<f64>;
    fn hints(&self) -> Hints;
    fn lumped(&self, labels: &Labels) -> Option<Lumped>;
    fn walk(&self, labels: Labels) -> Box<dyn AnyWalk + '_>;
    /// The walk that gives label 1 once it has met each of `goals` in turn.
    fn plan(&self, labels: Labels, goals: Vec<Tally>) -> Box<dyn AnyWalk + '_>;
    /// The rule itself, drawing positions in its items.
    fn game(&self, seed: Seed) -> Box<dyn Game + '_>;
}

pub trait AnyWalk: Send + Sync {
    fn explore(&self, states: usize, budget: &Budget) -> Exact<Chain>;
    /// Steps that can come from the start, and that agree with `wanted` on the bits of `mask`.
    fn realise(&self, mask: u32, wanted: &[Gift], budget: &Budget) -> Option<Vec<Gift>>;
    fn game(&self, seed: Seed) -> Box<dyn Game + '_>;
}

impl<W: Walk> AnyWalk for W {
    fn explore(&self, states: usize, budget: &Budget) -> Exact<Chain> {
        explore(self, states, budget)
    }

    fn realise(&self, mask: u32, wanted: &[Gift], budget: &Budget) -> Option<Vec<Gift>> {
        witness::realise(self, mask, wanted, budget)
    }

    fn game(&self, seed: Seed) -> Box<dyn Game + '_> {
        Box::new(Walking { walk: self, state: self.start(), dice: Played::new(seed.generator()) })
    }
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

    fn labelled(&self, labels: &Labels) -> Labelled<'_, S> {
        Labelled { rule: &self.rule, state: &self.state, labels: labels.of.clone() }
    }
}

impl<S: Step<Item: Named, State: Send + Sync> + Send + Sync> Source for Started<S> {
    fn names(&self) -> Names {
        Names::of(&*self.rule)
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

    fn walk(&self, labels: Labels) -> Box<dyn AnyWalk + '_> {
        match self.lumped(&labels) {
            Some(lumped) if lumped.cursor().is_some() => Box::new(Dropping(lumped)),
            Some(lumped) => Box::new(lumped),
            None => Box::new(self.labelled(&labels)),
        }
    }

    fn plan(&self, labels: Labels, goals: Vec<Tally>) -> Box<dyn AnyWalk + '_> {
        match self.lumped(&labels) {
            Some(lumped) => Plan::of_lumped(vec![lumped], goals),
            None => Box::new(Plan::new(vec![self.labelled(&labels)], goals)),
        }
    }

    fn game(&self, seed: Seed) -> Box<dyn Game + '_> {
        let dice = Played::new(seed.generator());
        Box::new(Drawing { started: self, state: self.state.clone(), dice })
    }
}

struct Drawing<'a, S: Step> {
    started: &'a Started<S>,
    state: S::State,
    dice: Played<Generator>,
}

impl<S: Step> Game for Drawing<'_, S> {
    fn restart(&mut self) {
        self.state.clone_from(&self.started.state);
    }

    fn fill(&mut self, out: &mut [u32]) {
        self.started.rule.fill(&mut self.state, &mut self.dice, out, |item| item as u32);
    }
}

struct Walking<'a, W: Walk> {
    walk: &'a W,
    state: W::State,
    dice: Played<Generator>,
}

impl<W: Walk> Walking<'_, W> {
    #[inline(always)]
    fn unit(&mut self, mut give: impl FnMut(u32, u64)) {
        loop {
            let gift = self.walk.step(&mut self.state, &mut self.dice);
            if gift.amount.factor > 0 {
                give(gift.label, gift.amount.settle(&mut self.dice));
            }
            if gift.ends {
                return;
            }
        }
    }
}

impl<W: Walk> Game for Walking<'_, W> {
    fn restart(&mut self) {
        self.state = self.walk.start();
    }

    fn fill(&mut self, out: &mut [u32]) {
        out.fill_with(|| self.walk.step(&mut self.state, &mut self.dice).label);
    }

    fn fill_units(&mut self, out: &mut [u32]) {
        for labels in out {
            *labels = 0;
            self.unit(|label, _| *labels |= label);
        }
    }

    fn play_unit(&mut self, give: &mut dyn FnMut(u32, u64)) {
        self.unit(give);
    }
}

/// Starts games.
pub enum Sampler<'a> {
    /// Each item's label is its position.
    Items(&'a dyn Source),
    Walk(Box<dyn AnyWalk + 'a>),
}

impl Sampler<'_> {
    pub fn game(&self, seed: Seed) -> Box<dyn Game + '_> {
        match self {
            Self::Items(source) => source.game(seed),
            Self::Walk(walk) => walk.game(seed),
        }
    }
}
