use crate::dice::Played;
use crate::save::Carried;
use crate::{Generator, Seed, Step};
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use rand_core::Rng;

/// A rule being played: the shared rule, one small state, and dice.
///
/// ```
/// use fairdraw::{Bag, Randomizer, Seed};
///
/// let mut pieces = Randomizer::new(Bag::of("IJLOSTZ".chars())?, Seed::from(42).stream("pieces"));
/// let next = *pieces.peek(3)[0];
/// assert_eq!(*pieces.draw(), next);
///
/// // Ten thousand more, each with its own bag and stream, on the same rule.
/// let others: Vec<_> = (0..10_000).map(|n| pieces.sibling(Seed::from(42).numbered(n))).collect();
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// Drawing singly, filling a buffer, iterating and peeking all give the same sequence.
#[derive(Debug)]
pub struct Randomizer<S: Step, R = Generator> {
    pub(crate) rule: Arc<S>,
    pub(crate) state: S::State,
    pub(crate) dice: Played<R>,
    pub(crate) carried: Option<Box<Carried>>,
}

impl<S: Step> Randomizer<S> {
    /// Plays `rule` from its start. The same rule and seed give the same draws everywhere.
    pub fn new(rule: S, seed: impl Into<Seed>) -> Self {
        Self::shared(Arc::new(rule), seed)
    }

    /// As [`new`](Self::new), for a rule that is already shared.
    pub fn shared(rule: Arc<S>, seed: impl Into<Seed>) -> Self {
        Self::with_generator(rule, seed.into().generator())
    }
}

impl<S: Step, R: Rng> Randomizer<S, R> {
    /// Plays `rule` on the game's own generator.
    pub fn with_generator(rule: Arc<S>, generator: R) -> Self {
        Self { state: rule.start(), rule, dice: Played::new(generator), carried: None }
    }

    /// Another player of the same rule, from its start.
    pub fn sibling(&self, seed: impl Into<Seed>) -> Randomizer<S> {
        Randomizer::shared(self.rule.clone(), seed)
    }

    /// The next item.
    #[inline]
    pub fn draw(&mut self) -> &S::Item {
        let index = self.draw_index();
        &self.rule.items()[index]
    }

    /// The next item, as a value of its own, so that one expression can hold several draws.
    #[inline]
    pub fn draw_cloned(&mut self) -> S::Item
    where
        S::Item: Clone,
    {
        self.draw().clone()
    }

    /// The next item's position in [`items`](Self::items).
    #[inline(always)]
    pub fn draw_index(&mut self) -> usize {
        self.dice.has_drawn = true;
        self.rule.step(&mut self.state, &mut self.dice)
    }

    /// Draws into every place of `out`.
    pub fn fill(&mut self, out: &mut [S::Item])
    where
        S::Item: Clone,
    {
        self.dice.has_drawn |= !out.is_empty();
        let items = self.rule.items();
        self.rule.fill(&mut self.state, &mut self.dice, out, |index| items[index].clone());
    }

    /// Draws positions in [`items`](Self::items) into every place of `out`.
    pub fn fill_indices(&mut self, out: &mut [u32]) {
        self.fill_with(out, |index| index as u32);
    }

    /// The same, with what `convert` makes of each position.
    pub fn fill_with<O>(&mut self, out: &mut [O], convert: impl Fn(usize) -> O) {
        self.dice.has_drawn |= !out.is_empty();
        self.rule.fill(&mut self.state, &mut self.dice, out, convert);
    }

    /// The next `count` items, without changing anything. This copies the state.
    pub fn peek(&self, count: usize) -> Vec<&S::Item>
    where
        R: Clone,
    {
        let mut copy = self.clone();
        (0..count).map(|_| &self.items()[copy.draw_index()]).collect()
    }

    /// The exact chance of each of [`items`](Self::items) on the next draw.
    pub fn odds(&self) -> Vec<f64> {
        self.rule.odds(&self.state)
    }

    /// Goes back to the rule's start: a full bag, no history. The dice roll on, so the draws differ.
    pub fn reset(&mut self) {
        self.state = self.rule.start();
        if let Some(carried) = &mut self.carried {
            carried.forget_tables();
        }
    }

    /// Everything that can be drawn.
    pub fn items(&self) -> &[S::Item] {
        self.rule.items()
    }

    /// The rule being played.
    pub fn rule(&self) -> &Arc<S> {
        &self.rule
    }

    /// What the rule remembers now.
    pub fn state(&self) -> &S::State {
        &self.state
    }
}

impl<S: Step, R: Clone> Clone for Randomizer<S, R> {
    fn clone(&self) -> Self {
        Self {
            rule: self.rule.clone(),
            state: self.state.clone(),
            dice: self.dice.clone(),
            carried: self.carried.clone(),
        }
    }
}

/// Draws for ever.
impl<S: Step<Item: Clone>, R: Rng> Iterator for Randomizer<S, R> {
    type Item = S::Item;

    #[inline]
    fn next(&mut self) -> Option<S::Item> {
        Some(self.draw_cloned())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}
