//! Steps, states and dice with their types hidden, so that one variant of a table holds any step.

use super::Counted;
use crate::dice::{Rerolls, Stock, Urn, Weights};
use crate::digest::Digest;
use crate::reduce::Hints;
use crate::save::{Persist, SavedTable};
use crate::{Dice, Error};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::hash::{Hash, Hasher};

/// The state of any step.
pub struct AnyState(Box<dyn ErasedState>);

trait ErasedState: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn ErasedState>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_into(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Clone + Eq + Hash + Send + Sync> ErasedState for T {
    fn boxed(&self) -> Box<dyn ErasedState> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl AnyState {
    fn get<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("a state belongs to the step that made it")
    }

    fn get_mut<T: Any>(&mut self) -> &mut T {
        let state: &mut dyn Any = &mut *self.0;
        state.downcast_mut().expect("a state belongs to the step that made it")
    }
}

impl Clone for AnyState {
    fn clone(&self) -> Self {
        Self(self.0.boxed())
    }
}

impl PartialEq for AnyState {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Eq for AnyState {}

impl Hash for AnyState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash_into(hasher);
    }
}

impl fmt::Debug for AnyState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyState")
    }
}

/// [`Dice`], without type parameters.
pub trait AnyDice {
    fn any_below(&mut self, n: u64) -> u64;
    fn any_pick(&mut self, total: u64, parts: &mut dyn Iterator<Item = u64>) -> usize;
    fn any_choose(&mut self, weights: &Weights) -> usize;
    fn any_choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize;
    fn any_choose_avoiding(&mut self, rerolls: &Rerolls, avoid: &[u32]) -> usize;
    fn any_take(&mut self, stock: &Stock, urn: &mut Urn) -> usize;
}

impl<D: Dice> AnyDice for D {
    fn any_below(&mut self, n: u64) -> u64 {
        self.below(n)
    }

    fn any_pick(&mut self, total: u64, parts: &mut dyn Iterator<Item = u64>) -> usize {
        self.pick(total, parts)
    }

    fn any_choose(&mut self, weights: &Weights) -> usize {
        self.choose(weights)
    }

    fn any_choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize {
        self.choose_among(weights, is_open)
    }

    fn any_choose_avoiding(&mut self, rerolls: &Rerolls, avoid: &[u32]) -> usize {
        self.choose_avoiding(rerolls, avoid)
    }

    fn any_take(&mut self, stock: &Stock, urn: &mut Urn) -> usize {
        self.take(stock, urn)
    }
}

/// Any dice, as the [`Dice`] that a step takes.
struct Lent<'a>(&'a mut dyn AnyDice);

impl Dice for Lent<'_> {
    fn below(&mut self, n: u64) -> u64 {
        self.0.any_below(n)
    }

    fn pick(&mut self, total: u64, mut parts: impl Iterator<Item = u64>) -> usize {
        self.0.any_pick(total, &mut parts)
    }

    fn choose(&mut self, weights: &Weights) -> usize {
        self.0.any_choose(weights)
    }

    fn choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize {
        self.0.any_choose_among(weights, is_open)
    }

    fn choose_avoiding(&mut self, rerolls: &Rerolls, avoid: &[u32]) -> usize {
        self.0.any_choose_avoiding(rerolls, avoid)
    }

    fn take(&mut self, stock: &Stock, urn: &mut Urn) -> usize {
        self.0.any_take(stock, urn)
    }
}

/// A [`Counted`] step, without type parameters.
pub trait AnyStep: Send + Sync {
    fn any_start(&self) -> AnyState;
    fn any_step(&self, state: &mut AnyState, dice: &mut dyn AnyDice) -> usize;
    fn any_canonical(&self, state: &mut AnyState);
    fn any_hints(&self, state: &AnyState) -> Hints;
    fn any_fingerprint(&self, digest: &mut Digest);
    fn any_save(&self, state: &AnyState, saved: &mut SavedTable);
    fn any_load(&self, saved: &SavedTable) -> Result<AnyState, Error>;
}

impl<S: Counted<State: Any + Send + Sync> + Send + Sync> AnyStep for S {
    fn any_start(&self) -> AnyState {
        AnyState(Box::new(self.start()))
    }

    fn any_step(&self, state: &mut AnyState, dice: &mut dyn AnyDice) -> usize {
        self.step(state.get_mut(), &mut Lent(dice))
    }

    fn any_canonical(&self, state: &mut AnyState) {
        self.canonical(state.get_mut());
    }

    fn any_hints(&self, state: &AnyState) -> Hints {
        self.hints(state.get())
    }

    fn any_fingerprint(&self, digest: &mut Digest) {
        self.fingerprint(digest);
    }

    fn any_save(&self, state: &AnyState, saved: &mut SavedTable) {
        self.save(state.get(), saved);
    }

    fn any_load(&self, saved: &SavedTable) -> Result<AnyState, Error> {
        Ok(AnyState(Box::new(self.load(saved, &mut Vec::new())?)))
    }
}
