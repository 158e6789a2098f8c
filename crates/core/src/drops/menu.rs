//! The played form of a small roll that remembers nothing: all that it can give, listed once by
//! running the drop's own rule down every branch. Making the roll is then one look-up.

use super::{Cursor, Drops, Tables};
use crate::dice::{Explorer, Rerolls, Stock, Urn, Weights};
use crate::reduce::add_repeats;
use crate::{Dice, Ratio, TableState};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;
use dashu_int::UBig;

// These two bear on the draws, so they never change.
/// The most ways that a listed roll can go.
pub(crate) const MAX_WAYS: u64 = 256;
/// Neighbouring rolls share a menu while it has no more outcomes than this.
const MAX_SHARED: usize = 64;

/// A position in the tree's items, and a quantity.
pub(crate) type Thing = (usize, u64);

/// Each different list of things that some rolls can give, with its weight.
pub(crate) struct Outcomes(Vec<(Vec<Thing>, UBig)>);

#[derive(Debug)]
pub(crate) struct Menu {
    weights: Weights,
    /// Where each outcome lies among the things.
    spans: Box<[Range<u32>]>,
    /// After the last outcome, there is padding as long as the longest.
    things: Box<[Thing]>,
    longest: usize,
}

impl Outcomes {
    /// Of the roll at `start`, which reaches only weighted tables. `None` if its chances are too fine.
    pub fn new(
        drops: &Drops,
        tables: &impl Tables,
        start: &Cursor,
        states: &mut [TableState],
    ) -> Option<Self> {
        let mut dice = ExactDice { explorer: Explorer::default(), chance: Ratio::ONE };
        let mut chances = Vec::new();
        let mut lists = Vec::new();
        while dice.explorer.next_branch() {
            let mut cursor = Some(start.clone());
            let things =
                core::iter::from_fn(|| drops.next_thing(tables, &mut cursor, states, &mut dice));
            lists.push(Vec::from_iter(things));
            chances.push(core::mem::replace(&mut dice.chance, Ratio::ONE));
        }
        let (lists, weights) = add_repeats(lists, Ratio::lowest_terms(&chances).ok()?);
        Some(Self(lists.into_iter().zip(weights).collect()))
    }

    /// Those of these rolls and then the `next`, unless they are too many.
    pub fn followed_by(&self, next: &Self) -> Option<Self> {
        let pairs =
            self.0.iter().flat_map(|first| next.0.iter().map(move |second| (first, second)));
        let joined =
            pairs.map(|(first, second)| ([&first.0[..], &second.0].concat(), &first.1 * &second.1));
        (self.0.len() * next.0.len() <= MAX_SHARED).then(|| Self(joined.collect()))
    }
}

impl From<Outcomes> for Menu {
    fn from(outcomes: Outcomes) -> Self {
        let mut things = Vec::new();
        let mut spans = Vec::new();
        let mut weights = Vec::new();
        for (list, weight) in outcomes.0 {
            spans.push(things.len() as u32..(things.len() + list.len()) as u32);
            things.extend(list);
            weights.push(weight);
        }
        let longest = spans.iter().map(Range::len).fold(0, usize::max);
        things.resize(things.len() + longest, (0, 0));
        Self {
            weights: Weights::from_whole(weights),
            spans: spans.into(),
            things: things.into(),
            longest,
        }
    }
}

impl Menu {
    #[inline(always)]
    pub fn pick(&self, dice: &mut impl Dice) -> &[Thing] {
        let span = &self.spans[dice.choose(&self.weights)];
        &self.things[span.start as usize..span.end as usize]
    }

    /// As [`pick`](Self::pick). Copying too much and cutting it off leaves no branch to mispredict.
    #[inline(always)]
    pub fn pick_into(&self, dice: &mut impl Dice, out: &mut Vec<Thing>) {
        let span = &self.spans[dice.choose(&self.weights)];
        let end = out.len() + span.len();
        out.extend_from_slice(&self.things[span.start as usize..][..self.longest]);
        out.truncate(end);
    }
}

/// Dice that take every branch, and know its chance exactly.
struct ExactDice {
    explorer: Explorer,
    chance: Ratio,
}

impl Dice for ExactDice {
    fn below(&mut self, n: u64) -> u64 {
        self.chance = &self.chance * &Ratio::new(1, n);
        self.explorer.below(n)
    }

    fn choose(&mut self, weights: &Weights) -> usize {
        self.choose_among(weights, &|_| true)
    }

    fn choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize {
        let entry = self.explorer.choose_among(weights, is_open);
        self.chance = &self.chance * &weights.share_among(entry, is_open);
        entry
    }

    fn pick(&mut self, _: u64, _: impl Iterator<Item = u64>) -> usize {
        unreachable!("only weighted tables are listed")
    }

    fn choose_avoiding(&mut self, _: &Rerolls, _: &[u32]) -> usize {
        unreachable!("only weighted tables are listed")
    }

    fn take(&mut self, _: &Stock, _: &mut Urn) -> usize {
        unreachable!("only weighted tables are listed")
    }
}
