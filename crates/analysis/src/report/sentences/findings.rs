//! What an audit has counted and found.

use crate::Observed;
use crate::audit::log::listed;
use crate::audit::{Drawn, Event, Finding};
use crate::report::words::{and_list, number, percent, plural, precise_percent};
use std::collections::BTreeMap;

/// What a count is held against, unless it is plain fair draws.
pub const THE_SPEC: &str = "the spec";

/// `rule` is what the log was held against.
pub fn finding(finding: &Finding, rule: &str) -> String {
    match finding {
        Finding::Count { count, tail } => {
            let mut text = counted(count, rule);
            // A smaller tail would only repeat the verdict.
            if let Some(tail) = tail.filter(|&tail| tail > 1e-6) {
                let side = if count.observed < count.expected { "few" } else { "many" };
                text += &format!(" The chance of so {side} is {}.", precise_percent(tail));
            }
            text
        }
        Finding::SimulatedCount { count, .. } if count.event.is_an_amount() => counted(count, rule),
        Finding::UnevenRuns { item, deviations } => format!(
            "Some runs get {} more than others do, by {} times the usual noise.",
            name(item),
            number(*deviations)
        ),
        Finding::SimulatedCount { count, .. } => format!(
            "The log has {} cases of {}, where {rule} expects {}.",
            number(count.observed),
            in_words(&count.event),
            number(count.expected)
        ),
        Finding::Leaning { span, deviations } => {
            let (how, often) =
                if *deviations < 0.0 { ("more even", "less") } else { ("streakier", "more") };
            format!(
                "Over stretches of about {span} draws, the log is {how} than {rule}: an item that \
                 has lately been ahead comes {often} often than it should, by {} times the usual \
                 noise.",
                number(deviations.abs())
            )
        }
    }
}

/// One count beside what was expected, as a sentence.
pub fn counted(count: &Observed, rule: &str) -> String {
    let total = |item: &str| {
        let [observed, trials, expected] =
            [count.observed, count.trials, count.expected].map(number);
        format!("{item} came to {observed} in {trials} tries, where {rule} expects {expected}.")
    };
    match &count.event {
        Event::Total { item } => total(item),
        Event::TotalInRun { item, run } => format!("In run {run:?}, {}", total(item)),
        event => format!("{} {}.", opening(event), times(count, rule)),
    }
}

fn places(first: u64, last: u64) -> String {
    match last - first {
        0 => format!("try {first} of a run"),
        _ => format!("tries {} to {} of a run", number(first as f64), number(last as f64)),
    }
}

fn setting(inputs: &BTreeMap<String, i64>) -> String {
    and_list(inputs.iter().map(|(input, value)| format!("{input} = {value}")))
}

fn opening(event: &Event) -> String {
    match event {
        Event::Draw { item, after } if after.is_empty() => format!("{} came", name(item)),
        Event::Draw { item, after } => format!("After {}, {} came", in_turn(after), name(item)),
        Event::AtPlaces { item, first, last } => {
            format!("On {}, {} came", places(*first, *last), name(item))
        }
        Event::InRun { item, run } => format!("In run {run:?}, {} came", name(item)),
        Event::AtInputs { item, inputs } => {
            format!("With {}, {} came", setting(inputs), name(item))
        }
        _ => format!("The log has {}", in_words(event)),
    }
}

fn times(count: &Observed, rule: &str) -> String {
    format!(
        "{} in {} ({}), where {rule} expects {} ({})",
        plural(count.observed, "time"),
        number(count.trials),
        percent(count.observed / count.trials),
        number(count.expected),
        percent(count.expected / count.trials),
    )
}

pub fn in_words(event: &Event) -> String {
    match event {
        Event::Draw { item, after } if after.is_empty() => name(item),
        Event::Total { item } => item.clone(),
        Event::TotalInRun { item, run } => format!("{item} in run {run:?}"),
        Event::AtPlaces { item, first, last } => {
            format!("{} on {}", name(item), places(*first, *last))
        }
        Event::InRun { item, run } => format!("{} in run {run:?}", name(item)),
        Event::AtInputs { item, inputs } => format!("{} with {}", name(item), setting(inputs)),
        Event::Draw { item, after } => format!("{} after {}", name(item), in_turn(after)),
        Event::Wait { item, first_try, last_try } if first_try == last_try => {
            format!("{} on try {first_try} since the last", name(item))
        }
        Event::Wait { item, first_try, last_try } => {
            format!("{} on tries {first_try} to {last_try} since the last", name(item))
        }
        Event::Repeat { between: 0 } => "the same item twice running".into(),
        Event::Repeat { between } => {
            format!("the same item again with {} between", plural(*between as f64, "other"))
        }
        Event::Unlikely { under } => format!("a draw whose chance was under {}", percent(*under)),
        Event::Drought { length } => format!("droughts of {length}"),
        Event::DroughtFrom { length } => format!("droughts from {length}"),
        Event::PairInBlock { size } => format!("two of a kind within a block of {size}"),
    }
}

fn in_turn(draws: &[Drawn]) -> String {
    draws.iter().map(name).collect::<Vec<_>>().join(" then ")
}

fn name(drawn: &Drawn) -> String {
    match drawn {
        Drawn::Item(name) => name.clone(),
        Drawn::Another => "another item".into(),
        Drawn::Rarer => "something rarer".into(),
        Drawn::Without(item) => format!("a try with no {item}"),
        Drawn::Amount { item, least, most } if least == most => format!("{item} x{least}"),
        Drawn::Amount { item, least, most } => format!("{item} x{least} to x{most}"),
        Drawn::OtherAmount(item) => format!("an impossible amount of {item}"),
        Drawn::Haul(things) if things.is_empty() => "a drop of nothing".into(),
        Drawn::Haul(things) => format!("a drop of just {}", listed(things)),
    }
}
