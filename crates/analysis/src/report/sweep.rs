use super::chart::{Chart, Series};
use super::words::{number, percent, precise_percent, significant};
use super::{Cell, Document, Report, Table};
use crate::{Answer, Sweep, SweptItem};

const MAX_LINES: usize = 8;

impl Report for Sweep {
    fn document(&self) -> Document {
        let mut document = Document::new(format!("{}: what {} buys", self.name, self.input));
        document.summary(&self.sentences(), None);
        document.chart(Chart {
            title: format!("The chance in each {}", self.unit),
            x_label: self.input.clone(),
            logarithmic: false,
            series: self.items.iter().take(MAX_LINES).map(|item| self.line(item)).collect(),
        });
        document.table(self.table("rates", "Rates", |item| &item.rates, precise_percent));
        let title = "The mean wait for the first one";
        document.table(self.table("waits", title, |item| &item.mean_waits, number).limit(12));
        document
    }
}

impl Sweep {
    fn sentences(&self) -> Vec<String> {
        let input = &self.input;
        let first = self.values[0];
        let last = self.values[self.values.len() - 1];
        let mut sentences = Vec::new();
        for SweptItem { item, rates, .. } in &self.items {
            let Some((low, high)) = rates[0].value.zip(rates[rates.len() - 1].value) else {
                continue;
            };
            let [from, to] = [low, high].map(percent);
            let each = significant((high - low) * 100.0 / (last - first) as f64, 3);
            if from != to {
                sentences.push(format!(
                    "From {input} {first} to {last}, {item} goes from {from} to {to}: {each} \
                     percentage points for each point, on average."
                ));
            }
        }
        if sentences.is_empty() {
            sentences
                .push(format!("No rate shown clearly differs between {input} {first} and {last}."));
        }
        sentences
    }

    fn line(&self, item: &SweptItem) -> Series {
        let points = self.values.iter().zip(&item.rates);
        let known = points.filter_map(|(&value, rate)| Some([value as f64, rate.value?]));
        Series::new(&item.item, known.collect())
    }

    fn table(
        &self,
        id: &'static str,
        title: &str,
        figures: fn(&SweptItem) -> &Vec<Answer>,
        write: fn(f64) -> String,
    ) -> Table {
        let cells = |(place, &value): (usize, &i64)| {
            let each = self.items.iter().map(move |item| Cell::answer(figures(item)[place], write));
            [Cell::number(value as f64, number)].into_iter().chain(each)
        };
        let columns = [&self.input].into_iter().chain(self.items.iter().map(|item| &item.item));
        Table::new(id, title, columns).rows(self.values.iter().enumerate().map(cells))
    }
}
