use super::words::{about, named, number, one_in, percent, precise_percent, spans, with};
use super::{Cell, Document, Report, Table, row};
use crate::{Source, Sources};

impl Report for Vec<Sources> {
    fn document(&self) -> Document {
        let setting = self.first().map_or(String::new(), |item| with(&item.setting));
        let mut document = Document::new(format!("Where to find it{setting}"));
        document.summary(&Vec::from_iter(self.iter().map(Sources::sentence)), None);
        let columns =
            ["item", "source", "chance", "1 in", "mean number", "half of players by", "only with"];
        let mut table = Table::new("sources", "Every source, best first", columns);
        for item in self {
            table.rows.extend(item.sources.iter().map(|source| row(&item.label, source.cells())));
        }
        document.table(table.clone().without_blank_columns(&[""]).for_people());
        document.data_table(table);
        document.explain_rough_figures();
        document
    }
}

impl Sources {
    fn sentence(&self) -> String {
        let item = named(&self.label);
        let Some(best) = self.sources.first() else {
            return format!("No source of {item} was found.");
        };
        if !best.only_with.is_empty() {
            let chance = about(best.chance, percent)
                .map_or(String::new(), |chance| format!(", at {chance} a try"));
            return format!(
                "Nothing gives {item} with these inputs, but {} does with {}{chance}.",
                best.name(),
                spans(&best.only_with)
            );
        }
        let rank = match self.sources.len() {
            1 => "The only source".into(),
            all => format!("The best of {} sources", number(all as f64)),
        };
        let chance = match (best.chance.value, about(best.chance, percent)) {
            (Some(1.0), _) => ", which gives it every time".into(),
            (Some(chance @ 0.5..), Some(_)) => format!(", at {} a try", percent(chance)),
            (Some(chance), Some(words)) if chance > 0.0 => {
                format!(", at {words} a try ({})", one_in(chance))
            }
            _ => String::new(),
        };
        let amount = about(best.per_drop, number)
            .filter(|_| best.per_drop.value > best.chance.value.map(|chance| 1.001 * chance));
        let amount =
            amount.map_or(String::new(), |mean| format!(" That makes {mean} a try on average."));
        format!("{rank} of {item} is {}{chance}.{amount}", best.name())
    }
}

impl Source {
    fn name(&self) -> &str {
        self.label.as_deref().unwrap_or("a single draw")
    }

    fn cells(&self) -> [Cell; 6] {
        [
            Cell::text(self.name()),
            Cell::answer(self.chance, precise_percent),
            Cell::number(
                self.chance.value.filter(|&chance| chance > 1e-300).map(f64::recip),
                number,
            ),
            Cell::answer(self.per_drop, number),
            Cell::answer(self.usual_wait, number),
            Cell::text(spans(&self.only_with)),
        ]
    }
}
