//! How much work an answer is worth, and which shortcuts may be taken to it.

use crate::solver::chain::{Exact, TooBig};
use fairdraw::reduce::Marks;

/// A second model of a rule, or of a sum, that is quicker than the plain chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortcut {
    /// Entries that a question cannot tell apart are treated as one, and idle tables are left out.
    Lumping,
    /// Items that could swap names share their answers.
    Symmetry,
    /// A tiny chain is explored once, and relabelled for each question.
    SmallChain,
    /// The rates of nested tables are worked out one table at a time, and multiplied.
    TableByTable,
    /// A kind's own formulas for its rates and worst cases.
    Formulas,
    /// Closed forms for the droughts, streaks and order of a plain bag.
    Shuffle,
    /// The wait for the k-th, as a sum of independent waits.
    Renewal,
    /// Collecting from independent draws or a full bag, by how many are missing.
    Coupons,
    /// Counts and repeats of independent draws, from one draw.
    Independence,
    /// Far tails, by repeated squaring.
    Squaring,
    /// The long run is solved at a few states, and carried to the rest, rather than iterated.
    Censoring,
    /// A PRD's states rarer than 1e-320 are left out.
    CutTail,
}

impl Shortcut {
    /// Every shortcut.
    pub const ALL: [Self; 12] = [
        Self::Lumping,
        Self::Symmetry,
        Self::SmallChain,
        Self::TableByTable,
        Self::Formulas,
        Self::Shuffle,
        Self::Renewal,
        Self::Coupons,
        Self::Independence,
        Self::Squaring,
        Self::Censoring,
        Self::CutTail,
    ];
}

/// A budget, and the shortcuts that may be taken. By default, about a second, and all of them.
///
/// Work is counted in steps rather than by a clock, so every machine gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approach {
    seconds: f64,
    /// A bit for each shortcut.
    switched_off: u32,
}

impl Default for Approach {
    fn default() -> Self {
        Self { seconds: 1.0, switched_off: 0 }
    }
}

impl Approach {
    /// With a budget of roughly so many seconds for each piece of work.
    #[must_use]
    pub fn within(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// With one shortcut switched off.
    #[must_use]
    pub fn without(self, shortcut: Shortcut) -> Self {
        Self { switched_off: self.switched_off | 1 << shortcut as u32, ..self }
    }

    pub(crate) fn takes(self, shortcut: Shortcut) -> bool {
        self.switched_off >> shortcut as u32 & 1 == 0
    }

    /// Marks that combine as sets of bits, for a rule to merge itself by.
    pub(crate) fn marks(self, of: Vec<u32>) -> Marks {
        let lump = self.takes(Shortcut::Lumping);
        Marks { lump, cut_tails: self.takes(Shortcut::CutTail), ..Marks::new(of) }
    }

    /// The same shortcuts, with a part of the budget.
    pub(crate) fn part(self, share: f64) -> Self {
        self.within(self.seconds * share)
    }

    /// The most states in a chain.
    pub(crate) fn states(self) -> usize {
        (self.seconds * 1e6) as usize
    }

    /// The most steps of work, where one step follows one edge.
    pub(crate) fn steps(self) -> usize {
        (self.seconds * 4e8) as usize
    }

    /// Gives up once `work` is past the budget.
    pub(crate) fn afford(self, work: usize) -> Exact<()> {
        if work <= self.steps() { Ok(()) } else { Err(TooBig) }
    }

    /// The rolls that each game of a simulation counts.
    pub(crate) fn rolls(self) -> usize {
        ((self.seconds * 150_000.0) as usize).max(2000)
    }
}
