//! Specs side by side: the top table and every drop, over the whole range of the inputs.

mod differences;
mod figures;
mod side;
mod unit;

pub use differences::{Difference, Measure};

use super::patch::check_saves;
use crate::{Budget, Error, Picture, PictureOptions, Progress, SavesCheck, Situation, chosen_drop};
use fairdraw::{Setting, Table};
use fairdraw_spec::{Input, Player, Spec};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use unit::Comparer;

/// Specs side by side, each against the first.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    /// The specs' names.
    pub names: Vec<String>,
    /// What differs, in sentences.
    pub summary: Vec<String>,
    /// Whether all that was compared is defined alike, so that nothing can differ.
    pub is_same: bool,
    /// Whether every figure is exact, at every setting. If not, there may be more changes.
    pub is_complete: bool,
    /// The biggest first, with those of the drops.
    pub changes: Vec<Difference>,
    /// Every item of any of them.
    pub items: Vec<ItemChange>,
    /// For each, the items that can come in the first, but at no setting in it.
    pub became_impossible: Vec<Vec<String>>,
    /// For each, the items that can come in it, but at no setting in the first.
    pub became_possible: Vec<Vec<String>>,
    /// The whole picture of each. Among `drops`, only those with a memory that may differ have them.
    pub pictures: Vec<Picture>,
    /// The same for each drop, unless one was asked for.
    pub drops: BTreeMap<String, Comparison>,
    /// The inputs whose defaults or ranges differ.
    pub inputs: Vec<InputChange>,
    /// For each but the first, what becomes of the first one's saves, if those hold any progress.
    pub saves: Vec<SavesCheck>,
    /// The inputs that were varied.
    #[serde(skip)]
    pub(crate) varied: BTreeSet<String>,
    /// Whether there were too many settings of those to try.
    #[serde(skip)]
    pub(crate) skips_settings: bool,
    #[serde(skip)]
    pub(crate) has_quantities: bool,
    #[serde(skip)]
    pub(crate) is_full: bool,
}

/// One item's rate in each spec.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ItemChange {
    /// Its name.
    pub item: String,
    /// At the given inputs, or else the defaults. `None` where it is unknown.
    pub rates: Vec<Option<f64>>,
    /// Whether all the rates are exact. If not, an unchanged item may yet differ.
    pub is_exact: bool,
    /// Whether, at any setting, a rate differs from the first by more than rounding or sampling
    /// could explain.
    pub changed: bool,
}

/// An input that two specs declare differently.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct InputChange {
    /// The spec that differs from the first.
    pub spec: String,
    /// The input's name.
    pub input: String,
    /// In the first.
    pub was: Input,
    /// In the other.
    pub now: Input,
}

/// The unit of each spec that stands beside those of the others, if it has one. A unit is the
/// position of a drop, or else the top table.
type Units = Vec<Option<Option<usize>>>;

/// Compares each spec with the first. Each takes the inputs and exclusions that it has.
pub fn compare(
    specs: &[&Spec],
    situation: &Situation,
    options: &PictureOptions,
    budget: &Budget,
) -> Result<Comparison, Error> {
    let Some((first, others @ [_, ..])) = specs.split_first() else {
        return Err(Error::new("a comparison needs two or more specs"));
    };
    for item in
        options.items.iter().filter(|item| others.iter().all(|s| s.names().set(item).is_err()))
    {
        first.names().set(item)?;
    }
    let player = |spec: &&Spec| spec.player(&setting_for(spec, specs, &situation.setting), 0);
    let players: Vec<Player> = specs.iter().map(player).collect::<Result<_, _>>()?;
    let comparer = Comparer { specs, fixed: &situation.setting, options, budget };

    let main = main_units(&players, situation.drop.as_deref())?;
    let mut whole = match &main {
        Some(units) => comparer.compare(units, true)?,
        None => comparer.empty(),
    };
    let listed = if situation.drop.is_none() { drop_units(specs) } else { BTreeMap::new() };
    let is_among_main = |units: &Units| {
        let mut pairs = units.iter().zip(main.iter().flatten());
        pairs.any(|(unit, main)| unit.is_some() && unit == main)
    };
    let compared = listed.par_iter().filter(|(_, units)| !is_among_main(units));
    let compared =
        compared.map(|(&name, units)| Ok((name.clone(), comparer.compare(units, false)?)));
    let drops = compared.collect::<Vec<Result<_, Error>>>().into_iter();
    let mut drops: BTreeMap<String, Comparison> = drops.collect::<Result<_, _>>()?;

    let only_drop = listed.iter().find(|&(_, units)| Some(units) == main.as_ref());
    let only_drop = only_drop.map(|(&name, _)| (name.clone(), whole.clone()));
    drops.values().for_each(|drop| whole.take_in(drop));
    drops.extend(only_drop);
    whole.drops = drops;
    whole.changes.sort_by(Difference::by_size);
    whole.inputs = others.iter().flat_map(|other| input_changes(first, other)).collect();
    whole.is_same &= whole.inputs.is_empty();
    if has_progress(first) {
        let checks = others.iter().map(|other| check_saves(first, other, &Progress::default()));
        whole.saves = checks.collect::<Result<_, _>>()?;
    }
    Ok(whole)
}

/// The parts of `setting` that `spec` has. What none of `all` has is kept, to be refused.
fn setting_for(spec: &Spec, all: &[&Spec], setting: &Setting) -> Setting {
    let applies = |has: &dyn Fn(&Spec) -> bool| has(spec) || !all.iter().any(|other| has(other));
    let mut own = setting.clone();
    own.inputs.retain(|name, _| applies(&|spec| spec.inputs().contains_key(name)));
    own.excluded.retain(|name| applies(&|spec| spec.names().get(name).is_some()));
    own
}

/// The drop that was asked for; the only unit of each, whatever it is called; or the top tables.
fn main_units(players: &[Player], drop: Option<&str>) -> Result<Option<Units>, Error> {
    let has_top = |player: &Player| player.rule().has_top() || player.rule().main_drop().is_some();
    let has_one_unit = |player: &Player| {
        let tree = player.rule();
        tree.drops().len() + usize::from(tree.has_top() && tree.main_drop().is_none()) == 1
    };
    if drop.is_some() || players.iter().all(has_one_unit) {
        let units = players.iter().map(|player| chosen_drop(player, drop).map(Some));
        return units.collect::<Result<_, _>>().map(Some);
    }
    let top = |player: &Player| has_top(player).then(|| player.rule().main_drop());
    Ok(players.iter().any(has_top).then(|| players.iter().map(top).collect()))
}

fn drop_units<'a>(specs: &[&'a Spec]) -> BTreeMap<&'a String, Units> {
    let mut units = BTreeMap::new();
    for (place, spec) in specs.iter().enumerate() {
        let tree = spec.tree();
        for drop in (0..tree.drops().len()).filter(|&drop| Some(drop) != tree.main_drop()) {
            let row = units.entry(&tree.drops()[drop].name).or_insert(vec![None; specs.len()]);
            row[place] = Some(Some(drop));
        }
    }
    units
}

fn input_changes<'a>(first: &'a Spec, other: &'a Spec) -> impl Iterator<Item = InputChange> {
    first.inputs().iter().filter_map(|(input, &was)| {
        let now = other.inputs().get(input).copied().filter(|&now| now != was)?;
        Some(InputChange { spec: other.name().into(), input: input.clone(), was, now })
    })
}

fn has_progress(spec: &Spec) -> bool {
    let mut tables = spec.tree().nodes().iter().map(|node| &node.table);
    tables.any(|table| matches!(table, Table::Pity(_) | Table::Prd(_) | Table::Rules(_)))
}

impl Comparison {
    /// Makes its verdicts cover one of the drops too.
    fn take_in(&mut self, drop: &Self) {
        self.is_same &= drop.is_same;
        self.is_complete &= drop.is_complete;
        self.skips_settings |= drop.skips_settings;
        self.has_quantities |= drop.has_quantities;
        self.changes.extend(drop.changes.iter().cloned());
        self.varied.extend(drop.varied.iter().cloned());
    }

    pub(crate) fn rarest(&self) -> Option<&String> {
        self.pictures.first()?.rarest().map(|detail| &detail.item)
    }
}
