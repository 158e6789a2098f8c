//! For rules too big to follow: where does the log rank among logs that the rule really made?
//!
//! If the rule made it too, every rank is equally likely, so the false-alarm rate is exact.

use super::classes::Classes;
use super::evidence::{bucket, bucket_start};
use super::findings::Findings;
use super::{Event, Finding, Observed, Subject, Test};
use crate::Error;
use crate::audit::log::Log;
use crate::solver::model::View;
use crate::solver::sampled::play_warm_up;
use fairdraw::dice::Played;
use fairdraw::{Dice, Seed};
use rayon::prelude::*;

pub const LOGS: u64 = 399;
pub const MAX_DRAWS: usize = 100_000;
/// The likeliest classes are told apart, and the rest are one more group.
const GROUPS: usize = 12;
const DROUGHTS: usize = 40;
const BLOCKS: [usize; 3] = [16, 64, 256];
/// Each simulated log has a warm-up of its own.
const MAX_WARM_UP: usize = 400_000;
/// The draws between two runs, at least.
const BREAK: usize = 100;

/// All that the simulated logs depend on: the classes, the runs' lengths, `fresh` and the slips.
pub type Design = (View, Vec<usize>, bool, u64);

/// The counts by which logs are compared: groups, pairs, droughts, and the unevenness of blocks.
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
        classes
            .windows(2)
            .for_each(|pair| pairs[group(&pair[0]) * self.size + group(&pair[1])] += 1.0);
        for (sum, length) in blocks.iter_mut().zip(BLOCKS) {
            for block in classes.chunks_exact(length) {
                let mut counts = [0.0; GROUPS + 1];
                block.iter().for_each(|class| counts[group(class)] += 1.0);
                *sum += counts.iter().map(|count| count * (count - 1.0) / 2.0).sum::<f64>();
            }
        }
    }
}

fn event(feature: usize, names: &[Subject]) -> Event {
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

fn simulate(
    classes: &Classes,
    (_, lengths, fresh, slips): &Design,
    warm_up: usize,
    group_of: &[usize],
    size: usize,
) -> Vec<Vec<f64>> {
    let sampler = classes.sampler();
    let one_log = |number: u64| {
        let seed = Seed::from(0).stream("audit").numbered(number);
        let (mut game, mut dice) =
            (sampler.game(seed), Played::new(seed.stream("slips").generator()));
        let (mut features, mut marks) = (Features::new(group_of, size), vec![0; 2 * BREAK]);
        play_warm_up(&mut *game, warm_up, classes.model.rolls() as usize, seed);
        for &length in lengths {
            game.fill(&mut marks[..BREAK + dice.index(BREAK)]);
            if *fresh {
                game.restart();
            }
            let mut run = vec![0; length + if *slips > 0 { length / 2 + 16 } else { 0 }];
            game.fill(&mut run);
            let mut slip = || *slips > 0 && dice.chance(*slips, 2_000_000_000);
            let mut typed: Vec<Option<u32>> = Vec::new();
            for mark in &run {
                if !slip() {
                    typed.push((!slip()).then_some(mark - 1));
                }
            }
            let run: Vec<u32> = typed
                .iter()
                .take(length)
                .map(|class| class.unwrap_or_else(|| dice.index(group_of.len()) as u32))
                .collect();
            features.add_run(&run);
        }
        features.counts
    };
    (0..LOGS).into_par_iter().map(one_log).collect()
}

pub fn findings(classes: &Classes, log: &Log, fresh: bool, slips: f64) -> Result<Findings, Error> {
    let warm_up = if fresh { Some(0) } else { classes.model.warm_up(&classes.view()) };
    let Some(warm_up) = warm_up.filter(|&rolls| rolls <= MAX_WARM_UP) else {
        return Err(Error::new(
            "this spec is too big to follow, and takes too long to reach its long run for simulated \
             logs to stand in; it can be audited only with runs that are said to be fresh",
        ));
    };
    let told_apart: Vec<usize> = classes.commonest().into_iter().take(GROUPS).collect();
    let mut names: Vec<Subject> =
        told_apart.iter().map(|&class| Subject::Item(classes.name(class).into())).collect();
    names.extend((classes.len() > GROUPS).then_some(Subject::Rarer));
    let mut group_of = vec![GROUPS; classes.len()];
    told_apart.iter().enumerate().for_each(|(group, &class)| group_of[class] = group);

    let (mut features, mut lengths, mut run) =
        (Features::new(&group_of, names.len()), Vec::new(), Vec::new());
    let mut left = MAX_DRAWS;
    while left > 0 && lengths.len() < log.runs().min(MAX_DRAWS / BREAK) {
        log.labels(lengths.len(), &classes.of_value, &mut run);
        run.truncate(left);
        features.add_run(&run);
        lengths.push(run.len());
        left -= run.len();
    }
    let design = (classes.view(), lengths, fresh, (slips * 1e9) as u64);
    let others =
        classes.model.attachment::<super::Caches>().references.get(design.clone(), || {
            simulate(classes, &design, warm_up, &group_of, names.len()).into()
        });

    // Square roots even out the noise of small and large counts. The log takes part in the mean and
    // spread, so that it is treated just as the others are.
    let logs = || std::iter::once(&features.counts).chain(others.iter());
    let spread = |values: Vec<f64>| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (
            mean,
            (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64)
                .sqrt(),
        )
    };
    let scales: Vec<_> = (0..features.counts.len())
        .map(|n| spread(logs().map(|log| log[n].sqrt()).collect()))
        .collect();
    let scores = |log: &Vec<f64>| -> Vec<f64> {
        log.iter()
            .zip(&scales)
            .map(|(count, (mean, sd))| ((count.sqrt() - mean) / (sd + 0.2)).powi(2))
            .collect()
    };
    let statistics: Vec<[f64; 2]> = logs()
        .map(scores)
        .map(|s| [s.iter().copied().fold(0.0, f64::max), s.iter().sum()])
        .collect();
    let rank = |which: usize| {
        statistics.iter().filter(|other| other[which] >= statistics[0][which]).count()
    };

    let row = |feature: usize| {
        let (expected, sd) = spread(others.iter().map(|log| log[feature]).collect());
        Observed {
            label: String::new(),
            event: event(feature, &names),
            trials: (MAX_DRAWS - left) as f64,
            observed: features.counts[feature],
            expected,
            sd,
        }
    };
    let own = scores(&features.counts);
    let furthest = row((0..own.len()).max_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap_or(0));
    let strongest = Finding::SimulatedCount(furthest);
    let p_value = (2.0 * rank(0).min(rank(1)) as f64 / statistics.len() as f64).min(1.0);
    let (size, droughts) = (names.len(), names.len() * (names.len() + 1));
    Ok(Findings {
        tests: vec![Test { name: "simulated logs", p_value, finding: String::new(), strongest }],
        rates: (0..size).map(row).collect(),
        pairs: (size..droughts).map(row).collect(),
        repeats: (droughts..droughts + 8).map(row).collect(),
        waits: Vec::new(),
    })
}
