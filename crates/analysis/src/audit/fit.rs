//! Estimating a spec from a log.

use super::classes::Classes;
use super::identify::Contender;
use super::score::Scorer;
use super::{AuditOptions, Verdict};
use crate::audit::log::Log;
use crate::design::tune::knobs::Knobs;
use crate::{Error, Model, Progress};
use fairdraw::Setting;
use fairdraw_spec::{Spec, Unit};
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

/// Half of the 95% point of chi-square with one degree of freedom: the drop in log-likelihood at
/// the ends of an interval.
const DROP: f64 = 1.920_729;
/// The same for a whole number, whose likelihood falls off as an exponential rather than a bell.
const WHOLE_DROP: f64 = 3.0;

#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    /// The spec, as TOML or JSON.
    pub spec: String,
    /// What was fitted, in words.
    pub model: String,
    pub draws: usize,
    pub values: Vec<FittedValue>,
    /// Of the fitted spec's own audit, which is lenient since the log chose the numbers.
    pub verdict: Verdict,
    pub log_likelihood: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FittedValue {
    pub path: String,
    /// A chance is from 0 to 1.
    pub value: f64,
    /// At 95%.
    pub interval: [f64; 2],
    pub unit: Unit,
}

/// Weights, a Markov chain or a bag, whichever explains the log best for its number of parameters.
pub fn fit(log: &Log, options: AuditOptions, progress: &Progress) -> Result<Fit, Error> {
    options.slips()?;
    let mut contenders = Contender::plain(log, options, progress)?;
    contenders
        .sort_by(|a, b| b.evidence.partial_cmp(&a.evidence).unwrap_or(std::cmp::Ordering::Equal));
    let audited = |contender: &Contender| {
        super::audit(
            &contender.model,
            log,
            AuditOptions { slips: Some(contender.slips), ..options },
            progress,
        )
    };
    let (mut best, mut audit) = (&contenders[0], audited(&contenders[0])?);
    // A slight bias can fail an audit before it pays for its parameters.
    if audit.verdict == Verdict::Inconsistent && !best.is_fitted {
        (best, audit) = (&contenders[1], audited(&contenders[1])?);
    }
    let (model, draws) = (best.model.name().trim_start_matches("fitted ").to_owned(), log.draws());
    let spec =
        format!("# Fitted to {draws} draws: {model}.\n{}", best.toml.as_deref().unwrap_or(""));
    Ok(Fit {
        spec,
        model,
        draws,
        values: Vec::new(),
        verdict: audit.verdict,
        log_likelihood: audit.log_likelihood,
    })
}

struct Likelihood<'a> {
    knobs: Knobs,
    smooth: Vec<usize>,
    log: &'a Log,
    setting: &'a Setting,
    drop: Option<&'a str>,
    options: AuditOptions,
    progress: &'a Progress,
}

/// The maximum-likelihood values of the numbers at `paths`, with intervals.
pub fn fit_numbers(
    spec: &Spec,
    paths: &[impl AsRef<str>],
    log: &Log,
    (setting, drop): (&Setting, Option<&str>),
    options: AuditOptions,
    progress: &Progress,
) -> Result<Fit, Error> {
    let knobs = Knobs::new(spec, paths)?;
    let likelihood =
        Likelihood { smooth: knobs.places(false), knobs, log, setting, drop, options, progress };
    let knobs = &likelihood.knobs;
    progress.begin(0);
    likelihood.try_cost(&knobs.spec)?;

    let mut to_beat = f64::INFINITY;
    let rough = knobs.search_whole(knobs.inside(knobs.start()), f64::NEG_INFINITY, |values| {
        likelihood.minimise(values, to_beat).inspect(|(cost, _)| to_beat = cost.min(to_beat))
    });
    let plausible = likelihood.plausible_wholes(rough);
    let (least, best) = plausible[0].clone();
    let mut intervals: Vec<[f64; 2]> = best.iter().map(|&value| [value; 2]).collect();
    for (cost, values) in plausible {
        let ranges = likelihood.ranges(&values, cost, (least + DROP).max(cost));
        intervals
            .iter_mut()
            .zip(ranges)
            .for_each(|(all, [low, high])| *all = [all[0].min(low), all[1].max(high)]);
    }
    progress.advance(0)?;

    let texts: Vec<String> = knobs
        .list
        .iter()
        .zip(&best)
        .map(|(knob, &value)| {
            knob.format(if value < 1e-10 && knob.unit != Unit::Whole { 0.0 } else { value }, 4)
        })
        .collect();
    let written = knobs.write(&texts).or_else(|_| knobs.write(&knobs.texts(&best)))?;
    let audit = super::audit(&likelihood.model(&written)?, log, options, progress)?;
    let value = |((knob, &value), interval): ((&fairdraw_spec::Knob, &f64), _)| FittedValue {
        path: knob.path.clone(),
        value,
        interval,
        unit: knob.unit,
    };
    Ok(Fit {
        spec: written.text().into(),
        model: spec.name().into(),
        draws: log.draws(),
        values: knobs.list.iter().zip(&best).zip(intervals).map(value).collect(),
        verdict: audit.verdict,
        log_likelihood: audit.log_likelihood,
    })
}

impl Likelihood<'_> {
    fn model(&self, spec: &Spec) -> Result<Model, Error> {
        Model::of_player(spec.name(), &spec.player(self.setting, 0)?, self.drop)
    }

    /// Minus the log-likelihood.
    fn try_cost(&self, spec: &Spec) -> Result<f64, Error> {
        self.progress.advance(0)?;
        let (model, slips) = (self.model(spec)?, self.options.slips()?);
        let classes = Classes::new(&model, self.log)?;
        let run = |fresh: f64| {
            Scorer::new(classes.whole_chain()?, &classes, None, fresh, slips)?.run(
                self.log,
                false,
                self.progress,
            )
        };
        let best = run(1.0).and_then(|fresh| {
            Ok(if self.options.fresh {
                fresh.log_likelihood()
            } else {
                run(0.0)?.best_blend(&fresh).1
            })
        });
        let too_big =
            |_| Error::new("this spec's chain is too big to score whole, so it cannot be fitted");
        best.map(|best| -best).map_err(too_big)
    }

    fn cost(&self, values: &[f64]) -> Option<f64> {
        self.try_cost(&self.knobs.write(&self.knobs.texts(values)).ok()?).ok()
    }

    fn moved(&self, values: &[f64], step: &DVector<f64>) -> Vec<f64> {
        self.knobs.moved(values, &self.smooth, step.as_slice())
    }

    /// The slope and the curvature along the numbers that are not whole, by differences.
    fn shape(&self, values: &[f64], cost: f64) -> (DVector<f64>, DMatrix<f64>) {
        const NUDGE: f64 = 2e-3;
        let size = self.smooth.len();
        let unit =
            |axis: usize| DVector::from_fn(size, |row, _| if row == axis { NUDGE } else { 0.0 });
        let rise = |step: DVector<f64>| {
            self.cost(&self.moved(values, &step)).map_or(1.0, |moved| moved - cost)
        };
        let (up, down): (Vec<f64>, Vec<f64>) =
            (0..size).map(|axis| (rise(unit(axis)), rise(-unit(axis)))).unzip();
        let mut curvature = DMatrix::from_fn(size, size, |a, b| match a.cmp(&b) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => up[a] + down[a],
            std::cmp::Ordering::Greater => rise(unit(a) + unit(b)) - up[a] - up[b],
        }) / (NUDGE * NUDGE);
        curvature.fill_upper_triangle_with_lower_triangle();
        (DVector::from_fn(size, |axis, _| (up[axis] - down[axis]) / (2.0 * NUDGE)), curvature)
    }

    /// The inverse, with flat or falling directions taken as barely rising.
    fn inverse(curvature: DMatrix<f64>) -> DMatrix<f64> {
        let mut eigen = curvature.symmetric_eigen();
        eigen.eigenvalues.apply(|value| *value = 1.0 / value.abs().max(1e-4));
        eigen.recompose()
    }

    /// Newton's method, on the numbers that are not whole. It gives up once `to_beat` is out of reach.
    fn minimise(&self, mut values: Vec<f64>, to_beat: f64) -> Option<(f64, Vec<f64>)> {
        let mut cost = self.cost(&values)?;
        for _ in (0..50).take_while(|_| !self.smooth.is_empty()) {
            let (slope, curvature) = self.shape(&values, cost);
            let step = -Self::inverse(curvature) * &slope;
            let step = &step * (2.0 / step.amax()).min(1.0);
            // The slope promises twice what a parabola gives.
            let promise = -slope.dot(&step);
            if promise < 1e-4 || cost - promise > to_beat + 2.0 * WHOLE_DROP {
                break;
            }
            let better = (0..8).find_map(|halvings| {
                let trial = self.moved(&values, &(&step / f64::from(1 << halvings)));
                self.cost(&trial).filter(|&found| found < cost).map(|found| (found, trial))
            });
            let Some((found, trial)) = better else { break };
            let gain = cost - found;
            (cost, values) = (found, trial);
            if gain < 2e-3 {
                break;
            }
        }
        Some((cost, values))
    }

    /// The best values for each setting of the whole numbers that the log does not rule out, going
    /// outward from `best` along each. The very best comes first.
    fn plausible_wholes(&self, (least, best): (f64, Vec<f64>)) -> Vec<(f64, Vec<f64>)> {
        let mut plausible = vec![(least, best.clone())];
        for (place, direction) in
            self.knobs.places(true).into_iter().flat_map(|place| [(place, 1.0), (place, -1.0)])
        {
            for stride in (1..=8).chain((4..12).map(|power| 1 << power)) {
                match self.minimise(
                    self.knobs.moved(&best, &[place], &[direction * f64::from(stride)]),
                    f64::INFINITY,
                ) {
                    // The search gives up early on some values, and can have passed over a better one.
                    Some(found) if found.0 < least - 0.05 => return self.plausible_wholes(found),
                    Some(found) if found.0 <= least + WHOLE_DROP => plausible.push(found),
                    _ => break,
                }
            }
        }
        plausible
    }

    /// How far each number can go before the cost passes `limit`, the others moving to suit it.
    fn ranges(&self, values: &[f64], cost: f64, limit: f64) -> Vec<[f64; 2]> {
        let mut ranges: Vec<[f64; 2]> = values.iter().map(|&value| [value; 2]).collect();
        if limit <= cost || self.smooth.is_empty() {
            return ranges;
        }
        let covariance = Self::inverse(self.shape(values, cost).1);
        for (axis, &place) in self.smooth.iter().enumerate() {
            let along = covariance.column(axis) / covariance[(axis, axis)];
            let guess = (2.0 * (limit - cost) * covariance[(axis, axis)]).sqrt().min(8.0);
            ranges[place] = [-1.0, 1.0].map(|sign| {
                let at = |distance: f64| self.moved(values, &(&along * (sign * distance)));
                let (mut inside, mut outside, mut distance) = (0.0, f64::INFINITY, guess);
                for _ in 0..20 {
                    // The square root of the rise is nearly a straight line.
                    let reach = self.cost(&at(distance)).map_or(f64::INFINITY, |found| {
                        ((found - cost).max(1e-9) / (limit - cost)).sqrt()
                    });
                    if (reach - 1.0).abs() < 0.005 || (reach < 1.0 && distance > 50.0) {
                        break;
                    }
                    *if reach < 1.0 { &mut inside } else { &mut outside } = distance;
                    let aimed = distance / reach.max(0.25);
                    let is_safe = inside < aimed
                        && aimed < outside
                        && (outside == f64::INFINITY
                            || (0.5..2.0).contains(&reach) && distance < 3.0);
                    distance = if is_safe { aimed } else { inside.midpoint(outside) };
                }
                at(distance)[place]
            });
        }
        ranges
    }
}
