use super::chart::{Chart, Series};
use super::words::{change, number, percent, precise_number, precise_percent, significant};
use super::{Cell, Document, Report, Table};
use crate::design::compare::ItemChange;
use crate::design::picture::{Curves, Detail};
use crate::{Answer, Comparison, Picture, Sweep};

type Figure = (&'static str, fn(&Detail) -> Answer);
const FIGURES: [Figure; 5] = [
    ("mean drought", |detail| detail.drought.mean.answer),
    ("99% of droughts within", |detail| detail.drought.p99.answer),
    ("worst drought", |detail| detail.drought.max.answer),
    ("longest streak", |detail| detail.streak.max.answer),
    ("mean wait for the first", |detail| detail.wait.mean),
];

fn detail<'a>(picture: &'a Picture, item: &str) -> Option<&'a Detail> {
    picture.details.iter().find(|detail| detail.item == item)
}

impl Report for Comparison {
    fn document(&self) -> Document {
        let mut document = Document::new(self.names.join(" against ")).summary(&self.summary, None);
        let names = || self.names.iter().map(String::as_str);
        let crowded = self.items.len() > 24;
        let rate_row = |item: &ItemChange| {
            let [first, last] =
                [0, item.rates.len() - 1].map(|place| item.rates[place].unwrap_or(f64::NAN));
            let gone =
                self.became_impossible.iter().any(|items| items.binary_search(&item.item).is_ok());
            let verdict = match item.changed {
                false if item.is_exact => "same".into(),
                false => "unclear".into(),
                true if gone => "now impossible".into(),
                true if first == 0.0 => "new".into(),
                true if self.names.len() == 2 && (last / first - 1.0).abs() >= 5e-4 => {
                    change(last / first - 1.0)
                }
                true => "differs".into(),
            };
            let rates = item.rates.iter().map(|&rate| Cell::number(rate, precise_percent));
            [Cell::text(&item.item)]
                .into_iter()
                .chain(rates)
                .chain([Cell::text(verdict)])
                .collect::<Vec<_>>()
        };
        let (title, columns) = (
            if crowded { "Rates that differ" } else { "Rates" },
            ["item"].into_iter().chain(names()).chain(["change"]),
        );
        document.table(
            Table::new("rates", title, columns)
                .rows(self.items.iter().filter(|item| item.changed || !crowded).map(rate_row)),
        );

        let mut table = Table::new(
            "figures",
            "Other figures that differ",
            ["item", "figure"].into_iter().chain(names()),
        );
        let mut add = |item: &str,
                       name: &str,
                       write: fn(f64) -> String,
                       of: &dyn Fn(&Picture) -> Option<Answer>| {
            let cells: Vec<Cell> = self
                .pictures
                .iter()
                .map(|p| {
                    of(p).map_or(Cell::number(None, write), |answer| Cell::answer(answer, write))
                })
                .collect();
            if cells.iter().any(|cell| cell.text != cells[0].text) {
                table
                    .rows
                    .push([Cell::text(item), Cell::text(name)].into_iter().chain(cells).collect());
            }
        };
        add("level", "sd of the objects", precise_number, &|picture| {
            Some(picture.level.as_ref()?.objects.sd)
        });
        add("level", "mean points on offer", precise_number, &|picture| {
            Some(picture.level.as_ref()?.points.mean)
        });
        add("level", "sd of the points", precise_number, &|picture| {
            Some(picture.level.as_ref()?.points.sd)
        });
        add("level", "sd of a player's score", number, &|picture| {
            Some(picture.level.as_ref()?.players.first()?.sd)
        });
        add("any", "twice running", percent, &|picture| Some(picture.repeat?.answer));
        for (Detail { item, .. }, (name, of)) in
            self.pictures[0].details.iter().flat_map(|d| FIGURES.map(|figure| (d, figure)))
        {
            add(item, name, number, &|picture| detail(picture, item).map(of));
        }

        if let Some(item) = self.rarest() {
            let chart = |title: String,
                         x_label: &str,
                         logarithmic,
                         curve: fn(&Curves) -> &Vec<[f64; 2]>| {
                let line = |picture: &Picture| {
                    Some(Series::new(
                        &picture.name,
                        curve(detail(picture, item)?.curves.as_ref()?).clone(),
                    ))
                };
                Chart {
                    title,
                    x_label: x_label.into(),
                    logarithmic,
                    series: self.pictures.iter().filter_map(line).collect(),
                }
            };
            document.chart(chart(
                format!("The chance of a longer drought of {item}"),
                "others in between",
                true,
                |c| &c.drought_tail,
            ));
            document.chart(chart(
                format!("The chance of having {item} by then"),
                self.pictures[0].unit,
                false,
                |c| &c.by_draw,
            ));
        }
        document.table(table);
        document
    }
}

impl Report for Sweep {
    fn document(&self) -> Document {
        let (first, last) = (self.values[0], self.values[self.values.len() - 1]);
        let sentence = |item: &crate::design::sweep::SweptItem| {
            let (low, high) = (item.rates[0].value?, item.rates[item.rates.len() - 1].value?);
            let each = significant((high - low) * 100.0 / (last - first) as f64, 3);
            let (name, input, from, to) = (&item.item, &self.input, percent(low), percent(high));
            (from != to).then(|| format!("From {input} {first} to {last}, {name} goes from {from} to {to}: {each} percentage points for each point, on average."))
        };
        let mut summary: Vec<String> = self.items.iter().filter_map(sentence).collect();
        summary.extend(summary.is_empty().then(|| {
            format!("No rate shown clearly differs between {} {first} and {last}.", self.input)
        }));
        let mut document = Document::new(format!("{}: what {} buys", self.name, self.input))
            .summary(&summary, None);
        let table = |id,
                     title: &str,
                     of: fn(&crate::design::sweep::SweptItem) -> &Vec<Answer>,
                     write: fn(f64) -> String| {
            let row = |(place, &value): (usize, &i64)| {
                [Cell::number(value as f64, number)]
                    .into_iter()
                    .chain(self.items.iter().map(move |item| Cell::answer(of(item)[place], write)))
            };
            Table::new(
                id,
                title,
                [&self.input].into_iter().chain(self.items.iter().map(|item| &item.item)),
            )
            .rows(self.values.iter().enumerate().map(row))
        };
        let line = |item: &crate::design::sweep::SweptItem| {
            Series::new(
                &item.item,
                self.values
                    .iter()
                    .zip(&item.rates)
                    .filter_map(|(&v, rate)| Some([v as f64, rate.value?]))
                    .collect(),
            )
        };
        let series = self.items.iter().take(8).map(line).collect();
        document.chart(Chart {
            title: format!("The chance in each {}", self.unit),
            x_label: self.input.clone(),
            logarithmic: false,
            series,
        });
        document.table(table("rates", "Rates", |item| &item.rates, precise_percent));
        document.table(
            table("waits", "The mean wait for the first one", |item| &item.mean_waits, number)
                .limit(12),
        );
        document
    }
}
