//! Amounts that are too big to work out are compared with simulated ones.

use super::classes::{ChainKey, Classes};
use super::findings::Findings;
use super::rank::{beside, rank, warm_up};
use super::tallies::Tallies;
use super::{Finding, Test};
use crate::Error;
use crate::audit::log::Form;
use crate::solver::sampled::play_warm_up;
use crate::solver::source::{Game, Sampler};
use fairdraw::Seed;
use rayon::prelude::*;
use std::sync::Arc;

/// Enough that a quarter of the false alarms still lets a log fail.
const LOGS: u64 = 999;
/// The rolls in one simulated log, and as many again for its warm-ups.
const MAX_ROLLS: usize = 60_000;
/// Runs are left out rather than cut shorter than this.
const SHORTEST: usize = 1000;

/// All that the simulated logs depend on.
#[derive(PartialEq, Eq, Hash)]
pub struct Design {
    key: ChainKey,
    followed: Vec<usize>,
    warm_up: usize,
    /// Of each stretch: its setting, its length, and which classes it speaks of.
    stretches: Vec<(usize, usize, Vec<bool>)>,
}

/// A run, as it is simulated.
struct Stretch {
    setting: usize,
    /// Its length in the log, and here. What it has is scaled down to suit, which makes it look
    /// less far out than it is.
    tries: usize,
    length: usize,
    /// The amount of each class that is followed, unless the run is silent on it.
    amounts: Vec<Option<f64>>,
}

/// By run, the amount of each of the `followed` classes.
fn amounts(
    tallies: &Tallies,
    classes: &Classes,
    followed: &[usize],
    runs: &[usize],
) -> Vec<Vec<Option<f64>>> {
    let log = classes.log;
    if log.form == Form::Tallies {
        let listed = tallies.amounts();
        let amount = |run: usize, class: usize| {
            let place = listed[class].binary_search_by_key(&run, |&(run, _)| run).ok()?;
            Some(listed[class][place].1 as f64)
        };
        return runs
            .iter()
            .map(|&run| followed.iter().map(|&class| amount(run, class)).collect())
            .collect();
    }
    let hauls = Vec::from_iter(classes.hauls());
    let places = Vec::from_iter(0..hauls.len() as u32);
    let mut entries = Vec::new();
    let of_run = |&run: &usize| {
        log.labels(run, &places, &mut entries);
        let mut totals = vec![0.0; classes.len()];
        for &(class, amount) in entries.iter().flat_map(|&haul| &hauls[haul as usize]) {
            totals[class as usize] += amount as f64;
        }
        followed.iter().map(|&class| Some(totals[class])).collect()
    };
    runs.iter().map(of_run).collect()
}

/// Makes logs like the real one.
struct Imitator<'a> {
    classes: &'a Classes<'a>,
    /// By setting.
    samplers: Vec<Sampler<'a>>,
    stretches: &'a [Stretch],
    /// By label, the place among the classes that are followed.
    places: Vec<Option<usize>>,
    warm_up: usize,
}

impl Imitator<'_> {
    fn totals(&self, number: u64) -> Vec<f64> {
        let mut totals = vec![0.0; self.stretches[0].amounts.len()];
        for (stretch, run) in self.stretches.iter().zip(0..) {
            let seed = Seed::from(number).stream("amounts").numbered(run);
            let mut game = self.samplers[stretch.setting].game(seed);
            if self.warm_up > 0 {
                play_warm_up(&mut *game, self.warm_up, self.classes.model().rolls() as usize, seed);
            }
            self.play(&mut *game, stretch, &mut totals);
        }
        totals
    }

    fn play(&self, game: &mut dyn Game, stretch: &Stretch, totals: &mut [f64]) {
        let counts_things = self.classes.log.counts_things;
        let mut last_held = vec![usize::MAX; totals.len()];
        for unit in 0..stretch.length {
            game.play_unit(&mut |label, amount| {
                let place =
                    self.places[label as usize].filter(|&place| stretch.amounts[place].is_some());
                let Some(place) = place else { return };
                let is_first = std::mem::replace(&mut last_held[place], unit) != unit;
                totals[place] += if counts_things { amount as f64 } else { is_first.into() };
            });
        }
    }
}

/// Tests the totals of the `followed` classes. Also returns the draws that this rests on.
pub fn findings(
    classes: &Classes,
    followed: &[usize],
    fresh: bool,
) -> Result<(Findings, usize), Error> {
    let log = classes.log;
    let tallies = Tallies::new(classes);
    let models = tallies.models();
    let warm_ups = models.iter().map(|model| warm_up(classes, model, fresh));
    let warm_up = warm_ups.collect::<Result<Vec<_>, _>>()?.into_iter().fold(0, usize::max);
    let rolls = models[0].rolls() as usize;
    let units = (models[0].budget.stretched(MAX_ROLLS) / rolls).max(SHORTEST);
    let cost = (log.draws() / log.runs()).min(SHORTEST).max(warm_up / rolls).max(1);
    let runs = Vec::from_iter((0..log.runs()).step_by(log.runs().div_ceil((units / cost).max(1))));
    let stretch = |(&run, amounts): (&usize, Vec<Option<f64>>)| {
        let tries = log.run_length(run);
        // A fresh run that was cut short would be more of a start than the real one is.
        let longest = if fresh { units } else { (units / runs.len()).max(SHORTEST) };
        let setting = log.tallies.get(run).map_or(0, |tally| tally.setting);
        Stretch { setting, tries, length: tries.min(longest), amounts }
    };
    let stretches =
        Vec::from_iter(runs.iter().zip(amounts(&tallies, classes, followed, &runs)).map(stretch));

    let mut places = vec![None; classes.len() + 1];
    for (place, class) in followed.iter().enumerate() {
        places[class + 1] = Some(place);
    }
    let samplers = models.iter().map(|model| classes.sampler(model)).collect();
    let imitator = Imitator { classes, samplers, stretches: &stretches, places, warm_up };
    let shape = |stretch: &Stretch| {
        (stretch.setting, stretch.length, stretch.amounts.iter().map(Option::is_some).collect())
    };
    let design = Design {
        key: classes.key(classes.labelling(), classes.sees()),
        followed: followed.into(),
        warm_up,
        stretches: stretches.iter().map(shape).collect(),
    };
    let others = classes.caches().totals.get(design, || {
        Arc::new((0..LOGS).into_par_iter().map(|number| imitator.totals(number)).collect())
    });
    let tested = stretches.iter().map(|stretch| stretch.tries).sum();
    Ok((compared(classes, followed, &stretches, &others), tested))
}

fn compared(
    classes: &Classes,
    followed: &[usize],
    stretches: &[Stretch],
    others: &[Vec<f64>],
) -> Findings {
    let sum = |place: usize, term: &dyn Fn(&Stretch, f64) -> f64| -> f64 {
        stretches.iter().filter_map(|stretch| Some(term(stretch, stretch.amounts[place]?))).sum()
    };
    let scaled =
        |stretch: &Stretch, amount: f64| amount * stretch.length as f64 / stretch.tries as f64;
    let own = Vec::from_iter((0..followed.len()).map(|place| sum(place, &scaled)));
    let (p_value, furthest) = rank(&own, others);
    let row = |place: usize| {
        let tries = sum(place, &|stretch, _| stretch.tries as f64);
        let growth = tries / sum(place, &|stretch, _| stretch.length as f64).max(1.0);
        let mut row = beside(&own, others, place, tries, classes.total(followed[place]));
        row.observed = sum(place, &|_, amount| amount);
        row.expected *= growth;
        row.sd *= growth;
        row
    };
    let strongest = Finding::SimulatedCount { count: row(furthest), logs: LOGS };
    let tests = vec![Test::new("simulated amounts", p_value, strongest)];
    Findings { tests, rates: (0..followed.len()).map(row).collect(), ..Findings::default() }
}
