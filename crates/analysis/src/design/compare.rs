//! Randomizers side by side.

use crate::design::picture::{Picture, analyze};
use crate::solver::chain::{Exact, TooBig};
use crate::{Answer, Balance, Budget, Error, Model, PictureOptions, Situation, Skill};
use fairdraw::Setting;
use fairdraw_spec::question::{Quantity, Question, SMALLEST, Statistic, TIE};
use fairdraw_spec::{Player, Spec};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeSet;

/// Specs side by side, each against the first.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    /// The specs' names.
    pub names: Vec<String>,
    /// What differs, in sentences.
    pub summary: Vec<String>,
    /// Every item of any of them.
    pub items: Vec<ItemChange>,
    /// For each, the items that can come in the first but not in it.
    pub became_impossible: Vec<Vec<String>>,
    /// For each, the items that can come in it but not in the first.
    pub became_possible: Vec<Vec<String>>,
    /// The whole picture of each.
    pub pictures: Vec<Picture>,
    #[serde(skip)]
    pub(crate) quantities: Vec<QuantityChange>,
    #[serde(skip)]
    pub(crate) left_out: LeftOut,
}

/// One item's rate in each spec.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ItemChange {
    /// Its name.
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
    pub some_quantities: bool,
}

impl LeftOut {
    fn add(&mut self, player: &Player, model: &Model, given: &Setting) {
        self.drops.extend(model.other_drops(player));
        let inputs = player.rule().setting().inputs.keys();
        self.inputs.extend(inputs.filter(|name| !given.inputs.contains_key(*name)).cloned());
    }
}

/// An item that a drop gives in other quantities than the first spec's does.
#[derive(Clone, Debug)]
pub(crate) struct QuantityChange {
    pub spec: String,
    pub item: String,
    pub was: Yield,
    pub now: Yield,
}

/// How many of an item come in a drop that holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Yield {
    pub mean: f64,
    pub most: f64,
}

impl Yield {
    /// `None` for an item that does not come.
    fn of(model: &Model, item: &str) -> Exact<Option<Self>> {
        let Some(item) = model.names.get(item) else { return Ok(None) };
        let figure =
            |statistic| model.solve(&Question::Of(statistic, Quantity::Amount(item.into())));
        let rate =
            model.solve(&Question::Rate(item.into(), Vec::new()))?.filter(|&rate| rate > SMALLEST);
        let mean = figure(Statistic::Mean)?.zip(rate).map(|(amount, rate)| amount / rate);
        Ok(mean.zip(figure(Statistic::Max)?).map(|(mean, most)| Self { mean, most }))
    }

    fn differs_from(self, other: Self) -> bool {
        self.most != other.most || (self.mean - other.mean).abs() > 4.0 * TIE * self.mean
    }
}

/// Also returns whether every quantity could be compared.
fn quantity_changes(models: &[Model]) -> (Vec<QuantityChange>, bool) {
    let first = &models[0];
    let mut changes = Vec::new();
    let mut is_whole = true;
    for model in models[1..].iter().filter(|model| model.drop.is_some() || first.drop.is_some()) {
        let allowance = model.budget.allowance();
        for item in first.names.items() {
            let yields = if allowance.is_left() {
                Yield::of(first, item).and_then(|was| Ok(was.zip(Yield::of(model, item)?)))
            } else {
                Err(TooBig)
            };
            match yields {
                Ok(Some((was, now))) if was.differs_from(now) => {
                    changes.push(QuantityChange {
                        spec: model.name().into(),
                        item: item.clone(),
                        was,
                        now,
                    });
                }
                Ok(_) => {}
                Err(TooBig) => is_whole = false,
            }
        }
    }
    (changes, is_whole)
}

/// The parts of `setting` that `spec` has. What none of `all` has is kept, to be refused.
fn setting_for(spec: &Spec, all: &[&Spec], setting: &Setting) -> Setting {
    let applies = |has: &dyn Fn(&Spec) -> bool| has(spec) || !all.iter().any(|other| has(other));
    let mut own = setting.clone();
    own.inputs.retain(|name, _| applies(&|spec| spec.inputs().contains_key(name)));
    own.excluded.retain(|name| applies(&|spec| spec.names().get(name).is_some()));
    own
}

/// Each item, with what each spec says of it.
struct Rows<'a>(IndexMap<&'a str, Vec<Cell>>);

impl<'a> Rows<'a> {
    fn of(models: &[Model], pictures: &'a [Picture]) -> Self {
        let absent = Cell { rate: Answer::exact(0.0), can_come: Some(false) };
        let mut rows = IndexMap::new();
        for (place, (model, picture)) in models.iter().zip(pictures).enumerate() {
            for (number, item) in picture.items.iter().enumerate() {
                let rate = item.rate.answer;
                let has_come = rate.value.is_some_and(|rate| rate > 0.0);
                let can_come = if has_come { Some(true) } else { model.can_come(number).ok() };
                let row = rows.entry(&*item.item).or_insert_with(|| vec![absent; models.len()]);
                row[place] = Cell { rate, can_come };
            }
        }
        Self(rows)
    }

    fn changes(&self) -> Vec<ItemChange> {
        let change = |(&item, row): (&&str, &Vec<Cell>)| ItemChange {
            item: item.into(),
            rates: row.iter().map(|cell| cell.rate.value).collect(),
            is_exact: row.iter().all(|cell| cell.rate.is_exact() && cell.can_come.is_some()),
            changed: row.iter().any(|cell| cell.differs_from(row[0])),
        };
        self.0.iter().map(change).collect()
    }

    /// The items for which `can_come` is so in the spec at `place`, and not in the first, by name.
    fn turned(&self, place: usize, can_come: bool) -> Vec<String> {
        let has_turned = |row: &[Cell]| {
            row[0].can_come == Some(!can_come) && row[place].can_come == Some(can_come)
        };
        let turned = self.0.iter().filter(|(_, row)| has_turned(row));
        let mut items: Vec<String> = turned.map(|(&item, _)| item.into()).collect();
        items.sort_unstable();
        items
    }
}

/// Compares each spec with the first. Each takes the inputs and exclusions that it has.
pub fn compare(
    specs: &[&Spec],
    situation: &Situation,
    options: &PictureOptions,
    budget: &Budget,
) -> Result<Comparison, Error> {
    let [first, _, ..] = specs else {
        return Err(Error::new("a comparison needs two or more specs"));
    };
    let mut models = Vec::new();
    let mut pictures: Vec<Picture> = Vec::new();
    let mut left_out = LeftOut::default();
    for spec in specs {
        let player = situation.at(setting_for(spec, specs, &situation.setting)).player(spec)?;
        let model = Model::of_player(spec.name(), &player, situation.drop.as_deref(), budget)?;
        let mut options = options.clone();
        if let Some(shown) = pictures.first() {
            // The others show the same items as the first, if they have them.
            options.items = shown.details.iter().map(|detail| detail.item.clone()).collect();
            options.items.retain(|item| model.names.set(item).is_ok());
        }
        let mut picture = analyze(&model, &options)?;
        if first.has_spawner() && spec.has_spawner() {
            let level = spec.level(player.rule())?;
            picture.level = Some(Balance::of(&level, &Skill::TYPICAL[1..2], budget)?);
        }
        left_out.add(&player, &model, &situation.setting);
        models.push(model);
        pictures.push(picture);
    }

    let (quantities, has_every_quantity) = quantity_changes(&models);
    left_out.some_quantities = !has_every_quantity;
    let rows = Rows::of(&models, &pictures);
    let turned = |can_come| (0..specs.len()).map(|place| rows.turned(place, can_come)).collect();
    Ok(Comparison {
        names: models.iter().map(|model| model.name().into()).collect(),
        summary: Vec::new(),
        items: rows.changes(),
        became_impossible: turned(false),
        became_possible: turned(true),
        pictures,
        quantities,
        left_out,
    })
}

impl Comparison {
    pub(crate) fn rarest(&self) -> Option<&String> {
        self.pictures[0].rarest().map(|detail| &detail.item)
    }
}
