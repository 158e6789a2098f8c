use super::words::{and_list, named, number, precise_percent};
use super::{Cell, Document, Look, Report, Table};
use crate::Odds;
use crate::design::odds::{AtFirst, ItemOdds};
use fairdraw::Ratio;

/// The most items that get a sentence of their own.
const MAX_SENTENCES: usize = 5;

/// A fraction such as 257/13312, if a short one is exact.
fn fraction(chance: f64) -> String {
    if !(1e-11..1.0 - 1e-11).contains(&chance) {
        return String::new();
    }
    let simplest = Ratio::simplest_near(chance, 1e-14).map(|ratio| ratio.to_string());
    simplest.filter(|text| text.len() <= 11 && text.contains('/')).unwrap_or_default()
}

/// A long-run chance of 0 would tell a player that it cannot come.
fn at_first(AtFirst { chance, is_steady }: AtFirst) -> Cell {
    let text = match chance.value {
        Some(chance) if is_steady => format!("{} until won", precise_percent(chance)),
        _ => "only at first".into(),
    };
    Cell { is_number: true, ..Cell::text(text) }
}

impl Odds {
    /// The sentence for an item that comes only while a game starts.
    fn temporary(&self, row: &ItemOdds) -> Option<String> {
        let (AtFirst { chance, is_steady }, item, unit) =
            (row.at_first?, named(&row.item), self.unit);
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

    fn table(&self, id: &'static str, title: &str, rows: &[ItemOdds]) -> Table {
        let top = rows.iter().filter_map(|row| row.overall.value).fold(1e-300, f64::max);
        let row = |row: &ItemOdds| {
            [
                Cell::text(&row.item),
                match self.unit {
                    "drop" => Cell::number(row.per_drop, number),
                    _ => Cell::number(row.base, precise_percent),
                },
                row.at_first.map_or_else(|| Cell::answer(row.overall, precise_percent), at_first),
                Cell::number(row.one_in, number),
                Cell::text(
                    row.overall
                        .value
                        .filter(|_| row.overall.is_exact())
                        .map(fraction)
                        .unwrap_or_default(),
                ),
                Cell::answer(row.usual_wait, |wait| {
                    if wait.is_finite() { number(wait) } else { "never".into() }
                }),
                Cell::answer(row.worst_wait, number),
                Cell::drawn(Look::Bar(row.overall.value.unwrap_or(0.0) / top, None)),
            ]
        };
        let second = match (self.unit, id) {
            ("drop", "tables") => "mean rolls",
            ("drop", _) => "mean number",
            _ => "base chance",
        };
        Table::new(
            id,
            title,
            ["item", second, "overall chance", "1 in", "fraction", "usual wait", "worst wait", ""],
        )
        .rows(rows.iter().map(row))
    }
}

impl Report for Odds {
    fn document(&self) -> Document {
        let mut summary = self.guarantees.clone();
        summary.extend(
            summary
                .is_empty()
                .then(|| format!("No item is guaranteed within any number of {}s.", self.unit)),
        );
        if self.guarantees.is_empty()
            && self.items.iter().chain(&self.tables).any(|item| item.worst_wait.value.is_none())
        {
            summary.clear();
        }
        summary.extend(self.items.iter().filter_map(|row| self.temporary(row)).take(MAX_SENTENCES));
        summary.extend(
            (!self.setting.is_empty()).then(|| format!("These odds hold with {}.", self.setting)),
        );
        if self.unit == "draw" && !self.other_drops.is_empty() {
            let drops = and_list(&self.other_drops);
            summary.push(format!("Drops have odds of their own, which are not here: {drops}."));
        }
        let mut document = Document::new(format!("{}: the odds of each {}", self.name, self.unit))
            .summary(&summary, None);
        document.table(self.table("items", "Items", &self.items));
        let base = if self.unit == "drop" {
            ""
        } else {
            "The base chance is before any pity or rerolls. "
        };
        document.note(format!(
            "{base}The overall chance is the true one, over many {0}s. Half of all players have the item within the usual wait, counted in {0}s.",
            self.unit
        ));
        document.table(self.table("tables", "Tables", &self.tables));
        let paths = self
            .items
            .iter()
            .filter(|item| item.more_paths || item.paths.iter().any(|path| path.through.len() > 1))
            .flat_map(|item| {
                let listed = item.paths.iter().map(|path| {
                    let chances = [path.within, path.overall]
                        .map(|chance| Cell::number(chance, precise_percent));
                    [Cell::text(&item.item), Cell::text(path.through.join(" > "))]
                        .into_iter()
                        .chain(chances)
                        .chain([Cell::text(path.overall.map(fraction).unwrap_or_default())])
                        .collect()
                });
                let more = || {
                    vec![
                        Cell::text(&item.item),
                        Cell::text("and other paths"),
                        Cell::default(),
                        Cell::default(),
                        Cell::default(),
                    ]
                };
                listed.chain(item.more_paths.then(more))
            });
        let overall = if self.unit == "drop" { "on each roll" } else { "overall" };
        document.table(
            Table::new(
                "paths",
                "Every path to an item",
                ["item", "path", "within its table", overall, "fraction"],
            )
            .rows(paths),
        );
        document
    }
}
