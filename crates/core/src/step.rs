use crate::Dice;
use crate::dice::Explorer;
use crate::reduce::{Glossary, Hints, Labels, Lumped};
use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

/// A randomizer's rule, written once. The same step is played, explored and scored.
///
/// Only the first three methods are needed. To save it or nest it, see [`Counted`](crate::Counted).
///
/// ```
/// use fairdraw::{Dice, Randomizer, Step};
///
/// /// A coin that is tossed again, once, if it repeats itself.
/// struct Coin;
///
/// impl Step for Coin {
///     type Item = &'static str;
///     type State = Option<usize>;
///
///     fn items(&self) -> &[&'static str] { &["heads", "tails"] }
///     fn start(&self) -> Option<usize> { None }
///     fn step(&self, last: &mut Option<usize>, dice: &mut impl Dice) -> usize {
///         let mut side = dice.index(2);
///         if Some(side) == *last { side = dice.index(2) }
///         *last.insert(side)
///     }
/// }
///
/// let mut coin = Randomizer::new(Coin, 1);
/// let first = coin.draw_index();
/// assert_eq!(coin.odds()[first], 0.25);
/// ```
pub trait Step {
    /// What is drawn.
    type Item;
    /// All that the rule remembers between draws. Fewer distinct states mean a faster analysis.
    type State: Clone + Eq + Hash;

    /// Everything that can be drawn.
    fn items(&self) -> &[Self::Item];

    /// The state before the first draw.
    fn start(&self) -> Self::State;

    /// Makes one draw, and returns its position in [`items`](Self::items).
    fn step(&self, state: &mut Self::State, dice: &mut impl Dice) -> usize;

    /// Steps once for each place in `out`.
    #[inline]
    #[doc(hidden)]
    fn fill<O>(
        &self,
        state: &mut Self::State,
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        for place in out {
            *place = convert(self.step(state, dice));
        }
    }

    /// The chance of each item on the next draw. All are NaN if the step can roll without end.
    fn odds(&self, state: &Self::State) -> Vec<f64> {
        let mut odds = vec![0.0; self.items().len()];
        let mut explorer = Explorer::default();
        while explorer.next_branch() {
            let item = self.step(&mut state.clone(), &mut explorer);
            odds[item] += explorer.branch_chance();
        }
        if explorer.gave_up() {
            odds.fill(f64::NAN);
        }
        odds
    }

    /// The tables that a draw can pass through. Questions may name them as they name items.
    #[doc(hidden)]
    fn groups(&self) -> &[Self::Item] {
        &[]
    }

    /// Hook: what its items and groups stand for.
    #[doc(hidden)]
    fn glossary(&self) -> Glossary {
        Glossary::default()
    }

    /// Rewrites a state so that states which behave alike are equal, which makes the analysis faster.
    fn canonical(&self, _state: &mut Self::State) {}

    /// Hook: a rule with fewer states that draws the same labels from `state` on.
    #[doc(hidden)]
    fn lumped(&self, _state: &Self::State, _labels: &Labels) -> Option<Lumped> {
        None
    }

    /// Hook: what is known without exploring, from `state` on.
    #[doc(hidden)]
    fn hints(&self, _state: &Self::State) -> Hints {
        Hints::default()
    }
}
