//! Answers, promises and tuning.

use super::words::{grouped, percent, plural, precise_percent, significant};
use super::{Cell, Document, Report, Table};
use crate::{Answer, Asked, Check, Promise, SavesCheck, Standing, Tuning};
use fairdraw::{Change, ChangeKind};
use fairdraw_spec::question::{Claim, SMALLEST};

impl Asked {
    /// One line: the question, its value, and how it was found.
    pub fn line(&self) -> String {
        let Answer { value, interval, .. } = self.answer;
        let is_chance =
            ["rate", "repeat", "P"].iter().any(|name| self.question.trim_start().starts_with(name));
        let gloss = value
            .filter(|_| is_chance)
            .map_or(String::new(), |chance| format!("{}; ", percent(chance)));
        let answer = match (value, interval) {
            (Some(value), Some([low, high])) => {
                let [value, low, high] = [value, low, high].map(|value| significant(value, 5));
                format!("{value} ({gloss}simulated, 95% interval {low} to {high})")
            }
            (Some(value), None) if value > 0.0 && value < SMALLEST => "under 1e-300 (exact)".into(),
            (Some(chance), None) if is_chance && (0.999_999_999_95..1.0).contains(&chance) => {
                format!("over 0.9999999999 ({gloss}exact)")
            }
            (Some(value), None) => format!("{} ({gloss}exact)", significant(value, 10)),
            (None, _) if self.answer.is_exact() => {
                "undefined (it does not occur in the long run)".into()
            }
            (None, _) => "unknown (too big to work out exactly, and simulation cannot tell)".into(),
        };
        format!("{} = {answer}", fairdraw_spec::text::printable(&self.question))
    }
}

impl Report for Vec<Asked> {
    fn document(&self) -> Document {
        let row = |Asked { question, answer }: &Asked| {
            let [value, low, high] =
                [answer.value, answer.interval.map(|i| i[0]), answer.interval.map(|i| i[1])]
                    .map(|v| Cell::number(v, |v| significant(v, 10)));
            [
                Cell::text(question),
                value,
                Cell::text(if answer.is_exact() { "exact" } else { "simulated" }),
                low,
                high,
            ]
        };
        let mut document = Document::new("Answers");
        document.table(
            Table::new("answers", "Answers", ["question", "value", "method", "low", "high"])
                .rows(self.iter().map(row)),
        );
        document
    }
}

fn achieved(claim: &Claim, answer: Answer) -> Cell {
    let write = |value: f64| match claim.question.is_chance() {
        true if !(1e-6..0.999_999).contains(&value) => precise_percent(value),
        true => format!("{}%", significant(value * 100.0, 7)),
        false => grouped(&significant(value, 7)),
    };
    Cell::answer(answer, write)
}

impl Promise {
    fn cells(&self) -> [Cell; 3] {
        let status = ["proved", "not proved", "BROKEN"][self.status as usize];
        [Cell::text(status), Cell::text(&self.promise), achieved(&self.claim, self.answer)]
    }

    fn explanation(&self) -> Option<String> {
        let with = if self.inputs.is_empty() {
            String::new()
        } else {
            format!(" with {}", self.setting())
        };
        let because = self.reason.clone().unwrap_or_else(|| {
            format!("{} is {}{with}", self.claim.asked, achieved(&self.claim, self.answer).text)
        });
        let draws = self.witness.as_ref().map_or(String::new(), |draws| {
            let stretch = |same: &[String]| {
                if same.len() > 3 {
                    format!("{} (x{})", same[0], same.len())
                } else {
                    same.join(", ")
                }
            };
            let listed: Vec<String> = draws.chunk_by(|a, b| a == b).map(stretch).collect();
            let length = plural(draws.len() as f64, "draw");
            format!(" A shortest way to break it, in {length}: {}.", listed.join(", "))
        });
        match self.status {
            Standing::Proved => None,
            Standing::NotProved => Some(format!("Not proved: {}, since {because}.", self.promise)),
            Standing::Broken => Some(format!("Broken: {}, since {because}.{draws}", self.promise)),
        }
    }
}

impl Check {
    fn sentences(&self) -> Vec<String> {
        let proved =
            self.promises.iter().filter(|promise| promise.status == Standing::Proved).count();
        let range = if self.settings > 1 {
            format!(", over {} settings of the inputs", grouped(&self.settings.to_string()))
        } else {
            String::new()
        };
        let opening = match self.promises.len() {
            0 if self.saves.is_some() => None,
            0 => Some("This spec makes no promises. Add some, as in promises = [\"max(drought(X)) <= 12\"].".into()),
            all => Some(format!("{proved} of {all} promises proved{range}.")),
        };
        let explanations = self.promises.iter().filter_map(Promise::explanation);
        let saves = self.saves.iter().flat_map(SavesCheck::sentences);
        let unit = self.drop.iter().map(|drop| {
            format!("Promises that name no drop were judged per {drop:?} drop, and not per draw.")
        });
        opening.into_iter().chain(unit).chain(explanations).chain(saves).collect()
    }
}

impl SavesCheck {
    fn sentences(&self) -> Vec<String> {
        let (from, reason) = (&self.from, self.reason.as_deref().unwrap_or_default());
        match self.status {
            Standing::Proved => {
                vec![format!(
                    "Proved: every save from {from} loads, and loses no progress that is not retired."
                )]
            }
            Standing::NotProved => {
                vec![format!(
                    "Not proved: that saves from {from} lose no progress, since {reason}."
                )]
            }
            Standing::Broken if self.losses.is_empty() => {
                vec![format!("Broken: a save from {from} can be refused, as in: {reason}.")]
            }
            Standing::Broken => {
                let loss = |loss: &Change| {
                    let advice = match (loss.kind, &loss.name) {
                        (ChangeKind::Removed, Some(name)) => {
                            format!(" If that is meant, add retired = [{name:?}].")
                        }
                        _ => String::new(),
                    };
                    format!("Broken: a save from {from} can lose progress: {loss}.{advice}")
                };
                self.losses.iter().map(loss).collect()
            }
        }
    }
}

impl Report for Check {
    fn document(&self) -> Document {
        let row = |promise: &Promise| {
            promise
                .cells()
                .into_iter()
                .chain((self.settings > 1).then(|| Cell::text(promise.setting())))
        };
        let columns = ["status", "promise", "value"]
            .into_iter()
            .chain((self.settings > 1).then_some("at worst with"));
        let mut document = Document::new(&self.name).summary(&self.sentences(), Some(self.holds));
        document
            .table(Table::new("promises", "Promises", columns).rows(self.promises.iter().map(row)));
        document
    }
}

impl Report for Tuning {
    fn document(&self) -> Document {
        let opening = if self.met {
            "Every goal is met."
        } else {
            "Out of reach: these are the nearest numbers that were found."
        };
        let mut document = Document::new("Tuning").summary(&[opening.into()], Some(self.met));
        let values = self
            .values
            .iter()
            .map(|value| [&value.path, &value.before, &value.after].map(Cell::text));
        document.table(Table::new("values", "Numbers", ["number", "was", "now"]).rows(values));
        let goals = self.goals.iter().map(|g| {
            [
                Cell::text(if g.met { "met" } else { "MISSED" }),
                Cell::text(if g.is_promise {
                    format!("the promise {}", g.goal)
                } else {
                    g.goal.clone()
                }),
                achieved(&g.claim, g.answer),
            ]
        });
        document.table(
            Table::new("goals", "What the written spec achieves", ["status", "goal", "value"])
                .rows(goals),
        );
        document
    }
}

impl Report for Vec<Check> {
    fn document(&self) -> Document {
        let [first, _, ..] = &self[..] else {
            return self.first().map(Check::document).unwrap_or_default();
        };
        let mut all = Document {
            title: format!("{} and {} more", first.name, self.len() - 1),
            blocks: Vec::new(),
        };
        for check in self {
            let mut summary = check.sentences();
            summary[0] = format!("{}: {}", check.name, summary[0]);
            all = all.summary(&summary, Some(check.holds));
        }
        let rows = self.iter().flat_map(|check| {
            check.promises.iter().map(|p| [Cell::text(&check.name)].into_iter().chain(p.cells()))
        });
        all.table(
            Table::new("promises", "Promises", ["spec", "status", "promise", "value"]).rows(rows),
        );
        all
    }
}
