use super::{Dice, Played, Rerolls, Stock, Urn, Weights};
use crate::chance::FAINTEST;
use crate::{Generator, Seed};
use alloc::vec::Vec;

/// A step with more rolls than this is taken to be a loop with no end.
const MAX_ROLLS: usize = 2_000;
/// The most ways that one step may go.
const MAX_BRANCHES: u64 = 1 << 22;

/// Dice that take every branch: run the step once after each [`next_branch`](Self::next_branch).
///
/// ```
/// use fairdraw::dice::{Dice, Explorer};
///
/// let (mut dice, mut seven) = (Explorer::default(), 0.0);
/// while dice.next_branch() {
///     if dice.below(6) + dice.below(6) + 2 == 7 {
///         seven += dice.branch_chance();
///     }
/// }
/// assert!((seven - 1.0 / 6.0).abs() < 1e-15);
/// ```
#[derive(Default)]
pub struct Explorer {
    /// The rolls of the current branch, in order.
    forks: Vec<Fork>,
    /// What each fork can give, and how likely that is.
    options: Vec<(u64, f64)>,
    depth: usize,
    branches: u64,
    /// After giving up, real rolls let the step run to its end.
    escape: Option<Played<Generator>>,
}

/// A range of `options`, and the one being taken.
struct Fork {
    start: usize,
    end: usize,
    taken: usize,
}

impl Explorer {
    /// Moves to the next branch. Once it has returned false, the explorer is ready for another step.
    pub fn next_branch(&mut self) -> bool {
        self.depth = 0;
        self.branches += 1;
        if self.branches > MAX_BRANCHES {
            self.give_up();
        }
        if self.gave_up() {
            return false;
        }
        if self.branches == 1 {
            return true;
        }
        while let Some(fork) = self.forks.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.end {
                return true;
            }
            self.options.truncate(fork.start);
            self.forks.pop();
        }
        self.branches = 0;
        false
    }

    /// The chance of the branch just run. Every branch is possible, so this is never 0.
    pub fn branch_chance(&self) -> f64 {
        self.forks.iter().map(|fork| self.options[fork.taken].1).product::<f64>().max(FAINTEST)
    }

    /// Whether a step had too many branches to list. If so, those seen are not all.
    pub fn gave_up(&self) -> bool {
        self.escape.is_some()
    }

    fn give_up(&mut self) {
        self.escape.get_or_insert_with(|| Played::new(Seed::from(0).generator()));
    }

    /// Replays this roll of the current branch, or else lists its options and takes the first.
    fn fork<I: Iterator<Item = (usize, f64)>>(&mut self, options: impl FnOnce() -> I) -> usize {
        if self.depth == self.forks.len() {
            let start = self.options.len();
            self.options.extend(options().map(|(value, chance)| (value as u64, chance)));
            self.forks.push(Fork { start, end: self.options.len(), taken: start });
        }
        let taken = self.forks[self.depth].taken;
        self.depth += 1;
        if self.depth > MAX_ROLLS {
            self.give_up();
        }
        self.options[taken].0 as usize
    }
}

impl Dice for Explorer {
    fn below(&mut self, n: u64) -> u64 {
        if n > MAX_BRANCHES {
            self.give_up();
        }
        if let Some(dice) = &mut self.escape {
            return dice.below(n);
        }
        let n = n.max(1) as usize;
        self.fork(|| (0..n).map(|value| (value, 1.0 / n as f64))) as u64
    }

    fn pick(&mut self, total: u64, parts: impl Iterator<Item = u64>) -> usize {
        if let Some(dice) = &mut self.escape {
            return dice.pick(total, parts);
        }
        let total = total.max(1);
        let sizes = parts.chain([total]).scan(total, |left, part| {
            let size = part.min(*left);
            *left -= size;
            Some(size)
        });
        self.fork(|| shares(sizes, total))
    }

    fn choose(&mut self, weights: &Weights) -> usize {
        match &mut self.escape {
            Some(dice) => dice.choose(weights),
            None => self.fork(|| weights.options()),
        }
    }

    fn choose_among(&mut self, weights: &Weights, is_open: &dyn Fn(usize) -> bool) -> usize {
        match &mut self.escape {
            Some(dice) => dice.choose_among(weights, is_open),
            None => self.fork(|| weights.options_among(is_open)),
        }
    }

    fn choose_avoiding(&mut self, rerolls: &Rerolls, avoid: &[u32]) -> usize {
        match &mut self.escape {
            Some(dice) => dice.choose_avoiding(rerolls, avoid),
            None => self.fork(|| rerolls.options(avoid)),
        }
    }

    fn take(&mut self, stock: &Stock, urn: &mut Urn) -> usize {
        if let Some(dice) = &mut self.escape {
            return dice.take(stock, urn);
        }
        urn.settle(stock);
        let entry =
            self.fork(|| shares((0..stock.counts().len()).map(urn.settled(stock)), urn.left()));
        urn.remove(stock, entry);
        entry
    }
}

fn shares(sizes: impl Iterator<Item = u64>, total: u64) -> impl Iterator<Item = (usize, f64)> {
    let possible = sizes.enumerate().filter(|&(_, size)| size > 0);
    possible.map(move |(entry, size)| (entry, size as f64 / total as f64))
}
