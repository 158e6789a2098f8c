//! Runs a chain along a log, for its likelihood and for the evidence of the tests.

use super::MAX_LISTED;
use super::bags::log_sum;
use super::classes::Classes;
use super::evidence::{Evidence, Watcher};
use super::filter::Belief;
use crate::Progress;
use crate::audit::log::Log;
use crate::solver::chain::{Chain, Exact, TooBig};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// Up to this many classes each have their own tests of order. Of more, the likeliest do.
const MAX_GROUPS: usize = 24;
const POOLED_GROUPS: usize = 12;
/// The steps allowed for each draw, on top of the budget, so that a log is never too long.
const STEPS_A_DRAW: f64 = 400.0;
/// What an impossible draw costs, in nats, so that a search can find its way out of them.
const PENALTY: f64 = 40.0;
/// A cut chain is whole for at least this many draws.
const SHORTEST_CUT: usize = 12_000;
/// The draws between two reports of progress.
const STRETCH: usize = 4096;

/// Runs one chain along logs.
pub struct Scorer {
    chain: Arc<Chain>,
    /// The label of each of the log's values.
    labels: Vec<u32>,
    /// For each label, the chance that a draw written at random has it.
    guesses: Vec<f64>,
    /// The class that has label 1, if only one is followed.
    only: Option<usize>,
    groups: Groups,
    start: Vec<(u32, f64)>,
    /// Where the thread is picked up after an impossible draw.
    anywhere: Vec<(u32, f64)>,
    /// The chance that a draw was missed, and equally that one was mistyped.
    slip: f64,
}

/// The labels as the tests of order see them.
#[derive(Clone)]
pub struct Groups {
    of_label: Vec<u8>,
    /// The label that each stands for, or `None` for all the others.
    pub labels: Vec<Option<u32>>,
}

impl Groups {
    fn new(labels: usize, classes: &Classes) -> Self {
        let alone: Vec<Option<u32>> = if labels <= MAX_GROUPS {
            (0..labels as u32).map(Some).collect()
        } else {
            let commonest = classes.commonest().into_iter().take(POOLED_GROUPS - 1);
            commonest.map(|class| Some(class as u32)).chain([None]).collect()
        };
        let mut of_label = vec![alone.len() as u8 - 1; labels];
        for (&label, group) in alone.iter().flatten().zip(0..) {
            of_label[label as usize] = group;
        }
        Self { of_label, labels: alone }
    }

    fn len(&self) -> usize {
        self.labels.len()
    }

    fn of(&self, label: u32) -> usize {
        self.of_label[label as usize].into()
    }
}

pub struct Score {
    /// Each run's log-likelihood.
    pub by_run: Vec<f64>,
    /// The run and place of the first few impossible draws.
    pub impossible: Vec<(usize, usize)>,
    pub impossible_count: usize,
    pub evidence: Option<Evidence>,
    pub only: Option<usize>,
    pub groups: Groups,
    /// The time spent in each state, if there is evidence.
    occupancy: Vec<f64>,
}

impl Score {
    pub fn log_likelihood(&self) -> f64 {
        self.by_run.iter().sum()
    }

    /// Many logs follow players from their first draw. Given the same runs scored as `fresh`, this is
    /// the share of fresh starts that explains them best, and the log-likelihood then.
    pub fn best_blend(&self, fresh: &Self) -> (f64, f64) {
        let blend = |twentieths: u8| {
            let share = f64::from(twentieths) / 20.0;
            let run =
                |(any, fresh): (&f64, &f64)| log_sum(&[any + (-share).ln_1p(), fresh + share.ln()]);
            (share, self.by_run.iter().zip(&fresh.by_run).map(run).sum::<f64>())
        };
        (0..=20).rev().map(blend).max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are shares")
    }

    /// Adds the score of the runs that follow.
    fn joined(mut self, later: Self) -> Self {
        self.by_run.extend(later.by_run);
        self.impossible_count += later.impossible_count;
        self.impossible.extend(later.impossible);
        if let (Some(evidence), Some(more)) = (&mut self.evidence, &later.evidence) {
            evidence.add(more);
        }
        for (sum, more) in self.occupancy.iter_mut().zip(later.occupancy) {
            *sum += more;
        }
        self
    }
}

impl Classes<'_> {
    /// The likelihood under the whole chain. `fresh` is the share of runs that start where the rule does.
    pub fn likelihood(
        &self,
        log: &Log,
        fresh: f64,
        slips: f64,
        progress: &Progress,
    ) -> Exact<Score> {
        Scorer::new(self.whole_chain()?, self, None, fresh, slips)?.score(log, None, progress)
    }
}

impl Scorer {
    /// `fresh` is the share of runs that start where the rule does.
    pub fn new(
        chain: Arc<Chain>,
        classes: &Classes,
        only: Option<usize>,
        fresh: f64,
        slips: f64,
    ) -> Exact<Self> {
        let long_run = chain.long_run()?;
        let recurring = long_run.classes.iter().flat_map(|(states, _)| states);
        let anywhere: Vec<_> =
            recurring.map(|&state| (state, long_run.shares[state as usize])).collect();
        let mut start = Vec::new();
        if fresh < 1.0 {
            start.extend(anywhere.iter().map(|&(state, share)| (state, share * (1.0 - fresh))));
        }
        if fresh > 0.0 {
            start.push((0, fresh));
        }
        let each = 1.0 / classes.len() as f64;
        let label = |&class: &u32| only.map_or(class, |only| u32::from(class as usize == only));
        let guesses =
            if only.is_some() { vec![1.0 - each, each] } else { vec![each; classes.len()] };
        Ok(Self {
            chain,
            labels: classes.of_value.iter().map(label).collect(),
            groups: Groups::new(guesses.len(), classes),
            guesses,
            only,
            start,
            anywhere,
            slip: slips / 2.0,
        })
    }

    /// Scores every run, and gathers the evidence for the tests.
    pub fn test(&self, log: &Log, progress: &Progress) -> Exact<Score> {
        let graph = &self.chain.graph;
        let mut odds = vec![0.0; graph.len() * self.groups.len()];
        for (state, edge) in graph.edges() {
            odds[state as usize * self.groups.len() + self.groups.of(edge.label)] += edge.chance;
        }
        let mut score = self.score(log, Some(&odds), progress)?;

        let draws = log.draws() as f64;
        let mut expected: Vec<f64> =
            self.guesses.iter().map(|guess| draws * self.slip * guess).collect();
        for (state, edge) in graph.edges() {
            expected[edge.label as usize] +=
                (1.0 - self.slip) * score.occupancy[state as usize] * edge.chance;
        }
        if let Some(evidence) = &mut score.evidence {
            evidence.expect_rates(&expected, draws);
        }
        Ok(score)
    }

    /// With `odds`, the chance of each group in each state, it gathers evidence too.
    fn score(&self, log: &Log, odds: Option<&[f64]>, progress: &Progress) -> Exact<Score> {
        // The parts depend on the log alone, so the sums are the same on any number of cores.
        let parts = (log.draws() / 20_000).clamp(1, 32).min(log.runs());
        let part = |part: usize| {
            let runs = part * log.runs() / parts..(part + 1) * log.runs() / parts;
            Pass::new(self, log, odds, &runs).score(log, runs, progress)
        };
        let scores: Vec<Score> = (0..parts).into_par_iter().map(part).collect::<Exact<_>>()?;
        Ok(scores.into_iter().reduce(Score::joined).expect("a log has a run"))
    }
}

/// A scorer on its way through some runs.
struct Pass<'a> {
    scorer: &'a Scorer,
    belief: Belief<'a>,
    forecaster: Option<Forecaster<'a>>,
    impossible: Vec<(usize, usize)>,
    impossible_count: usize,
    /// These runs' part of the budget.
    max_steps: usize,
}

impl<'a> Pass<'a> {
    fn new(scorer: &'a Scorer, log: &Log, odds: Option<&'a [f64]>, runs: &Range<usize>) -> Self {
        let draws: usize = runs.clone().map(|run| log.run_length(run)).sum();
        let steps_a_draw = scorer.chain.budget.steps() as f64 / log.draws() as f64 + STEPS_A_DRAW;
        Self {
            scorer,
            belief: Belief::new(&scorer.chain.graph),
            forecaster: odds.map(|odds| Forecaster::new(scorer, odds, log.draws())),
            impossible: Vec::new(),
            impossible_count: 0,
            max_steps: (steps_a_draw * draws as f64) as usize,
        }
    }

    fn score(mut self, log: &Log, runs: Range<usize>, progress: &Progress) -> Exact<Score> {
        let mut by_run = Vec::new();
        let mut labels = Vec::new();
        for run in runs {
            log.labels(run, &self.scorer.labels, &mut labels);
            by_run.push(self.log_likelihood(run, &labels, progress)?);
        }
        let (evidence, occupancy) = self.forecaster.map(Forecaster::finish).unzip();
        Ok(Score {
            by_run,
            impossible: self.impossible,
            impossible_count: self.impossible_count,
            evidence,
            only: self.scorer.only,
            groups: self.scorer.groups.clone(),
            occupancy: occupancy.unwrap_or_default(),
        })
    }

    fn log_likelihood(&mut self, run: usize, labels: &[u32], progress: &Progress) -> Exact<f64> {
        self.belief.set(&self.scorer.start);
        if let Some(forecaster) = &mut self.forecaster {
            forecaster.watcher.begin_run();
        }
        // Logarithms are slow, so chances are multiplied until they get small.
        let mut log_likelihood = 0.0;
        let mut product = 1.0;
        for place in 0..labels.len() {
            product *= match self.take(&labels[..=place]) {
                Some(chance) => chance,
                None => self.note_impossible(run, place)?,
            };
            if product < 1e-25 {
                log_likelihood += std::mem::replace(&mut product, 1.0).ln();
            }
            if (place + 1) % STRETCH == 0 || place + 1 == labels.len() {
                progress.advance((place % STRETCH + 1) as u64).map_err(|_| TooBig)?;
            }
            if self.belief.work > self.max_steps {
                return Err(TooBig);
            }
        }
        Ok(log_likelihood + f64::ln(product))
    }

    /// Takes the last of `labels`, and returns its chance unless it is impossible.
    #[inline]
    fn take(&mut self, labels: &[u32]) -> Option<f64> {
        let label = labels[labels.len() - 1];
        let slip = self.scorer.slip;
        if slip > 0.0 {
            self.belief.allow_missed(slip);
        }
        if let Some(forecaster) = &mut self.forecaster {
            forecaster.watch(&self.belief, labels);
        }
        if slip > 0.0 {
            self.belief.observe_roughly(label, slip, self.scorer.guesses[label as usize])
        } else {
            self.belief.observe(label)
        }
    }

    /// Returns the chance that the draw is charged at.
    #[cold]
    fn note_impossible(&mut self, run: usize, place: usize) -> Exact<f64> {
        if self.scorer.chain.cut && place >= SHORTEST_CUT {
            // The draw may only be beyond the tail that was cut off.
            return Err(TooBig);
        }
        if self.impossible.len() < MAX_LISTED {
            self.impossible.push((run, place));
        }
        self.impossible_count += 1;
        self.belief.set(&self.scorer.anywhere);
        Ok((-PENALTY).exp())
    }
}

/// Works out the odds before each draw, and has a watcher hold the draw against them.
struct Forecaster<'a> {
    scorer: &'a Scorer,
    odds: &'a [f64],
    watcher: Watcher,
    occupancy: Vec<f64>,
    /// For each group, the chance of being written by mistake; and of being written at all, next.
    mistyped: Vec<f64>,
    chances: Vec<f64>,
}

impl<'a> Forecaster<'a> {
    fn new(scorer: &'a Scorer, odds: &'a [f64], draws: usize) -> Self {
        let mut mistyped = vec![0.0; scorer.groups.len()];
        for (label, guess) in (0..).zip(&scorer.guesses) {
            mistyped[scorer.groups.of(label)] += scorer.slip * guess;
        }
        Self {
            scorer,
            odds,
            watcher: Watcher::new(scorer.groups.len(), scorer.guesses.len(), draws),
            occupancy: vec![0.0; scorer.chain.graph.len()],
            chances: mistyped.clone(),
            mistyped,
        }
    }

    #[inline]
    fn watch(&mut self, belief: &Belief, labels: &[u32]) {
        let Scorer { groups, guesses, slip, .. } = self.scorer;
        self.chances.copy_from_slice(&self.mistyped);
        for &(state, weight) in &belief.live {
            self.occupancy[state as usize] += weight;
            let row = &self.odds[state as usize * groups.len()..][..groups.len()];
            for (chance, odds) in self.chances.iter_mut().zip(row) {
                *chance += (1.0 - slip) * weight * odds;
            }
        }
        let chance_of =
            |label: u32| (1.0 - slip) * belief.chance(label) + slip * guesses[label as usize];
        self.watcher.watch(labels, groups.of(labels[labels.len() - 1]), &self.chances, chance_of);
    }

    fn finish(self) -> (Evidence, Vec<f64>) {
        (self.watcher.finish(), self.occupancy)
    }
}
