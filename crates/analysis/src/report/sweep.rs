use super::chart::{Chart, Scale, Series};
use super::words::{about, named, number, percent, precise_percent, with};
use super::{Cell, Document, Look, Report, Table};
use crate::{Answer, Balance, Sweep, SweptItem};
use std::cmp::Ordering::Equal;
use std::collections::BTreeSet;

const MAX_LINES: usize = 8;
/// The most items that get a sentence, and the most columns and rows that a person is shown.
const MAX_SENTENCES: usize = 4;
const MAX_COLUMNS: usize = 6;
const MAX_ROWS: usize = 13;

type Write = fn(f64) -> String;

/// One figure at each of a sweep's values.
#[derive(Clone)]
struct Column {
    name: String,
    figures: Vec<Answer>,
    write: Write,
}

impl Column {
    fn new(
        name: impl Into<String>,
        figures: impl IntoIterator<Item = Answer>,
        write: Write,
    ) -> Self {
        Self { name: name.into(), figures: figures.into_iter().collect(), write }
    }

    /// The places of its least and its greatest, in order, unless they are not clearly apart.
    fn extremes(&self) -> Option<[usize; 2]> {
        let value = |&place: &usize| self.figures[place].value.map(|value| value as f32);
        let by_value = |a: &usize, b: &usize| value(a).partial_cmp(&value(b)).unwrap_or(Equal);
        let known = || (0..self.figures.len()).filter(|place| value(place).is_some());
        let (low, high) = (known().min_by(by_value)?, known().max_by(by_value)?);
        let [first, last] = [0, self.figures.len() - 1];
        let is_at = |end: usize, extreme: usize| value(&end) == value(&extreme);
        let ends = |place: usize| {
            self.figures[place].interval.or(self.figures[place].value.map(|at| [at; 2]))
        };
        let are_apart = ends(low)?[1] < ends(high)?[0] && self.at(low) != self.at(high);
        let is_steady =
            is_at(first, low) && is_at(last, high) || is_at(first, high) && is_at(last, low);
        are_apart.then(|| if is_steady { [first, last] } else { [low.min(high), low.max(high)] })
    }

    /// The gap between its extremes, as a share of the greater.
    fn swing(&self) -> f64 {
        let Some([from, to]) = self.extremes() else { return 0.0 };
        let [from, to] = [from, to].map(|place| self.figures[place].value.unwrap_or(0.0));
        (to - from).abs() / from.abs().max(to.abs())
    }

    fn at(&self, place: usize) -> String {
        about(self.figures[place], self.write).unwrap_or("?".into())
    }
}

impl Report for Sweep {
    fn document(&self) -> Document {
        let verb = if self.levels.is_empty() { "buys" } else { "does" };
        let mut document = Document::new(format!(
            "{}: what {} {verb}{}",
            self.name,
            self.input,
            with(&self.setting)
        ));
        if !self.items.is_empty() {
            document.append(self.own_part());
        } else if self.drops.is_empty() {
            document.summary(&[format!("No drop depends on {}.", self.input)], None);
        }
        let others = self.drops.iter().filter(|&(name, _)| self.drop.as_ref() != Some(name));
        document.sections(others.map(|(name, drop)| {
            (name.as_str(), format!("{name}{}", with(&drop.setting)), drop.own_part())
        }));
        document.explain_rough_figures();
        document
    }
}

impl Sweep {
    fn own_part(&self) -> Document {
        let mut part = Document::default();
        part.summary(&self.sentences(), None);
        let [scores, worth, rates, amounts] =
            [self.scores(), self.worth(), self.rates(), self.amounts()];
        let chance = format!("The chance in each {}", self.unit);
        part.chart(self.chart("The score", Scale::Numbers, &scores));
        part.chart(self.chart("The mean worth", Scale::Numbers, &worth));
        part.chart(self.chart(&chance, Scale::Chances, &rates));

        let lengths = self.of_levels("seconds", |level| level.seconds.mean);
        let mut shown = [scores, lengths, worth, rates, amounts].concat();
        shown.retain(|column| column.extremes().is_some());
        shown.truncate(MAX_COLUMNS);
        if !shown.is_empty() {
            part.table(self.overview(&shown));
        }
        let of_items = |figures: fn(&SweptItem) -> &Vec<Answer>, write: Write| {
            let column = |item: &SweptItem| Column::new(&item.item, figures(item).clone(), write);
            Vec::from_iter(self.items.iter().map(column))
        };
        self.add_data(&mut part, "rates", &of_items(|item| &item.rates, precise_percent));
        self.add_data(&mut part, "waits", &of_items(|item| &item.mean_waits, number));
        self.add_data(&mut part, "amounts", &of_items(|item| &item.per_drop, number));
        self.add_data(&mut part, "worth", &self.worth());
        self.add_data(&mut part, "scores", &self.scores());
        part
    }

    /// Those in focus come first, and then those that change most. The blank is left out.
    fn ranked(&self, column: impl Fn(&SweptItem) -> Column) -> Vec<(&SweptItem, Column)> {
        let items = self.items.iter().filter(|item| !item.is_blank);
        let mut ranked = Vec::from_iter(items.map(|item| (item, column(item))));
        ranked.sort_by(|(a, one), (b, other)| {
            b.is_in_focus.cmp(&a.is_in_focus).then(other.swing().total_cmp(&one.swing()))
        });
        ranked
    }

    fn ranked_rates(&self) -> Vec<(&SweptItem, Column)> {
        self.ranked(|item| Column::new(&item.item, item.rates.clone(), percent))
    }

    fn rates(&self) -> Vec<Column> {
        self.ranked_rates().into_iter().map(|(_, column)| column).collect()
    }

    /// Of the items whose quantities change, though their rates do not.
    fn amounts(&self) -> Vec<Column> {
        let column = |item: &SweptItem| {
            Column::new(format!("mean {}", item.item), item.per_drop.clone(), number)
        };
        let is_steady =
            |item: &SweptItem| Column::new("", item.rates.clone(), percent).extremes().is_none();
        let steady = self.ranked(column).into_iter().filter(|(item, _)| is_steady(item));
        steady.map(|(_, column)| column).collect()
    }

    fn worth(&self) -> Vec<Column> {
        vec![Column::new("mean worth", self.worth.clone(), number)]
    }

    fn of_levels(&self, name: &str, figure: impl Fn(&Balance) -> Answer) -> Vec<Column> {
        vec![Column::new(name, self.levels.iter().map(figure), number)]
    }

    /// A perfect one, and then each player's.
    fn scores(&self) -> Vec<Column> {
        let mut columns = self.of_levels("perfect score", |level| level.points.mean);
        for (place, player) in
            self.levels.iter().take(1).flat_map(|level| &level.players).enumerate()
        {
            let name =
                format!("{} ms, {}", player.skill.reaction_ms, percent(player.skill.accuracy));
            columns.extend(self.of_levels(&name, |level| level.players[place].mean));
        }
        columns
    }

    /// "From luck 0 to 50, `subject` goes from a to b".
    fn change(&self, subject: &str, column: &Column) -> Option<String> {
        let [from, to] = column.extremes()?;
        let (input, first, last) = (&self.input, self.values[from], self.values[to]);
        let [was, now] = [from, to].map(|place| column.at(place));
        Some(format!("From {input} {first} to {last}, {subject} goes from {was} to {now}"))
    }

    fn sentences(&self) -> Vec<String> {
        let mut sentences = self.level_sentences();
        let unit = self.unit;
        sentences.extend(
            self.change(&format!("the worth of an average {unit}"), &self.worth()[0])
                .map(|s| s + "."),
        );
        let rates = self.ranked_rates();
        let of_rate = |(item, rates): &(&SweptItem, Column)| {
            let change = self.change(&named(&item.item), rates)?;
            let wait = |place: usize| {
                let wait = item.mean_waits[place];
                wait.value.filter(|wait| wait.is_finite()).and(about(wait, number))
            };
            let first = item
                .rates
                .iter()
                .position(|rate| rate.value != Some(0.0))
                .filter(|&first| first > 0);
            if let Some(first) = first {
                return Some(format!(
                    "{change} of {unit}s. It first comes at {} {}.",
                    self.input, self.values[first]
                ));
            }
            Some(match rates.extremes()?.map(wait) {
                [Some(was), Some(now)] if was != now && now != "1" && was != "1" => {
                    format!(
                        "{change} of {unit}s: the first one takes {now} on average, instead of {was}."
                    )
                }
                _ => format!("{change} of {unit}s."),
            })
        };
        let most = if self.levels.is_empty() { MAX_SENTENCES } else { 1 };
        sentences.extend(rates.iter().filter_map(of_rate).take(most));
        let amounts = self.amounts();
        let of_amount = |column: &Column| {
            Some(self.change(&format!("the {}", column.name), column)? + " a drop.")
        };
        sentences.extend(amounts.iter().filter_map(of_amount).take(MAX_SENTENCES));
        if sentences.is_empty() {
            let [first, last] = [0, self.values.len() - 1].map(|place| self.values[place]);
            sentences.push(format!(
                "No figure shown clearly differs between {} {first} and {last}.",
                self.input
            ));
        }
        sentences
    }

    fn level_sentences(&self) -> Vec<String> {
        let Some(players) = self.levels.first().map(|level| &level.players) else {
            return Vec::new();
        };
        let middle = players.len() / 2;
        let share = |level: &Balance| match level.points.mean.value {
            Some(perfect) if perfect > 0.0 => level.players[middle].mean.map(|mean| mean / perfect),
            _ => Answer::UNKNOWN,
        };
        let difficulty = players.get(middle).and_then(|player| {
            let shares = Column::new("", self.levels.iter().map(share), |share| {
                format!("{:.0}%", 100.0 * share)
            });
            let (reaction, accuracy) = (player.skill.reaction_ms, percent(player.skill.accuracy));
            let subject =
                format!("a player who takes {reaction} ms a try and lands {accuracy} of them");
            Some(self.change(&subject, &shares)? + " of a perfect score.")
        });
        let perfect = self.change("a perfect score", &self.scores()[0]).map(|words| words + ".");
        let seconds = self.of_levels("", |level| level.seconds.mean);
        let length = self.change("the length", &seconds[0]).map(|words| words + " seconds.");
        [difficulty, perfect, length].into_iter().flatten().collect()
    }

    fn chart(&self, title: &str, scale: Scale, columns: &[Column]) -> Chart {
        let line = |column: &Column| {
            let points = self.values.iter().zip(&column.figures);
            let known = points.filter_map(|(&value, figure)| Some([value as f64, figure.value?]));
            Series::new(&column.name, known.collect())
        };
        let series = columns.iter().take(MAX_LINES).map(line).collect();
        Chart { title: title.into(), x_label: self.input.clone(), scale, series }
    }

    fn table(&self, id: &str, columns: &[Column], places: impl Iterator<Item = usize>) -> Table {
        let cells = |place: usize| {
            let each =
                columns.iter().map(move |column| Cell::answer(column.figures[place], column.write));
            [Cell::number(self.values[place] as f64, number)].into_iter().chain(each)
        };
        let names = [&self.input].into_iter().chain(columns.iter().map(|column| &column.name));
        Table::new(id, "What changes", names).rows(places.map(cells))
    }

    fn add_data(&self, part: &mut Document, id: &str, columns: &[Column]) {
        if columns.iter().all(|column| !column.figures.is_empty()) {
            part.data_table(self.table(id, columns, 0..self.values.len()));
        }
    }

    /// At some evenly spread values, with a bar for the first column, or for the middle player.
    fn overview(&self, columns: &[Column]) -> Table {
        let last = self.values.len() - 1;
        let stride =
            [1, 2, 5, 10].into_iter().find(|stride| last / stride < MAX_ROWS).unwrap_or(last);
        let is_off = |column: &Column, place: usize| column.figures[place].value == Some(0.0);
        let is_a_gate =
            |&place: &usize| columns.iter().any(|own| is_off(own, place) != is_off(own, place - 1));
        let gates =
            (1..=last).filter(is_a_gate).take(MAX_COLUMNS).flat_map(|place| [place - 1, place]);
        let places = BTreeSet::from_iter((0..last).step_by(stride).chain([last]).chain(gates));
        let mut table = self.table("overview", columns, places.iter().copied()).for_people();
        let scores = self.scores();
        let drawn = if self.levels.is_empty() { &columns[0] } else { &scores[scores.len() / 2] };
        let value = |place: usize| drawn.figures[place].value.unwrap_or(0.0).max(0.0);
        let top = places.iter().copied().map(value).fold(1e-300, f64::max);
        table.title += &format!(" (the bar is {})", drawn.name);
        table.columns.push(String::new());
        for (cells, &place) in table.rows.iter_mut().zip(&places) {
            cells.push(Cell::drawn(Look::Bar(value(place) / top, None)));
        }
        table
    }
}
