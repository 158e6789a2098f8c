//! The answers to questions.

use super::words::{percent, significant};
use super::{Cell, Document, Report, Table, Terminal};
use crate::{Answer, Asked, Budget};
use fairdraw_spec::flags::flag;
use fairdraw_spec::question::SMALLEST;

impl Asked {
    /// One line: the question, its value, and how it was found.
    pub fn line(&self) -> String {
        let Answer { value, interval, .. } = self.answer;
        let is_chance = self.is_chance;
        let gloss = value
            .filter(|_| is_chance)
            .map_or(String::new(), |chance| format!("{}; ", percent(chance)));
        let answer = match (value, interval) {
            (Some(value), Some([low, high])) => {
                let [value, low, high] = [value, low, high].map(|value| significant(value, 5));
                format!("{value} ({gloss}simulated, 95% interval {low} to {high}{})", self.advice())
            }
            (Some(value), None) if value > 0.0 && value < SMALLEST => "under 1e-300 (exact)".into(),
            (Some(chance), None) if is_chance && (0.999_999_999_95..1.0).contains(&chance) => {
                format!("over 0.9999999999 ({gloss}exact)")
            }
            (Some(value), None) => format!("{} ({gloss}exact)", significant(value, 10)),
            (None, _) if self.answer.is_exact() => {
                "undefined (it does not occur in the long run, or is arithmetic such as 0 / 0)".into()
            }
            (None, _) => "unknown (too big to work out exactly, and simulation cannot tell; more effort may help)".into(),
        };
        let question = fairdraw_spec::text::printable(&self.question);
        if self.chances.is_some() {
            format!("mean({question}) = {answer}")
        } else {
            format!("{question} = {answer}")
        }
    }

    fn advice(&self) -> String {
        match self.effort_needed {
            None => String::new(),
            Some(seconds) if seconds > Budget::MAX_SECONDS => {
                "; no effort gets it within 1%".into()
            }
            Some(seconds) => {
                let effort = flag(&format!("--effort {}", significant(seconds, 2)));
                format!("; {effort} should get it within 1%")
            }
        }
    }

    /// For a terminal: its line, or else its whole distribution.
    pub(crate) fn text(&self, terminal: Terminal) -> String {
        let Some(chances) = &self.chances else { return self.line() + "\n" };
        let mut document = Document::new(&self.question);
        chances.add_to(&mut document, self);
        document.text(terminal)
    }

    fn cells(&self) -> [Cell; 5] {
        let Answer { value, interval, .. } = self.answer;
        let numbers = [value, interval.map(|ends| ends[0]), interval.map(|ends| ends[1])];
        let [value, low, high] =
            numbers.map(|number| Cell::number(number, |number| significant(number, 10)));
        let method = if self.answer.is_exact() { "exact" } else { "simulated" };
        [Cell::text(&self.question), value, Cell::text(method), low, high]
    }
}

impl Report for Vec<Asked> {
    fn document(&self) -> Document {
        let mut document = Document::new("Answers");
        let figures = self.iter().filter(|asked| asked.chances.is_none());
        let lines = Vec::from_iter(figures.clone().map(Asked::line));
        if !lines.is_empty() {
            document.summary(&lines, None);
        }
        let columns = ["question", "value", "method", "low", "high"];
        document.table(Table::new("answers", "Answers", columns).rows(figures.map(Asked::cells)));
        for asked in self {
            if let Some(chances) = &asked.chances {
                chances.add_to(&mut document, asked);
            }
        }
        document
    }
}
