//! Runs a view's chain along a log, for its likelihood and for the evidence of the tests.

use super::MAX_LISTED;
use super::filter::Belief;
use super::forecast::{Forecaster, Gathered, Groups, Odds};
use super::starts::Start;
use super::view::View;
use crate::Progress;
use crate::audit::log::Log;
use crate::solver::chain::{Exact, TooBig};
use rayon::prelude::*;
use std::ops::Range;

/// The steps allowed for each draw, on top of the budget, so that a log is never too long.
const STEPS_A_DRAW: f64 = 400.0;
/// What an impossible draw costs, in nats, so that a search can find its way out of them.
const PENALTY: f64 = 40.0;
/// A cut chain is whole for at least this many draws.
const SHORTEST_CUT: usize = 12_000;
/// After so many draws, work that is on its way to this many times the budget is given up.
const PACE_DRAWS: usize = 200;
const PACE_SLACK: f64 = 2.0;
/// The draws between two reports of progress.
const REPORTED: usize = 4096;

/// Runs one view along logs.
pub struct Scorer<'a> {
    view: &'a View,
    start: &'a Start,
    /// Where the thread is picked up after an impossible draw.
    anywhere: Start,
    /// The chance that a draw was missed, and equally that one was mistyped.
    slip: f64,
}

pub struct Score {
    /// Each run's log-likelihood.
    pub by_run: Vec<f64>,
    /// The run and place of the first few impossible draws.
    pub impossible: Vec<(usize, usize)>,
    pub impossible_count: usize,
    gathered: Option<Gathered>,
}

/// A score, with the evidence for the tests.
pub struct Tested {
    pub score: Score,
    pub gathered: Gathered,
    pub groups: Groups,
}

impl Score {
    pub fn log_likelihood(&self) -> f64 {
        self.by_run.iter().sum()
    }

    /// Adds the score of the runs that follow.
    fn joined(mut self, later: Self) -> Self {
        self.by_run.extend(later.by_run);
        self.impossible_count += later.impossible_count;
        self.impossible.extend(later.impossible);
        if let (Some(gathered), Some(more)) = (&mut self.gathered, &later.gathered) {
            gathered.add(more);
        }
        self
    }
}

impl<'a> Scorer<'a> {
    pub fn new(view: &'a View, start: &'a Start, slips: f64) -> Exact<Self> {
        Ok(Self { view, start, anywhere: Start::anywhere(&view.chain)?, slip: slips / 2.0 })
    }

    pub fn likelihood(&self, log: &Log, progress: &Progress) -> Exact<Score> {
        self.score(log, None, progress)
    }

    /// Scores every run, and gathers the evidence for the tests.
    pub fn test(&self, log: &Log, progress: &Progress) -> Exact<Tested> {
        let odds = Odds::new(self.view, self.slip);
        let mut score = self.score(log, Some(&odds), progress)?;
        let mut gathered = score.gathered.take().expect("there were odds");
        let draws = log.draws() as f64;
        gathered.evidence.expect_rates(&odds.expected(&gathered.occupancy, draws), draws);
        Ok(Tested { score, gathered, groups: odds.groups })
    }

    /// With `odds`, it gathers evidence too.
    fn score(&self, log: &Log, odds: Option<&Odds>, progress: &Progress) -> Exact<Score> {
        // The parts depend on the log alone, so the sums are the same on any number of cores.
        let parts = (log.draws() / 20_000).clamp(1, 32).min(log.runs());
        let part = |part: usize| {
            let runs = part * log.runs() / parts..(part + 1) * log.runs() / parts;
            Pass::new(self, log, odds, &runs).score(runs, progress)
        };
        let scores: Vec<Score> = (0..parts).into_par_iter().map(part).collect::<Exact<_>>()?;
        Ok(scores.into_iter().reduce(Score::joined).expect("a log has a run"))
    }
}

/// A scorer on its way through some runs.
struct Pass<'a> {
    scorer: &'a Scorer<'a>,
    log: &'a Log,
    belief: Belief<'a>,
    setting: u32,
    forecaster: Option<Forecaster<'a>>,
    impossible: Vec<(usize, usize)>,
    impossible_count: usize,
    /// These runs' part of the budget.
    max_steps: f64,
    draws: usize,
    draws_done: usize,
}

impl<'a> Pass<'a> {
    fn new(scorer: &'a Scorer, log: &'a Log, odds: Option<&'a Odds>, runs: &Range<usize>) -> Self {
        let draws: usize = runs.clone().map(|run| log.run_length(run)).sum();
        let all_draws = log.draws();
        let steps_a_draw =
            scorer.view.chain.budget.steps() as f64 / all_draws as f64 + STEPS_A_DRAW;
        Self {
            scorer,
            log,
            belief: Belief::new(scorer.view.graph()),
            setting: 0,
            forecaster: odds.map(|odds| Forecaster::new(odds, log, all_draws)),
            impossible: Vec::new(),
            impossible_count: 0,
            max_steps: steps_a_draw * draws as f64,
            draws,
            draws_done: 0,
        }
    }

    fn score(mut self, runs: Range<usize>, progress: &Progress) -> Exact<Score> {
        let mut by_run = Vec::new();
        let mut labels = Vec::new();
        for run in runs {
            self.log.labels(run, &self.scorer.view.outcomes.of_entry, &mut labels);
            by_run.push(self.log_likelihood(run, &labels, progress)?);
        }
        Ok(Score {
            by_run,
            impossible: self.impossible,
            impossible_count: self.impossible_count,
            gathered: self.forecaster.map(Forecaster::finish),
        })
    }

    fn log_likelihood(&mut self, run: usize, labels: &[u32], progress: &Progress) -> Exact<f64> {
        self.pick_up(&self.scorer.start.states);
        if let Some(forecaster) = &mut self.forecaster {
            forecaster.watcher.begin_run();
        }
        // Logarithms are slow, so chances are multiplied until they get small.
        let mut log_likelihood = 0.0;
        let mut product = 1.0;
        let mut end = 0;
        for (setting, length) in self.log.stretches(run) {
            self.switch_to(setting);
            end += length;
            for place in end - length..end {
                product *= match self.take(&labels[..=place]) {
                    Some(chance) => chance,
                    None => self.note_impossible(run, place)?,
                };
                if product < 1e-25 {
                    log_likelihood += std::mem::replace(&mut product, 1.0).ln();
                }
                if (place + 1) % REPORTED == 0 || place + 1 == labels.len() {
                    progress.advance((place % REPORTED + 1) as u64).map_err(|_| TooBig)?;
                }
                self.check_pace()?;
            }
        }
        if let Some(forecaster) = &mut self.forecaster {
            forecaster.sorter.end_run(run);
        }
        Ok(log_likelihood + f64::ln(product))
    }

    /// With slips no draw narrows the states down for good, so the pace so far shows what is to come.
    #[inline]
    fn check_pace(&mut self) -> Exact<()> {
        self.draws_done += 1;
        let has_pace = self.scorer.slip > 0.0 && self.draws_done >= PACE_DRAWS;
        let share = if has_pace {
            (PACE_SLACK * self.draws_done as f64 / self.draws as f64).min(1.0)
        } else {
            1.0
        };
        if self.belief.work as f64 > share * self.max_steps { Err(TooBig) } else { Ok(()) }
    }

    fn pick_up(&mut self, states: &[(u32, f64)]) {
        self.belief.set(states);
        if self.setting > 0 {
            self.belief.move_to_copy(self.setting, self.scorer.view.states());
        }
    }

    fn switch_to(&mut self, setting: u32) {
        if setting != self.setting {
            self.setting = setting;
            self.belief.move_to_copy(setting, self.scorer.view.states());
            if let Some(forecaster) = &mut self.forecaster {
                forecaster.sorter.switch_to(setting as usize);
            }
        }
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
            self.belief.observe_roughly(
                label,
                slip,
                self.scorer.view.outcomes.guesses[label as usize],
            )
        } else {
            self.belief.observe(label)
        }
    }

    /// Returns the chance that the draw is charged at.
    #[cold]
    fn note_impossible(&mut self, run: usize, place: usize) -> Exact<f64> {
        if self.scorer.view.chain.cut && place >= SHORTEST_CUT {
            // The draw may only be beyond the tail that was cut off.
            return Err(TooBig);
        }
        if self.impossible.len() < MAX_LISTED {
            self.impossible.push((run, place));
        }
        self.impossible_count += 1;
        self.pick_up(&self.scorer.anywhere.states);
        Ok((-PENALTY).exp())
    }
}
