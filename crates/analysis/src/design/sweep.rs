//! What a point of an input buys.

use crate::{Answer, Budget, Error, Model, Per};
use fairdraw_spec::question::{Quantity, Question, Set, Statistic};
use fairdraw_spec::{Input, Player, Spec};
use serde::Serialize;

/// The most values that are tried. A wider range is sampled evenly.
const MAX_VALUES: i64 = 101;

/// Rates and waits over the range of one input.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sweep {
    /// The spec's name.
    pub name: String,
    /// The input's name.
    pub input: String,
    /// What the figures are counted in.
    pub unit: Per,
    /// The values that were tried, rising.
    pub values: Vec<i64>,
    /// The items that were asked about.
    pub items: Vec<SweptItem>,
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
}

/// Asks about `items`, or about those that `input` changes, over its whole range.
pub fn sweep(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    input: &str,
    items: &[String],
    budget: &Budget,
) -> Result<Sweep, Error> {
    let model_at = |value: i64| {
        let mut player = player.clone();
        spec.set_input(&mut player, input, value)?;
        Model::of_player(spec.name(), &player, drop, budget)
    };
    let Input { min, max, .. } = spec.input(input)?;
    let steps = (max - min).min(MAX_VALUES - 1);
    let values: Vec<i64> =
        (0..=steps).map(|step| min + (max - min) * step / steps.max(1)).collect();
    let highest = model_at(max)?;
    let focus = highest.focus(items)?;
    let unasked =
        |set: &Set| SweptItem { item: spec.names().joined(set), rates: vec![], mean_waits: vec![] };
    let mut items: Vec<SweptItem> = focus.iter().map(unasked).collect();
    for &value in &values {
        let model = model_at(value)?;
        for (set, item) in focus.iter().zip(&mut items) {
            item.rates.push(model.answer(&Question::Rate(set.clone(), Vec::new())));
            let wait = Quantity::Wait(set.clone(), 1);
            item.mean_waits.push(model.answer(&Question::Of(Statistic::Mean, wait)));
        }
    }
    Ok(Sweep { name: spec.name().into(), input: input.into(), unit: highest.unit(), values, items })
}
