use super::words::{number, percent, precise_number};
use super::{Cell, Document, Report, Table, row};
use crate::{Balance, PlayerScore, Range, TimedEvent, Timeline};

impl Balance {
    pub(super) fn add_to(&self, document: &mut Document) {
        for table in [self.ranges(), self.scores()] {
            document.table(table.clone().for_people());
            document.data_table(table);
        }
    }

    fn ranges(&self) -> Table {
        let cells = |name: &str, range: &Range| {
            let answers = [range.mean, range.sd, range.min, range.max];
            row(name, answers.map(|answer| Cell::answer(answer, precise_number)))
        };
        Table::new("level", "One level", ["", "mean", "sd", "least", "most"]).rows([
            cells("objects", &self.objects),
            cells("perfect score", &self.points),
            cells("seconds, left alone", &self.seconds),
        ])
    }

    fn scores(&self) -> Table {
        let cells = |score: &PlayerScore| {
            let reaction = Cell::number(score.skill.reaction_ms as f64, |ms| format!("{ms} ms"));
            let accuracy = Cell::number(score.skill.accuracy, percent);
            let [mean, sd, low, high] = [score.mean, score.sd, score.p5, score.p95]
                .map(|answer| Cell::answer(answer, number));
            [reaction, accuracy, mean, sd, low, high]
        };
        let columns = ["reaction", "accuracy", "mean score", "sd", "5% get under", "5% get over"];
        Table::new("players", "Simulated players", columns).rows(self.players.iter().map(cells))
    }
}

impl Report for Timeline {
    fn document(&self) -> Document {
        let row = |event: &TimedEvent| {
            [
                Cell::number(event.tick as f64, number),
                Cell::number(event.tick as f64 * self.tick_ms as f64 / 1000.0, precise_number),
                Cell::text(event.event),
                Cell::number(event.slot.map(|slot| slot as f64), number),
                Cell::text(event.item.clone().unwrap_or_default()),
                Cell::number(event.score.map(|score| score as f64), number),
            ]
        };
        let mut document = Document::new("A level in which nobody hits anything");
        document.table(
            Table::new("events", "Timeline", ["tick", "seconds", "event", "slot", "item", "score"])
                .rows(self.events.iter().map(row)),
        );
        document
    }
}
