use super::words::{number, percent, precise_number};
use super::{Cell, Document, Report, Table};
use crate::design::balance::{PlayerScore, Range};
use crate::{Balance, TimedEvent, Timeline};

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
        let mut sentences = vec![format!(
            "Objects in a level: {}. Points on offer: {}.",
            self.objects.words(),
            self.points.words()
        )];
        if let (Some(seconds), Some(mean), Some(most)) =
            (self.seconds.mean.value, self.mean_occupied.value, self.most_occupied)
        {
            let [seconds, mean, most, slots] = [seconds, mean, most, self.slots as f64].map(number);
            sentences.push(format!("Left alone, it lasts about {seconds} seconds, with {mean} of the {slots} slots in use on average and up to {most}."));
        }
        sentences.extend(self.waits.value.map(|share| match (share, self.waits.is_exact()) {
            (_, true) => "No object ever waits for a slot.".into(),
            (0.0, _) => "No object waited for a slot in any simulated level.".into(),
            _ => format!(
                "Left alone, an object has to wait for a slot in {} of levels.",
                percent(share)
            ),
        }));
        *document = std::mem::take(document).summary(&sentences, None);
        let range = |(name, range): (&str, &Range)| {
            [Cell::text(name)].into_iter().chain(
                [range.mean, range.sd, range.min, range.max]
                    .map(|answer| Cell::answer(answer, precise_number)),
            )
        };
        let ranges = [
            ("objects", &self.objects),
            ("points on offer", &self.points),
            ("seconds, left alone", &self.seconds),
        ];
        document.table(
            Table::new("level", "One level", ["", "mean", "sd", "least", "most"])
                .rows(ranges.map(range)),
        );
        let player = |score: &PlayerScore| {
            let skill = [
                Cell::number(score.skill.reaction_ms as f64, |ms| format!("{ms} ms")),
                Cell::number(score.skill.accuracy, percent),
            ];
            skill.into_iter().chain(
                [score.mean, score.sd, score.p5, score.p95]
                    .map(|answer| Cell::answer(answer, number)),
            )
        };
        let columns = ["reaction", "accuracy", "mean score", "sd", "5% get under", "5% get over"];
        document.table(
            Table::new("players", "Simulated players", columns)
                .rows(self.players.iter().map(player)),
        );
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
