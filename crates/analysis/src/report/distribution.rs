//! A whole distribution, as a table and a chart.

use super::chart::{Chart, Scale, Series};
use super::words::{grouped, precise_percent, significant};
use super::{Cell, Document, Look, Table};
use crate::{Answer, Asked, Chances, Outcome};
use fairdraw_spec::flags::flag;

/// Up to this many values, each is shown. Of more, ranges are.
const MAX_ROWS: usize = 40;
const RANGES: f64 = 20.0;
const CHARTED_RANGES: f64 = 150.0;
/// The ranges are sized for all but this much of the upper tail.
const TAIL: f64 = 1e-3;

fn value(value: f64) -> String {
    grouped(&significant(value, 7))
}

/// Some neighbouring values.
struct Bin {
    least: f64,
    most: f64,
    chance: f64,
}

impl Bin {
    fn cell(&self) -> Cell {
        let one = Cell::number(self.least, value);
        if self.least == self.most {
            return one;
        }
        Cell { text: format!("{} to {}", one.text, value(self.most)), value: None, ..one }
    }
}

impl Chances {
    pub(super) fn add_to(&self, document: &mut Document, asked: &Asked) {
        let question = &asked.question;
        document.summary(&self.sentences(asked), None);
        let each = self.distribution.iter().map(|&Outcome(value, chance)| Bin {
            least: value,
            most: value,
            chance,
        });
        let whole = self.table(
            "distribution",
            format!("The chance of each value of {question}"),
            each.collect(),
        );
        if self.distribution.len() <= MAX_ROWS {
            document.table(whole);
        } else {
            document.data.push(whole);
            document.table(self.table(
                "ranges",
                format!("The chance of each range of {question}"),
                self.bins(RANGES),
            ));
            document.note(format!("{} lists every value.", flag("--csv")));
        }

        let bins = self.bins(CHARTED_RANGES);
        let is_binned = bins.iter().any(|bin| bin.least < bin.most);
        let charted = &bins[..bins.len() - usize::from(is_binned)];
        let points = charted.iter().map(|bin| [bin.least.midpoint(bin.most), bin.chance]).collect();
        document.chart(Chart {
            title: format!(
                "The chance of each {}",
                if is_binned { "range of values" } else { "value" }
            ),
            x_label: question.clone(),
            scale: Scale::Chances,
            series: vec![Series::new(question, points)],
        });
    }

    fn sentences(&self, asked: &Asked) -> Vec<String> {
        let said = |answer: Answer| {
            let known = answer.value.filter(|known| known.is_finite())?;
            Some(if answer.is_exact() {
                value(known)
            } else {
                format!("about {}", grouped(&significant(known, 3)))
            })
        };
        let [mean, min, median, p99, max] =
            [asked.answer, self.min, self.median, self.p99, self.max].map(said);
        let mut sentences = Vec::new();
        sentences.extend(mean.map(|mean| format!("It is {mean} on average.")));
        match (median, p99) {
            (Some(median), Some(p99)) => sentences.push(format!(
                "Half of the time it is {median} or less, and 99% of the time {p99} or less."
            )),
            (Some(median), None) => {
                sentences.push(format!("Half of the time it is {median} or less."))
            }
            _ => {}
        }
        match (min, max) {
            (Some(min), Some(max)) => sentences.push(format!("It can be from {min} to {max}.")),
            (Some(min), None) if self.max.value.is_some() => {
                sentences.push(format!("It can be from {min} up, with no limit."))
            }
            _ => {}
        }
        sentences.extend(self.caveat(asked.answer).map(String::from));
        sentences
    }

    fn caveat(&self, mean: Answer) -> Option<&'static str> {
        match mean.value {
            None if mean.is_exact() => Some("It does not occur in the long run."),
            Some(f64::INFINITY) => Some("It may never end, so the chances do not total 100%."),
            _ if self.distribution.is_empty() => {
                Some("It has too many values to list, or they are too big to work out.")
            }
            _ if !self.is_exact => {
                Some("The chances are simulated, so rare values may be missing.")
            }
            _ => None,
        }
    }

    /// About `count` ranges of one round width, and then one for the tail.
    fn bins(&self, count: f64) -> Vec<Bin> {
        let mut above = 0.0;
        let mut from_top = self.distribution.iter().rev().skip_while(|Outcome(_, chance)| {
            above += chance;
            above < TAIL
        });
        let (Some(&Outcome(first, _)), Some(&Outcome(last, _))) =
            (self.distribution.first(), from_top.next())
        else {
            return Vec::new();
        };
        let rough = ((last - first) / count).max(f64::MIN_POSITIVE);
        let power = 10f64.powf(rough.log10().floor());
        let width =
            [1.0, 2.0, 5.0].into_iter().map(|times| times * power).find(|&width| width >= rough);
        let width = width.unwrap_or(10.0 * power);
        let is_short = self.distribution.len() as f64 <= count;
        let number = |&Outcome(value, _): &Outcome| {
            if is_short { value } else { (value / width).ceil().min((last / width).ceil() + 1.0) }
        };
        let bin = |values: &[Outcome]| Bin {
            least: values[0].0,
            most: values[values.len() - 1].0,
            chance: values.iter().map(|Outcome(_, chance)| chance).sum(),
        };
        self.distribution.chunk_by(|a, b| number(a) == number(b)).map(bin).collect()
    }

    fn table(&self, id: &'static str, title: String, bins: Vec<Bin>) -> Table {
        let chance = |chance: f64| {
            let answer = if self.is_exact {
                Answer::exact(chance)
            } else {
                Answer::simulated(chance, [chance; 2])
            };
            Cell::answer(answer, precise_percent)
        };
        let top = bins.iter().map(|bin| bin.chance).fold(f64::MIN_POSITIVE, f64::max);
        let mut table = Table::new(id, title, ["value", "chance", "this or less", ""]);
        let mut so_far = 0.0;
        for bin in &bins {
            so_far += bin.chance;
            // Only the worst case itself makes it certain.
            let at_most = if Some(bin.most) == self.max.value {
                1.0
            } else {
                so_far.min(fairdraw::chance::NEARLY_SURE)
            };
            let bar = Cell::drawn(Look::Bar(bin.chance / top, None));
            table.rows.push(vec![bin.cell(), chance(bin.chance), chance(at_most), bar]);
        }
        table
    }
}
