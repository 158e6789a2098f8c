use super::words::{change, number, percent, plural, unit_name, with};
use super::{Block, Cell, Document, Look, Report, Table, row};
use crate::{
    Answer, Dependence, Detail, Favour, Figure, ItemRate, Per, Picture, Tail, TransitionRow,
    Transitions,
};
use fairdraw_spec::flags::flag;

const ITEM_ROWS: usize = 24;
const TRANSITION_ROWS: usize = 150;

type Write = fn(f64) -> String;

/// The figure that matters: the count in a simulation, and otherwise the answer.
fn cell(figure: &Figure, write: Write) -> Cell {
    match figure.counted {
        Some(counted) => Cell::number(counted.value, write),
        None => Cell::answer(figure.answer, write),
    }
}

/// A count's margin, and the exact value.
fn beside(figure: &Figure, write: Write) -> [Cell; 2] {
    let interval = figure.counted.and_then(|counted| counted.interval);
    let margin = interval.map(|[low, high]| (high - low) / 2.0);
    let rounded = |margin: f64| write(format!("{margin:.1e}").parse().unwrap_or(margin));
    [Cell::number(margin, rounded), Cell::number(figure.answer.value, write)]
}

impl Report for Picture {
    fn document(&self) -> Document {
        let drop = self.drop.as_ref().map_or(String::new(), |drop| format!(": the drop {drop}"));
        let save = if self.is_resumed { ", counting from the save" } else { "" };
        let mut document = Document::new(match self.draws {
            Some(draws) => format!("{}: {} simulated", self.name, plural(draws as f64, self.unit)),
            None => format!("{}{drop}{}{save}", self.name, with(&self.setting)),
        });
        document.is_full = self.is_full;
        document.append(self.own_part());
        self.add_drops(&mut document);
        document.explain_rough_figures();
        document
    }
}

impl Picture {
    /// All but its drops.
    pub(super) fn own_part(&self) -> Document {
        let mut part = Document::default();
        part.summary(&self.summary, None);
        if let Some(level) = &self.level {
            level.add_to(&mut part);
        }
        part.merged_table(self.rates());
        if !self.sample.is_empty() {
            part.blocks.push(Block::Strip(self.sample.clone()));
        }
        for chart in self.charts() {
            part.chart(chart);
        }
        match self.draws {
            Some(_) => part.table(self.counted()),
            None => self.add_details(&mut part),
        }
        if self.details.len() < self.items.len() {
            let shown = self.details.len();
            let all = number(self.items.len() as f64);
            part.note(format!(
                "{shown} of {all} items are shown in detail; name others with {}.",
                flag("--item")
            ));
        }
        self.add_order(&mut part);
        part
    }

    /// Whether it is about what comes next, as pieces and cards are, more than about what players wait for.
    fn is_of_order(&self) -> bool {
        self.unit == Per::Draw && self.leads.is_empty()
    }

    fn add_details(&self, part: &mut Document) {
        let is_of_order = self.is_of_order();
        part.extra_if(!is_of_order, "droughts", |part| part.merged_table(self.droughts()));
        part.extra_if(true, "long droughts", |part| part.merged_table(self.tails()));
        part.extra_if(true, "streaks", |part| part.merged_table(self.streaks()));
        part.extra_if(is_of_order, "waits", |part| part.merged_table(self.waits()));
    }

    fn add_order(&self, part: &mut Document) {
        let Some(transitions) = &self.transitions else { return };
        let is_telling =
            self.is_of_order() && self.level.is_none() && self.memory != Dependence::Draws(0);
        part.extra_if(transitions.order == 1 && !is_telling, "what follows what", |part| {
            part.table(self.heat_map(transitions));
            part.note(
                "Each row is what came last, oldest first. Marked cells are well above (orange, ▲) \
                 or below (blue, ▼) that item's usual rate.",
            );
        });
        part.extra_if(true, "what each item favours", |part| part.table(self.favoured()));
    }

    fn rates(&self) -> Table {
        let has_bias = self.has_bias;
        let has_shares = self.items.iter().any(|item| item.share.is_some());
        let rate = |item: &ItemRate| item.rate.value().unwrap_or(0.0);
        let mut items: Vec<&ItemRate> = self.items.iter().collect();
        let mut title = String::from(match self.unit {
            Per::Drop => "How many drops hold each item",
            Per::Draw if has_bias => "Rates, against the fair line",
            Per::Draw if has_shares => "Rates, with pity and without",
            Per::Draw => "Rates",
        });
        if items.len() > ITEM_ROWS {
            items.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
            title += " (commonest first)";
        }
        let longest = |item: &&ItemRate| rate(item).max(item.share.unwrap_or(0.0));
        let top = items.iter().map(longest).fold(1e-300, f64::max);
        let cells = |item: &&ItemRate| {
            let mut cells = row(&item.item, [cell(&item.rate, percent)]);
            if item.rate.counted.is_some() {
                cells.extend(beside(&item.rate, percent));
            }
            cells.extend(item.share.map(|share| Cell::number(share, percent)));
            if has_bias {
                cells.push(Cell::number(item.bias, change));
            } else if self.unit == Per::Drop {
                cells.push(Cell::answer(item.per_drop.unwrap_or(Answer::exact(None)), number));
            }
            let fair_line = item.share.map(|share| share / top);
            cells.push(Cell::drawn(Look::Bar(rate(item) / top, fair_line)));
            cells
        };
        let rate = if self.draws.is_some() { &["counted", "±", "exact"][..] } else { &["rate"] };
        let fair = match self.unit {
            Per::Drop => &["mean number"][..],
            Per::Draw if has_bias => &["fair", "bias"],
            Per::Draw if has_shares => &["without pity"],
            Per::Draw => &[],
        };
        Table::new("rates", title, [&["item"], rate, fair, &[""]].concat())
            .rows(items.iter().map(cells))
            .limit(ITEM_ROWS)
    }

    fn droughts(&self) -> Table {
        let title = format!("Droughts: the other {}s between two of the same", self.unit);
        let columns = ["item", "mean", "sd", "median", "90% within", "99% within", "worst"];
        let cells = |Detail { item, drought, .. }: &Detail| {
            let figures =
                [drought.mean, drought.sd, drought.median, drought.p90, drought.p99, drought.max];
            row(item, figures.map(|figure| cell(&figure, number)))
        };
        Table::new("droughts", title, columns).rows(self.details.iter().map(cells))
    }

    fn tails(&self) -> Table {
        let title = "Long droughts, beside plain random draws at the same rate";
        let columns = [vec!["item"], ["over", "chance", "plain"].repeat(3)].concat();
        let cells = |Tail { over, chance, independent }: &Tail| {
            [
                Cell::number(*over, number),
                cell(chance, percent),
                Cell::number(*independent, percent),
            ]
        };
        let details = self.details.iter().filter(|detail| !detail.drought.tail.is_empty());
        let rows =
            details.map(|detail| row(&detail.item, detail.drought.tail.iter().flat_map(cells)));
        Table::new("tails", title, columns).rows(rows)
    }

    fn streaks(&self) -> Table {
        let columns = ["item", "mean", "2 or more", "3 or more", "4 or more", "longest"];
        let cells = |Detail { item, streak, .. }: &Detail| {
            let [two, three, four] = streak.at_least.map(|figure| cell(&figure, percent));
            row(item, [cell(&streak.mean, number), two, three, four, cell(&streak.max, number)])
        };
        Table::new("streaks", "Streaks: the same item running", columns)
            .rows(self.details.iter().map(cells))
    }

    fn waits(&self) -> Table {
        let title =
            format!("The wait for the first one, in {}s", unit_name(self.unit, self.has_tiers));
        let cells = |Detail { item, wait, .. }: &Detail| {
            let write: Write = if self.never_gives(item) { |_| "never".into() } else { number };
            let answers = [wait.mean, wait.median, wait.p99, wait.max];
            row(item, answers.map(|answer| Cell::answer(answer, write)))
        };
        Table::new("waits", title, ["item", "mean", "median", "99% within", "worst"])
            .rows(self.details.iter().map(cells))
    }

    fn counted(&self) -> Table {
        let columns = ["item", "figure", "counted", "±", "exact"];
        let mut table = Table::new("figures", "Droughts and streaks", columns);
        let mut add = |item: &str, name: &str, figure: &Figure, write: Write| {
            let [margin, exact] = beside(figure, write);
            table.rows.push(row(item, [Cell::text(name), cell(figure, write), margin, exact]));
        };
        if let Some(repeat) = &self.repeat {
            add("any", "twice running", repeat, percent);
        }
        for Detail { item, drought, streak, .. } in &self.details {
            add(item, "mean drought", &drought.mean, number);
            add(item, "99% of droughts within", &drought.p99, number);
            if let Some(tail) = drought.tail.get(1) {
                add(item, &format!("droughts over {}", number(tail.over)), &tail.chance, percent);
            }
            add(item, "longest drought", &drought.max, number);
            add(item, "mean streak", &streak.mean, number);
            add(item, "longest streak", &streak.max, number);
        }
        table
    }

    fn heat_map(&self, Transitions { order, columns, rows }: &Transitions) -> Table {
        let title = match order {
            1 => "What comes next, after the last draw".into(),
            _ => format!("What comes next, after the last {order} draws"),
        };
        let are_letters = columns.iter().all(|name| name.chars().count() == 1);
        let cells = |TransitionRow { after, next }: &TransitionRow| {
            let heated = next.iter().zip(&self.details).map(|(next, detail)| heated(next, detail));
            row(after.join(if are_letters { "" } else { ", " }), heated)
        };
        let header = ["after"].into_iter().chain(columns.iter().map(String::as_str));
        Table::new("transitions", title, header).rows(rows.iter().map(cells)).limit(TRANSITION_ROWS)
    }

    fn favoured(&self) -> Table {
        let cells = |favour: &Favour| {
            let when = if favour.between == 0 { "next" } else { "with one between" };
            let [chance, usual] =
                [favour.chance, favour.usual].map(|rate| Cell::number(rate, percent));
            row(&favour.after, [Cell::text(&favour.item), Cell::text(when), chance, usual])
        };
        let columns = ["after", "favours", "when", "chance", "usually"];
        Table::new("favours", "What each item favours", columns)
            .rows(self.favours.iter().map(cells))
            .limit(ITEM_ROWS)
    }
}

/// The chance that an item comes next, coloured by how far that is known to be from its usual rate.
fn heated(next: &Figure, item: &Detail) -> Cell {
    let over = |usual: f64| Some((next.nearest_to(usual)? + 1e-300) / (usual + 1e-300));
    let ratio = item.rate.value().and_then(over).unwrap_or(1.0);
    let write = |chance: f64| match chance {
        0.001..0.999 => format!("{:.1}%", chance * 100.0),
        _ => percent(chance),
    };
    Cell { look: Look::Heat(ratio.log2().clamp(-1.0, 1.0)), ..cell(next, write) }
}
