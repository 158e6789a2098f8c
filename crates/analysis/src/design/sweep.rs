//! What a point of an input buys.

use super::units::{Covered, Unit, check_asked, cover};
use crate::{Answer, Balance, Budget, Error, Model, Per, Skill};
use fairdraw_spec::question::{Quantity, Question, Set, Statistic};
use fairdraw_spec::{Input, Part, Player, Spec, describe};
use indexmap::IndexSet;
use serde::Serialize;
use std::collections::BTreeMap;

/// The most values that are tried, and that a level is played at. A wider range is sampled evenly.
const MAX_VALUES: i64 = 101;
const MAX_LEVELS: i64 = 31;

/// Rates and waits over the range of one input.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sweep {
    /// The spec's name.
    pub name: String,
    /// The input's name.
    pub input: String,
    /// The other inputs that bear on it and the exclusions, in words.
    pub setting: String,
    /// What the figures are counted in.
    pub unit: Per,
    /// The values that were tried, rising.
    pub values: Vec<i64>,
    /// The items that were asked about.
    pub items: Vec<SweptItem>,
    /// The mean worth at each value, if the catalog gives values.
    pub worth: Vec<Answer>,
    /// How the level plays at each value, if there is a spawner.
    pub levels: Vec<Balance>,
    /// The same for each drop that uses the input, unless one was asked for.
    pub drops: BTreeMap<String, Sweep>,
    /// The drop that is the unit.
    pub drop: Option<String>,
}

/// One item's figures, at each of the sweep's values.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SweptItem {
    /// Its name.
    pub item: String,
    /// In the long run.
    pub rates: Vec<Answer>,
    /// For the first one.
    pub mean_waits: Vec<Answer>,
    /// How many an average drop gives. It is empty for draws.
    pub per_drop: Vec<Answer>,
    /// Whether the spec or the caller asks to lead with it.
    #[serde(skip)]
    pub(crate) is_in_focus: bool,
    #[serde(skip)]
    pub(crate) is_blank: bool,
}

/// What a sweep varies, and what it shows.
#[derive(Clone, Copy, Debug)]
pub struct SweepOptions<'a> {
    /// The input's name.
    pub input: &'a str,
    /// Items, tables or sets. If empty, they are chosen.
    pub items: &'a [String],
    /// The players to try a level with, if not the typical ones.
    pub skills: Option<&'a [Skill]>,
}

/// Goes over an input's whole range: for one `drop`, or else for all that the spec has.
pub fn sweep(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    options: SweepOptions,
    budget: &Budget,
) -> Result<Sweep, Error> {
    let Input { min, max, .. } = spec.input(options.input)?;
    check_asked(spec, player, options.items, options.skills)?;
    let steps = (max - min).min(if spec.has_spawner() { MAX_LEVELS } else { MAX_VALUES } - 1);
    let empty = Sweep {
        name: spec.name().into(),
        input: options.input.into(),
        setting: String::new(),
        unit: Per::Drop,
        values: (0..=steps).map(|step| min + (max - min) * step / steps.max(1)).collect(),
        items: Vec::new(),
        worth: Vec::new(),
        levels: Vec::new(),
        drops: BTreeMap::new(),
        drop: None,
    };
    let of_unit = |unit: Unit| {
        let Some((part, items)) = unit.part_with(spec, options.items) else { return Ok(None) };
        if !unit.is_main && !part.dependence().inputs().contains_key(options.input) {
            return Ok(None);
        }
        let options = SweepOptions { items: &items, ..options };
        empty.clone().filled(&part, &part.resumed(player)?, options, budget).map(Some)
    };
    let Covered { main, drops } = cover(player, drop, of_unit)?;
    Ok(Sweep { drops, ..main.unwrap_or(empty) })
}

impl Sweep {
    fn filled(
        mut self,
        part: &Part,
        player: &Player,
        options: SweepOptions,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let model_at = |value: i64| {
            let mut player = player.clone();
            part.spec.set_input(&mut player, options.input, value)?;
            Model::of_part(part, &player, budget)
        };
        let highest = model_at(self.values[self.values.len() - 1])?;
        let leads = Vec::from_iter(highest.leads(options.items)?.into_iter().map(|(set, _)| set));
        let mut sets = IndexSet::<Set>::from_iter(highest.focus(options.items)?);
        sets.extend(leads.iter().cloned());
        let has_focus = !options.items.is_empty() || !highest.names.catalog().focus.is_empty();
        let unasked = |set: &Set| SweptItem {
            item: highest.names.joined(set),
            rates: Vec::new(),
            mean_waits: Vec::new(),
            per_drop: Vec::new(),
            is_in_focus: has_focus && leads.contains(set),
            is_blank: highest.names.blank().is_some_and(|blank| set.single() == Some(blank)),
        };
        self.items = sets.iter().map(unasked).collect();

        for &value in &self.values {
            let model = model_at(value)?;
            let mean = |quantity| model.answer(&Question::Of(Statistic::Mean, quantity));
            for (set, item) in sets.iter().zip(&mut self.items) {
                item.rates.push(model.answer(&Question::Rate(set.clone(), Vec::new())));
                item.mean_waits.push(mean(Quantity::Wait(set.clone(), 1)));
                item.per_drop
                    .extend(model.drop.is_some().then(|| mean(Quantity::Amount(set.clone()))));
            }
            self.worth
                .extend(model.names.catalog().has_values().then(|| mean(Quantity::Worth(None))));
            if let Some(level) = &model.level {
                let skills = options.skills.unwrap_or(&Skill::TYPICAL);
                self.levels.push(Balance::of(level, skills, budget)?);
            }
        }
        let mut others = part.own(player.rule().setting());
        others.inputs.remove(options.input);
        Ok(Self {
            setting: describe(&others),
            unit: highest.unit(),
            drop: part.drop.clone(),
            ..self
        })
    }
}
