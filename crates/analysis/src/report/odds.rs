use super::sentences::SKIPS_PITY;
use super::words::{named, number, precise_percent};
use super::{Cell, Document, Look, Report, Table, row};
use crate::{AtFirst, ItemOdds, Odds, Path, Per};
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
        let AtFirst { chance, is_steady } = row.at_first?;
        let item = named(&row.label);
        let unit = self.unit;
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

    fn sentences(&self) -> Vec<String> {
        let mut sentences = self.guarantees.clone();
        let knows_every_worst_wait =
            self.items.iter().chain(&self.tables).all(|item| item.worst_wait.value.is_some());
        if sentences.is_empty() && knows_every_worst_wait {
            sentences.push(format!("No item is guaranteed within any number of {}s.", self.unit));
        }
        sentences
            .extend(self.items.iter().filter_map(|row| self.temporary(row)).take(MAX_SENTENCES));
        sentences.extend(self.skips_pity.then(|| SKIPS_PITY.into()));
        sentences
    }

    /// `per_drop` heads the column that drops have in place of the base chance.
    fn table(&self, id: &'static str, title: &str, per_drop: &str, rows: &[ItemOdds]) -> Table {
        let second = if self.unit == Per::Drop { per_drop } else { "base chance" };
        let columns =
            ["item", second, "overall chance", "1 in", "fraction", "usual wait", "worst wait", ""];
        let top = rows.iter().filter_map(|row| row.overall.value).fold(1e-300, f64::max);
        Table::new(id, title, columns).rows(rows.iter().map(|row| self.cells(row, top)))
    }

    /// `top` is the chance that gets the longest bar.
    fn cells(&self, row: &ItemOdds, top: f64) -> [Cell; 8] {
        let exact = row.overall.value.filter(|_| row.overall.is_exact());
        let usual_wait = |wait: f64| if wait.is_finite() { number(wait) } else { "never".into() };
        [
            Cell::text(&row.label),
            match self.unit {
                Per::Drop => Cell::number(row.per_drop, number),
                Per::Draw => Cell::number(row.base, precise_percent),
            },
            row.at_first.map_or_else(|| Cell::answer(row.overall, precise_percent), at_first),
            Cell::number(row.one_in, number),
            Cell::text(exact.map(fraction).unwrap_or_default()),
            Cell::answer(row.usual_wait, usual_wait),
            Cell::answer(row.worst_wait, number),
            Cell::drawn(Look::Bar(row.overall.value.unwrap_or(0.0) / top, None)),
        ]
    }

    fn paths(&self) -> Table {
        let overall = if self.unit == Per::Drop { "on each roll" } else { "overall" };
        let columns = ["item", "path", "within its table", overall, "fraction"];
        let mut table = Table::new("paths", "Every path to an item", columns);
        for item in &self.items {
            if item.more_paths || item.paths.iter().any(|path| path.through.len() > 1) {
                table.rows.extend(item.paths.iter().map(|path| row(&item.label, path_cells(path))));
            }
            if item.more_paths {
                let blanks = vec![Cell::default(); 3];
                table.rows.push(row(&item.label, row("and other paths", blanks)));
            }
        }
        table
    }
}

fn path_cells(path: &Path) -> [Cell; 4] {
    [
        Cell::text(path.through.join(" > ")),
        Cell::number(path.within, precise_percent),
        Cell::number(path.overall, precise_percent),
        Cell::text(path.overall.map(fraction).unwrap_or_default()),
    ]
}

impl Odds {
    /// The sentences and tables of one draw or drop.
    fn part(&self) -> Document {
        let mut part = Document::default();
        part.summary(&self.sentences(), None);
        part.table(self.table("items", "Items", "mean number", &self.items));
        part.table(self.table("tables", "Tables", "mean rolls", &self.tables));
        part.table(self.paths());
        part
    }
}

impl Report for Odds {
    fn document(&self) -> Document {
        let unit = self.unit;
        let mut document = Document::new(format!("{}: the odds of each {unit}", self.name));
        let setting =
            (!self.setting.is_empty()).then(|| format!("These odds hold with {}.", self.setting));
        document.summary(setting.as_slice(), None);
        if !self.items.is_empty() {
            document.append(self.part());
        }
        let others = self.drops.iter().filter(|&(name, _)| self.drop.as_ref() != Some(name));
        document.sections("drop", others.map(|(name, odds)| (name.as_str(), odds.part())));
        let base = match unit {
            Per::Drop => "",
            Per::Draw => "The base chance is before any pity or rerolls. ",
        };
        document.note(format!(
            "{base}The overall chance is the one that holds over many {unit}s. Half of all players have \
             the item within the usual wait, counted in {unit}s."
        ));
        document.explain_rough_figures();
        document
    }
}
