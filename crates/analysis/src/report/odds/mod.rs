//! The disclosure, as a page for players: it has labels, and none of the spec's own machinery.

mod data;

use super::words::{number, precise_percent, unit_name};
use super::{Cell, Document, Report, Table, row};
use crate::{Answer, AtFirst, ItemOdds, Odds, Per, Quantities, Ramp, Tries};
use std::collections::HashMap;

/// Marks an item as one of the group above it.
const MEMBER: &str = "· ";
const COLUMNS: [&str; 7] =
    ["item", "chance", "1 in", "base chance", "quantity", "half of players by", "guaranteed by"];

impl Report for Odds {
    fn document(&self) -> Document {
        let has_own_name = !self.label.is_empty() && self.label != fairdraw::MAIN;
        let others = self.drops.iter().filter(|&(name, _)| self.drop.as_ref() != Some(name));
        let mut document = Document::new(match has_own_name {
            true => format!("Drop rates: {}", self.label),
            false => "Drop rates".into(),
        });
        if !self.items.is_empty() {
            document.append(self.own_part());
        }
        document.sections(
            others.map(|(name, odds)| (name.as_str(), odds.label.clone(), odds.own_part())),
        );
        document.summary(&self.key(), None);
        document.explain_rough_figures();
        document
    }
}

impl Odds {
    /// The sentences and tables of one draw or drop.
    fn own_part(&self) -> Document {
        let mut part = Document::default();
        part.summary(&self.sentences(), None);
        part.table(self.chances());
        for ramp in self.ramps.iter().filter(|ramp| ramp.tries.len() > 2 || ramp.rule.is_none()) {
            part.table(self.by_try(ramp));
        }
        self.add_data(&mut part);
        part
    }

    fn key(&self) -> Vec<String> {
        let has_drops = self.unit == Per::Drop || !self.drops.is_empty();
        let has_base = self.items.iter().any(|item| self.base(item).is_some());
        let lines = [
            (
                true,
                "Each chance is rounded, and is the one that holds over many tries, pity included.",
            ),
            (has_base, "The base chance is the one before any pity or rerolls."),
            (
                has_drops,
                "A drop may hold several things, so its chances can add up to over its total.",
            ),
            (true, "The waits are for the first one, counted from the start."),
        ];
        lines.into_iter().filter(|&(applies, _)| applies).map(|(_, line)| line.into()).collect()
    }

    /// Where it differs from the overall chance.
    fn base(&self, item: &ItemOdds) -> Option<f64> {
        item.base
            .filter(|&base| Some(precise_percent(base)) != item.overall.value.map(precise_percent))
    }

    /// The rarest come first, each group with its items, and then the blank and the total.
    fn chances(&self) -> Table {
        let mut items = Vec::from_iter(self.items.iter().filter(|item| item.can_come));
        let rarity = |item: &&ItemOdds| {
            let chance = item.overall.value.map(|chance| (chance as f32).to_bits());
            (Some(&item.item) == self.blank.as_ref(), chance)
        };
        items.sort_by_key(rarity);
        let mut members = HashMap::<&String, Vec<&ItemOdds>>::new();
        for &item in &items {
            if let Some(group) = &item.group {
                members.entry(group).or_default().push(item);
            }
        }
        let groups = self.groups.iter().map(|group| (group, members.get(&group.label)));
        let lone = items.iter().filter(|item| item.group.is_none()).map(|&item| (item, None));
        let mut leaders = Vec::from_iter(groups.chain(lone));
        leaders.sort_by_key(|(leader, _)| rarity(leader));

        let title = format!("The chance in each {}", unit_name(self.unit, self.has_tiers));
        let mut table = Table::new("items", title, COLUMNS).for_people();
        for (leader, members) in leaders {
            table.rows.push(row(&leader.label, self.figures(leader)));
            for item in members.into_iter().flatten() {
                table.rows.push(row(format!("{MEMBER}{}", item.label), self.figures(item)));
            }
        }
        let (name, total) = self.total();
        let mut cells = row(name, [Cell::answer(total, precise_percent)]);
        cells.resize(COLUMNS.len(), Cell::default());
        table.rows.push(cells);
        table.without_blank_columns(&["", "1"])
    }

    fn total(&self) -> (&'static str, Answer) {
        match self.anything {
            Some(anything) => ("Total: any reward", anything),
            // Every draw gives one item.
            None => ("Total", Answer::exact(1.0)),
        }
    }

    fn figures(&self, item: &ItemOdds) -> [Cell; 6] {
        let is_blank = Some(&item.item) == self.blank.as_ref();
        let wait = |wait: Answer| match wait.value {
            Some(f64::INFINITY) | None => Cell::default(),
            _ if is_blank => Cell::default(),
            Some(_) => Cell::answer(wait, number),
        };
        let optional = |value: Option<f64>, write| {
            value.map(|value| Cell::number(value, write)).unwrap_or_default()
        };
        [
            item.at_first.map_or_else(|| Cell::answer(item.overall, precise_percent), at_first),
            optional(item.one_in.filter(|&one_in| one_in >= 2.0), number as fn(f64) -> String),
            optional(self.base(item), precise_percent),
            item.quantity.map(quantity).unwrap_or_default(),
            wait(item.usual_wait),
            wait(item.worst_first_wait),
        ]
    }

    fn by_try(&self, ramp: &Ramp) -> Table {
        let unit = match &ramp.within {
            Some(table) => table.clone(),
            None if ramp.is_of_draws => unit_name(self.unit, self.has_tiers),
            None => "try".into(),
        };
        let since =
            if ramp.rule.is_some() { "counted since the last one" } else { "until the first one" };
        let cells = |&Tries { first, last, chance }: &Tries| {
            let [first, last] = [first, last].map(|at| number(at as f64));
            let tries = if first == last { first } else { format!("{first} to {last}") };
            [Cell { is_number: true, ..Cell::text(tries) }, Cell::number(chance, precise_percent)]
        };
        let has_gaps = ramp.tries.windows(2).any(|pair| pair[1].first > pair[0].last + 1);
        let some = if has_gaps { " (a selection)" } else { "" };
        let title = format!("The chance of {} on each {unit}, {since}{some}", ramp.item);
        Table::new("ramps", title, [&unit, "chance"])
            .rows(ramp.tries.iter().map(cells))
            .for_people()
    }
}

fn quantity(Quantities { least, mean, most }: Quantities) -> Cell {
    let is_nearly_fixed = least.zip(mean).is_some_and(|(least, mean)| mean - least < 0.02);
    let text = match [least, mean, most].map(|figure| figure.map(number)) {
        [Some(least), _, Some(most)] if least == most => least,
        [Some(least), _, Some(most)] if is_nearly_fixed => format!("{least}, rarely up to {most}"),
        [Some(least), Some(mean), Some(most)] => format!("{least} to {most}, {mean} on average"),
        [Some(least), None, Some(most)] => format!("{least} to {most}"),
        [None, _, Some(most)] => format!("up to {most}"),
        [_, Some(mean), None] => format!("{mean} on average"),
        [_, None, None] => String::new(),
    };
    Cell::text(text)
}

/// A long-run chance of 0 would tell a player that it cannot come.
fn at_first(AtFirst { chance, is_steady }: AtFirst) -> Cell {
    let text = match chance.value {
        Some(chance) if is_steady => format!("{} until won", precise_percent(chance)),
        _ => "only at first".into(),
    };
    Cell { is_number: true, ..Cell::text(text) }
}
