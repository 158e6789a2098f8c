//! Promises and tuning.

use super::words::{and_list, grouped, number, plural, precise_percent, significant};
use super::{Cell, Document, Report, Table, row};
use crate::design::check::Cause;
use crate::{Answer, Check, Goal, Per, Promise, SavesCheck, Standing, Tuning};
use fairdraw::{Change, ChangeKind};
use fairdraw_spec::question::Claim;

const NO_PROMISES: &str =
    "This spec makes no promises. Add some, as in promises = [\"max(drought(X)) <= 12\"].";

fn achieved(claim: &Claim, answer: Answer) -> Cell {
    let digits = if answer.is_exact() { 7 } else { 3 };
    let write = |value: f64| match value {
        _ if !claim.question.is_chance() => grouped(&significant(value, digits)),
        1e-6..0.999_999 => format!("{}%", significant(value * 100.0, digits)),
        _ => precise_percent(value),
    };
    Cell::answer(answer, write)
}

impl Promise {
    fn cells(&self) -> [Cell; 3] {
        let status = ["proved", "not proved", "BROKEN"][self.status as usize];
        let value = match self.cause {
            Some(Cause::ByDefinition) => Cell::number(None, number),
            _ => achieved(&self.claim, self.answer),
        };
        [Cell::text(status), Cell::text(&self.promise), value]
    }

    /// The drop, if the promise does not name it, and the inputs.
    fn place(&self) -> String {
        let drop =
            self.drop.clone().filter(|_| self.claim.drop.is_some() && self.drop != self.claim.drop);
        let setting = (!self.inputs.is_empty()).then(|| self.setting());
        Vec::from_iter(drop.into_iter().chain(setting)).join(", ")
    }

    fn explanation(&self) -> Option<String> {
        let with = match self.place() {
            place if place.is_empty() => place,
            place => format!(" with {place}"),
        };
        let others = match &self.broken_in[..] {
            all @ [_, _, ..] => format!(" It is broken in {}.", and_list(all)),
            _ => String::new(),
        };
        let because = match &self.reason {
            Some(reason)
                if matches!(self.cause, Some(Cause::TooManySettings)) || with.is_empty() =>
            {
                reason.clone()
            }
            Some(reason) => format!("{reason},{with}"),
            None => {
                format!("{} is {}{with}", self.claim.asked, achieved(&self.claim, self.answer).text)
            }
        };
        let draws = self
            .witness
            .as_deref()
            .map(|draws| way_to_break(draws, self.witness_step))
            .unwrap_or_default();
        match self.status {
            Standing::Proved => None,
            Standing::NotProved => Some(format!("Not proved: {}, since {because}.", self.promise)),
            Standing::Broken => {
                Some(format!("Broken: {}, since {because}.{others}{draws}", self.promise))
            }
        }
    }
}

fn way_to_break(draws: &[String], step: Per) -> String {
    let stretch = |same: &[String]| match same.len() {
        ..=3 => same.join(", "),
        times => format!("{} (x{times})", same[0]),
    };
    let listed: Vec<String> = draws.chunk_by(|a, b| a == b).map(stretch).collect();
    let length = plural(draws.len() as f64, step);
    format!(" A shortest way to break it, in {length}: {}.", listed.join(", "))
}

impl Check {
    fn sentences(&self) -> Vec<String> {
        let proved =
            self.promises.iter().filter(|promise| promise.status == Standing::Proved).count();
        let range = if self.settings > 1 {
            format!(", over up to {} settings of the inputs", grouped(&self.settings.to_string()))
        } else {
            String::new()
        };
        let opening = match self.promises.len() {
            0 if self.saves.is_some() => None,
            0 => Some(NO_PROMISES.into()),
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
        let from = &self.from;
        let reason = self.reason.as_deref().unwrap_or_default();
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
        let mut document = Document::new(&self.name);
        document.summary(&self.sentences(), Some(self.holds));
        let mut table = Table::new("promises", "Promises", ["status", "promise", "value"])
            .rows(self.promises.iter().map(Promise::cells));
        if self.promises.iter().any(|promise| !promise.place().is_empty()) {
            table.columns.push("at worst with".into());
            for (cells, promise) in table.rows.iter_mut().zip(&self.promises) {
                cells.push(Cell::text(promise.place()));
            }
        }
        document.table(table);
        document
    }
}

impl Report for Vec<Check> {
    fn document(&self) -> Document {
        let [first, _, ..] = &self[..] else {
            return self.first().map(Check::document).unwrap_or_default();
        };
        let mut document = Document::new(format!("{} and {} more", first.name, self.len() - 1));
        let mut table = Table::new("promises", "Promises", ["spec", "status", "promise", "value"]);
        for check in self {
            let mut summary = check.sentences();
            summary[0] = format!("{}: {}", check.name, summary[0]);
            document.summary(&summary, Some(check.holds));
            table
                .rows
                .extend(check.promises.iter().map(|promise| row(&check.name, promise.cells())));
        }
        document.table(table);
        document
    }
}

impl Goal {
    fn cells(&self) -> [Cell; 3] {
        let status = if self.met { "met" } else { "MISSED" };
        let lead = if self.is_promise { "the promise " } else { "" };
        let goal = format!("{lead}{}", self.goal);
        [Cell::text(status), Cell::text(goal), achieved(&self.claim, self.answer)]
    }
}

impl Report for Tuning {
    fn document(&self) -> Document {
        let opening = if self.met {
            "Every goal is met."
        } else {
            "Out of reach from this start: these are the nearest numbers that were found. Starting \
             from others may do better."
        };
        let mut document = Document::new("Tuning");
        let mut sentences = vec![opening.into()];
        if self.goals.iter().any(|goal| goal.is_promise && !goal.met) {
            sentences
                .push("The spec's promises count as goals too, and may pull the other way.".into());
        }
        document.summary(&sentences, Some(self.met));
        let values = self.values.iter().map(|value| [&value.path, &value.before, &value.after]);
        let table = Table::new("values", "Numbers", ["number", "was", "now"]);
        document.table(table.rows(values.map(|texts| texts.map(Cell::text))));
        let table =
            Table::new("goals", "What the written spec achieves", ["status", "goal", "value"]);
        document.table(table.rows(self.goals.iter().map(Goal::cells)));
        document
    }
}
