//! One count against its expectation.
//!
//! Each trial's chance is known before it is made, so observed minus expected is a martingale,
//! however the draws depend on each other.

use statrs::function::beta::checked_beta_reg;
use statrs::function::gamma::{checked_gamma_lr, checked_gamma_ur};

/// Pearson's statistic takes only the cells that expect this many.
const MIN_EXPECTED: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub trials: f64,
    pub observed: f64,
    pub expected: f64,
    pub variance: f64,
}

impl Cell {
    /// A trial whose hit, if any, is added to `observed` apart.
    #[inline(always)]
    pub fn expect(&mut self, chance: f64) {
        self.trials += 1.0;
        self.expected += chance;
        self.variance += chance * (1.0 - chance);
    }

    pub fn add(&mut self, other: &Self) {
        self.trials += other.trials;
        self.observed += other.observed;
        self.expected += other.expected;
        self.variance += other.variance;
    }

    /// Adds each of `more` to the cell at its place in `sums`.
    pub fn add_all(sums: &mut [Self], more: &[Self]) {
        for (sum, more) in sums.iter_mut().zip(more) {
            sum.add(more);
        }
    }

    /// Whether chance played any part.
    pub fn is_random(&self) -> bool {
        self.variance > 1e-9
    }

    /// The chance of a count this far out on its side, at most. Trials with unequal chances spread
    /// less than a binomial with their mean, and less than a Poisson with their variance.
    pub fn tail(&self) -> f64 {
        let Self { trials, observed, expected, variance } = *self;
        let chance = (expected / trials).clamp(0.0, 1.0);
        let poisson = poisson_tail((observed - expected).abs(), variance);
        let binomial = match observed > expected {
            // Past this size the continued fraction stops short, and the count is as good as normal.
            _ if expected.min(trials - expected) > 1e4 => Ok(poisson),
            true => checked_beta_reg(observed, trials - observed + 1.0, chance),
            false => checked_beta_reg(trials - observed, observed + 1.0, 1.0 - chance),
        };
        // With equal chances the binomial is the very tail, which the other only comes close to.
        let has_equal_chances = variance >= expected * (1.0 - chance) * (1.0 - 1e-9);
        binomial.unwrap_or(1.0).min(if has_equal_chances { 1.0 } else { poisson })
    }
}

/// The chance that a Poisson count with mean `variance` is `excess` above it: the heaviest tail that
/// steps of at most 1 can give.
pub fn poisson_tail(excess: f64, variance: f64) -> f64 {
    if variance > 1e7 {
        return 0.5 * statrs::function::erf::erfc(excess / (2.0 * variance).sqrt());
    }
    checked_gamma_lr(variance + excess, variance).unwrap_or(1.0)
}

/// The p-value and place of the cell that is furthest out, allowing for how many there are.
pub fn worst<'a>(cells: impl Iterator<Item = (usize, &'a Cell)>) -> Option<(f64, usize)> {
    let tails: Vec<(f64, f64, usize)> = cells
        .filter(|(_, cell)| cell.is_random())
        .map(|(place, cell)| {
            (cell.tail(), -(cell.observed - cell.expected).abs() / cell.variance.sqrt(), place)
        })
        .collect();
    let &(tail, _, place) =
        tails.iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    Some((2.0 * tail * tails.len() as f64, place))
}

/// Pearson's test over rows of `width` cells, for many small departures. `None` if it adds nothing.
///
/// Small counts give the statistic a heavier tail than chi-square: a cell that expects E adds 1/E to
/// its variance and 22/E + 1/E² to its third cumulant. The tail is that of the gamma with those three.
pub fn overall(cells: &[Cell], width: usize) -> Option<f64> {
    let mut statistic = 0.0;
    let mut freedom = 0.0;
    let mut variance = 0.0;
    let mut skew = 0.0;
    for row in cells.chunks(width) {
        let large = || row.iter().filter(|cell| cell.expected >= MIN_EXPECTED);
        let is_whole = row.iter().all(|cell| cell.expected >= MIN_EXPECTED || cell.expected == 0.0);
        freedom += large().count().saturating_sub(is_whole.into()) as f64;
        for &Cell { observed, expected, .. } in large() {
            statistic += (observed - expected).powi(2) / expected;
            (variance, skew) =
                (variance + 1.0 / expected, skew + (22.0 + 1.0 / expected) / expected);
        }
    }
    let variance = variance + 2.0 * freedom;
    let skew = skew + 8.0 * freedom;
    let scale = skew / (2.0 * variance);
    let shape = variance / (scale * scale);
    (freedom > 1.0)
        .then(|| checked_gamma_ur(shape, (statistic - freedom) / scale + shape).unwrap_or(1.0))
}
