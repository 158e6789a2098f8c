//! Where runs begin: at an unknown moment of a long game, where the rule does, or somewhere in a
//! start-up that never comes again.

use super::score::Scorer;
use super::view::View;
use crate::Progress;
use crate::audit::log::Log;
use crate::solver::chain::{Chain, Exact, visits};

/// A start-up is cut into this many parts at most, so that runs may all begin early or late in it.
const PARTS: f64 = 8.0;
/// How much better a blend has to explain the log than unknown moments do, in nats.
const CLEARLY: f64 = 1.0;
const SWEEPS: usize = 8;
const HALVINGS: usize = 30;

/// The chance of each state that a run may begin in.
#[derive(Clone, Default)]
pub struct Start {
    pub states: Vec<(u32, f64)>,
    pub shares: Shares,
}

/// The runs that do not begin at an unknown moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shares {
    pub fresh: f64,
    pub in_start_up: f64,
}

/// What to take runs to begin at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Starting {
    Anywhere,
    Fresh,
    /// The blend of all three that suits the log best.
    Likeliest,
}

impl Start {
    pub fn anywhere(chain: &Chain) -> Exact<Self> {
        let long_run = chain.long_run()?;
        let recurring = long_run.classes.iter().flat_map(|(states, _)| states);
        let states = recurring.map(|&state| (state, long_run.shares[state as usize])).collect();
        Ok(Self { states, shares: Shares::default() })
    }

    pub fn fresh() -> Self {
        Self { states: vec![(0, 1.0)], shares: Shares { fresh: 1.0, in_start_up: 0.0 } }
    }

    /// Parts in which a game spends about equal times. States are numbered by how soon they can come.
    fn in_start_up(chain: &Chain) -> Exact<Vec<Self>> {
        let shares = &chain.long_run()?.shares;
        let is_passing = |state: u32| shares[state as usize] == 0.0;
        if !is_passing(0) {
            return Ok(Vec::new());
        }
        let mut start = vec![0.0; chain.graph.len()];
        start[0] = 1.0;
        let visits = visits(&chain.graph, &start, is_passing, &chain.budget)?;
        let length: f64 = visits[1..].iter().sum();
        let enough = (length / PARTS).max(1.0);

        let mut parts = Vec::new();
        let mut states = Vec::new();
        let mut time = 0.0;
        let mut passing =
            chain.graph.states().skip(1).filter(|&state| visits[state as usize] > 0.0).peekable();
        while let Some(state) = passing.next() {
            states.push((state, visits[state as usize]));
            time += visits[state as usize];
            if time >= enough * (1.0 - 1e-9) || passing.peek().is_none() {
                let states =
                    states.drain(..).map(|(state, visits)| (state, visits / time)).collect();
                parts.push(Self { states, shares: Shares { fresh: 0.0, in_start_up: 1.0 } });
                time = 0.0;
            }
        }
        Ok(parts)
    }

    pub fn blend(starts: &[Self], weights: &[f64]) -> Self {
        let mut blend = Self::default();
        for (start, &weight) in starts.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0) {
            blend
                .states
                .extend(start.states.iter().map(|&(state, chance)| (state, chance * weight)));
            blend.shares.fresh += start.shares.fresh * weight;
            blend.shares.in_start_up += start.shares.in_start_up * weight;
        }
        blend
    }
}

/// The blend of starts that explains a log best.
pub struct Likeliest {
    start: Start,
    pub log_likelihood: f64,
    /// Over unknown moments alone.
    gain: f64,
}

impl View {
    pub fn start(
        &self,
        starting: Starting,
        log: &Log,
        slips: f64,
        progress: &Progress,
    ) -> Exact<Start> {
        match starting {
            Starting::Fresh => Ok(Start::fresh()),
            Starting::Anywhere => Start::anywhere(&self.chain),
            Starting::Likeliest => match self.likeliest_start(log, slips, progress)? {
                likeliest if likeliest.gain > CLEARLY => Ok(likeliest.start),
                _ => Start::anywhere(&self.chain),
            },
        }
    }

    pub fn likeliest_start(&self, log: &Log, slips: f64, progress: &Progress) -> Exact<Likeliest> {
        let mut starts = vec![Start::anywhere(&self.chain)?];
        if self.states() > 1 {
            starts.push(Start::fresh());
            starts.extend(Start::in_start_up(&self.chain)?);
        }
        let mut by_start = Vec::new();
        for start in &starts {
            by_start.push(Scorer::new(self, start, slips)?.likelihood(log, progress)?.by_run);
        }
        let (weights, log_likelihood) = best_weights(&by_start);
        let gain = log_likelihood - by_start[0].iter().sum::<f64>();
        Ok(Likeliest { start: Start::blend(&starts, &weights), log_likelihood, gain })
    }
}

/// From each run's log-likelihood under each start: the weights that make the log likeliest, and its
/// log-likelihood then. That is concave, so each start's weight is set in turn, where its slope is 0.
fn best_weights(by_start: &[Vec<f64>]) -> (Vec<f64>, f64) {
    let best_of = |run: usize| by_start.iter().map(|runs| runs[run]).fold(f64::MIN, f64::max);
    let scales = Vec::from_iter((0..by_start[0].len()).map(best_of));
    let scaled = |runs: &Vec<f64>| {
        Vec::from_iter(runs.iter().zip(&scales).map(|(run, scale)| (run - scale).exp()))
    };
    let chances = Vec::from_iter(by_start.iter().map(scaled));
    let blended = |weights: &[f64]| {
        let of_run = |run: usize| {
            chances.iter().zip(weights).map(|(own, weight)| own[run] * weight).sum::<f64>()
        };
        Vec::from_iter((0..scales.len()).map(of_run))
    };

    let mut weights = vec![1.0 / chances.len() as f64; chances.len()];
    let turns = if chances.len() > 2 { SWEEPS * chances.len() } else { chances.len() - 1 };
    for start in (0..chances.len()).cycle().take(turns) {
        let mut others = weights.clone();
        others[start] = 0.0;
        let total: f64 = others.iter().sum();
        if total > 0.0 {
            others.iter_mut().for_each(|weight| *weight /= total);
            let share = best_share(&chances[start], &blended(&others));
            weights = others.iter().map(|weight| weight * (1.0 - share)).collect();
            weights[start] = share;
        }
    }
    let log_likelihood =
        blended(&weights).iter().zip(&scales).map(|(run, scale)| run.ln() + scale).sum();
    (weights, log_likelihood)
}

/// The share of `own`, beside `others`, that makes the runs likeliest.
fn best_share(own: &[f64], others: &[f64]) -> f64 {
    let slope = |share: f64| -> f64 {
        let of_run = |(own, other): (&f64, &f64)| {
            (own - other) / (share * own + (1.0 - share) * other).max(f64::MIN_POSITIVE)
        };
        own.iter().zip(others).map(of_run).sum()
    };
    if slope(0.0) <= 0.0 {
        return 0.0;
    }
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(low, high);
        *(if slope(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    high
}
