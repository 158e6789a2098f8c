//! The charts of a picture, and of pictures side by side.

use super::chart::{Chart, Scale, Series};
use super::words::{and_list, significant};
use crate::{Comparison, Curves, Detail, Picture};
use indexmap::IndexMap;

const MAX_LINES: usize = 7;
/// The curve of anything this much commoner than the rarest would be squeezed flat beside it.
const WIDEST_RATIO: f32 = 20.0;

type Points = Vec<[f64; 2]>;
type Curve = fn(&Curves) -> &Points;

impl Picture {
    /// Items with the same curve share a line. The rarest come first.
    fn lines(&self, curve: Curve) -> Vec<Series> {
        let rate = |detail: &Detail| detail.rate.value().unwrap_or(0.0) as f32;
        let mut details: Vec<&Detail> =
            self.details.iter().filter(|detail| rate(detail) > 0.0).collect();
        details.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
        let mut lines = IndexMap::<Vec<String>, (Vec<&str>, &Points)>::new();
        for detail in
            details.iter().filter(|detail| rate(detail) <= WIDEST_RATIO * rate(details[0]))
        {
            let Some(points) = detail.curves.as_ref().map(curve) else { continue };
            let key = points.iter().map(|point| significant(point[1], 6)).collect();
            let (names, _) = lines.entry(key).or_insert((Vec::new(), points));
            names.push(&detail.item);
        }
        let lines = lines.into_values().take(MAX_LINES);
        lines.map(|(names, points)| Series::new(and_list(names), points.clone())).collect()
    }

    /// The lines, and the same for plain random draws of the `rarest`, which `plain` gives.
    fn lines_and_plain(
        &self,
        curve: Curve,
        rarest: &str,
        plain: impl Fn(f64) -> f64,
    ) -> Vec<Series> {
        let mut series = self.lines(curve);
        let first = series.first().map_or(&[][..], |first| &first.points);
        let points = first.iter().map(|&[x, _]| [x, plain(x)]).collect();
        let name = format!("plain random, at the rate of {rarest}");
        series.push(Series { name, points, is_reference: true });
        series
    }

    pub(super) fn charts(&self) -> Vec<Chart> {
        let Some(Detail { item, rate, .. }) = self.rarest() else { return Vec::new() };
        let rate = rate.value().unwrap_or(0.0);
        let missing = |draws: f64| ((-rate).ln_1p() * draws).exp();
        let unit = self.unit;
        vec![
            Chart {
                title: "The chance of a longer drought".into(),
                x_label: format!("other {unit}s in between"),
                scale: Scale::LogChances,
                series: self.lines_and_plain(|all| &all.drought_tail, item, |k| missing(k + 1.0)),
            },
            Chart {
                title: "The chance that a streak gets this long".into(),
                x_label: "in a row".into(),
                scale: Scale::LogChances,
                series: self.lines_and_plain(|all| &all.streak_tail, item, |k| rate.powf(k - 1.0)),
            },
            Chart {
                title: format!("The chance on each {unit}, until it comes"),
                x_label: unit.to_string(),
                scale: Scale::Chances,
                series: self.lines_and_plain(|all| &all.on_draw, item, |_| rate),
            },
            Chart {
                title: format!("The chance of having one by each {unit}"),
                x_label: unit.to_string(),
                scale: Scale::Chances,
                series: self.lines_and_plain(|all| &all.by_draw, item, |n| 1.0 - missing(n)),
            },
        ]
    }
}

impl Comparison {
    pub(super) fn charts(&self) -> Vec<Chart> {
        let Some(item) = self.rarest() else { return Vec::new() };
        let lines = |curve: Curve| {
            let line = |picture: &Picture| {
                let curves = picture.detail(item)?.curves.as_ref()?;
                Some(Series::new(&picture.name, curve(curves).clone()))
            };
            self.pictures.iter().filter_map(line).collect()
        };
        vec![
            Chart {
                title: format!("The chance of a longer drought of {item}"),
                x_label: "others in between".into(),
                scale: Scale::LogChances,
                series: lines(|all| &all.drought_tail),
            },
            Chart {
                title: format!("The chance of having {item} by then"),
                x_label: self.pictures[0].unit.to_string(),
                scale: Scale::Chances,
                series: lines(|all| &all.by_draw),
            },
        ]
    }
}
