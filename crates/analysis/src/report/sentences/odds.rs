use super::Worded;
use crate::report::words::{and_list, named, number};
use crate::{Answer, ItemOdds, Odds, Per};
use std::collections::BTreeMap;

impl Worded for Odds {
    fn worded(self) -> Self {
        Self {
            guarantees: guarantees(self.tables.iter().chain(&self.items), self.unit),
            drops: self.drops.into_iter().map(|(name, odds)| (name, odds.worded())).collect(),
            ..self
        }
    }
}

/// What a row is sure of, in the order of the sentences.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Guarantee {
    /// Once in any so many.
    Every(u64),
    /// Once in the first so many.
    First(u64),
}

fn guarantees<'a>(rows: impl Iterator<Item = &'a ItemOdds>, unit: Per) -> Vec<String> {
    let mut by_guarantee = BTreeMap::<Guarantee, Vec<&String>>::new();
    for row in rows {
        let bound = |wait: Answer| wait.value.filter(|wait| wait.is_finite()).map(|w| w as u64);
        let every = bound(row.worst_wait).map(Guarantee::Every);
        if let Some(guarantee) = every.or(bound(row.worst_first_wait).map(Guarantee::First)) {
            by_guarantee.entry(guarantee).or_default().push(&row.label);
        }
    }
    let sentence = |(guarantee, items): (Guarantee, Vec<&String>)| {
        let comes = if items.len() == 1 { "comes" } else { "each come" };
        let often = match guarantee {
            Guarantee::Every(1) => format!("in every {unit}"),
            Guarantee::Every(n) => format!("at least once in any {} {unit}s", number(n as f64)),
            Guarantee::First(n) => format!("for certain by {unit} {}", number(n as f64)),
        };
        format!("{} {comes} {often}.", and_list(items.iter().map(|item| named(item))))
    };
    by_guarantee.into_iter().map(sentence).collect()
}
