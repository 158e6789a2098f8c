//! The tables of a disclosure that CSV and data frames have: every item, table and path.

use super::at_first;
use crate::report::words::{number, precise_percent};
use crate::report::{Cell, Document, Table, row};
use crate::{ItemOdds, Odds, Path, Per, Ramp, Tries};
use fairdraw::Ratio;

/// A fraction such as 257/13312, if a short one is exact.
fn fraction(chance: f64) -> String {
    if !(1e-11..1.0 - 1e-11).contains(&chance) {
        return String::new();
    }
    let simplest = Ratio::simplest_near(chance, 1e-14).map(|ratio| ratio.to_string());
    simplest.filter(|text| text.len() <= 11 && text.contains('/')).unwrap_or_default()
}

impl Odds {
    pub(super) fn add_data(&self, part: &mut Document) {
        part.data_table(self.table("items", "mean number", &self.items));
        part.data_table(self.table("tables", "mean rolls", &self.tables));
        part.data_table(self.paths());
        let tries =
            self.ramps.iter().flat_map(|ramp| ramp.tries.iter().map(move |tries| (ramp, tries)));
        let cells = |(ramp, tries): (&Ramp, &Tries)| {
            let [first, last] = [tries.first, tries.last].map(|at| Cell::number(at as f64, number));
            row(&ramp.item, [first, last, Cell::number(tries.chance, precise_percent)])
        };
        let columns = ["item", "first try", "last try", "chance"];
        part.data_table(Table::new("ramps", "", columns).rows(tries.map(cells)));
    }

    /// `per_drop` heads the column that drops have in place of the base chance.
    fn table(&self, id: &'static str, per_drop: &str, rows: &[ItemOdds]) -> Table {
        let second = if self.unit == Per::Drop { per_drop } else { "base chance" };
        let columns =
            ["item", second, "overall chance", "1 in", "fraction", "usual wait", "worst wait"];
        Table::new(id, "", columns).rows(rows.iter().map(|row| self.cells(row)))
    }

    fn cells(&self, row: &ItemOdds) -> [Cell; 7] {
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
        ]
    }

    fn paths(&self) -> Table {
        let overall = if self.unit == Per::Drop { "on each roll" } else { "overall" };
        let columns = ["item", "path", "within its table", overall, "fraction"];
        let mut table = Table::new("paths", "", columns);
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
