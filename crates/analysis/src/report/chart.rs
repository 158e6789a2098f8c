//! Line charts, as SVG.

use super::html::escaped;
use super::words::{number, percent};
use std::fmt::Write;

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 250.0;
/// Left, top, right and bottom.
const PLOT: [f64; 4] = [66.0, 10.0, WIDTH - 22.0, HEIGHT - 42.0];
/// A log scale goes no lower.
const LOWEST: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub title: String,
    pub x_label: String,
    /// The y values are chances.
    pub logarithmic: bool,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug)]
pub(super) struct Series {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// Drawn dashed and grey.
    pub is_reference: bool,
}

impl Series {
    pub fn new(name: impl Into<String>, points: Vec<[f64; 2]>) -> Self {
        Self { name: name.into(), points, is_reference: false }
    }
}

/// Round values that span `low` to `high`.
fn ticks(low: f64, high: f64, least_step: f64) -> Vec<f64> {
    let rough = ((high - low) / 5.0).max(least_step);
    let unit = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|n| n * unit)
        .find(|&step| step >= rough * 0.999)
        .unwrap_or(unit);
    let (first, last) = ((low / step).floor() as i64, (high / step - 1e-9).ceil() as i64);
    (first..=last.max(first + 1)).map(|n| n as f64 * step).collect()
}

impl Chart {
    fn level(&self, chance: f64) -> f64 {
        if self.logarithmic { chance.max(LOWEST).log10() } else { chance }
    }

    /// The points as levels. A line ends where it meets the foot of a log scale.
    fn line(&self, points: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let above = points.iter().take_while(|p| !self.logarithmic || p[1] > LOWEST).count();
        let mut line: Vec<_> = points[..above].iter().map(|&[x, y]| [x, self.level(y)]).collect();
        if let (Some(&[from, high]), Some(&[to, chance])) = (line.last(), points.get(above)) {
            let foot = LOWEST.log10();
            let share = if chance > 0.0 { (high - foot) / (high - chance.log10()) } else { 1.0 };
            line.push([from + share * (to - from), foot]);
        }
        line
    }

    pub(super) fn write(&self, out: &mut String) {
        let span = |of: &dyn Fn(&[f64; 2]) -> f64| {
            let values = || self.series.iter().flat_map(|series| &series.points).map(of);
            (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max))
        };
        let ((x_low, x_high), (y_low, y_high)) =
            (span(&|point| point[0]), span(&|point| self.level(point[1])));
        let xs = ticks(x_low, x_high, 1.0);
        let ys = if self.logarithmic { ticks(y_low, 0.0, 1.0) } else { ticks(0.0, y_high, 1e-12) };
        let scale = |ticks: &[f64], value: f64, from: f64, to: f64| {
            from + (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]) * (to - from)
        };
        let (x, y) = (
            |value| scale(&xs, value, PLOT[0], PLOT[2]),
            |level| scale(&ys, level, PLOT[3], PLOT[1]),
        );

        let title = escaped(&self.title);
        _ = write!(
            out,
            "<h2>{title}</h2><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">"
        );
        for &tick in &ys {
            let (y, label) =
                (y(tick), percent(if self.logarithmic { 10f64.powf(tick) } else { tick }));
            _ = write!(out, "<path class=\"grid\" d=\"M{} {y:.1}H{}\"/>", PLOT[0], PLOT[2]);
            _ = write!(
                out,
                "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>",
                PLOT[0] - 6.0,
                y + 4.0
            );
        }
        for &tick in xs.iter().step_by(if x_high >= 1e6 { 2 } else { 1 }) {
            _ = write!(
                out,
                "<text x=\"{:.1}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
                x(tick),
                PLOT[3] + 17.0,
                number(tick)
            );
        }
        let middle = PLOT[0].midpoint(PLOT[2]);
        _ = write!(
            out,
            "<text x=\"{middle}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
            HEIGHT - 5.0,
            escaped(&self.x_label)
        );
        let class = |place: usize| {
            if self.series[place].is_reference {
                "reference".into()
            } else {
                format!("c{}", place % 8)
            }
        };
        for (place, series) in self.series.iter().enumerate() {
            let points = self.line(&series.points);
            let points = points.iter().map(|&[at, level]| format!("{:.1},{:.1} ", x(at), y(level)));
            let (points, name) = (points.collect::<String>(), escaped(&series.name));
            _ = write!(
                out,
                "<polyline class=\"{}\" points=\"{points}\"><title>{name}</title></polyline>",
                class(place)
            );
        }
        *out += "</svg><p class=\"legend\">";
        for (place, series) in self.series.iter().enumerate() {
            _ = write!(
                out,
                "<span><i class=\"{}\"></i>{}</span>",
                class(place),
                escaped(&series.name)
            );
        }
        *out += "</p>";
    }
}
