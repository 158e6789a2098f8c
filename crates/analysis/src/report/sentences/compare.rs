use super::Worded;
use crate::design::compare::{LeftOut, QuantityChange, Yield};
use crate::report::words::{and_list, grouped, number, percent, significant};
use crate::{Comparison, ItemChange, Picture};

impl Worded for Comparison {
    fn worded(self) -> Self {
        let mut summary = self.sentences();
        summary.extend(self.quantities.iter().map(quantity_change));
        summary.extend(left_out(&self.left_out));
        Self { summary, pictures: self.pictures.into_iter().map(Worded::worded).collect(), ..self }
    }
}

fn quantity_change(QuantityChange { spec, item, was, now }: &QuantityChange) -> String {
    let words = |&Yield { mean, most }: &Yield| match [mean, most]
        .map(|count| grouped(&significant(count, 4)))
    {
        [mean, most] if mean == most => most,
        [mean, most] => format!("{mean} on average and {most} at most"),
    };
    format!("In {spec}, a drop with any {item} has {}, instead of {}.", words(now), words(was))
}

fn left_out(LeftOut { drops, inputs, some_quantities }: &LeftOut) -> Vec<String> {
    let mut sentences = Vec::new();
    if !drops.is_empty() {
        let drops = and_list(drops);
        sentences.push(format!("These drops were not compared, and may differ: {drops}."));
    }
    if !inputs.is_empty() {
        let inputs = and_list(inputs);
        sentences.push(format!("These inputs were compared only at their defaults: {inputs}."));
    }
    if *some_quantities {
        sentences.push("Some quantities were too big to compare, and may differ.".into());
    }
    sentences
}

impl ItemChange {
    /// The largest change from the first rate, from 0 to 1.
    fn size(&self) -> f64 {
        let first = self.rates[0].unwrap_or(0.0);
        let sizes =
            self.rates.iter().flatten().map(|rate| (rate - first).abs() / (rate + first + 1e-300));
        sizes.fold(0.0, f64::max)
    }
}

/// How long nearly all of an item's droughts last, and the longest.
fn drought(picture: &Picture, item: &str) -> Option<String> {
    let drought = &picture.detail(item)?.drought;
    let worst = match drought.max.answer.value {
        None => String::new(),
        Some(f64::INFINITY) => " (with no limit)".into(),
        Some(max) => format!(" (at worst {})", number(max)),
    };
    Some(format!("{}{worst}", number(drought.p99.value()?)))
}

fn points(picture: &Picture) -> Option<String> {
    let points = &picture.level.as_ref()?.points;
    Some(match (number(points.mean.value?), points.sd.value?) {
        (mean, 0.0) if points.sd.is_exact() => format!("always {mean}"),
        (mean, sd) => format!("{mean} give or take {}", number(sd)),
    })
}

impl Comparison {
    fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![self.opening()];
        for (place, name) in self.names.iter().enumerate() {
            let gone = (&self.became_impossible[place], "can no longer come");
            let new = (&self.became_possible[place], "can now come");
            for (items, words) in [gone, new].into_iter().filter(|(items, _)| !items.is_empty()) {
                sentences.push(format!("In {name}, {} {words}.", and_list(items)));
            }
        }
        if let Some(item) = self.rarest()
            && let Some(each) = self.differing(|place| drought(&self.pictures[place], item))
        {
            sentences.push(format!("99% of the droughts of {item} end within {each}."));
        }
        if let Some(each) = self.differing(|place| points(&self.pictures[place])) {
            sentences.push(format!("The points on offer are {each}."));
        }
        sentences
    }

    fn opening(&self) -> String {
        let has_moved = |item: &&ItemChange| {
            item.changed && item.rates.iter().any(|&rate| rate != item.rates[0])
        };
        let moved: Vec<&ItemChange> = self.items.iter().filter(has_moved).collect();
        match moved.iter().max_by(|a, b| a.size().total_cmp(&b.size())) {
            Some(most) => format!(
                "The rates of {} of {} items differ, most of all {}: {}.",
                moved.len(),
                self.items.len(),
                most.item,
                self.each(|place| most.rates[place].map(percent))
            ),
            None if self.items.iter().all(|item| item.is_exact) => {
                "Every item comes at the same rate in the long run.".into()
            }
            None => "No rate clearly differs, but some are simulated or unknown.".into(),
        }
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
