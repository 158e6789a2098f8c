use super::chart::{Chart, Series};
use super::words::{and_list, change, number, percent, plural, significant};
use super::{Block, Cell, Document, Look, Report, Table};
use crate::Picture;
use crate::design::picture::{Curves, Detail, Figure, ItemRate, Transitions};
use indexmap::IndexMap;

const ITEM_ROWS: usize = 24;
const TRANSITION_ROWS: usize = 150;
const MAX_LINES: usize = 7;

type Write = fn(f64) -> String;

/// The figure that matters: the count in a simulation, and otherwise the answer.
fn cell(figure: &Figure, write: Write) -> Cell {
    figure.counted.map_or_else(
        || Cell::answer(figure.answer, write),
        |counted| Cell::number(counted.value, write),
    )
}

impl Report for Picture {
    fn document(&self) -> Document {
        let title = self.draws.map_or(self.name.clone(), |draws| {
            format!("{}: {} simulated", self.name, plural(draws as f64, self.unit))
        });
        let mut document = Document::new(title).summary(&self.summary, None);
        self.level.iter().for_each(|level| level.add_to(&mut document));
        document.table(self.rates());
        document
            .blocks
            .extend((!self.sample.is_empty()).then(|| Block::Strip(self.sample.clone())));
        self.charts().into_iter().for_each(|chart| document.chart(chart));
        match self.draws {
            Some(_) => document.table(self.counted()),
            None => self.add_details(&mut document),
        }
        if self.details.len() < self.items.len() {
            document.note(format!(
                "{} of {} items are shown in detail; name others with --item.",
                self.details.len(),
                number(self.items.len() as f64)
            ));
        }
        if let Some(transitions) = &self.transitions {
            document.table(self.heat_map(transitions));
            document.note("Each row is what came last, oldest first. Marked cells are well above (orange, ▲) or below (blue, ▼) that item's usual rate.");
        }
        document.table(self.favoured());
        let is_rough = |block: &Block| matches!(block, Block::Table(t) if t.rows.iter().flatten().any(|c| c.is_number && c.text.starts_with(['~', '?'])));
        if document.blocks.iter().any(is_rough) {
            document.note("~ marks a simulated figure, and ? one that simulation cannot give. All others are exact.");
        }
        document
    }
}

impl Picture {
    fn rates(&self) -> Table {
        let mut items: Vec<&ItemRate> = self.items.iter().collect();
        let mut title = if self.unit == "drop" {
            "How many drops hold each item"
        } else {
            "Rates, against the fair line"
        }
        .to_owned();
        if items.len() > ITEM_ROWS {
            items.sort_by(|a, b| {
                b.rate.value().unwrap_or(0.0).total_cmp(&a.rate.value().unwrap_or(0.0))
            });
            title += " (commonest first)";
        }
        let top = items
            .iter()
            .flat_map(|item| item.rate.value().into_iter().chain(item.share))
            .fold(1e-300, f64::max);
        let row = |item: &&ItemRate| {
            let mut row = vec![Cell::text(&item.item), cell(&item.rate, percent)];
            row.extend(item.rate.counted.iter().flat_map(|_| beside(&item.rate, percent)));
            row.extend(item.share.iter().flat_map(|&share| {
                [Cell::number(share, percent), Cell::number(item.bias, change)]
            }));
            row.push(Cell::drawn(Look::Bar(
                item.rate.value().unwrap_or(0.0) / top,
                item.share.map(|share| share / top),
            )));
            row
        };
        let rate = if self.draws.is_some() { &["counted", "±", "exact"][..] } else { &["rate"] };
        let fair = if self.unit == "drop" { &[][..] } else { &["fair", "bias"] };
        Table::new("rates", title, [&["item"], rate, fair, &[""]].concat())
            .rows(items.iter().map(row))
            .limit(ITEM_ROWS)
    }

    fn add_details(&self, document: &mut Document) {
        let rows = |of: &dyn Fn(&Detail) -> Vec<Cell>| -> Vec<Vec<Cell>> {
            self.details
                .iter()
                .map(|detail| [Cell::text(&detail.item)].into_iter().chain(of(detail)).collect())
                .collect()
        };
        let title = format!("Droughts: the other {}s between two of the same", self.unit);
        document.table(
            Table::new(
                "droughts",
                title,
                ["item", "mean", "sd", "median", "90% within", "99% within", "worst"],
            )
            .rows(rows(&|detail| {
                let d = &detail.drought;
                [d.mean, d.sd, d.median, d.p90, d.p99, d.max]
                    .iter()
                    .map(|figure| cell(figure, number))
                    .collect()
            })),
        );
        let columns = [
            "item", "over", "chance", "plain", "over", "chance", "plain", "over", "chance", "plain",
        ];
        let mut tails = rows(&|detail| {
            let cells = |tail: &crate::design::picture::Tail| {
                [
                    Cell::number(tail.over, number),
                    cell(&tail.chance, percent),
                    Cell::number(tail.independent, percent),
                ]
            };
            detail.drought.tail.iter().flat_map(cells).collect()
        });
        tails.retain(|row| row.len() == columns.len());
        document.table(
            Table::new(
                "tails",
                "Long droughts, beside plain random draws at the same rate",
                columns,
            )
            .rows(tails),
        );
        document.table(
            Table::new(
                "streaks",
                "Streaks: the same item running",
                ["item", "mean", "2 or more", "3 or more", "4 or more", "longest"],
            )
            .rows(rows(&|detail| {
                let chances = detail.streak.at_least.iter().map(|figure| cell(figure, percent));
                [cell(&detail.streak.mean, number)]
                    .into_iter()
                    .chain(chances)
                    .chain([cell(&detail.streak.max, number)])
                    .collect()
            })),
        );
        let title = format!("The wait for the first one, in {}s", self.unit);
        document.table(
            Table::new("waits", title, ["item", "mean", "median", "99% within", "worst"]).rows(
                rows(&|Detail { wait, .. }| {
                    [wait.mean, wait.median, wait.p99, wait.max]
                        .map(|answer| Cell::answer(answer, number))
                        .into()
                }),
            ),
        );
    }

    fn counted(&self) -> Table {
        let mut table = Table::new(
            "figures",
            "Droughts and streaks",
            ["item", "figure", "counted", "±", "exact"],
        );
        let mut add = |item: &str, name: &str, figure: &Figure, write: Write| {
            table.rows.push(
                [Cell::text(item), Cell::text(name), cell(figure, write)]
                    .into_iter()
                    .chain(beside(figure, write))
                    .collect(),
            );
        };
        self.repeat.iter().for_each(|repeat| add("any", "twice running", repeat, percent));
        for Detail { item, drought, streak, .. } in &self.details {
            add(item, "mean drought", &drought.mean, number);
            add(item, "99% of droughts within", &drought.p99, number);
            drought.tail.get(1).iter().for_each(|tail| {
                add(item, &format!("droughts over {}", number(tail.over)), &tail.chance, percent)
            });
            add(item, "longest drought", &drought.max, number);
            add(item, "mean streak", &streak.mean, number);
            add(item, "longest streak", &streak.max, number);
        }
        table
    }

    fn heat_map(&self, Transitions { order, columns, rows }: &Transitions) -> Table {
        let short = columns.iter().all(|name| name.chars().count() == 1);
        let heated = |(figure, detail): (&Figure, &Detail)| {
            let ratio = figure
                .value()
                .zip(detail.rate.value())
                .map_or(1.0, |(chance, usual)| (chance + 1e-300) / (usual + 1e-300));
            let write = |chance: f64| {
                if (0.001..0.999).contains(&chance) {
                    format!("{:.1}%", chance * 100.0)
                } else {
                    percent(chance)
                }
            };
            Cell { look: Look::Heat(ratio.log2().clamp(-1.0, 1.0)), ..cell(figure, write) }
        };
        let rows = rows.iter().map(|row| {
            let after = Cell::text(row.after.join(if short { "" } else { ", " }));
            [after]
                .into_iter()
                .chain(row.next.iter().zip(&self.details).map(heated))
                .collect::<Vec<_>>()
        });
        let title = format!(
            "What comes next, after the last {}",
            if *order == 1 { "draw".into() } else { format!("{order} draws") }
        );
        Table::new(
            "transitions",
            title,
            ["after"].into_iter().chain(columns.iter().map(String::as_str)),
        )
        .rows(rows)
        .limit(TRANSITION_ROWS)
    }

    fn favoured(&self) -> Table {
        let row = |favour: &crate::design::picture::Favour| {
            let when = if favour.between == 0 { "next" } else { "with one between" };
            [
                Cell::text(&favour.after),
                Cell::text(&favour.item),
                Cell::text(when),
                Cell::number(favour.chance, percent),
                Cell::number(favour.usual, percent),
            ]
        };
        Table::new(
            "favours",
            "What each item favours",
            ["after", "favours", "when", "chance", "usually"],
        )
        .rows(self.favours.iter().map(row))
        .limit(ITEM_ROWS)
    }

    /// Items with the same curve share a line. The rarest come first, and far commoner ones, whose
    /// curves would be squeezed flat beside theirs, are left out.
    fn lines(&self, curve: fn(&Curves) -> &Vec<[f64; 2]>) -> Vec<Series> {
        let rate = |detail: &Detail| detail.rate.value().unwrap_or(0.0) as f32;
        let mut details: Vec<&Detail> =
            self.details.iter().filter(|detail| rate(detail) > 0.0).collect();
        details.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
        let mut lines = IndexMap::<Vec<String>, (Vec<&str>, &Vec<[f64; 2]>)>::new();
        for detail in details.iter().filter(|detail| rate(detail) <= 20.0 * rate(details[0])) {
            let Some(points) = detail.curves.as_ref().map(curve) else { continue };
            let key = points.iter().map(|point| significant(point[1], 6)).collect();
            lines.entry(key).or_insert((Vec::new(), points)).0.push(&detail.item);
        }
        lines
            .into_values()
            .take(MAX_LINES)
            .map(|(names, points)| Series::new(and_list(names), points.clone()))
            .collect()
    }

    fn charts(&self) -> Vec<Chart> {
        let Some((rarest, rate)) =
            self.rarest().and_then(|detail| Some((detail, detail.rate.value()?)))
        else {
            return Vec::new();
        };
        let missing = |draws: f64| ((-rate).ln_1p() * draws).exp();
        let chart = |title: &str, x_label: &str, logarithmic, curve, plain: &dyn Fn(f64) -> f64| {
            let mut series = self.lines(curve);
            let points = series
                .first()
                .into_iter()
                .flat_map(|first| &first.points)
                .map(|point| [point[0], plain(point[0])])
                .collect();
            series.push(Series {
                is_reference: true,
                ..Series::new(format!("plain random, at the rate of {}", rarest.item), points)
            });
            Chart {
                title: title.replace("draw", self.unit),
                x_label: x_label.replace("draw", self.unit),
                logarithmic,
                series,
            }
        };
        vec![
            chart(
                "The chance of a longer drought",
                "other draws in between",
                true,
                |c| &c.drought_tail,
                &|k| missing(k + 1.0),
            ),
            chart(
                "The chance that a streak gets this long",
                "in a row",
                true,
                |c| &c.streak_tail,
                &|k| rate.powf(k - 1.0),
            ),
            chart(
                "The chance on each draw, until it comes",
                "draw",
                false,
                |c| &c.on_draw,
                &|_| rate,
            ),
            chart("The chance of having one by each draw", "draw", false, |c| &c.by_draw, &|n| {
                1.0 - missing(n)
            }),
        ]
    }
}

/// A count's margin, and the exact value.
fn beside(figure: &Figure, write: Write) -> [Cell; 2] {
    let margin =
        figure.counted.and_then(|counted| counted.interval).map(|[low, high]| (high - low) / 2.0);
    let rounded = |margin: f64| write(format!("{margin:.1e}").parse().unwrap_or(margin));
    [Cell::number(margin, rounded), Cell::number(figure.answer.value, write)]
}
