//! The guarantees and the pity of a disclosure, in words for players.

use super::{SKIPS_PITY, Worded};
use crate::report::words::{and_list, named, number, precise_percent, significant, unit_name};
use crate::{Answer, AtFirst, ItemOdds, Odds, Per, Ramp};
use fairdraw_spec::text::or_list;
use std::collections::BTreeMap;

/// The most items that get a sentence of their own.
const MAX_SENTENCES: usize = 5;

impl Worded for Odds {
    fn worded(mut self) -> Self {
        self.drops = self.drops.into_iter().map(|(name, odds)| (name, odds.worded())).collect();
        Self { guarantees: self.guarantees(), ..self }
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

impl Odds {
    pub(crate) fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.setting.is_empty() {
            sentences
                .push(format!("These odds hold with {}, and may differ otherwise.", self.setting));
        }
        sentences.extend(self.guarantees.iter().cloned());
        let knows_every_worst_wait = self.items.iter().all(|item| item.worst_wait.value.is_some());
        if self.guarantees.is_empty() && knows_every_worst_wait {
            sentences.push(format!(
                "No item is guaranteed within any number of {}s.",
                unit_name(self.unit, self.has_tiers)
            ));
        }
        sentences.extend(self.ramps.iter().filter_map(|ramp| self.pity(ramp)));
        sentences
            .extend(self.items.iter().filter_map(|row| self.temporary(row)).take(MAX_SENTENCES));
        sentences.extend(self.skips_pity.then(|| SKIPS_PITY.into()));
        sentences
    }

    fn guarantees(&self) -> Vec<String> {
        let unit = unit_name(self.unit, self.has_tiers);
        let rewards = self.items.iter().filter(|item| Some(&item.item) != self.blank.as_ref());
        let mut by_guarantee = BTreeMap::<Guarantee, Vec<String>>::new();
        for row in self.sure_sets.iter().chain(rewards) {
            let bound = |wait: Answer| wait.value.filter(|wait| wait.is_finite()).map(|w| w as u64);
            let every = bound(row.worst_wait).map(Guarantee::Every);
            if let Some(guarantee) = every.or(bound(row.worst_first_wait).map(Guarantee::First)) {
                by_guarantee.entry(guarantee).or_default().push(named(&row.label));
            }
        }
        let sentence = |(guarantee, items): (Guarantee, Vec<String>)| {
            let often = match guarantee {
                Guarantee::Every(1) => format!("in every {unit}"),
                Guarantee::Every(n) => format!("within {} {unit}s, every time", number(n as f64)),
                Guarantee::First(1) => format!("in the first {unit}"),
                Guarantee::First(n) => format!("within the first {} {unit}s", number(n as f64)),
            };
            let each = if items.len() > 1 { ", each" } else { "" };
            format!("Guaranteed: {}{each} {often}.", and_list(items))
        };
        by_guarantee.into_iter().map(sentence).collect()
    }

    fn pity(&self, ramp: &Ramp) -> Option<String> {
        let prize = ramp.rule.as_ref()?;
        let item = named(&ramp.item);
        let base = precise_percent(prize.base);
        let certain = prize.certain?;
        let (opening, unit) = match &ramp.within {
            Some(table) if certain == 2 && ramp.better.is_empty() => {
                let table = named(table);
                return Some(format!(
                    "A {table} is {item} with a chance of {base}. If it is not, the next {table} is sure to be."
                ));
            }
            Some(table) => {
                (format!("Each {} is a try for {item}, at {base}.", named(table)), "try".into())
            }
            None if ramp.is_of_draws => {
                let unit = unit_name(self.unit, self.has_tiers);
                (format!("{item} starts at {base} a {unit}."), unit)
            }
            None => {
                let tries = ramp.tries_each.map_or(String::new(), |tries| match number(tries) {
                    one if one == "1" => format!(", and each {} is a try", self.unit),
                    tries => format!(", and each {} counts as {tries} tries", self.unit),
                });
                let opening = format!("{item} has pity{tries}. It starts at {base} a try.");
                (opening, "try".into())
            }
        };
        let rise = prize.ramp.map_or("It is".into(), |(from, step)| {
            let points = significant(100.0 * step, 4);
            format!(
                "From {unit} {} without one, it rises by {points} percentage points each time, and is",
                number(from as f64)
            )
        });
        let shared = if ramp.is_shared && self.unit == Per::Drop {
            " Tries from other sources count too."
        } else {
            ""
        };
        let unless = match &ramp.better[..] {
            [] => String::new(),
            better => {
                format!(", unless {} comes instead", or_list(better.iter().map(|tier| named(tier))))
            }
        };
        Some(format!(
            "{opening} {rise} certain from {unit} {}{unless}.{shared}",
            number(certain as f64)
        ))
    }

    /// The sentence for an item that comes only while a game starts.
    fn temporary(&self, row: &ItemOdds) -> Option<String> {
        let AtFirst { chance, is_steady } = row.at_first?;
        let item = named(&row.label);
        let unit = unit_name(self.unit, self.has_tiers);
        let opening = match chance.value.map(precise_percent) {
            Some(chance) if is_steady => {
                format!("{item} has a chance of {chance} a {unit} until it is won")
            }
            Some(chance) => format!("{item} has a chance of {chance} on the first {unit}"),
            None => format!("{item} may come early in a game"),
        };
        let usual =
            row.usual_wait.value.filter(|wait| wait.is_finite()).map_or(String::new(), |wait| {
                format!(", and half of all players have it by {unit} {}", number(wait))
            });
        Some(format!("{opening}{usual}. In a long game it stops coming."))
    }
}
