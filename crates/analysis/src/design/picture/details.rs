use super::{Figure, Painter};
use crate::solver::chain::{Exact, TooBig};
use crate::solver::sampled::Probe;
use crate::{Answer, Model};
use fairdraw_spec::question::{Comparison, Quantity, Question, Set, Statistic, TIE};
use serde::Serialize;

/// The drought tail is shown at these multiples of the mean.
const TAIL_MULTIPLES: [f64; 3] = [2.0, 3.0, 5.0];
const CURVE_POINTS: f64 = 120.0;

/// One item or set, in detail.
#[derive(Clone, Debug, Serialize)]
pub struct Detail {
    pub item: String,
    pub rate: Figure,
    pub drought: Drought,
    pub streak: Streak,
    /// For the first one, from the start or the saved state.
    pub wait: Wait,
    /// The chance that it stops coming for ever, if it can.
    pub stops: Option<f64>,
    pub curves: Option<Curves>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Drought {
    pub mean: Figure,
    pub sd: Figure,
    pub median: Figure,
    pub p90: Figure,
    pub p99: Figure,
    pub max: Figure,
    pub tail: Vec<Tail>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tail {
    pub over: f64,
    pub chance: Figure,
    /// The same chance for independent draws at the same rate.
    pub independent: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Streak {
    pub mean: Figure,
    /// The chances of at least 2, 3 and 4 in a row.
    pub at_least: [Figure; 3],
    pub max: Figure,
}

#[derive(Clone, Debug, Serialize)]
pub struct Wait {
    pub mean: Answer,
    pub median: Answer,
    pub p99: Answer,
    pub max: Answer,
}

/// Points for charts.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Curves {
    /// The chance of a drought over k.
    pub drought_tail: Vec<[f64; 2]>,
    /// The chance of a streak of k or more.
    pub streak_tail: Vec<[f64; 2]>,
    /// The chance that the first has come by draw n.
    pub by_draw: Vec<[f64; 2]>,
    /// The chance that it comes on draw n, if it has not yet.
    pub on_draw: Vec<[f64; 2]>,
}

impl Painter<'_> {
    pub(super) fn details(&self, curves: bool) -> Vec<Detail> {
        (0..self.layout.focus.len()).map(|place| self.detail(place, curves)).collect()
    }

    fn detail(&self, place: usize, curves: bool) -> Detail {
        let (set, rate) = (&self.layout.focus[place], self.figure(&Probe::Rate(place)));
        let drought = |statistic| self.figure(&Probe::Drought(place, statistic));
        let streak = |statistic| self.figure(&Probe::Streak(place, statistic));
        let wait = |statistic| {
            let quantity = Quantity::Wait(set.clone(), 1);
            let question = Question::Of(statistic, quantity.clone());
            let can_simulate = !self.simulating && rate.value().is_some_and(|rate| rate > 1e-4);
            let otherwise = |TooBig| {
                if can_simulate {
                    self.model.rough_estimate(statistic, &quantity)
                } else {
                    Answer::UNKNOWN
                }
            };
            self.solve(&question).map_or_else(otherwise, Answer::exact)
        };
        let mean = drought(Statistic::Mean);
        let typical = mean.value().filter(|mean| mean.is_finite()).zip(rate.value());
        let tail = |(mean, rate): (f64, f64)| {
            let mut last = 0.0;
            TAIL_MULTIPLES.map(|multiple| {
                last = (mean * multiple).round().max(last + 1.0);
                let chance = drought(Statistic::Chance(Comparison::More, last));
                // The mean keeps the digits that a rate near 1 has lost, where the two agree.
                let agrees = (rate * (mean + 1.0) - 1.0).abs() < TIE;
                let miss = if agrees && rate > 0.5 { (mean * rate).ln() } else { (-rate).ln_1p() };
                Tail { over: last, chance, independent: (miss * (last + 1.0)).exp() }
            })
        };
        let drought = Drought {
            mean,
            sd: drought(Statistic::Sd),
            median: drought(Statistic::Quantile(0.5, 0.5)),
            p90: drought(Statistic::Quantile(0.9, 0.1)),
            p99: drought(Statistic::Quantile(0.99, 0.01)),
            max: drought(Statistic::Max),
            tail: typical.into_iter().flat_map(tail).collect(),
        };
        let wait = Wait {
            mean: wait(Statistic::Mean),
            median: wait(Statistic::Quantile(0.5, 0.5)),
            p99: wait(Statistic::Quantile(0.99, 0.01)),
            max: wait(Statistic::Max),
        };
        let at_least =
            [2.0, 3.0, 4.0].map(|length| streak(Statistic::Chance(Comparison::AtLeast, length)));
        let streak =
            Streak { mean: streak(Statistic::Mean), at_least, max: streak(Statistic::Max) };
        let unbounded = drought.max.answer.value == Some(f64::INFINITY) && self.allowance.is_left();
        Detail {
            item: self.label(place),
            stops: unbounded
                .then(|| self.model.stops(set).ok())
                .flatten()
                .filter(|&chance| chance > 0.0),
            curves: curves.then(|| self.curves(place, &drought, &wait)),
            rate,
            drought,
            streak,
            wait,
        }
    }

    fn curves(&self, place: usize, drought: &Drought, wait: &Wait) -> Curves {
        let set = || self.layout.focus[place].clone();
        // From `first` to the worst case, or else to well past the 99th percentile.
        let range = |first: i64, p99: Option<f64>, max: Option<f64>, stretch: f64| -> Vec<i64> {
            let end = p99
                .filter(|p| p.is_finite())
                .map_or(0.0, |p| (stretch * p + 2.0).min(max.unwrap_or(f64::INFINITY)));
            (first..=end as i64).step_by((end / CURVE_POINTS).ceil().max(1.0) as usize).collect()
        };
        let splits = |quantity: Quantity, values: &[i64]| {
            self.solve(&Question::Of(Statistic::Chance(Comparison::More, 0.0), quantity.clone()))?;
            let splits = self.model.distribution(&quantity)?.splits(values)?;
            Ok::<Vec<_>, TooBig>(values.iter().map(|&value| value as f64).zip(splits).collect())
        };
        let counted = |values: &[i64], probe: &dyn Fn(f64) -> Probe| -> Vec<[f64; 2]> {
            values
                .iter()
                .filter_map(|&k| Some([k as f64, self.figure(&probe(k as f64)).value()?]))
                .collect()
        };
        let lengths = range(0, drought.p99.value(), drought.max.answer.value, 1.8);
        let streaks: Vec<i64> = (1..=8).collect();
        let waits =
            splits(Quantity::Wait(set(), 1), &range(1, wait.p99.value, wait.max.value, 1.2))
                .unwrap_or_default();
        Curves {
            drought_tail: match splits(Quantity::Drought(set()), &lengths) {
                Ok(splits) => splits.iter().map(|(k, split)| [*k, split.above]).collect(),
                Err(TooBig) => counted(&lengths, &|k| {
                    Probe::Drought(place, Statistic::Chance(Comparison::More, k))
                }),
            },
            streak_tail: counted(&streaks, &|k| {
                Probe::Streak(place, Statistic::Chance(Comparison::AtLeast, k))
            }),
            by_draw: waits.iter().map(|(n, split)| [*n, split.below + split.at]).collect(),
            on_draw: waits
                .iter()
                .map(|(n, s)| [*n, s.at / (s.at + s.above)])
                .filter(|[_, p]| p.is_finite())
                .collect(),
        }
    }
}

impl Model {
    /// The chance of ending up where `set` no longer comes.
    fn stops(&self, set: &Set) -> Exact<f64> {
        let chain = self.chain(&self.bits(&[set]))?;
        let is_barren =
            |states: &[u32]| states.iter().flat_map(|&s| chain.graph.row(s)).all(|e| e.mark == 0);
        Ok(chain
            .long_run()?
            .classes
            .iter()
            .filter(|(states, _)| is_barren(states))
            .map(|(_, chance)| chance)
            .sum())
    }
}
