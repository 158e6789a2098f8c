//! Randomizers side by side.

use crate::model::other_drops;
use crate::picture::Picture;
use crate::report::words::{and_list, number, percent};
use crate::{Answer, Balance, Error, Model, PictureOptions, Skill};
use fairdraw::Setting;
use fairdraw_spec::question::TIE;
use fairdraw_spec::{Player, Spec};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub names: Vec<String>,
    /// What differs, in sentences.
    pub summary: Vec<String>,
    /// Every item of any of them.
    pub items: Vec<ItemChange>,
    /// For each, the items that can come in the first but not in it.
    pub became_impossible: Vec<Vec<String>>,
    /// For each, the items that can come in it but not in the first.
    pub became_possible: Vec<Vec<String>>,
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ItemChange {
    pub item: String,
    /// `None` where it is unknown.
    pub rates: Vec<Option<f64>>,
    /// Whether all the rates are exact. If not, an unchanged item may yet differ.
    pub is_exact: bool,
    /// Whether any rate differs from the first by more than rounding or sampling could explain.
    pub changed: bool,
}

/// What one spec says of one item.
#[derive(Clone, Copy)]
struct Cell {
    rate: Answer,
    can_come: Option<bool>,
}

impl Cell {
    fn differs_from(self, other: Self) -> bool {
        let noise = |rate: Answer| {
            rate.interval.map_or(TIE * rate.value.unwrap_or(0.0), |[low, high]| high - low)
        };
        let gap = self.rate.value.zip(other.rate.value).map(|(a, b)| (a - b).abs());
        gap.is_some_and(|gap| gap > noise(self.rate) + noise(other.rate))
            || self.can_come.zip(other.can_come).is_some_and(|(a, b)| a != b)
    }
}

/// What the specs have that a comparison at one unit and one setting does not cover.
#[derive(Default)]
struct Scope {
    other_drops: BTreeSet<String>,
    free_inputs: BTreeSet<String>,
}

impl Scope {
    fn add(&mut self, player: &Player, model: &Model, given: &Setting) {
        self.other_drops.extend(other_drops(player, model));
        let inputs = player.rule().setting().inputs.keys();
        self.free_inputs.extend(inputs.filter(|name| !given.inputs.contains_key(*name)).cloned());
    }

    fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.other_drops.is_empty() {
            let drops = and_list(&self.other_drops);
            sentences.push(format!("These drops were not compared, and may differ: {drops}."));
        }
        if !self.free_inputs.is_empty() {
            let inputs = and_list(&self.free_inputs);
            sentences.push(format!("These inputs were compared only at their defaults: {inputs}."));
        }
        sentences
    }
}

/// A sentence for each item that a drop gives in other quantities than the first spec's does.
fn quantity_changes(models: &[Model]) -> Vec<String> {
    let quantity = |model: &Model, item: &str| {
        let (_, drop) = model.drop.as_ref()?;
        Some(drop.quantities.get(&model.names.get(item)?).cloned().unwrap_or(1..=1))
    };
    let words = |range: RangeInclusive<u64>| match range.into_inner() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    let change = |model: &Model, item: &String| {
        let (was, now) = (quantity(&models[0], item)?, quantity(model, item)?);
        (was != now).then(|| {
            let (name, was, now) = (model.name(), words(was), words(now));
            format!("In {name}, {item} comes {now} at a time, instead of {was}.")
        })
    };
    let items = models[0].names.items();
    models[1..]
        .iter()
        .flat_map(|model| items.iter().filter_map(|item| change(model, item)))
        .collect()
}

/// Compares each spec with the first. Each takes the parts of `setting` that it has.
pub fn compare(
    specs: &[&Spec],
    setting: &Setting,
    drop: Option<&str>,
    options: &PictureOptions,
) -> Result<Comparison, Error> {
    let [first, _, ..] = specs else {
        return Err(Error::new("a comparison needs two or more specs"));
    };
    let (mut models, mut pictures) = (Vec::new(), Vec::<Picture>::new());
    let mut scope = Scope::default();
    for spec in specs {
        // What no spec has is kept, to be refused.
        let applies =
            |has: &dyn Fn(&Spec) -> bool| has(spec) || !specs.iter().any(|other| has(other));
        let mut own = setting.clone();
        own.inputs.retain(|name, _| applies(&|spec| spec.inputs().contains_key(name)));
        own.excluded.retain(|name| applies(&|spec| spec.names().get(name).is_some()));
        let player = spec.player(&own, 0)?;
        let model = Model::of_player(spec.name(), &player, drop)?;
        // The others show the same items as the first, if they have them.
        let shown =
            pictures.first().map(|first| first.details.iter().map(|detail| detail.item.clone()));
        let items = shown.map_or(options.items.clone(), |shown| {
            shown.filter(|item| model.names.set(item).is_ok()).collect()
        });
        let mut picture = model.analyze(&PictureOptions { items, ..options.clone() })?;
        if first.has_spawner() && spec.has_spawner() {
            picture.level = Some(Balance::of(&spec.level(player.rule())?, &Skill::TYPICAL[1..2])?);
        }
        scope.add(&player, &model, setting);
        models.push(model);
        pictures.push(picture);
    }

    let absent = Cell { rate: Answer::exact(0.0), can_come: Some(false) };
    let mut rows = IndexMap::<&str, Vec<Cell>>::new();
    for (place, (model, picture)) in models.iter().zip(&pictures).enumerate() {
        for (number, item) in picture.items.iter().enumerate() {
            let rate = item.rate.answer;
            let has_come = rate.value.is_some_and(|rate| rate > 0.0);
            let can_come = if has_come { Some(true) } else { model.can_come(number).ok() };
            let row = rows.entry(&item.item).or_insert_with(|| vec![absent; models.len()]);
            row[place] = Cell { rate, can_come };
        }
    }
    let change = |(item, row): (&&str, &Vec<Cell>)| ItemChange {
        item: (*item).into(),
        rates: row.iter().map(|cell| cell.rate.value).collect(),
        is_exact: row.iter().all(|cell| cell.rate.is_exact() && cell.can_come.is_some()),
        changed: row.iter().any(|cell| cell.differs_from(row[0])),
    };
    let turned = |was: bool| -> Vec<Vec<String>> {
        let in_spec = |place: usize| {
            let has_turned =
                |row: &[Cell]| (row[0].can_come, row[place].can_come) == (Some(was), Some(!was));
            let items =
                rows.iter().filter(|(_, row)| has_turned(row)).map(|(&item, _)| item.into());
            Vec::from_iter(BTreeSet::from_iter(items))
        };
        (0..models.len()).map(in_spec).collect()
    };
    let mut comparison = Comparison {
        names: models.iter().map(|model| model.name().into()).collect(),
        summary: Vec::new(),
        items: rows.iter().map(change).collect(),
        became_impossible: turned(true),
        became_possible: turned(false),
        pictures,
    };
    comparison.summary = comparison.sentences();
    comparison.summary.extend(quantity_changes(&models));
    comparison.summary.extend(scope.sentences());
    Ok(comparison)
}

impl Comparison {
    pub(crate) fn rarest(&self) -> Option<&String> {
        self.pictures[0].rarest().map(|detail| &detail.item)
    }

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
