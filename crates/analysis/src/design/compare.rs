//! Randomizers side by side.

use crate::design::picture::{Picture, analyze};
use crate::solver::model::other_drops;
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
    #[serde(skip)]
    pub(crate) quantities: Vec<QuantityChange>,
    #[serde(skip)]
    pub(crate) left_out: LeftOut,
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
#[derive(Clone, Debug, Default)]
pub(crate) struct LeftOut {
    pub drops: BTreeSet<String>,
    /// Compared only at their defaults.
    pub inputs: BTreeSet<String>,
}

impl LeftOut {
    fn add(&mut self, player: &Player, model: &Model, given: &Setting) {
        self.drops.extend(other_drops(player, model));
        let inputs = player.rule().setting().inputs.keys();
        self.inputs.extend(inputs.filter(|name| !given.inputs.contains_key(*name)).cloned());
    }
}

/// An item that a drop gives in other quantities than the first spec's does.
#[derive(Clone, Debug)]
pub(crate) struct QuantityChange {
    pub spec: String,
    pub item: String,
    pub was: RangeInclusive<u64>,
    pub now: RangeInclusive<u64>,
}

fn quantity_changes(models: &[Model]) -> Vec<QuantityChange> {
    let quantity = |model: &Model, item: &str| {
        let (_, drop) = model.drop.as_ref()?;
        Some(drop.quantities.get(&model.names.get(item)?).cloned().unwrap_or(1..=1))
    };
    let mut changes = Vec::new();
    for model in &models[1..] {
        for item in models[0].names.items() {
            if let Some((was, now)) = quantity(&models[0], item).zip(quantity(model, item))
                && was != now
            {
                let spec = model.name().into();
                changes.push(QuantityChange { spec, item: item.clone(), was, now });
            }
        }
    }
    changes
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
    let mut left_out = LeftOut::default();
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
        let mut picture = analyze(&model, &PictureOptions { items, ..options.clone() })?;
        if first.has_spawner() && spec.has_spawner() {
            picture.level = Some(Balance::of(&spec.level(player.rule())?, &Skill::TYPICAL[1..2])?);
        }
        left_out.add(&player, &model, setting);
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
    Ok(Comparison {
        names: models.iter().map(|model| model.name().into()).collect(),
        summary: Vec::new(),
        items: rows.iter().map(change).collect(),
        became_impossible: turned(true),
        became_possible: turned(false),
        pictures,
        quantities: quantity_changes(&models),
        left_out,
    })
}

impl Comparison {
    pub(crate) fn rarest(&self) -> Option<&String> {
        self.pictures[0].rarest().map(|detail| &detail.item)
    }
}
