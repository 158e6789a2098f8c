//! The droughts, streaks and first wait of each item in focus.

use super::{Figure, Painter};
use crate::solver::chain::{Exact, TooBig};
use crate::solver::exact::Split;
use crate::solver::sampled::Probe;
use crate::{Answer, Model};
use fairdraw_spec::question::{Quantity, Question, Relation, Set, Statistic, TIE};
use serde::Serialize;

/// The drought tail is shown at these multiples of the mean.
const TAIL_MULTIPLES: [f64; 3] = [2.0, 3.0, 5.0];
const CURVE_POINTS: f64 = 120.0;
const LONGEST_CHARTED_STREAK: i64 = 8;
/// The wait for anything rarer takes too long to simulate in a report.
const RAREST_SIMULATED: f64 = 1e-4;
/// A wait that is never longer than this is told try by try.
const MAX_STEPS: f64 = 4.0;
const P99: Statistic = Statistic::Quantile(0.99, 0.01);

/// One item or set, in detail.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Detail {
    /// Its name.
    pub item: String,
    /// In the long run.
    pub rate: Figure,
    /// The other draws between two of it.
    pub drought: Drought,
    /// Its unbroken runs.
    pub streak: Streak,
    /// For the first one, from the start or the saved state.
    pub wait: Wait,
    /// The chance that it stops coming for ever, if it can.
    pub stops: Option<f64>,
    /// Points for charts, if they were asked for.
    pub curves: Option<Curves>,
}

/// The other draws between two of the same, in the long run.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Drought {
    /// Their mean.
    pub mean: Figure,
    /// Their standard deviation.
    pub sd: Figure,
    /// Half of all droughts are within this.
    pub median: Figure,
    /// Nine in ten are.
    pub p90: Figure,
    /// 99 in 100 are.
    pub p99: Figure,
    /// The longest that is possible.
    pub max: Figure,
    /// The chances of 2, 3 and 5 times the mean.
    pub tail: Vec<Tail>,
}

/// The chance of a long drought.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tail {
    /// The length that it is over.
    pub over: f64,
    /// The share of droughts that are.
    pub chance: Figure,
    /// The same chance for independent draws at the same rate.
    pub independent: f64,
}

/// The length of an unbroken run, in the long run.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Streak {
    /// Its mean.
    pub mean: Figure,
    /// The chances of at least 2, 3 and 4 in a row.
    pub at_least: [Figure; 3],
    /// The longest that is possible.
    pub max: Figure,
}

/// The draws up to and including the first one.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Wait {
    /// Their mean.
    pub mean: Answer,
    /// Half of all players have one by then.
    pub median: Answer,
    /// 99 in 100 do.
    pub p99: Answer,
    /// All do.
    pub max: Answer,
    /// Where all do within a few, the share that have one after each of those.
    #[serde(skip)]
    pub(crate) steps: Vec<f64>,
}

/// Points for charts.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    pub(super) fn details(&self, has_curves: bool) -> Vec<Detail> {
        (0..self.layout.focus.len()).map(|place| self.detail(place, has_curves)).collect()
    }

    fn detail(&self, place: usize, has_curves: bool) -> Detail {
        let set = &self.layout.focus[place];
        let rate = self.figure(&Probe::Rate(place));
        let drought = self.drought(place, rate);
        let wait = self.wait(set, rate);
        let streak = self.streak(place);
        let may_stop = drought.max.answer.value == Some(f64::INFINITY) && self.allowance.is_left();
        let stops = if may_stop { self.model.stops(set).ok() } else { None };
        Detail {
            item: self.name(place),
            stops: stops.filter(|&chance| chance > 0.0),
            curves: has_curves.then(|| self.curves(place, &drought, &wait)),
            rate,
            drought,
            streak,
            wait,
        }
    }

    fn drought(&self, place: usize, rate: Figure) -> Drought {
        let figure = |statistic| self.figure(&Probe::Drought(place, statistic));
        let mean = figure(Statistic::Mean);
        Drought {
            mean,
            sd: figure(Statistic::Sd),
            median: figure(Statistic::MEDIAN),
            p90: figure(Statistic::Quantile(0.9, 0.1)),
            p99: figure(P99),
            max: figure(Statistic::Max),
            tail: match (mean.value(), rate.value()) {
                (Some(mean), Some(rate)) if mean.is_finite() => self.tail(place, mean, rate),
                _ => Vec::new(),
            },
        }
    }

    fn tail(&self, place: usize, mean: f64, rate: f64) -> Vec<Tail> {
        // The mean keeps the digits that a rate near 1 has lost, where the two agree.
        let agrees = (rate * (mean + 1.0) - 1.0).abs() < TIE;
        let log_miss = if agrees && rate > 0.5 { (mean * rate).ln() } else { (-rate).ln_1p() };
        let mut tail = Vec::new();
        let mut over = 0.0;
        for multiple in TAIL_MULTIPLES {
            over = (mean * multiple).round().max(over + 1.0);
            let longer = Statistic::Chance(Relation::More, over);
            let chance = self.figure(&Probe::Drought(place, longer));
            tail.push(Tail { over, chance, independent: (log_miss * (over + 1.0)).exp() });
        }
        tail
    }

    fn streak(&self, place: usize) -> Streak {
        let figure = |statistic| self.figure(&Probe::Streak(place, statistic));
        let at_least =
            [2.0, 3.0, 4.0].map(|length| figure(Statistic::Chance(Relation::AtLeast, length)));
        Streak { mean: figure(Statistic::Mean), at_least, max: figure(Statistic::Max) }
    }

    fn wait(&self, set: &Set, rate: Figure) -> Wait {
        let quantity = Quantity::Wait(set.clone(), 1);
        let can_simulate =
            !self.is_simulation && rate.value().is_some_and(|rate| rate > RAREST_SIMULATED);
        let answer = |statistic| match self.solve(&Question::Of(statistic, quantity.clone())) {
            Ok(value) => Answer::exact(value),
            Err(TooBig) if can_simulate => self.model.rough_estimate(statistic, &quantity),
            Err(TooBig) => Answer::UNKNOWN,
        };
        let [mean, median, p99, max] =
            [Statistic::Mean, Statistic::MEDIAN, P99, Statistic::Max].map(answer);
        let short = max.value.filter(|&max| max <= MAX_STEPS).unwrap_or(0.0);
        let by = |tries: u32| Statistic::Chance(Relation::AtMost, tries.into());
        let steps = (1..=short as u32)
            .map(|tries| self.solve(&Question::Of(by(tries), quantity.clone())).ok()?);
        Wait { mean, median, p99, max, steps: steps.collect::<Option<_>>().unwrap_or_default() }
    }

    fn curves(&self, place: usize, drought: &Drought, wait: &Wait) -> Curves {
        let set = || self.layout.focus[place].clone();
        let tries = charted(1, wait.p99.value, wait.max.value, 1.2);
        let waits = self.splits(Quantity::Wait(set(), 1), &tries).unwrap_or_default();
        let lengths = charted(0, drought.p99.value(), drought.max.answer.value, 1.8);
        let longer = |k| Probe::Drought(place, Statistic::Chance(Relation::More, k));
        let as_long = |k| Probe::Streak(place, Statistic::Chance(Relation::AtLeast, k));
        let hazards = waits.iter().map(|(n, split)| [*n, split.at / (split.at + split.above)]);
        Curves {
            drought_tail: match self.splits(Quantity::Drought(set()), &lengths) {
                Ok(splits) => splits.iter().map(|(k, split)| [*k, split.above]).collect(),
                Err(TooBig) => self.points(lengths, longer),
            },
            streak_tail: self.points(1..=LONGEST_CHARTED_STREAK, as_long),
            by_draw: waits.iter().map(|(n, split)| [*n, split.below + split.at]).collect(),
            on_draw: hazards.filter(|[_, chance]| chance.is_finite()).collect(),
        }
    }

    /// Each of `values` with its exact chances, in one pass.
    fn splits(&self, quantity: Quantity, values: &[i64]) -> Exact<Vec<(f64, Split)>> {
        self.solve(&Question::Of(Statistic::Chance(Relation::More, 0.0), quantity.clone()))?;
        let splits = self.model.distribution(&quantity)?.splits(values)?;
        Ok(values.iter().map(|&value| value as f64).zip(splits).collect())
    }

    /// Each of `values` with its figure, one at a time.
    fn points(
        &self,
        values: impl IntoIterator<Item = i64>,
        probe: impl Fn(f64) -> Probe,
    ) -> Vec<[f64; 2]> {
        let point = |value: i64| Some([value as f64, self.figure(&probe(value as f64)).value()?]);
        values.into_iter().filter_map(point).collect()
    }
}

/// The values that a chart shows: from `first` to the worst case, or else to well past the 99th percentile.
fn charted(first: i64, p99: Option<f64>, max: Option<f64>, stretch: f64) -> Vec<i64> {
    let end = match p99 {
        Some(p99) if p99.is_finite() => (stretch * p99 + 2.0).min(max.unwrap_or(f64::INFINITY)),
        _ => 0.0,
    };
    (first..=end as i64).step_by((end / CURVE_POINTS).ceil().max(1.0) as usize).collect()
}

impl Model {
    /// The chance of ending up where `set` no longer comes.
    fn stops(&self, set: &Set) -> Exact<f64> {
        let chain = self.events(&[set])?;
        let is_barren = |states: &[u32]| {
            states.iter().flat_map(|&state| chain.graph.row(state)).all(|edge| edge.label == 0)
        };
        let barren = chain.long_run()?.classes.iter().filter(|(states, _)| is_barren(states));
        Ok(barren.map(|(_, chance)| chance).sum())
    }
}
