//! The one budget, for time and for memory.
//!
//! Work is counted in steps rather than by a clock, so every machine gives the same answers. One
//! step follows one edge of a chain.

use super::chain::{Exact, TooBig};
use crate::{Error, Shortcut};
use fairdraw::reduce::Labels;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const STEPS_A_SECOND: f64 = 4e8;
const STATES_A_SECOND: f64 = 1e6;
/// Memory grows with the budget up to here.
const MAX_STATES: usize = 20_000_000;
/// The rolls that each game of a simulation counts.
const ROLLS_A_SECOND: f64 = 150_000.0;
const FEWEST_ROLLS: usize = 2000;
/// A roll that costs more steps than this makes a simulation shorter.
const USUAL_ROLL_COST: f64 = 80.0;

/// How much work an answer is worth, and which shortcuts may be taken to it. By default, about a
/// second for each piece of work, and all of them.
///
/// ```
/// use fairdraw_analysis::{Budget, Model};
/// use fairdraw_spec::Spec;
///
/// let model = Model::of_spec(&Spec::preset("tgm2")?)?;
/// assert!(model.ask("rate(I after J)")?.is_exact());
/// assert!(!model.with_budget(&Budget::of_seconds(1e-6)?).ask("rate(I after J)")?.is_exact());
/// # Ok::<(), fairdraw_spec::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    seconds: f64,
    /// How many times the usual a roll costs.
    slowness: f64,
    /// A bit for each shortcut.
    switched_off: u32,
    /// The steps so far, which all parts of one model's budget share.
    spent: Arc<AtomicUsize>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { seconds: 1.0, slowness: 1.0, switched_off: 0, spent: Arc::default() }
    }
}

impl Budget {
    pub(crate) const MAX_SECONDS: f64 = 3600.0;

    /// Roughly so many seconds for each piece of work, from 0 to an hour.
    pub fn of_seconds(seconds: f64) -> Result<Self, Error> {
        if !(0.0..=Self::MAX_SECONDS).contains(&seconds) {
            return Err(Error::new(format!(
                "the effort is from 0 to {} seconds",
                Self::MAX_SECONDS
            )));
        }
        Ok(Self { seconds, ..Self::default() })
    }

    /// With one shortcut switched off.
    #[must_use]
    pub fn without(self, shortcut: Shortcut) -> Self {
        Self { switched_off: self.switched_off | 1 << shortcut as u32, ..self }
    }

    pub(crate) fn takes(&self, shortcut: Shortcut) -> bool {
        self.switched_off >> shortcut as u32 & 1 == 0
    }

    /// Labels that combine as sets of bits, for a rule to lump itself by.
    pub(crate) fn labels(&self, of: Vec<u32>) -> Labels {
        let lump = self.takes(Shortcut::Lumping);
        Labels { lump, cut_tails: self.takes(Shortcut::CutTail), ..Labels::new(of) }
    }

    /// The same limits with a count of its own, so that models on other threads cannot disturb it.
    pub(crate) fn unspent(&self) -> Self {
        Self { spent: Arc::default(), ..self.clone() }
    }

    /// For a rule whose draws are worth `cost` steps each.
    pub(crate) fn slowed(self, cost: usize) -> Self {
        Self { slowness: (cost as f64 / USUAL_ROLL_COST).max(1.0), ..self }
    }

    pub(crate) fn part(&self, share: f64) -> Self {
        Self { seconds: self.seconds * share, ..self.clone() }
    }

    /// The most states in a chain.
    pub(crate) fn states(&self) -> usize {
        ((self.seconds * STATES_A_SECOND) as usize).min(MAX_STATES)
    }

    /// The most steps in one piece of work.
    pub(crate) fn steps(&self) -> usize {
        (self.seconds * STEPS_A_SECOND) as usize
    }

    /// The rolls that each game of a simulation counts.
    pub(crate) fn rolls(&self) -> usize {
        ((self.seconds * ROLLS_A_SECOND / self.slowness) as usize).max(FEWEST_ROLLS)
    }

    /// The effort that those are worth, which for the least budgets is more than was given.
    pub(crate) fn simulated_seconds(&self) -> f64 {
        self.rolls() as f64 * self.slowness / ROLLS_A_SECOND
    }

    /// For the work that prepares a simulation, which must go ahead however small the budget is.
    pub(crate) fn at_least_usual(&self) -> Self {
        Self { seconds: self.seconds.max(1.0), ..Self::default() }
    }

    /// A limit of a simulation, which grows with a budget above the usual one.
    pub(crate) fn stretched(&self, limit: usize) -> usize {
        (limit as f64 * self.seconds.max(1.0) / self.slowness) as usize
    }

    /// Gives up on work that is known beforehand to take more than the budget.
    pub(crate) fn afford(&self, steps: usize) -> Exact<()> {
        if steps <= self.steps() { Ok(()) } else { Err(TooBig) }
    }

    pub(crate) fn spend(&self, steps: usize) {
        self.spent.fetch_add(steps, Relaxed);
    }

    pub(crate) fn spent(&self) -> usize {
        self.spent.load(Relaxed)
    }

    /// Begins one piece of work.
    pub(crate) fn work(&self) -> Work<'_> {
        Work { budget: self, limit: self.steps(), steps: 0 }
    }

    /// Begins a job of many answers, which share one budget's worth of steps.
    pub(crate) fn allowance(&self) -> Allowance<'_> {
        Allowance { budget: self, before: self.spent.load(Relaxed) }
    }
}

/// One piece of work. Its steps are charged to the budget when it ends.
pub struct Work<'a> {
    budget: &'a Budget,
    limit: usize,
    steps: usize,
}

impl Work<'_> {
    /// Gives up once the work is past the budget.
    #[inline]
    pub fn add(&mut self, steps: usize) -> Exact<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= self.limit { Ok(()) } else { Err(TooBig) }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        self.budget.spend(self.steps.min(self.limit));
    }
}

/// Tells a job of many answers when to settle for simulation.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    budget: &'a Budget,
    before: usize,
}

impl Allowance<'_> {
    pub fn is_left(self) -> bool {
        self.budget.spent.load(Relaxed).wrapping_sub(self.before) <= self.budget.steps()
    }

    pub fn spend(self, steps: usize) {
        self.budget.spend(steps);
    }
}
