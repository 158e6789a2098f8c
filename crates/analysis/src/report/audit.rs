use super::sentences::reading;
use super::words::{number, percent, plural, precise_percent, significant};
use super::{Cell, Document, Look, Report, Table, row};
use crate::{Audit, Candidate, FALSE_ALARMS, Fit, FittedValue, Identification, Impossible};
use crate::{Observed, Test, Verdict};
use fairdraw_spec::Unit;

const ROWS: usize = 24;

fn deviations(row: &Observed) -> f64 {
    (row.observed - row.expected) / row.sd.max(0.5)
}

/// A long table is sorted so that what is furthest out stands at its two ends.
fn observed(id: &'static str, title: &str, rows: &[Observed], limit: usize) -> Table {
    let mut rows: Vec<&Observed> = rows.iter().collect();
    let mut title = title.to_owned();
    if rows.len() > limit {
        rows.sort_by(|a, b| deviations(b).total_cmp(&deviations(a)));
        title += ", from most above expected to most below";
    }
    let cells = |count: &Observed| {
        let [observed, expected, trials] =
            [count.observed, count.expected, count.trials].map(|value| Cell::number(value, number));
        row(&count.label, [observed, expected, trials, Cell::drawn(Look::Gauge(deviations(count)))])
    };
    Table::new(id, title, ["", "observed", "expected", "out of", "fewer | usual | more"])
        .rows(rows.into_iter().map(cells))
        .limit(limit)
}

fn verdict(verdict: Verdict) -> &'static str {
    if verdict == Verdict::Consistent { "consistent" } else { "inconsistent" }
}

impl Report for Audit {
    fn document(&self) -> Document {
        let mut document = Document::new(format!("{} against {}", self.log, self.spec));
        let reading = reading::sentences(self.reading.as_ref());
        document.summary(&self.summary, Some(self.verdict == Verdict::Consistent));
        if self.one_count().is_some() {
            document.data.push(observed("rates", "", &self.rates, ROWS));
            return document;
        }
        document.table(observed("rates", "How often each came", &self.rates, ROWS));
        let allowance = " What is expected allows for the draws before each one.";
        let allowance = if self.has_order && self.has_memory { allowance } else { "" };
        document.note(format!("The band holds 19 in 20 honest counts.{allowance}"));
        document.table(observed("repeats", "Repeats", &self.repeats, ROWS));
        document.table(observed("pairs", "What followed what", &self.pairs, 10));
        let title = "The rarest item, by how long it had been away";
        document.table(observed("waits", title, &self.waits, 12));
        document.table(impossible(&self.impossible));
        document.table(tests(&self.tests));
        if let Some(value) = self.log_likelihood {
            document.note(format!("Log-likelihood: {value:.4} nats."));
        }
        for note in &self.notes[reading.len()..] {
            document.note(note);
        }
        document.opening_with(&reading)
    }
}

fn impossible(draws: &[Impossible]) -> Table {
    let cells = |draw: &Impossible| {
        row(
            &draw.run,
            [
                Cell::number(draw.row as f64, |row| row.to_string()),
                Cell::text(if draw.item.is_empty() { "(nothing)" } else { &draw.item }),
            ],
        )
    };
    Table::new("impossible", "The first impossible draws", ["run", "row", "item"])
        .rows(draws.iter().map(cells))
        .limit(ROWS)
}

fn tests(tests: &[Test]) -> Table {
    let cells = |test: &Test| {
        let result = if test.p_value <= FALSE_ALARMS { "FAILS" } else { "passes" };
        row(test.name, [Cell::text(result), Cell::number(test.p_value, |p| significant(p, 2))])
    };
    Table::new("tests", "Tests, each allowing for the others", ["test", "result", "p-value"])
        .rows(tests.iter().map(cells))
}

impl Report for Identification {
    fn document(&self) -> Document {
        let draws = plural(self.draws as f64, "draw");
        let mut document = Document::new(format!("What made {}? ({draws})", self.log));
        document.summary(&self.summary, Some(self.fits));
        document.table(ranked(&self.candidates));
        document.note(
            "The probabilities assume that one of these made the log. Fitted ones are charged for \
             their parameters.",
        );
        let cells = |candidate: &Candidate| {
            row(&candidate.name, [Cell::text(candidate.verdict.map_or("", verdict))])
        };
        let unranked =
            Table::new("unranked", "Too big to rank, or ruled out early", ["candidate", "verdict"]);
        document.table(unranked.rows(self.unranked.iter().map(cells)));
        document.opening_with(&self.notes)
    }
}

fn ranked(candidates: &[Candidate]) -> Table {
    let write = |probability: f64| match probability {
        ..1e-4 => "under 0.01%".into(),
        0.9999.. => "over 99.99%".into(),
        _ => percent(probability),
    };
    let cells = |candidate: &Candidate| {
        [
            Cell::text(&candidate.name),
            Cell::number(candidate.probability, write),
            Cell::number(candidate.log_likelihood, |value| format!("{value:.1}")),
            Cell::drawn(Look::Bar(candidate.probability.unwrap_or(0.0), None)),
        ]
    };
    let columns = ["candidate", "probability", "log-likelihood", ""];
    Table::new("candidates", "Candidates, best first", columns).rows(candidates.iter().map(cells))
}

impl Report for Fit {
    fn document(&self) -> Document {
        let draws = plural(self.draws as f64, "draw");
        let best = if self.values.is_empty() { &self.model } else { "below" };
        let outcome = match self.verdict {
            Verdict::Consistent if self.restates => {
                "It only restates the log, so nothing is left to test it on."
            }
            Verdict::Consistent => "The log is consistent with it.",
            Verdict::Inconsistent => {
                "Even so, the log is inconsistent with it: `fairdraw audit` says how."
            }
        };
        let mut document = Document::new("Fit");
        let summary = format!("The best fit to {draws} is {best}. {outcome}");
        document.summary(&[summary], Some(self.verdict == Verdict::Consistent));
        let columns = ["number", "value", "from", "to"];
        let values = Table::new("values", "Fitted numbers, with 95% intervals", columns);
        document.table(values.rows(self.values.iter().map(fitted)));
        document.opening_with(&reading::sentences(self.reading.as_deref()))
    }
}

fn fitted(
    &FittedValue { ref path, value, interval: [low, high], unit }: &FittedValue,
) -> Vec<Cell> {
    let write = |number: f64| match unit {
        Unit::Chance => precise_percent(if number < 1e-10 { 0.0 } else { number }),
        Unit::Weight | Unit::Value | Unit::Whole => significant(number, 4),
    };
    row(path, [value, low, high].map(|number| Cell::number(number, write)))
}
