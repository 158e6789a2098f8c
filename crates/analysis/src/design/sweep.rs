//! What a point of an input buys.

use crate::{Answer, Error, Model};
use fairdraw_spec::question::{Quantity, Question, Statistic};
use fairdraw_spec::{Input, Player, Spec};
use serde::Serialize;

/// The most values that are tried. A wider range is sampled evenly.
const MAX_VALUES: i64 = 101;

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub name: String,
    pub input: String,
    pub unit: &'static str,
    pub values: Vec<i64>,
    pub items: Vec<SweptItem>,
}

/// One figure for each of the sweep's values.
#[derive(Clone, Debug, Serialize)]
pub struct SweptItem {
    pub item: String,
    pub rates: Vec<Answer>,
    pub mean_waits: Vec<Answer>,
}

/// Asks about `items`, or about those that `input` changes, over its whole range.
pub fn sweep(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    input: &str,
    items: &[String],
) -> Result<Sweep, Error> {
    let at = |value: i64| {
        let mut player = player.clone();
        spec.set_input(&mut player, input, value)?;
        Model::of_player(spec.name(), &player, drop)
    };
    let Input { min, max, .. } = spec.input(input)?;
    let steps = (max - min).min(MAX_VALUES - 1);
    let values: Vec<i64> =
        (0..=steps).map(|step| min + (max - min) * step / steps.max(1)).collect();
    let highest = at(max)?;
    let focus = highest.focus(items)?;
    let label = |set: &Vec<usize>| {
        set.iter().map(|&name| &spec.names().all()[name][..]).collect::<Vec<_>>().join("|")
    };
    let mut swept: Vec<_> = focus
        .iter()
        .map(|set| SweptItem { item: label(set), rates: vec![], mean_waits: vec![] })
        .collect();
    for &value in &values {
        let model = at(value)?;
        for (set, swept) in focus.iter().zip(&mut swept) {
            swept.rates.push(model.answer(&Question::Rate(set.clone(), Vec::new())));
            swept
                .mean_waits
                .push(model.answer(&Question::Of(Statistic::Mean, Quantity::Wait(set.clone(), 1))));
        }
    }
    Ok(Sweep {
        name: spec.name().into(),
        input: input.into(),
        unit: highest.unit(),
        values,
        items: swept,
    })
}
