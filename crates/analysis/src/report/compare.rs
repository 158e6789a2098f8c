use super::words::{change, number, percent, precise_number, precise_percent, spans};
use super::{Cell, Document, Report, Table, row};
use crate::{Answer, Balance, Comparison, Detail, Difference, ItemChange, Measure, Picture};

/// Of more items than this, only those that differ are listed.
const ALL_LISTED: usize = 24;
const CHANGE_ROWS: usize = 30;

type Write = fn(f64) -> String;
/// A figure's name, how to find it, and how to write it.
type Compared<Of> = (&'static str, fn(&Of) -> Option<Answer>, Write);

const OF_A_LEVEL: [Compared<Balance>; 5] = [
    ("sd of the objects", |level| Some(level.objects.sd), precise_number),
    ("mean perfect score", |level| Some(level.points.mean), precise_number),
    ("sd of a perfect score", |level| Some(level.points.sd), precise_number),
    ("a player's mean score", |level| Some(level.players.first()?.mean), number),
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
        document.is_full = self.is_full;
        document.summary(&self.summary, None);
        let changes = self.changes();
        document
            .table(changes.clone().without_blank_columns(&[""]).ranked(CHANGE_ROWS).for_people());
        document.extra_if(!self.varied.is_empty(), "the rates at the defaults", |document| {
            document.merged_table(self.rates());
        });
        for chart in self.charts() {
            document.chart(chart);
        }
        document.extra_if(!self.changes.is_empty(), "other figures that differ", |document| {
            document.merged_table(self.other_figures());
        });
        document.data_table(changes);
        document
    }
}

impl Comparison {
    fn changes(&self) -> Table {
        let columns = ["in", "drop", "item", "figure", "was", "now", "at", "only with"];
        let cells = |change: &Difference| {
            let [was, now] = change.texts();
            let figure = |answer, text: String| Cell::answer(answer, |_| text.clone());
            [
                Cell::text(if self.names.len() > 2 { &change.spec } else { "" }),
                Cell::text(change.drop.clone().unwrap_or_default()),
                Cell::text(change.item.clone().unwrap_or_default()),
                Cell::text(match change.measure {
                    Measure::Exists => "exists",
                    Measure::Rate => "rate",
                    Measure::Quantity => "mean quantity",
                    Measure::Most => "most at once",
                    Measure::Worth => "mean worth",
                    Measure::WorstWait => "worst wait",
                    Measure::LongWait => "99% wait",
                    Measure::PerfectScore => "perfect score",
                    Measure::Score => "mean score",
                }),
                figure(change.was, was),
                figure(change.now, now),
                Cell::text(change.setting()),
                Cell::text(spans(&change.only_with)),
            ]
        };
        Table::new("changes", "Changes, biggest first", columns)
            .rows(self.changes.iter().map(cells))
    }

    fn rates(&self) -> Table {
        let lists_all = self.items.len() <= ALL_LISTED;
        let title = if lists_all { "Rates" } else { "Rates that differ" };
        let title = format!(
            "{title}{}",
            if self.varied.is_empty() { "" } else { ", at the default inputs" }
        );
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
            [was, ..] if item.rates.iter().all(|&rate| rate == was) => "at other inputs".into(),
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
        for Detail { item, .. } in self.pictures.iter().take(1).flat_map(|first| &first.details) {
            for (name, of, write) in OF_AN_ITEM {
                add(item, name, write, &|picture| of(picture.detail(item)?));
            }
        }
        table
    }
}
