use super::words::{number, percent, precise_number};
use super::{Cell, Document, Report, Table, row};
use crate::{Balance, PlayerScore, Range, TimedEvent, Timeline};

impl Range {
    fn words(&self) -> String {
        match (self.mean.value.map(precise_number), self.sd.value) {
            (Some(mean), Some(0.0)) if self.sd.is_exact() => format!("always {mean}"),
            (Some(mean), Some(sd)) => {
                format!("{mean} on average (standard deviation {})", precise_number(sd))
            }
            _ => "too many to work out".into(),
        }
    }
}

impl Balance {
    pub(super) fn add_to(&self, document: &mut Document) {
        document.summary(&self.sentences(), None);
        document.table(self.ranges());
        document.table(self.scores());
    }

    fn sentences(&self) -> Vec<String> {
        let [objects, points] = [&self.objects, &self.points].map(Range::words);
        let mut sentences =
            vec![format!("Objects in a level: {objects}. Points on offer: {points}.")];
        if let (Some(seconds), Some(mean), Some(most)) =
            (self.seconds.mean.value, self.mean_occupied.value, self.most_occupied)
        {
            let [seconds, mean, most, slots] = [seconds, mean, most, self.slots as f64].map(number);
            sentences.push(format!(
                "Left alone, it lasts about {seconds} seconds, with {mean} of the {slots} slots in \
                 use on average and up to {most}."
            ));
        }
        sentences.extend(self.waits.value.map(|share| match share {
            _ if self.waits.is_exact() => "No object ever waits for a slot.".into(),
            0.0 => "No object waited for a slot in any simulated level.".into(),
            _ => format!(
                "Left alone, an object has to wait for a slot in {} of levels.",
                percent(share)
            ),
        }));
        sentences
    }

    fn ranges(&self) -> Table {
        let cells = |name: &str, range: &Range| {
            let answers = [range.mean, range.sd, range.min, range.max];
            row(name, answers.map(|answer| Cell::answer(answer, precise_number)))
        };
        Table::new("level", "One level", ["", "mean", "sd", "least", "most"]).rows([
            cells("objects", &self.objects),
            cells("points on offer", &self.points),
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
