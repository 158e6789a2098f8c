use super::words::{number, precise_percent};
use super::{Cell, Document, Look, Report, Table};
use crate::Odds;
use crate::odds::ItemOdds;
use fairdraw::Ratio;

/// A fraction such as 257/13312, if a short one is exact.
fn fraction(chance: f64) -> String {
    let simplest = Ratio::simplest_near(chance, 1e-14).map(|ratio| ratio.to_string());
    simplest.filter(|text| text.len() <= 11 && text.contains('/')).unwrap_or_default()
}

impl Odds {
    fn table(&self, id: &'static str, title: &str, rows: &[ItemOdds]) -> Table {
        let top = rows.iter().filter_map(|row| row.overall.value).fold(1e-300, f64::max);
        let row = |row: &ItemOdds| {
            [
                Cell::text(&row.item),
                row.per_drop.map_or_else(
                    || Cell::number(row.base, precise_percent),
                    |mean| Cell::number(mean, number),
                ),
                Cell::answer(row.overall, precise_percent),
                Cell::number(row.one_in, number),
                Cell::text(
                    row.overall
                        .value
                        .filter(|_| row.overall.is_exact())
                        .map(fraction)
                        .unwrap_or_default(),
                ),
                Cell::answer(row.usual_wait, number),
                Cell::answer(row.worst_wait, number),
                Cell::drawn(Look::Bar(row.overall.value.unwrap_or(0.0) / top, None)),
            ]
        };
        let second = if self.unit == "drop" { "mean number" } else { "base chance" };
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
            && self.items.iter().any(|item| item.worst_wait.value.is_none())
        {
            summary.clear();
        }
        summary.extend(
            (!self.setting.is_empty()).then(|| format!("These odds hold with {}.", self.setting)),
        );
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
            .filter(|item| item.paths.iter().any(|path| path.through.len() > 1))
            .flat_map(|item| {
                let listed = item.paths.iter().map(|path| {
                    let chances = [path.within, path.overall]
                        .map(|chance| Cell::number(chance, precise_percent));
                    [Cell::text(&item.item), Cell::text(path.through.join(" > "))]
                        .into_iter()
                        .chain(chances)
                        .chain([Cell::text(fraction(path.overall))])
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
