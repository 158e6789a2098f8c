//! Draws from a rule too big to follow are compared with simulated ones, by counts and by order.

use super::classes::{ChainKey, Classes, Sees};
use super::evidence::{LAGS, bucket, bucket_start};
use super::findings::Findings;
use super::rank::{beside, rank, warm_up};
use super::{Drawn, Event, Finding, Test};
use crate::Error;
use crate::audit::log::Log;
use crate::solver::sampled::play_warm_up;
use crate::solver::source::Sampler;
use fairdraw::dice::Played;
use fairdraw::{Dice, Seed};
use rayon::prelude::*;
use std::sync::Arc;

const LOGS: u64 = 399;
const MAX_DRAWS: usize = 100_000;
/// The likeliest classes are told apart, and the rest are one more group.
const GROUPS: usize = 12;
const DROUGHTS: usize = 40;
const BLOCKS: [usize; 3] = [16, 64, 256];
/// The draws between two runs, at least.
const BREAK: usize = 100;

/// Slips are given in so many parts, so that they can be compared and hashed.
const SLIP_PARTS: u64 = 1_000_000_000;

/// All that the simulated logs depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Design {
    key: ChainKey,
    run_lengths: Vec<usize>,
    fresh: bool,
    slips: u64,
}

/// The counts by which logs are compared: groups, pairs, droughts, and the unevenness of blocks.
#[derive(Clone)]
struct Features<'a> {
    group_of: &'a [usize],
    size: usize,
    counts: Vec<f64>,
}

impl<'a> Features<'a> {
    fn new(group_of: &'a [usize], size: usize) -> Self {
        Self { group_of, size, counts: vec![0.0; size + size * size + DROUGHTS + BLOCKS.len()] }
    }

    fn add_run(&mut self, classes: &[u32]) {
        let (singles, rest) = self.counts.split_at_mut(self.size);
        let (pairs, rest) = rest.split_at_mut(self.size * self.size);
        let (droughts, blocks) = rest.split_at_mut(DROUGHTS);
        let group = |&class: &u32| self.group_of[class as usize];
        let mut last = foldhash::HashMap::default();
        for (place, class) in classes.iter().enumerate() {
            singles[group(class)] += 1.0;
            if let Some(before) = last.insert(class, place) {
                droughts[bucket((place - before - 1) as u32).min(DROUGHTS - 1)] += 1.0;
            }
        }
        for pair in classes.windows(2) {
            pairs[group(&pair[0]) * self.size + group(&pair[1])] += 1.0;
        }
        for (sum, length) in blocks.iter_mut().zip(BLOCKS) {
            for block in classes.chunks_exact(length) {
                let mut counts = [0.0; GROUPS + 1];
                for class in block.iter() {
                    counts[group(class)] += 1.0;
                }
                *sum += counts.iter().map(|count| count * (count - 1.0) / 2.0).sum::<f64>();
            }
        }
    }
}

fn event(feature: usize, names: &[Drawn]) -> Event {
    let size = names.len();
    match (feature.checked_sub(size), feature.checked_sub(size + size * size)) {
        (None, _) => Event::Draw { item: names[feature].clone(), after: Vec::new() },
        (Some(pair), None) => Event::Draw {
            item: names[pair % size].clone(),
            after: vec![names[pair / size].clone()],
        },
        (_, Some(length @ ..16)) => Event::Drought { length },
        (_, Some(bucket @ ..DROUGHTS)) => Event::DroughtFrom { length: bucket_start(bucket) },
        (_, Some(block)) => Event::PairInBlock { size: BLOCKS[block - DROUGHTS] },
    }
}

/// Makes logs like the real one.
struct Imitator<'a> {
    classes: &'a Classes<'a>,
    sampler: Sampler<'a>,
    design: &'a Design,
    warm_up: usize,
    /// The features of a log with no draws.
    blank: &'a Features<'a>,
}

impl Imitator<'_> {
    fn features(&self, number: u64) -> Vec<f64> {
        let seed = Seed::from(0).stream("audit").numbered(number);
        let mut game = self.sampler.game(seed);
        let mut dice = Played::new(seed.stream("slips").generator());
        let mut features = self.blank.clone();
        let mut skipped = [0; 2 * BREAK];
        play_warm_up(&mut *game, self.warm_up, self.classes.model().rolls() as usize, seed);
        for &length in &self.design.run_lengths {
            game.fill(&mut skipped[..BREAK + dice.index(BREAK)]);
            if self.design.fresh {
                game.restart();
            }
            let spare = if self.design.slips > 0 { length / 2 + 16 } else { 0 };
            let mut labels = vec![0; length + spare];
            game.fill(&mut labels);
            features.add_run(&self.as_written(&labels, length, &mut dice));
        }
        features.counts
    }

    /// The first `length` classes that get written down. Half of all slips miss a draw, and half mistype one.
    fn as_written(&self, labels: &[u32], length: usize, dice: &mut impl Dice) -> Vec<u32> {
        let slips = self.design.slips;
        let mut slip = || slips > 0 && dice.chance(slips, 2 * SLIP_PARTS);
        let mut typed = Vec::new();
        for label in labels {
            if !slip() {
                typed.push(if slip() { None } else { Some(label - 1) });
            }
        }
        let mut any_class = || dice.index(self.classes.len()) as u32;
        typed.into_iter().take(length).map(|class| class.unwrap_or_else(&mut any_class)).collect()
    }
}

/// The names of the groups, and each class's group.
fn groups(classes: &Classes) -> (Vec<Drawn>, Vec<usize>) {
    let mut names = Vec::new();
    let mut group_of = vec![GROUPS; classes.len()];
    for class in classes.commonest().into_iter().take(GROUPS) {
        group_of[class] = names.len();
        names.push(Drawn::Item(classes.name(class).into()));
    }
    if classes.len() > GROUPS {
        names.push(Drawn::Rarer);
    }
    (names, group_of)
}

/// Adds as much of the log as is compared, from runs all through it, and returns their lengths.
fn add_log(features: &mut Features, classes: &Classes, log: &Log) -> Vec<usize> {
    let stride = log.runs().div_ceil(MAX_DRAWS / BREAK);
    let runs = (0..log.runs()).step_by(stride);
    let draws_in_all: usize = runs.clone().map(|run| log.run_length(run)).sum();
    let share = (MAX_DRAWS as f64 / draws_in_all as f64).min(1.0);
    let mut lengths = Vec::new();
    let mut draws = Vec::new();
    for run in runs {
        log.labels(run, &classes.of_value, &mut draws);
        draws.truncate((draws.len() as f64 * share).ceil() as usize);
        features.add_run(&draws);
        lengths.push(draws.len());
    }
    lengths
}

pub fn findings(classes: &Classes, fresh: bool, slips: f64) -> Result<Findings, Error> {
    let model = classes.model();
    let log = classes.log;
    let warm_up = warm_up(classes, model, fresh)?;
    let (names, group_of) = groups(classes);
    let blank = &Features::new(&group_of, names.len());
    let mut own = blank.clone();
    let run_lengths = add_log(&mut own, classes, log);
    let trials = run_lengths.iter().sum::<usize>() as f64;
    let slips = (slips * SLIP_PARTS as f64) as u64;
    let design =
        &Design { key: classes.key(classes.labelling(), Sees::Classes), run_lengths, fresh, slips };
    let others = classes.caches().references.get(design.clone(), || {
        let imitator =
            Imitator { classes, sampler: classes.sampler(model), design, warm_up, blank };
        Arc::new((0..LOGS).into_par_iter().map(|number| imitator.features(number)).collect())
    });

    let (p_value, furthest) = rank(&own.counts, &others);
    let row = |feature| beside(&own.counts, &others, feature, trials, event(feature, &names));
    let strongest = Finding::SimulatedCount { count: row(furthest), logs: LOGS };
    let first_pair = names.len();
    let first_drought = names.len() * (names.len() + 1);
    Ok(Findings {
        tests: vec![Test::new("simulated logs", p_value, strongest)],
        rates: (0..first_pair).map(row).collect(),
        pairs: (first_pair..first_drought).map(row).collect(),
        repeats: (first_drought..first_drought + LAGS).map(row).collect(),
        waits: Vec::new(),
    })
}
