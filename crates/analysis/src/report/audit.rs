use super::words::{number, percent, plural, precise_percent, significant};
use super::{Cell, Document, Look, Report, Table};
use crate::{Audit, Candidate, FALSE_ALARMS, Fit, FittedValue, Identification, Observed, Verdict};
use fairdraw_spec::Unit;

const ROWS: usize = 24;

fn deviations(row: &Observed) -> f64 {
    (row.observed - row.expected) / row.sd.max(0.5)
}

/// A long table is sorted so that what is furthest out stands at its two ends.
fn observed(id: &'static str, title: &str, rows: &[Observed], limit: usize) -> Table {
    let (mut rows, mut title): (Vec<&Observed>, String) = (rows.iter().collect(), title.into());
    if rows.len() > limit {
        rows.sort_by(|a, b| deviations(b).total_cmp(&deviations(a)));
        title += ", from most above expected to most below";
    }
    let row = |row: &Observed| {
        let counts =
            [row.observed, row.expected, row.trials].map(|count| Cell::number(count, number));
        [Cell::text(&row.label)]
            .into_iter()
            .chain(counts)
            .chain([Cell::drawn(Look::Gauge(deviations(row)))])
    };
    Table::new(id, title, ["", "observed", "expected", "out of", "fewer | usual | more"])
        .rows(rows.into_iter().map(row))
        .limit(limit)
}

fn verdict(verdict: Verdict) -> &'static str {
    if verdict == Verdict::Consistent { "consistent" } else { "inconsistent" }
}

impl Report for Audit {
    fn document(&self) -> Document {
        let title = format!("{} against {}", self.log, self.spec);
        let mut document =
            Document::new(title).summary(&self.summary, Some(self.verdict == Verdict::Consistent));
        document.table(observed("rates", "How often each came", &self.rates, ROWS));
        document.note("The band holds 19 in 20 honest counts. What is expected allows for the draws before each one.");
        document.table(observed("repeats", "Repeats", &self.repeats, ROWS));
        document.table(observed("pairs", "What followed what", &self.pairs, 10));
        document.table(observed(
            "waits",
            "The rarest item, by how long it had been away",
            &self.waits,
            12,
        ));
        let impossible = self.impossible.iter().map(|draw| {
            [
                Cell::text(&draw.run),
                Cell::number(draw.row as f64, |row| row.to_string()),
                Cell::text(&draw.item),
            ]
        });
        document.table(
            Table::new("impossible", "The first impossible draws", ["run", "row", "item"])
                .rows(impossible)
                .limit(ROWS),
        );
        let tests = self.tests.iter().map(|test| {
            let result = if test.p_value <= FALSE_ALARMS { "FAILS" } else { "passes" };
            [
                Cell::text(test.name),
                Cell::text(result),
                Cell::number(test.p_value, |p| significant(p, 2)),
            ]
        });
        document.table(
            Table::new(
                "tests",
                "Tests, each allowing for the others",
                ["test", "result", "p-value"],
            )
            .rows(tests),
        );
        self.log_likelihood
            .iter()
            .for_each(|value| document.note(format!("Log-likelihood: {value:.4} nats.")));
        self.notes.iter().for_each(|note| document.note(note));
        document
    }
}

impl Report for Identification {
    fn document(&self) -> Document {
        let title = format!("What made {}? ({})", self.log, plural(self.draws as f64, "draw"));
        let mut document = Document::new(title).summary(&self.summary, Some(self.fits));
        let row = |candidate: &Candidate| {
            [
                Cell::text(&candidate.name),
                Cell::number(candidate.probability, |p| match p {
                    ..1e-4 => "under 0.01%".into(),
                    0.9999.. => "over 99.99%".into(),
                    _ => percent(p),
                }),
                Cell::number(candidate.log_likelihood, |value| format!("{value:.1}")),
                Cell::drawn(Look::Bar(candidate.probability.unwrap_or(0.0), None)),
            ]
        };
        document.table(
            Table::new(
                "candidates",
                "Candidates, best first",
                ["candidate", "probability", "log-likelihood", ""],
            )
            .rows(self.candidates.iter().map(row)),
        );
        document.note("The probabilities assume that one of these made the log. Fitted ones are charged for their parameters.");
        let unranked = self
            .unranked
            .iter()
            .map(|c| [Cell::text(&c.name), Cell::text(c.verdict.map_or("", verdict))]);
        document.table(
            Table::new("unranked", "Too big to rank", ["candidate", "its audit"]).rows(unranked),
        );
        self.notes.iter().for_each(|note| document.note(note));
        document
    }
}

impl Report for Fit {
    fn document(&self) -> Document {
        let outcome = match self.verdict {
            Verdict::Consistent => "The log is consistent with it.",
            Verdict::Inconsistent => {
                "Even so, the log is inconsistent with it: `fairdraw audit` says how."
            }
        };
        let summary = format!(
            "The best fit to {} is {}. {outcome}",
            plural(self.draws as f64, "draw"),
            if self.values.is_empty() { &self.model } else { "below" }
        );
        let mut document =
            Document::new("Fit").summary(&[summary], Some(self.verdict == Verdict::Consistent));
        let row = |value: &FittedValue| {
            let write = |number: f64| {
                if value.unit == Unit::Chance {
                    precise_percent(if number < 1e-10 { 0.0 } else { number })
                } else {
                    significant(number, 4)
                }
            };
            [Cell::text(&value.path)].into_iter().chain(
                [value.value, value.interval[0], value.interval[1]]
                    .map(|number| Cell::number(number, write)),
            )
        };
        document.table(
            Table::new(
                "values",
                "Fitted numbers, with 95% intervals",
                ["number", "value", "from", "to"],
            )
            .rows(self.values.iter().map(row)),
        );
        document
    }
}
