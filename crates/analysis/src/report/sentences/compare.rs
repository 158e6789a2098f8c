use super::Worded;
use crate::design::compare::{LeftOut, QuantityChange};
use crate::report::words::{and_list, number, percent};
use crate::{Comparison, ItemChange};
use std::ops::RangeInclusive;

impl Worded for Comparison {
    fn worded(self) -> Self {
        let mut summary = self.sentences();
        summary.extend(self.quantities.iter().map(quantity_change));
        summary.extend(left_out(&self.left_out));
        Self { summary, pictures: self.pictures.into_iter().map(Worded::worded).collect(), ..self }
    }
}

fn quantity_change(QuantityChange { spec, item, was, now }: &QuantityChange) -> String {
    let words = |range: &RangeInclusive<u64>| match (range.start(), range.end()) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    format!("In {spec}, {item} comes {} at a time, instead of {}.", words(now), words(was))
}

fn left_out(LeftOut { drops, inputs }: &LeftOut) -> Vec<String> {
    let mut sentences = Vec::new();
    if !drops.is_empty() {
        let drops = and_list(drops);
        sentences.push(format!("These drops were not compared, and may differ: {drops}."));
    }
    if !inputs.is_empty() {
        let inputs = and_list(inputs);
        sentences.push(format!("These inputs were compared only at their defaults: {inputs}."));
    }
    sentences
}

impl Comparison {
    fn sentences(&self) -> Vec<String> {
        let has_moved = |item: &&ItemChange| item.rates.iter().any(|&rate| rate != item.rates[0]);
        let changed: Vec<&ItemChange> =
            self.items.iter().filter(|item| item.changed).filter(has_moved).collect();
        let spread = |item: &ItemChange| {
            let first = item.rates[0].unwrap_or(0.0);
            item.rates
                .iter()
                .flatten()
                .map(|rate| (rate - first).abs() / (rate + first + 1e-300))
                .fold(0.0, f64::max)
        };
        let mut sentences =
            vec![match changed.iter().max_by(|a, b| spread(a).total_cmp(&spread(b))) {
                None if self.items.iter().all(|item| item.is_exact) => {
                    "Every item comes at the same rate in the long run.".into()
                }
                None => "No rate clearly differs, but some are simulated or unknown.".into(),
                Some(most) => format!(
                    "The rates of {} of {} items differ, most of all {}: {}.",
                    changed.len(),
                    self.items.len(),
                    most.item,
                    self.each(|place| most.rates[place].map(percent))
                ),
            }];
        for (place, name) in self.names.iter().enumerate() {
            for (items, words) in [
                (&self.became_impossible, "can no longer come"),
                (&self.became_possible, "can now come"),
            ] {
                sentences.extend(
                    (!items[place].is_empty())
                        .then(|| format!("In {name}, {} {words}.", and_list(&items[place]))),
                );
            }
        }
        if let Some(item) = self.rarest() {
            let drought = |place: usize| {
                let drought = &self.pictures[place]
                    .details
                    .iter()
                    .find(|detail| detail.item == *item)?
                    .drought;
                let worst =
                    drought.max.answer.value.map_or(String::new(), |max| match max.is_finite() {
                        true => format!(" (at worst {})", number(max)),
                        false => " (with no limit)".into(),
                    });
                Some(format!("{}{worst}", number(drought.p99.value()?)))
            };
            sentences.extend(
                self.differing(drought)
                    .map(|each| format!("99% of the droughts of {item} end within {each}.")),
            );
        }
        let points = |place: usize| {
            let points = &self.pictures[place].level.as_ref()?.points;
            Some(match (number(points.mean.value?), points.sd.value?) {
                (mean, 0.0) if points.sd.is_exact() => format!("always {mean}"),
                (mean, sd) => format!("{mean} give or take {}", number(sd)),
            })
        };
        sentences
            .extend(self.differing(points).map(|each| format!("The points on offer are {each}.")));
        sentences
    }

    fn each(&self, figure: impl Fn(usize) -> Option<String>) -> String {
        let parts = self
            .names
            .iter()
            .enumerate()
            .filter_map(|(place, name)| Some(format!("{} in {name}", figure(place)?)));
        parts.collect::<Vec<_>>().join("; ")
    }

    fn differing(&self, figure: impl Fn(usize) -> Option<String>) -> Option<String> {
        (1..self.names.len()).any(|place| figure(place) != figure(0)).then(|| self.each(figure))
    }
}
