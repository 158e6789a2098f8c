use super::words::{change, number, percent, precise_number, precise_percent};
use super::{Cell, Document, Report, Table, row};
use crate::{Answer, Balance, Comparison, Detail, ItemChange, Picture};

/// Of more items than this, only those that differ are listed.
const ALL_LISTED: usize = 24;

type Write = fn(f64) -> String;
/// A figure's name, how to find it, and how to write it.
type Compared<Of> = (&'static str, fn(&Of) -> Option<Answer>, Write);

const OF_A_LEVEL: [Compared<Balance>; 4] = [
    ("sd of the objects", |level| Some(level.objects.sd), precise_number),
    ("mean points on offer", |level| Some(level.points.mean), precise_number),
    ("sd of the points", |level| Some(level.points.sd), precise_number),
    ("sd of a player's score", |level| Some(level.players.first()?.sd), number),
];
const OF_AN_ITEM: [Compared<Detail>; 5] = [
    ("mean drought", |item| Some(item.drought.mean.answer), number),
    ("99% of droughts within", |item| Some(item.drought.p99.answer), number),
    ("worst drought", |item| Some(item.drought.max.answer), number),
    ("longest streak", |item| Some(item.streak.max.answer), number),
    ("mean wait for the first", |item| Some(item.wait.mean), number),
];

impl Report for Comparison {
    fn document(&self) -> Document {
        let mut document = Document::new(self.names.join(" against "));
        document.summary(&self.summary, None);
        document.table(self.rates());
        for chart in self.charts() {
            document.chart(chart);
        }
        document.table(self.other_figures());
        document
    }
}

impl Comparison {
    fn rates(&self) -> Table {
        let lists_all = self.items.len() <= ALL_LISTED;
        let title = if lists_all { "Rates" } else { "Rates that differ" };
        let names = self.names.iter().map(String::as_str);
        let cells = |item: &ItemChange| {
            let rates = item.rates.iter().map(|&rate| Cell::number(rate, precise_percent));
            row(&item.item, rates.chain([Cell::text(self.verdict(item))]))
        };
        Table::new("rates", title, ["item"].into_iter().chain(names).chain(["change"]))
            .rows(self.items.iter().filter(|item| item.changed || lists_all).map(cells))
    }

    fn verdict(&self, item: &ItemChange) -> String {
        if !item.changed {
            return if item.is_exact { "same" } else { "unclear" }.into();
        }
        if self.became_impossible.iter().any(|items| items.binary_search(&item.item).is_ok()) {
            return "now impossible".into();
        }
        match item.rates[..] {
            [Some(0.0), ..] => "new".into(),
            [Some(was), Some(now)] if (now / was - 1.0).abs() >= 5e-4 => change(now / was - 1.0),
            _ => "differs".into(),
        }
    }

    fn other_figures(&self) -> Table {
        let columns = ["item", "figure"].into_iter().chain(self.names.iter().map(String::as_str));
        let mut table = Table::new("figures", "Other figures that differ", columns);
        let mut add =
            |item: &str, name: &str, write: Write, of: &dyn Fn(&Picture) -> Option<Answer>| {
                let cell =
                    |picture| Cell::answer(of(picture).unwrap_or(Answer::exact(None)), write);
                let cells: Vec<Cell> = self.pictures.iter().map(cell).collect();
                if cells.iter().any(|cell| cell.text != cells[0].text) {
                    table.rows.push(row(item, row(name, cells)));
                }
            };
        for (name, of, write) in OF_A_LEVEL {
            add("level", name, write, &|picture| of(picture.level.as_ref()?));
        }
        add("any", "twice running", percent, &|picture| Some(picture.repeat?.answer));
        for Detail { item, .. } in &self.pictures[0].details {
            for (name, of, write) in OF_AN_ITEM {
                add(item, name, write, &|picture| of(picture.detail(item)?));
            }
        }
        table
    }
}
