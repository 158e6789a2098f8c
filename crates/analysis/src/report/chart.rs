//! Line charts, as SVG.

use super::html::escaped;
use super::words::{number, percent};
use std::fmt::{Display, Write};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 250.0;
/// The edges of the plot.
const LEFT: f64 = 66.0;
const TOP: f64 = 10.0;
const RIGHT: f64 = WIDTH - 22.0;
const BOTTOM: f64 = HEIGHT - 42.0;
/// A log scale goes no lower.
const LOWEST: f64 = 1e-6;
/// The most places along a chart that give their values.
const MAX_READINGS: usize = 60;

#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub title: String,
    pub x_label: String,
    pub scale: Scale,
    pub series: Vec<Series>,
}

/// What the y values are, and how they are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    Chances,
    LogChances,
    Numbers,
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

    /// Its class in the style sheet.
    fn class(&self, place: usize) -> String {
        if self.is_reference { "reference".into() } else { format!("c{}", place % 8) }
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

/// Where values lie along one side of the plot.
struct Axis {
    ticks: Vec<f64>,
    /// The positions of the first tick and the last.
    from: f64,
    to: f64,
}

impl Axis {
    fn position(&self, value: f64) -> f64 {
        let first = self.ticks[0];
        let last = self.ticks[self.ticks.len() - 1];
        self.from + (value - first) / (last - first) * (self.to - self.from)
    }
}

impl Chart {
    fn is_logarithmic(&self) -> bool {
        self.scale == Scale::LogChances
    }

    fn level(&self, chance: f64) -> f64 {
        if self.is_logarithmic() { chance.max(LOWEST).log10() } else { chance }
    }

    /// The points as levels. A line ends where it meets the foot of a log scale.
    fn line(&self, points: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let above = points.iter().take_while(|p| !self.is_logarithmic() || p[1] > LOWEST).count();
        let mut line: Vec<_> = points[..above].iter().map(|&[x, y]| [x, self.level(y)]).collect();
        if let (Some(&[from, high]), Some(&[to, chance])) = (line.last(), points.get(above)) {
            let foot = LOWEST.log10();
            let share = if chance > 0.0 { (high - foot) / (high - chance.log10()) } else { 1.0 };
            line.push([from + share * (to - from), foot]);
        }
        line
    }

    /// The least and the most of something about the points.
    fn span(&self, of: impl Fn(&[f64; 2]) -> f64) -> (f64, f64) {
        let values = || self.series.iter().flat_map(|series| &series.points).map(&of);
        (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max))
    }

    pub(super) fn write(&self, out: &mut String) {
        let (x_low, x_high) = self.span(|point| point[0]);
        let (y_low, y_high) = self.span(|point| self.level(point[1]));
        let x = Axis { ticks: ticks(x_low, x_high, 1.0), from: LEFT, to: RIGHT };
        let levels = if self.is_logarithmic() {
            ticks(y_low, 0.0, 1.0)
        } else {
            ticks(y_low.min(0.0), y_high, 1e-12)
        };
        let y = Axis { ticks: levels, from: BOTTOM, to: TOP };

        let title = escaped(&self.title);
        _ = write!(out, "<h2>{title}</h2><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\"");
        _ = write!(out, " aria-label=\"{title}\">");
        self.write_grid(&y, out);
        // Long numbers would run into each other.
        self.write_foot(&x, if x_high >= 1e6 { 2 } else { 1 }, out);
        for (place, series) in self.series.iter().enumerate() {
            _ = write!(out, "<polyline class=\"{}\" points=\"", series.class(place));
            for [at, level] in self.line(&series.points) {
                _ = write!(out, "{:.1},{:.1} ", x.position(at), y.position(level));
            }
            _ = write!(out, "\"><title>{}</title></polyline>", escaped(&series.name));
        }
        self.write_readings(&x, out);
        *out += "</svg><p class=\"legend\">";
        for (place, series) in self.series.iter().enumerate() {
            let name = escaped(&series.name);
            _ = write!(out, "<span><i class=\"{}\"></i>{name}</span>", series.class(place));
        }
        *out += "</p>";
    }

    /// Upright bands, each of which gives the values under the pointer.
    fn write_readings(&self, axis: &Axis, out: &mut String) {
        let mut places = Vec::from_iter(
            self.series.iter().flat_map(|series| &series.points).map(|point| point[0]),
        );
        places.sort_by(f64::total_cmp);
        places.dedup();
        let stride = places.len().div_ceil(MAX_READINGS).max(1);
        let places = Vec::from_iter(places.into_iter().step_by(stride));
        let write = if self.scale == Scale::Numbers { number } else { percent };
        for (place, &at) in places.iter().enumerate() {
            let edge =
                |next: Option<&f64>| axis.position(next.map_or(at, |next| next.midpoint(at)));
            let left = edge(places.get(place.wrapping_sub(1)));
            let width = edge(places.get(place + 1)) - left;
            let mut reading = escaped(&format!("{}: {}", self.x_label, number(at)));
            for Series { name, points, .. } in &self.series {
                if let Ok(found) = points.binary_search_by(|point| point[0].total_cmp(&at)) {
                    _ = write!(reading, "\n{}: {}", escaped(name), write(points[found][1]));
                }
            }
            let height = BOTTOM - TOP;
            _ = write!(
                out,
                "<rect class=\"reading\" x=\"{left:.1}\" y=\"{TOP}\" width=\"{width:.1}\" "
            );
            _ = write!(out, "height=\"{height}\"><title>{reading}</title></rect>");
        }
    }

    fn write_grid(&self, axis: &Axis, out: &mut String) {
        for &tick in &axis.ticks {
            let y = axis.position(tick);
            _ = write!(out, "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>");
            let label = match self.scale {
                Scale::Chances => percent(tick),
                Scale::LogChances => percent(10f64.powf(tick)),
                Scale::Numbers => number(tick),
            };
            write_text(LEFT - 6.0, format_args!("{:.1}", y + 4.0), "end", &label, out);
        }
    }

    fn write_foot(&self, axis: &Axis, every: usize, out: &mut String) {
        for &tick in axis.ticks.iter().step_by(every) {
            let x = format!("{:.1}", axis.position(tick));
            write_text(x, BOTTOM + 17.0, "middle", &number(tick), out);
        }
        write_text(LEFT.midpoint(RIGHT), HEIGHT - 5.0, "middle", &self.x_label, out);
    }
}

fn write_text(x: impl Display, y: impl Display, anchor: &str, text: &str, out: &mut String) {
    _ = write!(out, "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{}</text>", escaped(text));
}
