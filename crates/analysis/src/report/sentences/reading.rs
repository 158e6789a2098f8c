//! How a log was read.

use crate::audit::log::{Reading, Role, Shape};
use crate::report::words::plural;
use fairdraw_spec::flags::flag;
use fairdraw_spec::text::{and_list, or_list};

/// What was taken from the file, and then what was decided unasked.
pub fn sentences(reading: Option<&Reading>) -> Vec<String> {
    let Some(reading) = reading else { return Vec::new() };
    let mut sentences = vec![format!("{}{}.", rows(reading), columns(reading))];
    if !reading.values.is_empty() {
        sentences.push(format!("Found {}.", and_list(&reading.values)));
    }
    if reading.rows_left_out > 0 {
        sentences.push(format!(
            "{} left out {}.",
            flag("--where"),
            plural(reading.rows_left_out as f64, "row")
        ));
    }
    if reading.summary_rows > 0 {
        sentences
            .push(format!("Left out {} of totals.", plural(reading.summary_rows as f64, "row")));
    }
    if reading.has_empty_lines {
        sentences.push("Each empty line is a drop that gave nothing.".into());
    }
    if reading.chose_runs {
        sentences.push(format!("To read the log as one run, use {}.", flag("--by none")));
    }
    if reading.newest_first {
        sentences.push(format!(
            "The dates run backwards, so the rows were read from the bottom up; {} stops that.",
            flag("--no-reverse")
        ));
    }
    if !reading.other_sheets.is_empty() {
        let sheets = or_list(reading.other_sheets.iter().map(|sheet| format!("{sheet:?}")));
        sentences.push(format!("To read {sheets} instead, use {}.", flag("--sheet")));
    }
    vec![sentences.join(" ")]
}

fn rows(reading: &Reading) -> String {
    let sheet = reading.sheet.as_ref().map_or(String::new(), |sheet| format!(" of {sheet:?}"));
    let shape = match reading.shape {
        Shape::Draws => "draws",
        Shape::Lines => "several draws each",
        Shape::Drops => "whole drops",
        Shape::Successes { since_last: false } => {
            "successes, where each other try from the first was a miss"
        }
        Shape::Successes { since_last: true } => "successes, each after so many tries",
        Shape::Tally => "a tally",
    };
    format!("Read {}{sheet} as {shape}", plural(reading.rows as f64, "row"))
}

fn columns(reading: &Reading) -> String {
    let roles = [
        (Role::Items, "items in"),
        (Role::Counts, "counts in"),
        (Role::Tries, "tries in"),
        (Role::Input, "inputs in"),
        (Role::Runs, "runs told apart by"),
    ];
    let named = |columns: Vec<&String>| {
        format!("column{} {}", if columns.len() > 1 { "s" } else { "" }, and_list(columns))
    };
    let mut parts = Vec::new();
    for (role, words) in roles {
        let own = reading.columns.iter().filter(|(own, _)| *own == role);
        let columns = Vec::from_iter(own.map(|(_, column)| column));
        parts.extend((!columns.is_empty()).then(|| format!("{words} {}", named(columns))));
    }
    if !reading.ignored.is_empty() {
        parts.push(format!("ignoring {}", and_list(&reading.ignored)));
    }
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join("; ")) }
}
