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
/// The work allowed on any log, and for each draw of it.
const MAX_WORK: (usize, usize) = (400_000_000, 400);
/// What an impossible draw costs, in nats, so that a search can find its way out of them.
const PENALTY: f64 = 40.0;
/// A cut chain is whole for at least this many draws.
const SHORTEST_CUT: usize = 12_000;

/// Runs one chain along logs.
pub struct Scorer {
    chain: Arc<Chain>,
    /// The mark of each of the log's values.
    labels: Vec<u32>,
    /// For each mark, the chance that a draw written at random has it.
    guesses: Vec<f64>,
    /// The class that has mark 1, if only one is followed.
    only: Option<usize>,
    groups: Groups,
    start: Vec<(u32, f64)>,
    /// Where the thread is picked up after an impossible draw.
    anywhere: Vec<(u32, f64)>,
    slips: f64,
}

/// The marks as the tests of order see them.
#[derive(Clone)]
pub struct Groups {
    of_mark: Vec<u8>,
    /// The mark that each stands for, or `None` for all the others.
    pub marks: Vec<Option<u32>>,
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
        let each = 1.0 / classes.len() as f64;
        let (labels, guesses) = match only {
            Some(only) => (
                classes.of_value.iter().map(|&c| u32::from(c as usize == only)).collect(),
                vec![1.0 - each, each],
            ),
            None => (classes.of_value.clone(), vec![each; classes.len()]),
        };
        let mut marks: Vec<Option<u32>> = (0..guesses.len() as u32).map(Some).collect();
        if marks.len() > MAX_GROUPS {
            marks = classes
                .commonest()
                .into_iter()
                .take(POOLED_GROUPS - 1)
                .map(|c| Some(c as u32))
                .chain([None])
                .collect();
        }
        let mut of_mark = vec![marks.len() as u8 - 1; guesses.len()];
        marks.iter().flatten().zip(0..).for_each(|(&mark, group)| of_mark[mark as usize] = group);
        let later = anywhere
            .iter()
            .filter(|_| fresh < 1.0)
            .map(|&(state, share)| (state, share * (1.0 - fresh)));
        let start = later.chain((fresh > 0.0).then_some((0, fresh))).collect();
        Ok(Self {
            chain,
            labels,
            guesses,
            only,
            groups: Groups { of_mark, marks },
            start,
            anywhere,
            slips,
        })
    }

    /// Scores every run. The evidence for the tests is gathered only if `testing`.
    pub fn run(&self, log: &Log, testing: bool, progress: &Progress) -> Exact<Score> {
        let mut odds =
            vec![0.0; if testing { self.chain.graph.len() * self.groups.marks.len() } else { 0 }];
        for (state, edge) in self.chain.graph.edges().filter(|_| testing) {
            odds[state as usize * self.groups.marks.len()
                + usize::from(self.groups.of_mark[edge.mark as usize])] += edge.chance;
        }
        // The parts depend on the log alone, so the sums are the same on any number of cores.
        let parts = (log.draws() / 20_000).clamp(1, 32).min(log.runs());
        let part = |part: usize| {
            self.run_part(
                log,
                part * log.runs() / parts..(part + 1) * log.runs() / parts,
                &odds,
                progress,
            )
        };
        let mut scores =
            (0..parts).into_par_iter().map(part).collect::<Exact<Vec<_>>>()?.into_iter();
        let (mut all, mut occupancy) = scores.next().expect("a log has a run");
        for (score, more) in scores {
            all.by_run.extend(score.by_run);
            all.impossible_count += score.impossible_count;
            all.impossible.extend(score.impossible);
            all.evidence.iter_mut().zip(score.evidence).for_each(|(all, more)| all.add(&more));
            occupancy.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        if let Some(evidence) = &mut all.evidence {
            let (mistyped, draws) = (self.slips / 2.0, log.draws() as f64);
            let mut expected: Vec<f64> =
                self.guesses.iter().map(|guess| draws * mistyped * guess).collect();
            for (state, edge) in self.chain.graph.edges() {
                expected[edge.mark as usize] +=
                    (1.0 - mistyped) * occupancy[state as usize] * edge.chance;
            }
            evidence.expect_rates(&expected, draws);
        }
        Ok(all)
    }

    /// Also returns the time spent in each state.
    fn run_part(
        &self,
        log: &Log,
        runs: Range<usize>,
        odds: &[f64],
        progress: &Progress,
    ) -> Exact<(Score, Vec<f64>)> {
        let (graph, size, mistyped) =
            (&self.chain.graph, self.groups.marks.len(), self.slips / 2.0);
        let mut watcher =
            (!odds.is_empty()).then(|| Watcher::new(size, self.guesses.len(), log.draws()));
        let (mut belief, mut occupancy) = (Belief::new(graph), vec![0.0; odds.len() / size]);
        let (mut marks, mut chances, mut guesses) = (Vec::new(), vec![0.0; size], vec![0.0; size]);
        self.groups
            .of_mark
            .iter()
            .zip(&self.guesses)
            .for_each(|(&group, guess)| guesses[usize::from(group)] += mistyped * guess);
        let (mut by_run, mut impossible, mut impossible_count) = (Vec::new(), Vec::new(), 0);
        let draws: usize = runs.clone().map(|run| log.run_length(run)).sum();
        let allowed =
            ((MAX_WORK.0 as f64 / log.draws() as f64 + MAX_WORK.1 as f64) * draws as f64) as usize;
        for run in runs {
            log.labels(run, &self.labels, &mut marks);
            belief.set(&self.start);
            let (mut log_likelihood, mut likelihood) = (0.0, 1.0);
            watcher.iter_mut().for_each(Watcher::begin_run);
            for (place, &mark) in marks.iter().enumerate() {
                if self.slips > 0.0 {
                    belief.allow_missed(self.slips / 2.0);
                }
                if let Some(watcher) = &mut watcher {
                    chances.copy_from_slice(&guesses);
                    for &(state, weight) in &belief.live {
                        occupancy[state as usize] += weight;
                        let row = &odds[state as usize * size..][..size];
                        chances
                            .iter_mut()
                            .zip(row)
                            .for_each(|(chance, odds)| *chance += (1.0 - mistyped) * weight * odds);
                    }
                    let chance_of = |mark: u32| match size == self.guesses.len() {
                        true => chances[mark as usize],
                        false => {
                            (1.0 - mistyped) * belief.chance(mark)
                                + mistyped * self.guesses[mark as usize]
                        }
                    };
                    watcher.watch(
                        &marks[..=place],
                        self.groups.of_mark[mark as usize].into(),
                        &chances,
                        chance_of,
                    );
                }
                let chance = match self.slips {
                    0.0 => belief.observe(mark),
                    _ => belief.observe_roughly(mark, mistyped, self.guesses[mark as usize]),
                };
                if chance.is_none() && self.chain.cut && place >= SHORTEST_CUT {
                    // The draw may only be beyond the tail that was cut off.
                    return Err(TooBig);
                }
                likelihood *= chance.unwrap_or_else(|| {
                    impossible
                        .extend((impossible.len() < super::MAX_LISTED).then_some((run, place)));
                    impossible_count += 1;
                    belief.set(&self.anywhere);
                    (-PENALTY).exp()
                });
                if likelihood < 1e-25 {
                    log_likelihood += std::mem::replace(&mut likelihood, 1.0).ln();
                }
                if place % 4096 == 4095 || place + 1 == marks.len() {
                    progress.advance(place as u64 % 4096 + 1).map_err(|_| TooBig)?;
                }
                (belief.work <= allowed).then_some(()).ok_or(TooBig)?;
            }
            by_run.push(log_likelihood + f64::ln(likelihood));
        }
        let (evidence, groups) = (watcher.map(Watcher::finish), self.groups.clone());

        Ok((
            Score { by_run, impossible, impossible_count, evidence, only: self.only, groups },
            occupancy,
        ))
    }
}
